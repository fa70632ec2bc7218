//! Tells a script where the interface's words are, so that it can work the window with the mouse.
//!
//! The tutorial's test follows it so. `TARNFALL_LAYOUT` names the file.

use std::path::PathBuf;

use anyhow::Result;
use egui::epaint::ClippedShape;
use egui::{Event, Rect, Shape};
use serde_json::json;

use super::screen::Costs;

pub struct Layout {
    path: PathBuf,
    /// Each that shows, with its middle in pixels, from the lowest up.
    words: Vec<(String, [f32; 2])>,
    /// How many times a button of the mouse has been let go.
    releases: usize,
    /// Passes since then. What a click closes takes the pointer until the second.
    quiet_passes: usize,
}

impl Layout {
    pub fn if_asked_for() -> Option<Self> {
        let path = std::env::var_os("TARNFALL_LAYOUT")?.into();
        Some(Self { path, words: Vec::new(), releases: 0, quiet_passes: 0 })
    }

    pub fn hear(&mut self, events: &[Event]) {
        let is_release =
            |event: &&Event| matches!(event, Event::PointerButton { pressed: false, .. });
        let count = events.iter().filter(is_release).count();
        self.releases += count;
        self.quiet_passes = if count > 0 { 0 } else { self.quiet_passes + 1 };
    }

    /// Whether the interface may still be answering the last click.
    pub fn is_settling(&self) -> bool {
        self.quiet_passes < 2
    }

    pub fn read(&mut self, shapes: &[ClippedShape], pixels_per_point: f32) {
        let word = |ClippedShape { clip_rect, shape }: &ClippedShape| {
            let Shape::Text(text) = shape else { return None };
            let middle = text.visual_bounding_rect().center();
            clip_rect
                .contains(middle)
                .then(|| (text.galley.text().into(), (middle * pixels_per_point).into()))
        };
        self.words = shapes.iter().filter_map(word).collect();
    }

    /// `view` is in pixels.
    pub fn write(&self, view: Rect, is_busy: bool, is_final: bool, costs: &Costs) -> Result<()> {
        let layout = json!({
            "view": [view.min.x, view.min.y, view.width(), view.height()],
            "words": self.words,
            "releases": self.releases,
            "is_busy": is_busy || self.is_settling(),
            "is_final": is_final,
            "longest_hold_ms": costs.longest_hold.as_secs_f64() * 1e3,
        });
        Ok(std::fs::write(&self.path, layout.to_string())?)
    }
}
