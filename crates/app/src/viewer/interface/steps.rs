//! The list of steps, with their seeds and sliders.

use egui::collapsing_header::CollapsingState;
use egui::{Align, Button, Layout, RichText, Ui};
use tarnfall_terrain::{NoiseStyle, Step, Surface};
use toml::Value;

use super::Desk;
use super::fields::{Fields, Scale::*};
use crate::editor::steps::{self, STEPS, kind_of, name_of};
use crate::scene::{self, SceneFile};

/// In metres.
#[derive(Clone, Copy)]
struct Extent {
    cell: f64,
    width: f64,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, file: &SceneFile) {
    let land = &desk.editor.scene.land;
    let cell = land.base().grid().cell_size().max_element();
    let extent = Extent { cell, width: land.terrain.grid().extent().max_element() };
    let (listed, draft) = (file.draft.list(STEPS), &mut desk.editor.draft);
    ui.horizontal(|ui| {
        ui.label(RichText::new("Add").weak());
        for kind in ["noise", "erode", "gullies", "bowl"] {
            if ui.button(kind).clicked() {
                desk.tools.finish();
                desk.tools.selected = Some(steps::add(draft, kind, first_keys(kind, extent, file)));
            }
        }
    });
    for (place, (keys, value)) in file.keys.terrain.steps.iter().zip(listed).enumerate() {
        let title = name_of(value).unwrap_or(kind_of(value));
        let id = ui.make_persistent_id(name_of(value).map_or(place.to_string(), String::from));
        let mut is_clicked = false;
        let mut header = CollapsingState::load_with_default_open(
            ui.ctx(),
            id,
            name_of(value).is_some() && kind_of(value) != "sculpt",
        )
        .show_header(ui, |ui| {
            is_clicked = ui.selectable_label(desk.tools.selected == Some(place), title).clicked();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let mut button = |label: &str, hint: &str, is_enabled: bool| {
                    ui.add_enabled(is_enabled, Button::new(label).small())
                        .on_hover_text(hint)
                        .clicked()
                };
                if button("🗙", "Remove", true) {
                    draft.remove(&format!("{STEPS}.{place}"));
                } else if button("⏷", "Later", place + 1 < listed.len()) {
                    steps::swap(draft, place, place + 1);
                } else if button("⏶", "Earlier", place > 0) {
                    steps::swap(draft, place, place - 1);
                }
            });
        });
        if is_clicked {
            header.toggle();
        }
        if draft.list(STEPS) != listed {
            // The places below have shifted.
            desk.tools.finish();
            desk.tools.selected = None;
            return;
        }
        header.body_unindented(|ui| {
            let mut fields = Fields { ui, draft, table: format!("{STEPS}.{place}") };
            scene::step(keys, file)
                .into_iter()
                .for_each(|step| sliders(&mut fields, &step, value, extent));
        });
        if draft.list(STEPS) != listed {
            return;
        }
    }
}

/// Values that show what the step does on land of this size.
fn first_keys(kind: &str, extent: Extent, file: &SceneFile) -> Vec<(&'static str, Value)> {
    let share = |share: f64| Value::Float(scene::rounded(share * extent.width));
    let seed = ("seed", Value::Integer(file.keys.terrain.steps.len() as i64 + 1));
    let sea = file.keys.water.as_ref().map(|water| ("base_level", water.level.0.into()));
    match kind {
        "noise" => vec![
            seed,
            ("style", "ridged".into()),
            ("amplitude", share(0.13)),
            ("wavelength", share(0.7)),
            ("gain", 0.45.into()),
            ("warp", share(0.04)),
        ],
        "gullies" => vec![seed, ("depth", share(0.008)), ("wavelength", share(0.06))],
        "bowl" => vec![("radius", share(0.22)), ("height", share(0.06))],
        _ => [seed].into_iter().chain(sea).collect(),
    }
}

fn sliders(fields: &mut Fields<'_>, step: &Step, value: &Value, Extent { cell, width }: Extent) {
    match step {
        Step::Bowl(bowl) => {
            fields.slider("radius", bowl.radius, Log(cell..=width));
            fields.slider("height", bowl.height, Linear(-width / 4.0..=width / 4.0));
        }
        Step::Noise(noise) => {
            fields.seed(noise.seed);
            fields.choice(
                "style",
                if noise.style == NoiseStyle::Ridged { "ridged" } else { "fbm" },
                &["fbm", "ridged"],
            );
            fields.slider("amplitude", noise.amplitude, Linear(0.0..=width / 3.0));
            fields.slider("wavelength", noise.wavelength, Log(2.0 * cell..=2.0 * width));
            fields.slider("octaves", noise.octaves, Whole(1.0..=16.0));
            fields.slider("gain", noise.gain, Linear(0.2..=0.7));
            fields.slider("warp", noise.warp, Linear(0.0..=width / 5.0));
        }
        Step::Gullies(gullies) => {
            fields.seed(gullies.seed);
            fields.slider("depth", gullies.depth, Linear(0.0..=width / 30.0));
            fields.slider("wavelength", gullies.wavelength, Log(2.0 * cell..=width / 2.0));
        }
        Step::Erode(erosion) => {
            fields.seed(erosion.seed);
            fields.slider("strength", erosion.strength, Linear(0.0..=4.0));
            let spacing = erosion.valley_spacing.unwrap_or((width / 8.0).min(2000.0));
            fields.slider("valley_spacing", spacing, Log(8.0 * cell..=width));
            fields.slider("sediment", erosion.sediment, Linear(0.0..=4.0));
            fields.slider("talus_angle", erosion.talus_angle, Linear(5.0..=85.0));
        }
        Step::River(river) => {
            fields.seed(river.seed);
            fields.slider("width", river.width, Log(cell..=64.0 * cell));
            fields.slider("depth", river.depth, Log(0.05 * cell..=8.0 * cell));
        }
        Step::Carve(carve) => {
            fields.slider("radius", carve.radius, Log(cell..=width / 4.0));
            let (before, mut height) = (carve.path.point(0.0).y, carve.path.point(0.0).y);
            let drag =
                egui::DragValue::new(&mut height).speed(cell / 8.0).update_while_editing(false);
            if fields
                .ui
                .horizontal(|ui| (ui.add(drag).changed(), ui.label("bed height at its start")).0)
                .inner
            {
                let points = value.get("points").and_then(Value::as_array).map_or(0, Vec::len);
                for key in (0..points).map(|point| format!("points.{point}.1")) {
                    fields.set(&key, fields.given(&key).unwrap_or_default() + height - before);
                }
            }
        }
        _ => drop(fields.ui.label(RichText::new("Brush work").weak())),
    }
}
