//! The panel: its buttons, its tools, and the sections under them.

use egui::{Align2, Area, Button, CollapsingHeader, Context, Frame, Grid, ScrollArea, Ui};
use tarnfall_export::Engine;
use tarnfall_scene::keys::SceneKeys;
use tarnfall_scene::schema::{Key, Scale};

use super::form::Form;
use super::widgets::slider;
use super::{UiContext, layers, look, planting, steps, toolbox, water};
use crate::viewer::controls::Action;

/// In points.
const WIDTH: f32 = 268.0;
const MARGIN: f32 = 8.0;

#[derive(Default)]
pub struct Panel {
    form: Form,
}

impl Panel {
    pub fn show(&mut self, context: &Context, desk: &mut UiContext<'_>) {
        let room = context.content_rect().height() - 4.0 * MARGIN;
        Area::new("panel".into()).anchor(Align2::LEFT_TOP, [MARGIN; 2]).show(context, |ui| {
            Frame::window(ui.style()).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.set_max_height(room);
                if desk.opening.is_some() {
                    ui.disable();
                }
                buttons(ui, desk);
                ui.separator();
                toolbox::show(ui, desk, &mut self.form);
                ui.separator();
                ScrollArea::vertical()
                    .auto_shrink([false, true])
                    .show(ui, |ui| self.contents(ui, desk));
            });
        });
    }

    pub(super) fn contents(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        let form = &mut self.form;
        for key in SceneKeys::section().keys() {
            CollapsingHeader::new(title(key)).show(ui, |ui| section(ui, desk, form, key));
            if key.name == "terrain" {
                CollapsingHeader::new("Steps").show(ui, |ui| steps::show(ui, desk, form));
            }
        }
        CollapsingHeader::new("Detail and speed").show(ui, |ui| detail(ui, desk));
        if desk.costs.scale < 1.0 && !desk.view_state.is_paused {
            ui.small(format!(
                "Drawn at {:.0}% size. Space pauses and sharpens it.",
                100.0 * desk.costs.scale
            ));
        }
    }
}

fn title(key: &Key) -> String {
    match key.name {
        "terrain" => "Ground".into(),
        "material" => "Layers".into(),
        "sun" => "Time of day".into(),
        name => name[..1].to_uppercase() + &name[1..],
    }
}

/// One of a scene's tables or lists. Some have more than their keys' own controls.
fn section(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form, key: &Key) {
    match key.name {
        "terrain" => steps::ground(ui, desk),
        "material" => return layers::show(ui, desk, form, key),
        "sun" => look::time_of_day(ui, desk),
        "water" if !water::switch(ui, desk) => return,
        "vegetation" if !planting::switch(ui, desk) => return,
        "lights" | "orbs" | "fireflies" => look::add_at_view(ui, desk, key.name),
        _ => {}
    }
    form.contents(ui, desk.editor, "", key, &["steps"]);
}

fn buttons(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let rows = [
        vec![
            ("New", "Ctrl+N", true, Action::AskForNew),
            ("Open", "Ctrl+O, or drop a file on the window", true, Action::AskToOpen),
            ("Save", "Ctrl+S", true, Action::Save),
            ("Save as", "Ctrl+Shift+S", true, Action::AskToSave),
        ],
        vec![
            ("Undo", "Ctrl+Z", desk.editor.can_undo(), Action::Undo),
            ("Redo", "Ctrl+Y", desk.editor.can_redo(), Action::Redo),
            (
                if desk.view_state.is_on_top() { "Back" } else { "Top" },
                "The view from above: Y",
                true,
                Action::ToggleTop,
            ),
            ("Photo", "F12", true, Action::Screenshot),
            ("Camera", "Copy it as flags: Ctrl+C", true, Action::CopyCamera),
            ("?", "H", true, Action::ToggleHelp),
        ],
    ];
    for (index, row) in rows.into_iter().enumerate() {
        ui.horizontal(|ui| {
            for (label, hint, is_enabled, action) in row {
                if ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(hint).clicked() {
                    desk.actions.push(action);
                }
            }
            if index == 0 {
                ui.menu_button("Export", |ui| exports(ui, desk));
            }
        });
    }
}

fn exports(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let choices = [
        ("One file (Ctrl+E)", Action::AskToExport),
        ("A level for Unreal", Action::AskToExportLevel(Engine::Unreal)),
        ("A level for Unity", Action::AskToExportLevel(Engine::Unity)),
        ("A level for Godot", Action::AskToExportLevel(Engine::Godot)),
        ("A level as glTF", Action::AskToExportLevel(Engine::Gltf)),
        ("A site for the web", Action::AskToExportLevel(Engine::Web)),
    ];
    for (label, action) in choices {
        if ui.button(label).clicked() {
            desk.actions.push(action);
        }
    }
}

fn detail(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let (settings, costs) = (&mut desk.view_state.settings, desk.costs);
    let pixels = slider(ui, "error (pixels)", settings.pixel_error, Scale::Log(0.5..=30.0));
    if let Some(pixels) = pixels.filter(|&it| it > 0.0) {
        settings.pixel_error = pixels.clamp(0.1, 1e3);
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.wireframe, "wireframe");
        ui.checkbox(&mut settings.lod_colors, "LOD colours");
    });
    ui.label(format!(
        "{} triangles in {} batches, and {} instances",
        costs.geometry.triangles, costs.geometry.batches, costs.geometry.instances
    ));
    Grid::new("passes").show(ui, |ui| {
        let total = costs.passes.iter().map(|pass| pass.milliseconds).sum::<f64>();
        let passes = costs.passes.iter().map(|pass| (pass.name.as_str(), pass.milliseconds));
        for (name, milliseconds) in passes.chain([("all passes", total)]) {
            ui.label(name);
            ui.monospace(format!("{milliseconds:7.2} ms"));
            ui.end_row();
        }
    });
}
