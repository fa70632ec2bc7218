//! The settings of the sea, and of the lake in hand.

use egui::Ui;
use glam::Vec3;
use tarnfall_scene::keys::{LakeKeys, MaterialKeys, Number, WaterKeys};
use tarnfall_terrain::{Surface, Survey, Terrain, Window};

use super::UiContext;
use super::form::Form;
use crate::editor::Editor;
use crate::viewer::controls::Action;

/// Absorption for each metre of an upland lake, whose shallows are olive and not turquoise.
const PEATY: Vec3 = Vec3::new(0.5, 0.3, 0.3);
const NO_BEACH: Number = Number::nearest(-100_000.0);

pub fn lake(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form) {
    let lakes = &mut desk.editor.draft.keys.lakes;
    let Some(place) = desk.tools.lake.filter(|place| *place < lakes.len()) else { return };
    let level = &mut lakes[place].level;
    ui.horizontal(|ui| {
        let brim = ui.selectable_label(level.is_none(), "Brim");
        if brim.on_hover_text("Fill it to where it spills").clicked() {
            *level = None;
        }
        let outflow = ui.button("Add its outflow").on_hover_text("A river from where it spills");
        desk.actions.extend(outflow.clicked().then_some(Action::AddOutflow));
        desk.actions.extend(ui.button("Remove").clicked().then_some(Action::Delete));
    });
    form.section(ui, desk.editor, &format!("lakes.{place}"), LakeKeys::section(), &["at"]);
}

/// Whether most of the terrain's edge is under `level` metres, as an island's is.
fn is_island(terrain: &Terrain, level: f64) -> bool {
    let heights = terrain.overview(64);
    let (width, count) = (heights.window().size.x as usize, heights.texels().len());
    let is_edge = |at: &usize| *at < width || at + width >= count || (at + 1) % width < 2;
    let edge = Vec::from_iter(
        (0..count).filter(is_edge).map(|at| f64::from(heights.texels()[at]) > level),
    );
    2 * edge.iter().filter(|&&is_dry| is_dry).count() < edge.len()
}

/// Turns `[water]` on and off, and says whether it is on.
pub fn switch(ui: &mut Ui, desk: &mut UiContext<'_>) -> bool {
    let Editor { scene, draft, .. } = &mut *desk.editor;
    let mut has_water = draft.keys.water.is_some();
    if !ui.checkbox(&mut has_water, "Flood the land to one level").changed() {
        return has_water;
    }
    let is_endless = scene.ground().as_endless().is_some();
    let terrain = if is_endless { scene.fitted_terrain() } else { scene.ground() };
    let level = first_level(terrain);
    let is_sea = is_island(terrain, level);
    draft.keys.water = has_water.then(|| WaterKeys {
        level: Number::nearest(level),
        sea: Some(is_sea),
        absorption: (!is_sea).then(|| PEATY.into()),
        ..WaterKeys::default()
    });
    // A lake has no beach of white sand.
    let mut material = draft.keys.material.clone().unwrap_or_default();
    if let MaterialKeys::Layers(keys) = &mut material
        && keys.zones.beach_line.is_none_or(|line| line == NO_BEACH)
    {
        keys.zones.beach_line = (has_water && !is_sea).then_some(NO_BEACH);
    }
    if draft.keys.material.is_some() || material != MaterialKeys::default() {
        draft.keys.material = Some(material);
    }
    has_water
}

/// The level in metres that floods a fifth of the ground.
fn first_level(terrain: &Terrain) -> f64 {
    let whole = Window::whole(&terrain.grid(), terrain.root_tile().level as i32);
    let mut heights = Survey::new(terrain).heights(whole).texels().to_vec();
    heights.retain(|height| height.is_finite());
    heights.sort_by(f32::total_cmp);
    // A little under, so that ground which is still level stays dry.
    heights.get(heights.len() / 5).map_or(0.0, |&it| f64::from(it))
        - 0.1 * terrain.grid().cell_size().x
}
