//! The bar of tools.

use egui::{Align2, FontId, Sense, Ui, vec2};
use egui_phosphor::regular as icons;

use super::UiContext;
use super::theme::icon_font;
use crate::editor::{Outline, Tool, Tools};
use crate::viewer::action::Action;
use crate::viewer::commands::{Shortcut, key_of};

/// In points: the widest that a button grows, the narrowest that has room for its name, and a gap between groups.
const WIDEST: f32 = 54.0;
const NAMED: f32 = 42.0;
const GAP: f32 = 9.0;

pub fn show(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let room = ui.available_width() - GAP * Tool::GROUPS.len() as f32;
    let width = (room / Tool::all().count() as f32).floor().min(WIDEST);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (place, group) in Tool::GROUPS.into_iter().enumerate() {
            if place > 0 {
                ui.add(egui::Separator::default().spacing(GAP));
            }
            group.iter().for_each(|&tool| button(ui, desk, tool, width));
        }
    });
}

fn button(ui: &mut Ui, desk: &mut UiContext<'_>, tool: Tool, width: f32) {
    let is_named = width >= NAMED;
    let (area, response) =
        ui.allocate_exact_size(vec2(width, if is_named { 40.0 } else { 28.0 }), Sense::click());
    let is_in_hand = desk.tools.tool() == tool;
    let look = ui.style().interact_selectable(&response, is_in_hand);
    if is_in_hand || response.hovered() {
        ui.painter().rect_filled(area.shrink(1.0), 5.0, look.weak_bg_fill);
    }
    let name = format!("{tool:?}");
    ui.painter().text(
        area.center_top() + vec2(0.0, 14.0),
        Align2::CENTER_CENTER,
        icon_of(tool),
        icon_font(19.0),
        look.text_color(),
    );
    if is_named {
        ui.painter().text(
            area.center_bottom() - vec2(0.0, 2.0),
            Align2::CENTER_BOTTOM,
            &name,
            FontId::proportional(10.0),
            look.text_color(),
        );
    }
    let key = key_of(tool).map(|key| format!(" ({})", Shortcut::Key(key))).unwrap_or_default();
    if response.on_hover_text(format!("{name}{key}\n{}", purpose(tool))).clicked() {
        desk.actions.push(Action::Pick(tool));
    }
}

pub fn icon_of(tool: Tool) -> &'static str {
    match tool {
        Tool::Look => icons::HAND,
        Tool::Stand => icons::PERSON_SIMPLE_WALK,
        Tool::Move => icons::ARROWS_OUT_CARDINAL,
        Tool::Range => icons::MOUNTAINS,
        Tool::Stamp => icons::STAMP,
        Tool::Raise => icons::ARROW_FAT_LINE_UP,
        Tool::Lower => icons::ARROW_FAT_LINE_DOWN,
        Tool::Smooth => icons::WAVE_SINE,
        Tool::Flatten => icons::ARROWS_IN_LINE_VERTICAL,
        Tool::Noise => icons::WAVEFORM,
        Tool::Erode => icons::CLOUD_RAIN,
        Tool::Ramp => icons::TREND_UP,
        Tool::Carve => icons::SHOVEL,
        Tool::Hole => icons::CIRCLE_DASHED,
        Tool::Mask => icons::SELECTION,
        Tool::Lake => icons::DROP,
        Tool::River => icons::WAVES,
        Tool::Road => icons::ROAD_HORIZON,
        Tool::Pad => icons::SQUARE_HALF_BOTTOM,
        Tool::Farm => icons::GRAINS,
        Tool::Layer => icons::STACK,
        Tool::Colour => icons::PALETTE,
        Tool::Plant => icons::TREE,
        Tool::Row => icons::LINE_SEGMENTS,
        Tool::Object => icons::HOUSE,
    }
}

fn purpose(tool: Tool) -> &'static str {
    match tool {
        Tool::Look => "Drag to look, middle drag to pan, and W A S D to move.",
        Tool::Stand => "Click the ground to stand there.",
        Tool::Move => {
            "Drag any dot, or a box round objects to select them. Ctrl+click removes a dot."
        }
        Tool::Range => "Paint where a range rises, and rivers cut it. Shift rubs out.",
        Tool::Stamp => "Click to place a landform, or drag outwards to size and turn it.",
        Tool::Raise | Tool::Lower => "Drag over the ground. Shift does the opposite.",
        Tool::Smooth => "Drag to soften the ground.",
        Tool::Flatten => {
            "Levels the ground to where the stroke begins, or to a height of your own."
        }
        Tool::Noise => "Drag to roughen the ground. Shift gives another pattern.",
        Tool::Erode => "Drag to cut gullies down the slope.",
        Tool::Ramp => "Drag from one end of an even slope to the other.",
        Tool::Carve => "Drag a course to cut a bed along it. A negative depth makes a ridge.",
        Tool::Hole => "Paint the ground away. Shift brings it back.",
        Tool::Mask => "Select a step in the list, and draw where it acts.",
        Tool::Lake => "Point at a hollow to see its shore, and click to fill it.",
        Tool::River | Tool::Road | Tool::Row => {
            "Drag its course, or click its points and then the last again. Shift+click adds a point."
        }
        Tool::Pad => "Drag outwards to level the ground and clear it.",
        Tool::Farm => {
            "Drag round the land to farm, or click its corners and then one of them again."
        }
        Tool::Layer | Tool::Colour => "Drag to paint. Shift rubs out.",
        Tool::Plant => "Drag to plant. Shift clears.",
        Tool::Object => {
            "Click to place a model. Drag its dot to move it, or Shift+drag to turn it."
        }
    }
}

/// How to use the tool in hand, as it is set.
pub fn hint(tools: &Tools) -> &'static str {
    match (tools.tool(), tools.settings().outline) {
        (Tool::Mask, _) if tools.selection.step().is_none() => purpose(Tool::Mask),
        (Tool::Mask, Outline::Paint) => "Paint where the selected step acts. Shift rubs out.",
        (Tool::Mask, Outline::Circle) => {
            "Drag from the middle outwards. Drag a dot to move or size it."
        }
        (Tool::Pad | Tool::Mask, Outline::Polygon) => {
            "Click its corners, and then one of them again."
        }
        (tool, _) => purpose(tool),
    }
}
