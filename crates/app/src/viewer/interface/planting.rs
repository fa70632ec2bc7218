//! Which model the plant and object tools hold, and the natural vegetation.

use std::path::Path;

use egui::Ui;
use tarnfall_scene::keys::{Choice, ModelKey, ObjectKeys, SpeciesKey};

use super::UiContext;
use super::form::Form;
use crate::viewer::controls::Action;

/// The built-in models, those that the scene uses, and the one in hand.
pub fn palette(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let keys = &desk.editor.draft.keys;
    let mut models = Vec::from_iter(SpeciesKey::ALL.iter().copied().map(ModelKey::Generated));
    let used = keys
        .scatter
        .iter()
        .map(|it| &it.model)
        .chain(keys.objects.iter().map(|object| &object.model));
    for model in used.chain([&desk.tools.model]) {
        models.extend((!models.contains(model)).then(|| model.clone()));
    }
    ui.horizontal_wrapped(|ui| {
        for model in models {
            let label =
                Path::new(model.name()).file_name().unwrap_or_default().display().to_string();
            ui.selectable_value(&mut desk.tools.model, model, label);
        }
        if ui.button("glTF file").on_hover_text("Or drop one on the window").clicked() {
            desk.actions.push(Action::AskForModel);
        }
    });
}

/// The object that was last touched.
pub fn object(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form) {
    let count = desk.editor.draft.keys.objects.len();
    if let Some(place) = desk.tools.object.filter(|place| *place < count) {
        form.section(
            ui,
            desk.editor,
            &format!("objects.{place}"),
            ObjectKeys::section(),
            &["model"],
        );
    }
}

/// Turns `[vegetation]` on and off, and says whether it is on.
pub fn switch(ui: &mut Ui, desk: &mut UiContext<'_>) -> bool {
    let vegetation = &mut desk.editor.draft.keys.vegetation;
    let mut is_planted = vegetation.is_some();
    if ui.checkbox(&mut is_planted, "plants and rocks that suit the land").changed() {
        *vegetation = is_planted.then(Default::default);
    }
    is_planted
}
