//! The parts of the inspector that tell, and change nothing in the scene.

use egui::{Align2, Color32, FontId, Grid, Label, Rect, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use tarnfall_cartography::{LegendEntry, Symbol};
use tarnfall_scene::schema::Scale;

use super::UiContext;
use super::theme::ERROR_INK;
use super::widgets::{bounded, caption, slider, title};
use crate::viewer::commands::COMMANDS;
use crate::viewer::controls::HELP;
use crate::viewer::ground_view::GroundView;

pub fn help(ui: &mut Ui) {
    title(ui, icons::KEYBOARD, "Keys and mouse");
    Grid::new("keys").show(ui, |ui| {
        let mut row = |keys: &str, meaning: &str| {
            ui.strong(keys);
            ui.label(meaning);
            ui.end_row();
        };
        HELP.iter().for_each(|[keys, meaning]| row(keys, meaning));
        row("Esc", "put the tool down, then quit");
        for command in COMMANDS.iter() {
            command
                .shortcuts
                .first()
                .into_iter()
                .for_each(|key| row(&key.to_string(), &command.name));
        }
    });
}

pub fn messages(ui: &mut Ui, messages: &[String]) {
    title(ui, icons::CHAT_TEXT, "Messages");
    for message in messages.iter().rev() {
        ui.add(Label::new(message).selectable(true));
        ui.separator();
    }
}

pub fn speed(ui: &mut Ui, desk: &mut UiContext<'_>) {
    title(ui, icons::GAUGE, "Detail and speed");
    let (settings, costs) = (&mut desk.view_state.settings, desk.costs);
    let pixels = slider(ui, "error (pixels)", settings.pixel_error, Scale::Log(0.5..=30.0));
    if let Some(pixels) = pixels.filter(|&pixels| pixels > 0.0) {
        settings.pixel_error = pixels.clamp(0.1, 1e3);
    }
    let geometry = costs.geometry;
    ui.label(format!(
        "{} triangles in {} batches, and {} instances",
        geometry.triangles, geometry.batches, geometry.instances
    ));
    ui.label(format!(
        "No edit has held the window for over {} ms.",
        costs.longest_hold.as_millis() + 1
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

/// The contours and the field that are shown on the ground, if any are.
pub fn ground_view(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let (settings, layer) = (&mut desk.view_state.settings, &mut desk.view_state.ground_layer);
    if settings.contours == 0.0 && layer.view == GroundView::Nothing {
        return;
    }
    caption(ui, "On the ground", |ui| {
        if ui.button("Hide").clicked() {
            (settings.contours, layer.view) = (0.0, GroundView::Nothing);
        }
    });
    if settings.contours > 0.0 {
        let mut interval = f64::from(settings.contours);
        bounded(ui, "contours (m)", &mut interval, Scale::Log(0.1..=1000.0));
        settings.contours = interval as f32;
    }
    if let GroundView::Walkable(limit) = &mut layer.view {
        bounded(ui, "walkable (°)", limit, Scale::Linear(1.0..=89.0));
    }
    match layer.made() {
        Some(Ok((_, entry))) => legend(ui, entry),
        Some(Err(problem)) => drop(ui.colored_label(ERROR_INK, problem)),
        None => {}
    }
    ui.separator();
}

fn legend(ui: &mut Ui, LegendEntry { symbol, name }: &LegendEntry) {
    let Symbol::Ramp { colors, ticks } = symbol else { return };
    ui.label(name);
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let bar = area.shrink2(vec2(12.0, 0.0));
    let along = |share: f32| bar.left() + share * bar.width();
    for (place, &[red, green, blue, _]) in colors.iter().enumerate() {
        let [left, right] = [place, place + 1].map(|edge| along(edge as f32 / colors.len() as f32));
        let swatch = Rect::from_x_y_ranges(left..=right + 0.5, bar.top()..=bar.top() + 10.0);
        ui.painter().rect_filled(swatch, 0.0, Color32::from_rgb(red, green, blue));
    }
    for (share, figure) in ticks {
        let color = ui.visuals().text_color();
        ui.painter().text(
            pos2(along(*share), bar.bottom()),
            Align2::CENTER_BOTTOM,
            figure,
            FontId::proportional(10.0),
            color,
        );
    }
}
