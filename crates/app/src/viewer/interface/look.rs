//! What the sections for the sun and the lights have besides their keys.

use egui::Ui;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use tarnfall_scene::keys::{Amount, Elevation, FireflyKeys, LightKeys, Number, OrbKeys};
use tarnfall_scene::schema::Scale;
use tarnfall_terrain::{Ray, Surface};

use super::UiContext;
use super::widgets::slider;
use crate::editor::Editor;

pub fn time_of_day(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let Editor { scene, draft, .. } = &mut *desk.editor;
    let hours = &mut desk.view_state.hours;
    let before = scene.sun().hour(*hours);
    if let Some(hour) = slider(ui, "hour (h)", before, Scale::Linear(0.0..=24.0)) {
        let sun = scene.sun().at(0.0, std::mem::take(hours) + hour - before);
        let keys = &mut draft.keys.sun;
        keys.azimuth = Some(Number::nearest(scene.sun().true_azimuth(&sun)));
        keys.elevation = Some(Elevation::nearest(sun.elevation));
        keys.date = None;
    }
    ui.checkbox(&mut desk.view_state.is_paused, "Pause the clock (Space)");
}

/// A button that adds one entry to the `list` of lights, orbs or fireflies.
pub fn add_at_view(ui: &mut Ui, desk: &mut UiContext<'_>, list: &str) {
    if !ui.button("Add at the middle of the view").clicked() {
        return;
    }
    let Editor { scene, draft, .. } = &mut *desk.editor;
    let view = desk.view_state.viewpoint(scene, DVec2::ONE);
    let landscape = scene.landscape();
    let hit =
        landscape.terrain.resident().cast_ray(Ray { origin: view.eye, direction: view.forward });
    let ahead = hit.map_or(DVec3::ZERO, |hit| hit.position);
    let center = ahead.xz().round().into();
    match list {
        "orbs" => draft.keys.orbs.push(OrbKeys { center, ..OrbKeys::default() }),
        "fireflies" => draft.keys.fireflies.push(FireflyKeys { center, ..FireflyKeys::default() }),
        _ => {
            let reach = (view.eye.distance(ahead) / 6.0).max(1.0).round();
            let height = ahead.y / scene.stretch().factor() + reach / 5.0;
            draft.keys.lights.push(LightKeys {
                position: (landscape.alignment.rotation() * ahead.with_y(height)).round().into(),
                color: Vec3::new(1.0, 0.55, 0.2).into(),
                intensity: Amount::nearest(0.5 * reach * reach),
                range: Amount::nearest(reach),
                radius: Amount::nearest(reach / 50.0),
                ..LightKeys::default()
            });
        }
    }
}
