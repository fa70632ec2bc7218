//! The material's layers: which to paint, and where they lie.

use egui::{Button, CollapsingHeader, Color32, RichText, Sense, Ui, vec2};
use tarnfall_render::{Layers, srgb};
use tarnfall_scene::keys::{GroundKey, LayerKeys, LayersKeys, MaterialKeys, Share};
use tarnfall_scene::schema::Key;

use super::UiContext;
use super::form::Form;
use crate::editor::Tool;
use crate::viewer::action::{Action, Use};

/// Picking a layer also picks up the brush that paints it.
pub fn palette(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let scene = desk.editor.scene.clone();
    let Some(layers) = scene.landscape().material.layers() else {
        ui.label(RichText::new("This material has no layers to paint.").weak());
        if ui.button("Use natural layers").clicked() {
            desk.editor.draft.keys.material = Some(MaterialKeys::Layers(LayersKeys::default()));
        }
        return;
    };
    if layers.layers.iter().all(|layer| layer.cover.name != desk.tools.presets.layer) {
        desk.tools.presets.layer.clone_from(&layers.layers[0].cover.name);
    }
    for row in layers.layers.chunks(3) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for cover in row.iter().map(|layer| &layer.cover) {
                let [red, green, blue, _] = srgb::encode(cover.color);
                let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 14.0), Sense::hover());
                ui.painter().rect_filled(swatch, 2.0, Color32::from_rgb(red, green, blue));
                let is_picked =
                    desk.tools.tool() == Tool::Layer && desk.tools.presets.layer == cover.name;
                if ui
                    .add_sized(
                        vec2(70.0, 18.0),
                        egui::Button::selectable(is_picked, &cover.name).truncate(),
                    )
                    .clicked()
                {
                    desk.tools.presets.layer.clone_from(&cover.name);
                    desk.tools.pick(Tool::Layer);
                }
            }
        });
    }
}

pub fn show(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form, material: &Key) {
    palette(ui, desk);
    form.contents(ui, desk.editor, "", material, &["layers"]);
    match desk.editor.draft.keys.material.clone().unwrap_or_default() {
        MaterialKeys::Layers(keys) if !keys.layers.is_empty() => listed(ui, desk, form),
        MaterialKeys::Layers(keys) if desk.editor.scene.has_natural_layers() => {
            let button = ui.button("Edit or add layers");
            if button.on_hover_text("They then no longer fit themselves to the land").clicked() {
                let layers = desk.editor.scene.natural_layers();
                desk.editor.draft.keys.material =
                    Some(MaterialKeys::Layers(LayersKeys { layers, ..keys }));
            }
        }
        _ => {}
    }
}

fn listed(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form) {
    let scene = desk.editor.scene.clone();
    let layers = scene.landscape().material.layers().map_or(&[][..], |own| &own.layers);
    let names = Vec::from_iter(layers.iter().map(|layer| layer.cover.name.clone()));
    let mut removed = None;
    for (index, name) in names.iter().enumerate() {
        CollapsingHeader::new(name).id_salt(index).show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.button("Choose an image…").clicked() {
                    desk.actions.push(Action::AskForImage(Use::Texture(index)));
                }
                if names.len() > 1 && ui.button("Remove").clicked() {
                    removed = Some(index);
                }
            });
            form.section(
                ui,
                desk.editor,
                &format!("material.layers.{index}"),
                LayerKeys::section(),
                &[],
            );
        });
    }
    let Some(MaterialKeys::Layers(keys)) = &mut desk.editor.draft.keys.material else { return };
    if let Some(index) = removed.filter(|index| *index < keys.layers.len()) {
        // Paint knows a layer by its name, which by default follows from its place.
        for (layer, name) in keys.layers.iter_mut().zip(&names) {
            layer.name = Some(name.clone());
        }
        keys.layers.remove(index);
    }
    let add = ui.add_enabled(keys.layers.len() < Layers::MAX, Button::new("Add a layer"));
    if add.on_hover_text("It lies where you paint it, until you raise its opacity").clicked() {
        let name = (names.len()..)
            .map(|number| format!("layer {number}"))
            .find(|name| !names.contains(name));
        let mut layer = LayerKeys { name, texture: Some(GroundKey::Sand), ..LayerKeys::default() };
        layer.mask.opacity = Some(Share::nearest(0.0));
        keys.layers.push(layer);
    }
}
