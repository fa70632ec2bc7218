//! A control for any key, made from its declaration.

use std::sync::{Arc, Weak};

use egui::{CollapsingHeader, DragValue, Id, RichText, Ui};
use egui_phosphor::regular as icons;
use glam::Vec3;
use tarnfall_scene::keys::{Rgb, SceneKeys};
use tarnfall_scene::schema::{Key, Kind, LandSize, Scale, Section, Table, Value, ValueType};
use tarnfall_scene::{KeyPath, Scene};

use super::widgets::{bare_slider, icon_button, labelled, offer, text_field};
use crate::editor::{Editor, KeyChange};

/// Of a list's entries. The first that is shown can be chosen.
const MOST_SHOWN: usize = 16;

/// Shows keys, and changes the editor's draft. It keeps what is slow to find out.
#[derive(Default)]
pub struct Form {
    /// The draft's keys, and the same as a scene file would hold them.
    keys: SceneKeys,
    given: Table,
    /// The scene on screen, and its values for keys that are left out.
    scene: Weak<Scene>,
    fitted: Table,
}

impl Form {
    /// The keys of the table at `path`, but for those in `skipped`.
    pub fn section(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        path: &str,
        section: &Section,
        skipped: &[&str],
    ) {
        self.show(ui, editor, |controls, ui| {
            for key in section.keys().iter().filter(|key| !skipped.contains(&key.name)) {
                controls.key(ui, &path.into(), key);
            }
        });
    }

    /// What `key` of the table at `path` holds, with no heading of its own.
    pub fn contents(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        path: &str,
        key: &Key,
        skipped: &[&str],
    ) {
        self.show(ui, editor, |controls, ui| {
            controls.contents(ui, &Slot::of_key(&path.into(), key), skipped);
        });
    }

    fn show(&mut self, ui: &mut Ui, editor: &mut Editor, add: impl FnOnce(&mut Controls, &mut Ui)) {
        if self.keys != editor.draft.keys {
            self.keys = editor.draft.keys.clone();
            self.given = self.keys.to_table().unwrap_or_default();
        }
        let is_dragging = ui.input(|input| input.pointer.any_down());
        if !is_dragging && !self.scene.ptr_eq(&Arc::downgrade(&editor.scene)) {
            self.scene = Arc::downgrade(&editor.scene);
            self.fitted = editor.scene.fitted_values();
        }
        let mut controls = Controls { form: self, land: editor.scene.land_size(), change: None };
        add(&mut controls, ui);
        if let Some(change) = controls.change {
            editor.change_key(change);
        }
    }
}

/// One value: that of a key, or a part of that.
#[derive(Clone)]
struct Slot<'a> {
    key: &'a Key,
    /// That of the key's table.
    table: KeyPath,
    path: KeyPath,
    value_type: &'a ValueType,
    label: String,
    can_be_removed: bool,
}

impl<'a> Slot<'a> {
    fn of_key(table: &KeyPath, key: &'a Key) -> Self {
        let name = key.name.replace('_', " ");
        let is_table = matches!(key.value_type, ValueType::Section(_));
        Self {
            key,
            table: table.clone(),
            path: table.join(key.name),
            value_type: &key.value_type,
            label: if key.unit.is_empty() || is_table {
                name
            } else {
                format!("{name} ({})", key.unit)
            },
            can_be_removed: !key.is_required,
        }
    }

    fn entry(&self, name: impl ToString, value_type: &'a ValueType) -> Self {
        let label = name.to_string();
        Self { path: self.path.join(name), value_type, label, can_be_removed: true, ..self.clone() }
    }

    fn id(&self) -> Id {
        Id::new(self.path.to_string())
    }
}

struct Controls<'a> {
    form: &'a Form,
    land: LandSize,
    change: Option<KeyChange>,
}

impl<'a> Controls<'a> {
    fn key(&mut self, ui: &mut Ui, table: &KeyPath, key: &Key) {
        self.value(ui, &Slot::of_key(table, key));
    }

    fn given(&self, slot: &Slot<'_>) -> Option<&'a Value> {
        slot.path.find_in(&self.form.given)
    }

    fn shown(&self, slot: &Slot<'_>) -> Option<Value> {
        let fitted =
            slot.path.find_in(&self.form.fitted).filter(|value| slot.value_type.fits(value));
        let default = slot.key.default.as_ref().filter(|value| slot.value_type.fits(value));
        self.given(slot).or(fitted).or(default).cloned()
    }

    fn set(&mut self, slot: &Slot<'_>, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            let replaced = slot.key.replaces.iter().map(|name| slot.table.join(name)).collect();
            self.change =
                Some(KeyChange::Set { path: slot.path.clone(), value: value.into(), replaced });
        }
    }

    /// One row, or a heading that opens.
    fn value(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let shown = self.shown(slot);
        let forms = slot.value_type.alternatives();
        let fitting =
            forms.iter().find(|form| shown.as_ref().is_some_and(|value| form.fits(value)));
        let slot = &Slot { value_type: fitting.unwrap_or(&forms[0]), ..slot.clone() };
        if is_row(slot.value_type) {
            let label = RichText::new(&slot.label);
            let label = if self.given(slot).is_some() { label.strong() } else { label };
            let ((), label) = labelled(ui, label, |ui| {
                let given = self.widget(ui, slot, shown.as_ref());
                self.set(slot, given);
                if self.is_removable(slot)
                    && icon_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Back to its default")
                {
                    self.change = Some(KeyChange::Remove(slot.path.clone()));
                }
                if forms.len() > 1 && is_unfolded(ui, slot.id().with("forms")) {
                    self.other_forms(ui, slot, &forms);
                }
            });
            label.on_hover_text(hint(slot.key));
            return;
        }
        let heading = CollapsingHeader::new(&slot.label).id_salt(slot.id()).show(ui, |ui| {
            self.contents(ui, slot, &[]);
            ui.horizontal_wrapped(|ui| {
                self.other_forms(ui, slot, &forms);
                if self.is_removable(slot) && ui.small_button("Remove").clicked() {
                    self.change = Some(KeyChange::Remove(slot.path.clone()));
                }
            });
        });
        heading.header_response.on_hover_text(hint(slot.key));
    }

    /// Returns the value that the user has just given.
    fn widget(&self, ui: &mut Ui, slot: &Slot<'_>, shown: Option<&Value>) -> Option<Value> {
        match slot.value_type {
            ValueType::Flag => {
                let mut flag = shown.and_then(Value::as_bool).unwrap_or(false);
                ui.checkbox(&mut flag, "").changed().then(|| flag.into())
            }
            ValueType::Number { .. } if slot.key.name == "seed" => seed(ui, shown),
            ValueType::Number { is_whole, .. } => {
                let given = bare_slider(ui, shown.and_then(as_number), slot.key.scale(self.land));
                given.map(|number| number_value(number, *is_whole))
            }
            ValueType::Tuple(part, _) => {
                let start = shown.or(slot.key.start.as_ref()).cloned();
                let mut parts = start.unwrap_or(slot.value_type.example(""));
                let is_whole = matches!(**part, ValueType::Number { is_whole: true, .. });
                let speed = if slot.key.unit == "m" { self.land.width / 1000.0 } else { 0.2 };
                let mut is_changed = false;
                for part in parts.as_array_mut()? {
                    if let Some(number) =
                        bare_slider(ui, shown.and(as_number(part)), Scale::Open(speed))
                    {
                        *part = number_value(number, is_whole);
                        is_changed = true;
                    }
                }
                is_changed.then_some(parts)
            }
            ValueType::Color => {
                let color = shown.and_then(|value| Rgb::try_from(value.clone()).ok());
                let mut linear = color.map_or([0.5; 3], |color| Vec3::from(color).to_array());
                ui.color_edit_button_rgb(&mut linear).changed().then(|| linear.to_vec().into())
            }
            ValueType::Choice(words) => {
                let current = shown.and_then(Value::as_str);
                let is_picked =
                    |word: &&&str| ui.selectable_label(current == Some(**word), **word).clicked();
                words.iter().filter(is_picked).last().map(|word| (*word).into())
            }
            _ => {
                let hint = if matches!(slot.value_type, ValueType::File) { "file" } else { "" };
                text_field(ui, slot.id(), shown.and_then(Value::as_str).unwrap_or(""), hint)
                    .map(Value::from)
            }
        }
    }

    fn contents(&mut self, ui: &mut Ui, slot: &Slot<'_>, skipped: &[&str]) {
        let given = self.given(slot);
        let table = given.and_then(Value::as_table);
        match slot.value_type {
            ValueType::Section(section) if given.is_none() && section().needs_keys() => {
                self.offer(ui, slot, "Add", slot.value_type);
            }
            ValueType::Section(section) => self.keys(ui, slot, section(), skipped),
            ValueType::Kinds(kinds) => {
                let current = table.and_then(|table| Kind::of(kinds, table)).unwrap_or(&kinds[0]);
                ui.horizontal_wrapped(|ui| self.kinds(ui, slot, kinds, current));
                self.keys(ui, slot, (current.section)(), skipped);
            }
            ValueType::List(part) => {
                let entries = given.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
                for index in shown_range(ui, slot.id(), entries.len()) {
                    self.value(ui, &slot.entry(index, part));
                }
                let next = slot.entry(entries.len(), part);
                ui.horizontal_wrapped(|ui| {
                    match entries
                        .last()
                        .filter(|_| !matches!(**part, ValueType::Section(_) | ValueType::File))
                    {
                        Some(last) => {
                            self.set(&next, ui.button("Add").clicked().then(|| last.clone()))
                        }
                        None => self.offer(ui, &next, "Add", part),
                    }
                });
            }
            ValueType::Map(part) => {
                for name in table.into_iter().flat_map(Table::keys) {
                    self.value(ui, &slot.entry(name, part));
                }
                if let Some(name) = text_field(ui, slot.id().with("new"), "", "another name") {
                    let mut table = table.cloned().unwrap_or_default();
                    table.insert(name.clone(), part.example(&name));
                    self.set(slot, Some(table));
                }
            }
            _ => self.value(ui, slot),
        }
    }

    fn keys(&mut self, ui: &mut Ui, slot: &Slot<'_>, section: &Section, skipped: &[&str]) {
        let before = self.change.take();
        for key in section.keys().iter().filter(|key| !skipped.contains(&key.name)) {
            self.key(ui, &slot.path, &key.inside(slot.key));
        }
        self.change = self.change.take().or(before);
    }

    fn kinds(&mut self, ui: &mut Ui, slot: &Slot<'_>, kinds: &[Kind], current: &Kind) {
        for kind in kinds {
            if kind.word == current.word {
                let _ = ui.selectable_label(true, kind.word);
                continue;
            }
            let needs_text = ValueType::Section(kind.section).needs_text();
            let text = offer(ui, slot.id().with(kind.word), kind.word, needs_text);
            self.set(slot, text.map(|text| kind.example(&text)));
        }
    }

    /// A button that gives `slot` an example of `value_type`.
    fn offer(&mut self, ui: &mut Ui, slot: &Slot<'_>, label: &str, value_type: &ValueType) {
        let text = offer(ui, slot.id().with(label), label, value_type.needs_text());
        self.set(slot, text.map(|text| value_type.example(&text)));
    }

    /// The other ways in which its value may be written.
    fn other_forms(&mut self, ui: &mut Ui, slot: &Slot<'_>, forms: &[&ValueType]) {
        for form in forms.iter().filter(|form| !std::ptr::eq(**form, slot.value_type)) {
            self.offer(ui, slot, &format!("or {}", short_name(form)), form);
        }
    }

    fn is_removable(&self, slot: &Slot<'_>) -> bool {
        let given = self.given(slot);
        slot.can_be_removed && given.is_some() && given != slot.key.default.as_ref()
    }
}

/// A button that shows and hides what follows it. Says whether that shows.
fn is_unfolded(ui: &mut Ui, id: Id) -> bool {
    let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let is_open = was_open != icon_button(ui, icons::DOTS_THREE, "Other ways to give it");
    ui.data_mut(|data| data.insert_temp(id, is_open));
    is_open || ui.memory(|memory| memory.everything_is_visible())
}

fn is_row(value_type: &ValueType) -> bool {
    use ValueType::*;
    !matches!(value_type, List(_) | Map(_) | Section(_) | Kinds(_))
}

fn short_name(value_type: &ValueType) -> String {
    match value_type {
        ValueType::Flag => "a tick".into(),
        ValueType::Number { .. } => "a number".into(),
        ValueType::File => "a file".into(),
        ValueType::Color => "a colour".into(),
        ValueType::Tuple(_, length) => format!("{length} numbers"),
        ValueType::List(part) => format!("a list of {}", short_name(part)),
        ValueType::Section(section) => {
            Vec::from_iter(section().keys().iter().map(|key| key.name)).join(", ")
        }
        _ => "a word".into(),
    }
}

fn hint(key: &Key) -> String {
    let default = key.fitted.map(|words| format!(" Default: {words}."));
    format!("{}{}", key.doc, default.unwrap_or_default()).replace('`', "")
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn number_value(number: f64, is_whole: bool) -> Value {
    if is_whole { (number.round() as i64).into() } else { number.into() }
}

fn seed(ui: &mut Ui, shown: Option<&Value>) -> Option<Value> {
    let before = shown.and_then(Value::as_integer).unwrap_or(0);
    let mut seed = before;
    if ui.button("Another").clicked() {
        seed = seed.wrapping_add(1).rem_euclid(1 << 32);
    }
    ui.add(DragValue::new(&mut seed).speed(0.05).update_while_editing(false));
    (seed != before).then(|| seed.into())
}

/// The entries to show, of a list of `length`.
fn shown_range(ui: &mut Ui, id: Id, length: usize) -> std::ops::Range<usize> {
    if length <= MOST_SHOWN {
        return 0..length;
    }
    let mut first: usize = ui.data(|data| data.get_temp(id)).unwrap_or(0);
    let last_first = length - MOST_SHOWN;
    ui.add(
        DragValue::new(&mut first)
            .range(0..=last_first)
            .prefix("from ")
            .suffix(format!(" of {length}")),
    );
    ui.data_mut(|data| data.insert_temp(id, first));
    first.min(last_first)..first.min(last_first) + MOST_SHOWN
}
