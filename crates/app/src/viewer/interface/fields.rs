//! Widgets that edit the keys of one table of the draft.

use std::ops::RangeInclusive;

use egui::{DragValue, Slider, SliderClamping, Ui};
use glam::{DVec3, Vec3};
use toml::Value;

use crate::scene::Draft;

pub struct Fields<'a> {
    pub ui: &'a mut Ui,
    pub draft: &'a mut Draft,
    pub table: String,
}

/// How a slider runs.
pub enum Scale {
    Linear(RangeInclusive<f64>),
    /// For lengths, which may be any size.
    Log(RangeInclusive<f64>),
    Whole(RangeInclusive<f64>),
}

/// Returns whether the user changed `value`. One that is typed may lie past the slider's ends.
pub fn slider(ui: &mut Ui, label: &str, value: &mut f64, scale: Scale) -> bool {
    let before = *value;
    let slider = match scale {
        Scale::Linear(range) => Slider::new(value, range),
        Scale::Log(range) => Slider::new(value, range).logarithmic(true),
        Scale::Whole(range) => Slider::new(value, range).integer(),
    };
    let slider = slider.clamping(SliderClamping::Never).update_while_editing(false);
    let shown = |number: f64, _| format!("{}", format!("{number:.3e}").parse().unwrap_or(number));
    ui.add(slider.custom_formatter(shown).text(label)).changed() && *value != before
}

impl Fields<'_> {
    /// `value` shows while the key is not given.
    pub fn slider(&mut self, key: &str, value: impl Into<f64>, scale: Scale) {
        let (mut value, is_whole) =
            (self.given(key).unwrap_or(value.into()), matches!(scale, Scale::Whole(_)));
        if slider(self.ui, &key.replace(['_', '.'], " "), &mut value, scale) {
            self.set(key, if is_whole { Value::Integer(value as i64) } else { value.into() });
        }
    }

    pub fn seed(&mut self, mut seed: u64) {
        let before = seed;
        self.ui.horizontal(|ui| {
            if ui.button("Another").clicked() {
                seed = seed.wrapping_add(1) % (1 << 32);
            }
            ui.add(DragValue::new(&mut seed).speed(0.05).update_while_editing(false));
            ui.label("seed");
        });
        if seed != before {
            self.set("seed", seed.min(i64::MAX as u64) as i64);
        }
    }

    pub fn choice(&mut self, key: &str, current: &str, choices: &[&str]) {
        let row = |ui: &mut Ui| {
            let clicked =
                choices.iter().filter(|&&it| ui.selectable_label(it == current, it).clicked());
            clicked.last().copied()
        };
        if let Some(choice) = self.ui.horizontal(row).inner.filter(|&it| it != current) {
            self.set(key, choice);
        }
    }

    /// In linear RGB.
    pub fn color(&mut self, key: &str, color: Vec3) {
        let mut rgb = color.to_array();
        let row = |ui: &mut Ui| (ui.color_edit_button_rgb(&mut rgb).changed(), ui.label(key)).0;
        if self.ui.horizontal(row).inner {
            self.set(key, rgb.to_vec());
        }
    }

    /// `speed` is in metres for each point that the pointer moves.
    pub fn point(&mut self, key: &str, point: DVec3, speed: f64) {
        let mut parts = point.to_array();
        self.ui.horizontal(|ui| {
            parts.iter_mut().for_each(|part| drop(ui.add(DragValue::new(part).speed(speed))));
            ui.label(key);
        });
        if parts != point.to_array() {
            self.set(key, parts.to_vec());
        }
    }

    pub fn given(&self, key: &str) -> Option<f64> {
        self.draft.number(&self.path(key))
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.draft.set(&self.path(key), value);
    }

    fn path(&self, key: &str) -> String {
        format!("{}.{key}", self.table)
    }
}
