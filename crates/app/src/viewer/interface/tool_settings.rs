//! The settings of the tool in hand, at the top of the inspector.

use std::path::Path;

use egui::Ui;
use tarnfall_scene::Stance;
use tarnfall_scene::keys::road::{CrossingKey, PavingKey};
use tarnfall_scene::keys::stamp::StampShape;
use tarnfall_scene::keys::{Amount, BoundaryKey, Choice, ModelKey, Positive, SpeciesKey};
use tarnfall_scene::schema::Scale::{Linear, Log};

use super::widgets::{bounded, choice, labelled, slider, title};
use super::{UiContext, layers, toolbar};
use crate::editor::{Outline, Selection, Tool, Tools};
use crate::viewer::action::{Action, Use};

pub fn show(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let tool = desk.tools.tool();
    // What has just been drawn has these settings as its own keys, and the next takes after it.
    let is_adopted = matches!(tool, Tool::River | Tool::Road | Tool::Farm)
        && desk.tools.selection != Selection::Nothing;
    if is_adopted || matches!(tool, Tool::Look | Tool::Move | Tool::Lake) {
        return;
    }
    title(ui, toolbar::icon_of(tool), &format!("{tool:?}"));
    match tool {
        Tool::Pad => outlines(ui, desk.tools, &[Outline::Circle, Outline::Polygon]),
        Tool::Mask => {
            outlines(ui, desk.tools, &[Outline::Circle, Outline::Polygon, Outline::Paint])
        }
        _ => {}
    }
    if desk.tools.is_brushing() {
        brush(ui, desk);
    }
    match tool {
        Tool::Layer => layers::palette(ui, desk),
        Tool::Plant | Tool::Row | Tool::Object => models(ui, desk),
        Tool::Stamp => stamps(ui, desk),
        _ => {}
    }
    presets(ui, desk);
    ui.separator();
}

fn presets(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let (radii, land, tools) =
        (Tools::radii(&desk.editor.scene), desk.editor.scene.land_size(), &mut *desk.tools);
    let (tool, is_brushing) = (tools.tool(), tools.is_brushing());
    let presets = &mut tools.presets;
    match tool {
        Tool::Stand => {
            labelled(ui, "eye", |ui| {
                for (name, metres) in
                    [("walking", Stance::EYE_HEIGHT), ("50 m", 50.0), ("200 m", 200.0)]
                {
                    ui.selectable_value(&mut presets.eye_height, metres, name);
                }
            });
        }
        Tool::River => {
            let width = slider(ui, "width (m)", presets.river.width.into(), Log(radii));
            presets.river.width = width.map_or(presets.river.width, Positive::nearest);
        }
        Tool::Road => {
            let road = &mut presets.road;
            let width = slider(ui, "width (m)", road.width.map_or(0.0, f64::from), Log(1.0..=40.0));
            let grade =
                slider(ui, "max grade", road.max_grade.map_or(0.0, f64::from), Linear(0.0..=0.6));
            road.width = width.map(Positive::nearest).or(road.width);
            road.max_grade = grade.map(Amount::nearest).or(road.max_grade);
            choice(ui, "surface", &mut road.surface, PavingKey::Gravel);
            choice(ui, "crossing", &mut road.crossing, CrossingKey::Bridge);
        }
        Tool::Farm => choice(ui, "boundary", &mut presets.farmland.boundary, BoundaryKey::Hedge),
        Tool::Row => bounded(ui, "avenue (m)", &mut presets.row_width, Linear(0.0..=40.0)),
        Tool::Carve => {
            bounded(
                ui,
                "depth (m)",
                &mut presets.carve_depth,
                Linear(-radii.end() / 4.0..=radii.end() / 4.0),
            );
            bounded(ui, "radius (m)", &mut presets.carve_radius, Log(radii));
        }
        Tool::Pad | Tool::Mask if !is_brushing => {
            bounded(ui, "fade (m)", &mut tools.settings_mut().fade, Log(radii))
        }
        Tool::Flatten => {
            let mut is_typed = presets.flatten_to.is_some();
            if ui.checkbox(&mut is_typed, "to a height of your own").changed() {
                presets.flatten_to = is_typed.then_some((land.lowest + 0.5 * land.relief).round());
            }
            if let Some(height) = &mut presets.flatten_to {
                let given = slider(ui, "height (m)", *height, land.heights());
                *height = given.filter(|own| own.abs() <= 1e9).unwrap_or(*height);
            }
        }
        Tool::Colour => {
            drop(labelled(ui, "colour", |ui| ui.color_edit_button_srgb(&mut presets.color)))
        }
        _ => {}
    }
}

fn brush(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let (radii, is_hard) = (Tools::radii(&desk.editor.scene), desk.tools.tool() == Tool::Hole);
    let settings = desk.tools.settings_mut();
    bounded(ui, "radius (m)", &mut settings.brush.radius, Log(radii));
    if is_hard {
        return;
    }
    bounded(ui, "strength", &mut settings.brush.strength, Linear(0.0..=1.0));
    bounded(ui, "falloff", &mut settings.brush.falloff, Linear(0.0..=1.0));
    labelled(ui, "shape", |ui| {
        if ui.selectable_label(settings.tip.is_none(), "round").clicked() {
            settings.tip = None;
        }
        let image = ui.selectable_label(settings.tip.is_some(), "an image…");
        desk.actions.extend(image.clicked().then_some(Action::AskForImage(Use::Brush)));
    });
}

fn outlines(ui: &mut Ui, tools: &mut Tools, all: &[Outline]) {
    labelled(ui, "outline", |ui| {
        for &outline in all {
            let name = format!("{outline:?}").to_lowercase();
            if ui.selectable_value(&mut tools.settings_mut().outline, outline, name).changed() {
                tools.finish();
            }
        }
    });
}

fn stamps(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let stamp = &mut desk.tools.presets.stamp;
    ui.horizontal_wrapped(|ui| {
        for &shape in StampShape::ALL {
            if ui.selectable_value(&mut stamp.shape, Some(shape), shape.name()).clicked() {
                stamp.file = None;
            }
        }
        let name =
            stamp.file.as_ref().map_or("a height file…".into(), |file| last_part(file.as_str()));
        let file = ui.selectable_label(stamp.file.is_some(), name);
        desk.actions.extend(file.clicked().then_some(Action::AskForImage(Use::Stamp)));
    });
}

/// The built-in models, those that the scene uses, and the one in hand.
fn models(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let (keys, held) = (&desk.editor.draft.keys, &mut desk.tools.settings_mut().model);
    let mut models = Vec::from_iter(SpeciesKey::ALL.iter().copied().map(ModelKey::Generated));
    let scattered = keys.scatter.iter().map(|scatter| &scatter.model);
    for model in scattered.chain(keys.objects.iter().map(|object| &object.model)).chain([&*held]) {
        models.extend((!models.contains(model)).then(|| model.clone()));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for model in models {
            let name = last_part(model.name());
            ui.selectable_value(held, model, name);
        }
        if ui.button("a glTF file…").on_hover_text("Or drop one on the window").clicked() {
            desk.actions.push(Action::AskForModel);
        }
    });
}

/// Of a file's name.
pub fn last_part(name: &str) -> String {
    Path::new(name).file_name().unwrap_or_default().display().to_string()
}
