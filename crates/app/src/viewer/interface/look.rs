//! The sections for the sun and sky, the water and the lights.

use egui::{CollapsingHeader, Ui};
use glam::{DVec2, DVec3};
use tarnfall_render::{Sky, Water};
use tarnfall_terrain::{Ray, Surface, Survey, Terrain, Window};
use toml::{Table, Value};

use super::Desk;
use super::fields::{Fields, Scale::*, slider};
use crate::scene::SceneFile;

pub fn time_of_day(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (scene, hours) = (desk.editor.scene.clone(), &mut desk.outlook.hours);
    let mut fields = Fields { ui, draft: &mut desk.editor.draft, table: "sun".into() };
    let before = scene.sun.hour(*hours);
    let mut hour = before;
    if slider(fields.ui, "hour", &mut hour, Linear(0.0..=24.0)) {
        let sun = scene.sun.at(0.0, std::mem::take(hours) + hour - before);
        fields.set("azimuth", sun.azimuth.rem_euclid(360.0));
        fields.set("elevation", sun.elevation);
    }
    let sun = scene.sun.at(0.0, 0.0);
    fields.slider("azimuth", sun.azimuth, Linear(0.0..=360.0));
    fields.slider("elevation", sun.elevation, Linear(-30.0..=90.0));
    if let Sky::Atmosphere(air) = &scene.landscape.sky {
        fields.table = "sky".into();
        fields.slider("clouds.cover", air.clouds.cover, Linear(0.0..=1.0));
        fields.slider("turbidity", air.turbidity, Linear(0.0..=10.0));
    }
    ui.checkbox(&mut desk.outlook.is_paused, "Pause the clock (Space)");
}

pub fn water(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (scene, draft) = (desk.editor.scene.clone(), &mut desk.editor.draft);
    let is_endless = scene.land.shaped().as_endless().is_some();
    let bounds = if is_endless { &scene.land.terrain } else { scene.land.shaped() }.bounds();
    let relief = (bounds.max.y - bounds.min.y).max(0.01 * (bounds.max.x - bounds.min.x));
    let mut has_water = draft.get("water").is_some();
    if ui.checkbox(&mut has_water, "A lake or sea").changed() {
        match has_water {
            true => draft.set(
                "water.level",
                first_level(if is_endless { &scene.land.terrain } else { scene.land.shaped() }),
            ),
            false => draft.remove("water"),
        }
    }
    if has_water {
        let water = scene.landscape.water.unwrap_or(Water::new(0.0));
        let mut fields = Fields { ui, draft, table: "water".into() };
        fields.slider("level", 0.0, Linear(bounds.min.y - 0.02 * relief..=bounds.min.y + relief));
        fields.slider("waves", water.waves, Linear(0.0..=4.0));
        fields.slider("mist", water.mist, Linear(0.0..=0.01));
        let reflection = format!("{:?}", desk.outlook.settings.reflection).to_lowercase();
        fields.choice("reflection", &reflection, &["planar", "cube", "sky"]);
    }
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

pub fn lights(ui: &mut Ui, desk: &mut Desk<'_>, file: &SceneFile) {
    let (scene, keys, draft) = (desk.editor.scene.clone(), &file.keys, &mut desk.editor.draft);
    let view = desk.outlook.viewpoint(&scene, DVec2::ONE);
    let ahead = scene
        .landscape
        .terrain
        .resident()
        .cast_ray(Ray { origin: view.eye, direction: view.forward });
    let ahead = ahead.map_or(DVec3::ZERO, |hit| hit.position);
    let reach = (view.eye.distance(ahead) / 6.0).max(1.0).round();
    let mut entry = |table: &str, index: usize, title: String, show: &dyn Fn(&mut Fields<'_>)| {
        let table = format!("{table}.{index}");
        CollapsingHeader::new(title).id_salt(&table).show_unindented(ui, |ui| {
            show(&mut Fields { ui, draft, table: table.clone() });
            if ui.button("Remove").clicked() {
                draft.remove(&table);
            }
        });
    };
    // A long list is for the scene file.
    for (index, light) in keys.lights.iter().enumerate().take(32) {
        entry("lights", index, format!("light {}", index + 1), &|fields| {
            fields.point("position", light.position.into(), light.range.0 / 100.0);
            fields.color("color", light.color.into());
            fields.slider("intensity", light.intensity, Log(1.0..=1e7));
            fields.slider("range", light.range, Log(1.0..=1e4));
            fields.slider("radius", light.radius, Linear(0.0..=light.range.0 / 10.0));
        });
    }
    for (index, orbs) in keys.orbs.iter().enumerate() {
        entry("orbs", index, format!("{} orbs", orbs.count), &|fields| {
            fields.slider("count", orbs.count, Whole(0.0..=512.0));
            fields.slider("intensity", orbs.intensity, Log(1.0..=1e6));
            fields.slider("speed", orbs.speed, Linear(0.0..=30.0));
        });
    }
    for (index, flies) in keys.fireflies.iter().enumerate() {
        entry("fireflies", index, format!("{} fireflies", flies.count), &|fields| {
            fields.slider("count", flies.count, Whole(0.0..=8192.0));
            fields.slider("intensity", flies.intensity, Log(0.1..=100.0));
        });
    }
    let position = scene.landscape.facing.rotation() * (ahead + DVec3::Y * reach / 5.0);
    let centre = ("center", Value::from(vec![ahead.x.round(), ahead.z.round()]));
    let light = vec![
        ("position", position.round().to_array().to_vec().into()),
        ("color", vec![1.0, 0.55, 0.2].into()),
        ("intensity", (0.5 * reach * reach).into()),
        ("range", reach.into()),
        ("radius", (reach / 50.0).into()),
    ];
    ui.horizontal(|ui| {
        ui.weak("Add");
        for (label, table, keys) in [
            ("light", "lights", light),
            ("orbs", "orbs", vec![centre.clone()]),
            ("fireflies", "fireflies", vec![centre]),
        ] {
            if ui.button(label).on_hover_text("At the middle of the view").clicked() {
                let keys =
                    Table::from_iter(keys.into_iter().map(|(key, value)| (key.into(), value)));
                draft.set(&format!("{table}.{}", draft.list(table).len()), keys);
            }
        }
    });
}
