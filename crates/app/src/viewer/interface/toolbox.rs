//! The tools, and the settings of the one in hand. It keeps one height, so that nothing below jumps.

use std::path::Path;

use egui::{Button, RichText, ScrollArea, Ui, vec2};
use tarnfall_scene::keys::{Amount, List, Number, StepKind};
use tarnfall_scene::schema::Scale::{self, Linear, Log};

use super::form::Form;
use super::widgets::slider;
use super::{UiContext, layers, planting, steps, water};
use crate::editor::{Outline, Tool, Tools};
use crate::viewer::controls::{Action, TOOL_KEYS, Use, letter_of};

const COLUMNS: usize = 7;
/// In points.
const SETTINGS_HEIGHT: f32 = 166.0;

pub fn show(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form) {
    let width = ui.available_width() / COLUMNS as f32 - 1.0;
    for row in TOOL_KEYS.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 0.0);
            for &(tool, key) in row {
                let button = Button::selectable(
                    desk.tools.tool() == tool,
                    RichText::new(format!("{tool:?}")).size(10.5),
                );
                if ui.add_sized(vec2(width, 22.0), button).on_hover_text(letter_of(key)).clicked() {
                    desk.tools.pick(tool);
                }
            }
        });
    }
    let area = ScrollArea::vertical().id_salt("tool").auto_shrink(false);
    area.min_scrolled_height(SETTINGS_HEIGHT).max_height(SETTINGS_HEIGHT).show(ui, |ui| {
        settings(ui, desk, form);
        ui.small(hint(desk.tools));
    });
}

fn settings(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form) {
    let (radii, land, tool) =
        (Tools::radii(&desk.editor.scene), desk.editor.scene.land_size(), desk.tools.tool());
    match tool {
        Tool::Pad => outlines(ui, desk.tools, &[Outline::Circle, Outline::Polygon]),
        Tool::Mask => {
            outlines(ui, desk.tools, &[Outline::Circle, Outline::Polygon, Outline::Paint])
        }
        Tool::Stamp => {
            let name =
                desk.tools.stamp.as_ref().and_then(|stamp| Path::new(stamp.as_str()).file_name());
            let label =
                name.map_or("Choose a height file…".into(), |it| it.display().to_string());
            desk.actions.extend(
                ui.add(Button::new(label).truncate())
                    .clicked()
                    .then_some(Action::AskForImage(Use::Stamp)),
            );
        }
        _ => {}
    }
    if desk.tools.is_brushing() {
        brush(ui, desk);
    }
    if step_in_hand(ui, desk, form) {
        return;
    }
    let tools = &mut *desk.tools;
    match tool {
        Tool::River => bounded(ui, "width (m)", &mut tools.river_width, Log(radii)),
        Tool::Road => {
            bounded(ui, "width (m)", &mut tools.road_width, Log(1.0..=(8.0 * land.cell).max(40.0)));
            bounded(ui, "max grade (m/m)", &mut tools.road_grade, Linear(0.0..=0.6));
        }
        Tool::Carve => {
            bounded(
                ui,
                "depth (m)",
                &mut tools.carve_depth,
                Linear(-radii.end() / 4.0..=radii.end() / 4.0),
            );
            bounded(ui, "radius (m)", &mut tools.carve_radius, Log(radii));
        }
        Tool::Pad | Tool::Mask if !tools.is_brushing() => {
            bounded(ui, "fade (m)", &mut tools.fade, Log(radii))
        }
        Tool::Flatten => {
            let mut is_typed = tools.flatten_to.is_some();
            if ui.checkbox(&mut is_typed, "to a height of your own").changed() {
                tools.flatten_to = is_typed.then_some((land.lowest + 0.5 * land.relief).round());
            }
            if let Some(height) = &mut tools.flatten_to {
                *height = slider(ui, "height (m)", *height, land.heights())
                    .filter(|it| it.abs() <= 1e9)
                    .unwrap_or(*height);
            }
        }
        Tool::Colour => drop(ui.color_edit_button_srgb(&mut tools.color)),
        Tool::Layer => layers::palette(ui, desk),
        Tool::Lake => water::lake(ui, desk, form),
        Tool::Plant => planting::palette(ui, desk),
        Tool::Object => {
            planting::palette(ui, desk);
            planting::object(ui, desk, form);
        }
        _ => {}
    }
}

/// Shows the keys of the selected step, if it is one of the tool's own, and says whether it is.
fn step_in_hand(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form) -> bool {
    let (editor, tools) = (&mut *desk.editor, &mut *desk.tools);
    let is_own = |place: &usize| {
        let step = editor.draft.keys.terrain.steps.get(*place);
        step.is_some_and(|step| tools.tool() == Tool::Move || Tool::of(step) == Some(tools.tool()))
    };
    // A sketch writes the tool's own settings until it is finished.
    let Some(place) = tools.selected.filter(is_own).filter(|_| tools.sketched().is_empty()) else {
        return false;
    };
    // The tool itself gives the shape, which leaves this small space to the sliders.
    steps::own_keys(ui, editor, form, place, &["points", "widths", "file"]);
    let step = &mut editor.draft.keys.terrain.steps[place];
    match (&mut step.kind, &mut step.mask) {
        (StepKind::River(river), _) => tools.river_width = river.width.into(),
        (StepKind::Road(road), _) => {
            tools.road_width = road.width.map_or(tools.road_width, f64::from);
            tools.road_grade = road.max_grade.map_or(tools.road_grade, f64::from);
        }
        (StepKind::Carve(carve), _) if let Some(&List([_, start, _])) = carve.points.first() => {
            let speed = Scale::Open(editor.scene.land_size().cell / 8.0);
            if let Some(new) = slider(ui, "bed height at its start (m)", start.into(), speed) {
                for List([_, height, _]) in &mut carve.points {
                    *height = Number::nearest(f64::from(*height) + new - f64::from(start));
                }
            }
        }
        (StepKind::Level(_), Some(mask)) => {
            let circle = mask.circle.iter_mut().map(|circle| &mut circle.fade);
            for fade in circle.chain(mask.polygon.iter_mut().map(|polygon| &mut polygon.fade)) {
                let scale = Log(Tools::radii(&editor.scene));
                let given = slider(ui, "fade (m)", fade.map_or(0.0, f64::from), scale);
                *fade = given.map(Amount::nearest).or(*fade);
            }
        }
        _ => {}
    }
    true
}

fn brush(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let (radii, tools) = (Tools::radii(&desk.editor.scene), &mut *desk.tools);
    bounded(ui, "radius (m)", &mut tools.brush.radius, Log(radii));
    bounded(ui, "strength", &mut tools.brush.strength, Linear(0.0..=1.0));
    bounded(ui, "falloff", &mut tools.brush.falloff, Linear(0.0..=1.0));
    ui.horizontal(|ui| {
        if ui.selectable_label(tools.tip.is_none(), "Round").clicked() {
            tools.tip = None;
        }
        let image = ui.selectable_label(tools.tip.is_some(), "From an image…");
        desk.actions.extend(image.clicked().then_some(Action::AskForImage(Use::Brush)));
    });
}

fn outlines(ui: &mut Ui, tools: &mut Tools, all: &[Outline]) {
    ui.horizontal(|ui| {
        for &outline in all {
            if ui.selectable_value(&mut tools.outline, outline, format!("{outline:?}")).changed() {
                tools.finish();
            }
        }
    });
}

/// A slider whose typed values are held within its ends.
fn bounded(ui: &mut Ui, label: &str, value: &mut f64, scale: Scale) {
    let (Linear(range) | Log(range)) = scale.clone() else { return };
    if let Some(new) = slider(ui, label, *value, scale) {
        *value = new.max(*range.start()).min(*range.end());
    }
}

fn hint(tools: &Tools) -> &'static str {
    match tools.tool() {
        Tool::Look => "Drag to look, W A S D to move, Z to walk. Tab hides this panel.",
        Tool::Raise | Tool::Lower => "Shift does the opposite. Right drag looks round.",
        Tool::Range => "Paint where a range rises, and rivers cut it. Shift rubs out.",
        Tool::Ramp => "Drag from one end to the other, and let go.",
        Tool::Plant => "Shift clears. Right drag looks round.",
        Tool::Object => {
            "Click to place. Drag its dot to move it, Shift+drag to turn it; Ctrl+click deletes it."
        }
        Tool::Flatten if tools.flatten_to.is_none() => {
            "Levels to the height where the stroke begins."
        }
        Tool::Layer | Tool::Colour => "Shift rubs out. Right drag looks round.",
        Tool::Smooth | Tool::Noise | Tool::Erode | Tool::Flatten => {
            "[ and ] change the size. Right drag looks round."
        }
        Tool::River | Tool::Road => {
            "Drag a course, or click its points and then the last again. Drag a dot to move it; \
             Shift+click adds one and Ctrl+click removes one."
        }
        Tool::Carve => {
            "Drag a course, or click its points and then the last again. Drag a dot to move it; Ctrl+click removes it."
        }
        Tool::Lake => {
            "Click a hollow to fill it. Drag a lake's dot to move it; Ctrl+click removes it."
        }
        Tool::Move => "Drag the dots of any step, mask or lake. Ctrl+click removes one.",
        Tool::Stamp => "Click to place it. Drag the dot on its side to size and turn it.",
        Tool::Mask if tools.selected.is_none() => {
            "Select a step under Steps, and draw where it acts."
        }
        Tool::Mask if tools.is_brushing() => "Paint where the selected step acts. Shift rubs out.",
        Tool::Pad | Tool::Mask if tools.outline == Outline::Circle => {
            "Drag from the middle outwards. Drag a dot to move or size it."
        }
        Tool::Pad | Tool::Mask => {
            "Click its corners, and then one of them again. Drag a dot to move it."
        }
    }
}
