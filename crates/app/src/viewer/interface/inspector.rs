//! The inspector: the tool in hand, and the keys of what is selected.

use std::collections::BTreeSet;

use egui::{Align, Frame, Layout, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use tarnfall_scene::keys::{FarmlandKeys, LakeKeys, ObjectKeys, ScatterKeys, SceneKeys};
use tarnfall_scene::schema::Scale;

use super::export::ExportPage;
use super::form::Form;
use super::theme::ERROR_INK;
use super::widgets::{icon_button, labelled, slider, title};
use super::{UiContext, cameras, layers, pages, steps, tool_settings, toolbar};
use crate::editor::{Selection, Tool};
use crate::viewer::action::{Action, Page};
use crate::viewer::changes;
use crate::viewer::commands::{TIMES_OF_DAY, section_title};

#[derive(Default)]
pub struct Inspector {
    form: Form,
    pub export: ExportPage,
}

impl Inspector {
    /// `messages` are all that the user has been told.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut UiContext<'_>,
        page: Option<Page>,
        messages: &[String],
    ) {
        let area = ScrollArea::vertical().id_salt(format!("{:?}", desk.tools.selection));
        area.auto_shrink(false).show(ui, |ui| {
            problem(ui, desk);
            pages::ground_view(ui, desk);
            match page {
                Some(Page::Export) => self.export.show(ui, desk),
                Some(Page::Help) => pages::help(ui),
                Some(Page::Messages) => pages::messages(ui, messages),
                Some(Page::Speed) => pages::speed(ui, desk),
                None => {
                    tool_settings::show(ui, desk);
                    self.selection(ui, desk);
                }
            }
        });
    }

    pub(super) fn selection(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        let form = &mut self.form;
        match desk.tools.selection.clone() {
            Selection::Nothing
                if matches!(desk.tools.tool(), Tool::Look | Tool::Move | Tool::Lake) =>
            {
                title(ui, toolbar::icon_of(desk.tools.tool()), &format!("{:?}", desk.tools.tool()));
                ui.label(toolbar::hint(desk.tools));
                if desk.tools.tool() == Tool::Look {
                    ui.weak("Pick a tool above, or select something in the list.");
                }
            }
            Selection::Nothing => {}
            Selection::Section(key) => section(ui, desk, form, key),
            Selection::Step(place) => steps::step(ui, desk, form, place),
            Selection::Lake(place) => lake(ui, desk, form, place),
            Selection::Farmland(place) => {
                heading(ui, desk, icons::GRAINS, "Farmland");
                form.section(
                    ui,
                    desk.editor,
                    &format!("farmland.{place}"),
                    FarmlandKeys::section(),
                    &[],
                );
            }
            Selection::Scatter(place) => {
                heading(ui, desk, icons::TREE, "Scatter");
                form.section(
                    ui,
                    desk.editor,
                    &format!("scatter.{place}"),
                    ScatterKeys::section(),
                    &["model"],
                );
            }
            Selection::Objects(places) => objects(ui, desk, form, &places),
        }
    }
}

/// The title of something that is selected, with the buttons that copy and delete it.
fn heading(ui: &mut Ui, desk: &mut UiContext<'_>, glyph: &str, name: &str) {
    ui.horizontal(|ui| {
        title(ui, glyph, name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            desk.actions.extend(icon_button(ui, icons::TRASH, "Delete").then_some(Action::Delete));
            if desk.tools.selection.can_be_copied()
                && icon_button(ui, icons::COPY, "Duplicate (Ctrl+D)")
            {
                desk.actions.push(Action::Duplicate);
            }
        });
    });
}

fn problem(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let Some(problem) = desk.editor.problem.clone() else { return };
    Frame::group(ui.style()).stroke((1.0, ERROR_INK)).show(ui, |ui| {
        ui.label(RichText::new(problem).color(ERROR_INK));
        if ui.button("Dismiss").clicked() {
            desk.editor.problem = None;
        }
    });
}

/// One of a scene's tables or lists. Some have more than their keys' own controls.
fn section(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form, name: &'static str) {
    let Some(key) = SceneKeys::section().keys().iter().find(|key| key.name == name) else { return };
    ui.heading(RichText::new(section_title(name)).strong());
    ui.weak(key.doc.replace('`', ""));
    let keys = &desk.editor.draft.keys;
    let (has_sea, is_planted) = (keys.water.is_some(), keys.vegetation.is_some());
    let mut switch = |mut is_on: bool, label: &str, action: Action| {
        desk.actions.extend(ui.checkbox(&mut is_on, label).changed().then_some(action));
    };
    match name {
        "terrain" => steps::ground(ui, desk),
        "material" => return layers::show(ui, desk, form, key),
        "camera" => return cameras::show(ui, desk, form, key),
        "sun" => time_of_day(ui, desk),
        "water" => switch(has_sea, "Flood the land to one level", Action::ToggleSea),
        "vegetation" => switch(is_planted, "Plant the land", Action::ToggleVegetation),
        "lights" | "orbs" | "fireflies" if ui.button("Add at the middle of the view").clicked() => {
            desk.actions.push(Action::AddLights(name));
        }
        "objects" if ui.button("Select them all").clicked() => {
            desk.actions.push(Action::SelectAllObjects)
        }
        _ => {}
    }
    if (name != "water" || has_sea) && (name != "vegetation" || is_planted) {
        form.contents(ui, desk.editor, "", key, &["steps"]);
    }
}

fn time_of_day(ui: &mut Ui, desk: &mut UiContext<'_>) {
    ui.horizontal_wrapped(|ui| {
        for (name, sun) in TIMES_OF_DAY {
            desk.actions.extend(ui.button(name).clicked().then_some(Action::PutSun(sun)));
        }
    });
    let (path, hours) = (desk.editor.scene.sun(), &mut desk.view_state.hours);
    let before = path.hour(*hours);
    if let Some(hour) = slider(ui, "hour (h)", before, Scale::Linear(0.0..=24.0)) {
        let sun = path.at(0.0, std::mem::take(hours) + hour - before);
        changes::put_sun(&mut desk.editor.draft, [path.true_azimuth(&sun), sun.elevation]);
    }
}

fn lake(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form, place: usize) {
    heading(ui, desk, icons::DROP, "Lake");
    let level = &mut desk.editor.draft.keys.lakes[place].level;
    labelled(ui, "spill", |ui| {
        if ui
            .selectable_label(level.is_none(), "Brim")
            .on_hover_text("Fill it to where it spills")
            .clicked()
        {
            *level = None;
        }
        let outflow = ui.button("Add its outflow").on_hover_text("A river from where it spills");
        desk.actions.extend(outflow.clicked().then_some(Action::AddOutflow));
    });
    form.section(ui, desk.editor, &format!("lakes.{place}"), LakeKeys::section(), &["at"]);
}

/// It shows the keys of the first, and a change to one of those goes to all.
fn objects(ui: &mut Ui, desk: &mut UiContext<'_>, form: &mut Form, places: &BTreeSet<usize>) {
    let Some(&first) = places.first() else { return };
    let before = desk.editor.draft.keys.objects[first].clone();
    let (name, skipped): (String, &[&str]) = match places.len() {
        1 => (tool_settings::last_part(before.model.name()), &["model"]),
        count => (format!("{count} objects"), &["model", "position"]),
    };
    heading(ui, desk, icons::HOUSE, &name);
    form.section(ui, desk.editor, &format!("objects.{first}"), ObjectKeys::section(), skipped);
    let all = &mut desk.editor.draft.keys.objects;
    let after = all[first].clone();
    fn pass_on<T: PartialEq + Copy>(own: &mut T, before: T, after: T) {
        if before != after {
            *own = after;
        }
    }
    for &place in places.iter().skip(1).filter(|_| before != after) {
        let ObjectKeys { model: _, position: _, rotation, scale, color, shape, align, sink, pad } =
            &mut all[place];
        pass_on(rotation, before.rotation, after.rotation);
        pass_on(scale, before.scale, after.scale);
        pass_on(color, before.color, after.color);
        pass_on(shape, before.shape, after.shape);
        pass_on(align, before.align, after.align);
        pass_on(sink, before.sink, after.sink);
        pass_on(pad, before.pad, after.pad);
    }
}
