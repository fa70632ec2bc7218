//! Kept cameras, and the film that joins them.

use egui::{Button, CollapsingHeader, Ui};
use egui_phosphor::regular as icons;
use tarnfall_scene::keys::{Amount, Number};
use tarnfall_scene::schema::{Key, Scale};

use super::UiContext;
use super::form::Form;
use super::theme::icon;
use super::widgets::{caption, icon_button, slider, text_field};
use crate::viewer::action::Action;

/// Of a new film, for each camera after the first.
const USUAL_SECONDS: f64 = 5.0;
/// Metres.
const USUAL_HEIGHT: f64 = 40.0;

pub fn show(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form, key: &Key) {
    caption(ui, "Cameras", |ui| {
        desk.actions.extend(ui.button("Keep this view").clicked().then_some(Action::KeepCamera))
    });
    kept(ui, desk);
    caption(ui, "Film", |_| {});
    film(ui, desk);
    ui.separator();
    CollapsingHeader::new("All its keys")
        .show(ui, |ui| form.contents(ui, desk.editor, "", key, &[]));
}

fn kept(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let keys = &mut desk.editor.draft.keys.camera;
    let (mut raised, mut removed) = (None, None);
    for (place, camera) in keys.kept.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            desk.actions.extend(ui.button("Go").clicked().then_some(Action::GoToCamera(place)));
            if let Some(name) = text_field(ui, ui.id().with(place), &camera.name, "name") {
                camera.name = name;
            }
            raised = raised
                .or((place > 0 && icon_button(ui, icons::ARROW_UP, "Earlier")).then_some(place));
            removed = removed.or(icon_button(ui, icons::TRASH, "Delete").then_some(place));
        });
    }
    raised.into_iter().for_each(|place| keys.kept.swap(place - 1, place));
    removed.into_iter().for_each(|place| drop(keys.kept.remove(place)));
    keys.view.take_if(|view| keys.kept.iter().all(|camera| camera.name != *view));
}

fn film(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let keys = &mut desk.editor.draft.keys.camera;
    let join = ui.add_enabled(keys.kept.len() > 1, Button::new("Join the cameras"));
    if join.on_disabled_hover_text("Keep two or more first").clicked() {
        keys.join_kept(keys.seconds().unwrap_or(USUAL_SECONDS * (keys.kept.len() - 1) as f64));
    }
    let Some(seconds) = keys.seconds() else { return };
    if !keys.path.is_empty() {
        if let Some(new) =
            slider(ui, "length (s)", seconds, Scale::Log(1.0..=120.0)).filter(|new| *new > 0.0)
        {
            keys.path.iter_mut().for_each(|waypoint| {
                waypoint.time = Number::nearest(f64::from(waypoint.time) * new / seconds)
            });
        }
        let mut follows = keys.over_ground.is_some();
        ui.checkbox(&mut follows, "Follow the ground");
        let height = keys.over_ground.map_or(USUAL_HEIGHT, f64::from);
        let given = follows.then(|| slider(ui, "height (m)", height, Scale::Log(2.0..=1000.0)));
        keys.over_ground = given.map(|given| Amount::nearest(given.unwrap_or(height)));
    }
    if let Some(time) =
        slider(ui, "preview (s)", desk.view_state.time.min(seconds), Scale::Linear(0.0..=seconds))
        && let Err(error) = desk.view_state.show_film_at(&desk.editor.scene, time)
    {
        desk.editor.complain(&error);
    }
    ui.horizontal(|ui| {
        let (glyph, name) = if desk.view_state.is_playing() {
            (icons::STOP, "Stop")
        } else {
            (icons::PLAY, "Play")
        };
        desk.actions.extend(ui.button((icon(glyph), name)).clicked().then_some(Action::ToggleFilm));
        desk.actions.extend(ui.button("Export…").clicked().then_some(Action::OpenFilmExport));
    });
}
