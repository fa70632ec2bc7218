//! The inspector with no window, and with every heading open.

use std::collections::BTreeSet;

use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use tarnfall_scene::keys::SceneKeys;
use tarnfall_scene::schema::{Kind, Section, Table, Value, ValueType};

use super::*;
use crate::editor::Selection;
use crate::editor::tests::{Bench, no_flags};

struct Screen {
    bench: Bench,
    context: Context,
    inspector: Inspector,
}

impl Screen {
    fn new() -> Self {
        let context = Context::default();
        theme::apply(&context);
        context.memory_mut(|memory| memory.set_everything_is_visible(true));
        Self {
            bench: Bench::new("terrain.size = [33, 33]"),
            context,
            inspector: Inspector::default(),
        }
    }

    /// Each text that it shows, and where.
    fn frame(&mut self, events: Vec<Event>) -> Vec<(String, Pos2)> {
        let Bench { editor, tools, .. } = &mut self.bench;
        let view_state = &mut ViewState::new(&editor.scene, no_flags(), 0.0).unwrap();
        let costs = &Costs::default();
        let mut desk =
            UiContext { editor, tools, view_state, costs, opening: None, actions: Vec::new() };
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(900.0, 60_000.0)));
        let input = RawInput { screen_rect, events, ..RawInput::default() };
        let mut output = self.context.run_ui(input, |ui| self.inspector.selection(ui, &mut desk));
        output.textures_delta.clear();
        let text = |shape: &Shape| match shape {
            Shape::Text(text) => {
                Some((text.galley.text().into(), text.visual_bounding_rect().center()))
            }
            _ => None,
        };
        output.shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect()
    }

    /// Clicks the first `label` of what is selected.
    fn click(&mut self, selection: Selection, label: &str) {
        self.bench.tools.selection = selection;
        self.frame(Vec::new());
        let mut texts = self.frame(Vec::new()).into_iter();
        let (_, pos) = texts.find(|(text, _)| text == label).expect(label);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.frame(vec![
                Event::PointerMoved(pos),
                Event::PointerButton { pos, button, pressed, modifiers },
            ]);
        }
        self.bench.settle();
    }
}

/// A value in which every table is there, with its kind at `choice` or else its last.
fn filled(value_type: &ValueType, choice: usize, names: &mut BTreeSet<String>) -> Option<Value> {
    match value_type {
        ValueType::Section(section) => Some(table(section(), choice, names).into()),
        ValueType::Kinds(kinds) => Some(of_kind(kinds, choice, names).into()),
        ValueType::List(part) => Some(vec![filled(part, choice, names)?].into()),
        _ => None,
    }
}

fn of_kind(kinds: &[Kind], choice: usize, names: &mut BTreeSet<String>) -> Table {
    let kind = &kinds[choice.min(kinds.len() - 1)];
    kind.example("x").into_iter().chain(table((kind.section)(), choice, names)).collect()
}

fn table(section: &Section, choice: usize, names: &mut BTreeSet<String>) -> Table {
    let mut table = section.example("x");
    table.extend(section.kinds().map(|kinds| of_kind(kinds, choice, names)).unwrap_or_default());
    for key in section.keys() {
        names.insert(key.name.replace('_', " "));
        if key.name != "any"
            && let Some(value) = filled(&key.value_type, choice, names)
        {
            table.insert(key.name.into(), value);
        }
    }
    table
}

#[test]
fn every_key_has_a_control() {
    let mut screen = Screen::new();
    let mut shown = BTreeSet::new();
    let mut names = BTreeSet::new();
    for choice in 0..22 {
        let keys = table(SceneKeys::section(), choice, &mut names);
        screen.bench.editor.draft.keys = keys.to_string().parse().unwrap();
        let sections = SceneKeys::section().keys().iter().map(|key| Selection::Section(key.name));
        for selection in sections.chain([Selection::Step(0)]) {
            screen.bench.tools.selection = selection;
            for (text, _) in screen.frame(Vec::new()) {
                shown.insert(text.split(" (").next().unwrap().to_lowercase());
            }
        }
    }
    assert!(names.len() > 200, "{}", names.len());
    // These have a button in the list, or headings in other words.
    let missing = Vec::from_iter(names.difference(&shown));
    assert_eq!(missing, ["camera", "material", "muted", "steps", "terrain"]);
}

#[test]
fn weather_is_chosen_in_the_inspector_and_undone() {
    let mut screen = Screen::new();
    let rain = |screen: &Screen| screen.bench.editor.scene.landscape().weather.rain;
    screen.click(Selection::Section("weather"), "storm");
    assert_eq!(rain(&screen), 1.0);
    screen.bench.editor.undo();
    screen.bench.settle();
    assert_eq!(rain(&screen), 0.0);
}

#[test]
fn controls_set_choose_add_and_remove() {
    let mut screen = Screen::new();
    let text = |screen: &Screen| screen.bench.editor.scene.draft().keys.to_text().unwrap();
    let before = text(&screen);
    screen.context.memory_mut(|memory| memory.set_everything_is_visible(false));
    screen.click(Selection::Section("map"), "swiss");
    screen.click(Selection::Section("sky"), "night");
    screen.click(Selection::Section("orbs"), "Add");
    for line in ["style = \"swiss\"", "kind = \"night\"", "[[orbs]]"] {
        assert!(text(&screen).contains(line), "{}", text(&screen));
    }
    screen.click(Selection::Section("map"), egui_phosphor::regular::ARROW_COUNTER_CLOCKWISE);
    assert!(!text(&screen).contains("swiss"));
    for _ in 0..4 {
        screen.bench.editor.undo();
    }
    screen.bench.settle();
    assert_eq!(text(&screen), before);
}
