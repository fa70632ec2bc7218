//! Small widgets that return what the user has just given.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{
    Align, Button, DragValue, Id, Key, Label, Layout, Response, RichText, Slider, SliderClamping,
    TextEdit, Ui, WidgetText, vec2,
};
use tarnfall_scene::keys::Choice;
use tarnfall_scene::schema::Scale;

use super::theme::{ACCENT, icon};

/// Of the inspector's width, for the labels.
const LABEL_SHARE: f32 = 0.34;
/// Points beside a slider, for its number and the buttons after that.
const BESIDE_SLIDER: f32 = 92.0;

/// One row: a label, and what `add` puts beside it. It also returns the label's response.
pub fn labelled<T>(
    ui: &mut Ui,
    label: impl Into<WidgetText>,
    add: impl FnOnce(&mut Ui) -> T,
) -> (T, Response) {
    let size = vec2((LABEL_SHARE * ui.available_width()).min(150.0), ui.spacing().interact_size.y);
    let row = ui.horizontal_top(|ui| {
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(label).truncate())
        });
        let added = ui.vertical(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            ui.spacing_mut().slider_width = (ui.available_width() - BESIDE_SLIDER).max(40.0);
            ui.horizontal_wrapped(add).inner
        });
        (added.inner, label.inner)
    });
    row.inner
}

pub fn title(ui: &mut Ui, glyph: &str, name: &str) {
    ui.horizontal(|ui| {
        ui.label(icon(glyph).color(ACCENT));
        ui.heading(RichText::new(name).strong());
    });
}

/// A small heading, with what `add` puts at its right.
pub fn caption(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new(name.to_uppercase()).size(10.0).extra_letter_spacing(0.8).weak());
        ui.with_layout(Layout::right_to_left(Align::Center), add);
    });
}

/// Says whether it was clicked.
pub fn icon_button(ui: &mut Ui, glyph: &str, hint: &str) -> bool {
    ui.add(Button::new(icon(glyph).size(13.0)).frame(false).min_size(vec2(16.0, 18.0)))
        .on_hover_text(hint)
        .clicked()
}

/// A number that is typed may lie past the slider's ends.
pub fn slider(ui: &mut Ui, label: &str, before: f64, scale: Scale) -> Option<f64> {
    labelled(ui, label, |ui| bare_slider(ui, Some(before), scale)).0
}

/// A slider whose typed values are held within its ends.
pub fn bounded(ui: &mut Ui, label: &str, value: &mut f64, scale: Scale) {
    let (Scale::Linear(range) | Scale::Log(range)) = scale.clone() else { return };
    if let Some(new) = slider(ui, label, *value, scale) {
        *value = new.max(*range.start()).min(*range.end());
    }
}

/// With no `value`, the `usual` one shows as chosen.
pub fn choice<T: Choice + PartialEq>(ui: &mut Ui, label: &str, value: &mut Option<T>, usual: T) {
    labelled(ui, label, |ui| {
        for &own in T::ALL {
            if ui.selectable_label(value.unwrap_or(usual) == own, own.name()).clicked() {
                *value = Some(own);
            }
        }
    });
}

/// A number with a tick that gives it, at first as `start`.
pub fn optional<T: Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<T>,
    start: T,
    range: RangeInclusive<T>,
) {
    labelled(ui, label, |ui| {
        let mut is_given = value.is_some();
        ui.checkbox(&mut is_given, "");
        *value = is_given.then(|| value.unwrap_or(start));
        value.iter_mut().for_each(|value| drop(ui.add(DragValue::new(value).range(range.clone()))));
    });
}

/// With no value `before`, it shows a dash, and stands in the middle.
pub fn bare_slider(ui: &mut Ui, before: Option<f64>, scale: Scale) -> Option<f64> {
    let start = before.unwrap_or(match &scale {
        Scale::Linear(range) => range.start().midpoint(*range.end()),
        Scale::Whole(range) => range.start().midpoint(*range.end()).round(),
        Scale::Log(range) => (range.start() * range.end()).sqrt(),
        Scale::Open(_) => 0.0,
    });
    let mut value = start;
    let text = move |number: f64, _| match before {
        None if number == start => "–".into(),
        _ if number.fract() == 0.0 => number.to_string(),
        _ => format!("{number:.3e}").parse().unwrap_or(number).to_string(),
    };
    let mut add = |slider: Slider<'_>| {
        let slider = slider.clamping(SliderClamping::Never).update_while_editing(false);
        ui.add(slider.custom_formatter(text))
    };
    let response = match scale {
        Scale::Linear(range) => add(Slider::new(&mut value, range)),
        Scale::Log(range) => add(Slider::new(&mut value, range).logarithmic(true)),
        Scale::Whole(range) => add(Slider::new(&mut value, range).integer()),
        Scale::Open(speed) => {
            let drag = DragValue::new(&mut value).speed(speed).update_while_editing(false);
            ui.add(drag.custom_formatter(text))
        }
    };
    (response.changed() && value != start).then_some(value)
}

/// The text is given when the field is left.
pub fn text_field(ui: &mut Ui, id: Id, before: &str, hint: &str) -> Option<String> {
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| before.into());
    let edit = TextEdit::singleline(&mut text).id(id.with("field"));
    let field = ui.add(edit.desired_width(120.0).hint_text(hint));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_dropped = ui.input(|input| input.key_pressed(Key::Escape));
    (field.lost_focus() && !is_dropped && text != before).then_some(text)
}

/// A button that makes something. If that `needs_text`, it opens a field for that first.
pub fn offer(ui: &mut Ui, id: Id, label: &str, needs_text: bool) -> Option<String> {
    let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let is_clicked = ui.selectable_label(was_open, label).clicked();
    if !needs_text {
        return is_clicked.then(String::new);
    }
    let text =
        was_open.then(|| text_field(ui, id.with("text"), "", "type it, then Enter")).flatten();
    ui.data_mut(|data| data.insert_temp(id, was_open != is_clicked && text.is_none()));
    text
}
