//! Small widgets that return what the user has just given.

use egui::{DragValue, Id, Key, Slider, SliderClamping, TextEdit, Ui};
use tarnfall_scene::schema::Scale;

/// A number that is typed may lie past the slider's ends.
pub fn slider(ui: &mut Ui, label: &str, before: f64, scale: Scale) -> Option<f64> {
    ui.horizontal(|ui| {
        let given = bare_slider(ui, Some(before), scale);
        ui.label(label);
        given
    })
    .inner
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
    let field = ui.add(edit.desired_width(132.0).hint_text(hint));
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
