//! The material's layers: which to paint, and where they lie.

use std::sync::{Arc, Weak};

use egui::{Color32, RichText, Sense, Ui, vec2};
use tarnfall_render::{Zones, srgb};
use tarnfall_terrain::{Surface, Terrain};
use toml::Table;

use super::Desk;
use super::fields::{Fields, Scale::*};
use crate::editor::Tool;
use crate::scene::schema::MaterialKeys;
use crate::scene::{SceneFile, fitted_zones};

const ZONE_KEYS: [&str; 3] = ["tree_line", "snow_line", "cliff_angle"];

#[derive(Default)]
pub struct Layers {
    fitted: Option<Fitted>,
}

/// Kept because fitting reads the terrain.
struct Fitted {
    terrain: Weak<Terrain>,
    water_level: Option<f64>,
    zones: Zones,
}

impl Layers {
    /// Picking a layer also picks up the brush that paints it.
    pub fn palette(&self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let scene = desk.editor.scene.clone();
        let Some(layers) = scene.landscape.material.layers() else {
            ui.label(RichText::new("This material has no layers to paint.").weak());
            if ui.button("Use natural layers").clicked() {
                let draft = &mut desk.editor.draft;
                let kept = ZONE_KEYS.iter().filter_map(|&key| {
                    Some((key.into(), draft.get(&format!("material.{key}"))?.clone()))
                });
                let material = Table::from_iter(kept);
                draft.set("material", material);
            }
            return;
        };
        if layers.layers.iter().all(|layer| layer.cover.name != desk.tools.layer) {
            desk.tools.layer.clone_from(&layers.layers[0].cover.name);
        }
        for row in layers.layers.chunks(4) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for cover in row.iter().map(|layer| &layer.cover) {
                    let [red, green, blue, _] = srgb::encode(cover.color);
                    let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 14.0), Sense::hover());
                    ui.painter().rect_filled(swatch, 2.0, Color32::from_rgb(red, green, blue));
                    let is_picked =
                        desk.tools.tool() == Tool::Layer && desk.tools.layer == cover.name;
                    if ui
                        .add_sized(
                            vec2(48.0, 18.0),
                            egui::Button::selectable(is_picked, &cover.name).truncate(),
                        )
                        .clicked()
                    {
                        desk.tools.layer.clone_from(&cover.name);
                        desk.tools.pick(Tool::Layer);
                    }
                }
            });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, file: &SceneFile) {
        if desk.tools.tool() != Tool::Layer {
            self.palette(ui, desk);
        }
        let (scene, draft) = (desk.editor.scene.clone(), &mut desk.editor.draft);
        let is_natural = scene.land.facts.contents.layers.is_empty();
        match &file.keys.material {
            Some(MaterialKeys::Layers(keys)) if !keys.layers.is_empty() => {
                let layers = scene.landscape.material.layers().map_or(&[][..], |it| &it.layers);
                for (index, layer) in layers.iter().enumerate().take(keys.layers.len()) {
                    egui::CollapsingHeader::new(&layer.cover.name).id_salt(index).show_unindented(
                        ui,
                        |ui| {
                            let mut fields =
                                Fields { ui, draft, table: format!("material.layers.{index}") };
                            fields.color(
                                "color",
                                keys.layers[index].color.map_or(layer.cover.color, Into::into),
                            );
                            fields.slider("opacity", layer.cover.opacity, Linear(0.0..=1.0));
                            fields.slider("patchy", layer.cover.patchy, Linear(0.0..=1.0));
                            fields.slider("size", layer.size, Log(0.1..=1000.0));
                        },
                    );
                }
            }
            None | Some(MaterialKeys::Layers(_) | MaterialKeys::Alpine(_)) if is_natural => {
                let (terrain, water_level) =
                    (&scene.land.terrain, scene.file.draft.number("water.level"));
                self.fitted.take_if(|it| {
                    it.terrain.as_ptr() != Arc::as_ptr(terrain) || it.water_level != water_level
                });
                let fit = || Fitted {
                    terrain: Arc::downgrade(terrain),
                    water_level,
                    zones: fitted_zones(&scene.file, &scene.land),
                };
                let zones = self.fitted.get_or_insert_with(fit).zones;
                let lowest = terrain.bounds().min.y;
                let heights =
                    lowest..=lowest + (1.5 * zones.relief).max(0.01 * terrain.grid().extent().x);
                let mut fields = Fields { ui, draft, table: "material".into() };
                fields.slider("tree_line", zones.tree_line, Linear(heights.clone()));
                fields.slider("snow_line", zones.snow_line, Linear(heights));
                fields.slider("cliff_angle", zones.cliff_angle, Linear(10.0..=80.0));
                if !matches!(file.keys.material, Some(MaterialKeys::Alpine(_))) {
                    fields.slider("dryness", zones.dryness, Linear(0.0..=1.0));
                }
                if ui.button("Fit to the land").clicked() {
                    ZONE_KEYS.iter().for_each(|key| draft.remove(&format!("material.{key}")));
                }
            }
            _ => {}
        }
    }
}
