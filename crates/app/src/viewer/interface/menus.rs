//! The menus, the search for a command, and the buttons beside them.

use egui::{
    Align, Area, Button, Frame, Id, Key, Layout, MenuBar, Order, Rect, ScrollArea, TextEdit, Ui,
};
use egui_phosphor::regular as icons;

use super::UiContext;
use super::theme::icon;
use crate::viewer::action::Action;
use crate::viewer::commands::{self, COMMANDS, Command, MENUS};

const MOST_FOUND: usize = 12;
/// In a bar that has fewer points left, the buttons have no words.
const ROOM_FOR_WORDS: f32 = 440.0;

#[derive(Default)]
pub struct Menus {
    pub wants_focus: bool,
    sought: String,
    /// Among those that are found.
    chosen: usize,
}

impl Menus {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        MenuBar::new().ui(ui, |ui| {
            for menu in MENUS {
                ui.menu_button(menu, |ui| {
                    let room = ui.ctx().content_rect().height() - 60.0;
                    ScrollArea::vertical()
                        .max_height(room)
                        .min_scrolled_height(room)
                        .show(ui, |ui| entries(ui, desk, menu));
                });
            }
            self.search(ui, desk);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| buttons(ui, desk));
        });
    }

    fn search(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        let field = ui.add(
            TextEdit::singleline(&mut self.sought)
                .hint_text("Find a command (Ctrl+K)")
                .desired_width(160.0),
        );
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        if self.sought.is_empty() {
            return;
        }
        let mut found = commands::search(&self.sought);
        found.truncate(MOST_FOUND);
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));
        let moved = isize::from(is_pressed(Key::ArrowDown)) - isize::from(is_pressed(Key::ArrowUp));
        let chosen = if field.changed() { 0 } else { self.chosen.saturating_add_signed(moved) };
        self.chosen = chosen.min(found.len().saturating_sub(1));
        let (clicked, list) = self.results(ui, field.rect, &found);
        let picked = clicked.or(found.get(self.chosen).copied().filter(|_| is_pressed(Key::Enter)));
        desk.actions.extend(picked.map(|command| command.action.clone()));
        if picked.is_some()
            || !field.has_focus() && !ui.pointer_hover_pos().is_some_and(|at| list.contains(at))
            || is_pressed(Key::Escape)
        {
            self.sought.clear();
        }
    }

    /// Returns the one that was clicked, and where the list lies.
    fn results(
        &self,
        ui: &Ui,
        field: Rect,
        found: &[&'static Command],
    ) -> (Option<&'static Command>, Rect) {
        let mut clicked = None;
        let area =
            Area::new(Id::new("found")).order(Order::Foreground).fixed_pos(field.left_bottom());
        let shown = area.show(ui.ctx(), |ui| {
            Frame::menu(ui.style()).show(ui, |ui| {
                ui.set_width(300.0);
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    for (place, command) in found.iter().enumerate() {
                        let key = command
                            .shortcuts
                            .first()
                            .map_or(command.menu.0.into(), ToString::to_string);
                        let button = Button::selectable(place == self.chosen, command.full_name());
                        if ui.add(button.shortcut_text(key)).clicked() {
                            clicked = Some(*command);
                        }
                    }
                    if found.is_empty() {
                        ui.weak("No command has that name.");
                    }
                });
            });
        });
        (clicked, shown.response.rect)
    }
}

pub fn entries(ui: &mut Ui, desk: &mut UiContext<'_>, menu: &str) {
    let own = Vec::from_iter(COMMANDS.iter().filter(|command| command.menu.0 == menu));
    for run in own.chunk_by(|one, other| one.menu == other.menu) {
        let mut add = |ui: &mut Ui| run.iter().for_each(|command| entry(ui, desk, command));
        match run[0].menu.1 {
            Some(inner) => drop(ui.menu_button(inner, add)),
            None => add(ui),
        }
    }
}

fn entry(ui: &mut Ui, desk: &mut UiContext<'_>, command: &Command) {
    let key = command.shortcuts.first().map(ToString::to_string).unwrap_or_default();
    let button =
        Button::new(&command.name).selected(is_on(desk, &command.action)).shortcut_text(key);
    if ui.add_enabled(is_possible(desk, &command.action), button).clicked() {
        desk.actions.push(command.action.clone());
        ui.close();
    }
}

/// From the right.
fn buttons(ui: &mut Ui, desk: &mut UiContext<'_>) {
    let has_words = ui.available_width() > ROOM_FOR_WORDS;
    for (glyph, name, hint, action) in [
        (icons::CAMERA, "Photo", "Take a photo (F12)", Action::Screenshot),
        (
            icons::PAUSE,
            "Pause",
            "Pause the clock, which also sharpens the picture (Space)",
            Action::TogglePause,
        ),
        (
            icons::PLANET,
            "Orbit",
            "Drag to go round the land, and turn the wheel to come closer (O)",
            Action::ToggleOrbit,
        ),
        (icons::MAP_TRIFOLD, "Top", "Look from the top, or go back (Y)", Action::ToggleTop),
        (icons::HOUSE_LINE, "Home", "The scene's own camera (Home)", Action::ResetCamera),
        (icons::ARROW_U_UP_RIGHT, "", "Redo (Ctrl+Y)", Action::Redo),
        (icons::ARROW_U_UP_LEFT, "", "Undo (Ctrl+Z)", Action::Undo),
    ] {
        let button = if has_words && !name.is_empty() {
            Button::new((icon(glyph), name))
        } else {
            Button::new(icon(glyph))
        };
        let button = button.selected(is_on(desk, &action));
        if ui.add_enabled(is_possible(desk, &action), button).on_hover_text(hint).clicked() {
            desk.actions.push(action);
        }
    }
}

fn is_possible(desk: &UiContext<'_>, action: &Action) -> bool {
    match action {
        Action::Undo => desk.editor.can_undo(),
        Action::Redo => desk.editor.can_redo(),
        Action::Duplicate => desk.tools.selection.can_be_copied(),
        _ => true,
    }
}

/// Whether it is a switch that is on.
fn is_on(desk: &UiContext<'_>, action: &Action) -> bool {
    let (keys, view) = (&desk.editor.draft.keys, &*desk.view_state);
    match action {
        Action::Pick(tool) => desk.tools.tool() == *tool,
        Action::ToggleVegetation => keys.vegetation.is_some(),
        Action::ToggleSea => keys.water.is_some(),
        Action::TogglePause => view.is_paused,
        Action::ToggleTop => view.is_on_top(),
        Action::ToggleOrbit => view.rig.is_orbiting() && !view.is_on_top(),
        Action::ToggleWalk => view.rig.is_walking(),
        Action::ToggleFilm => view.is_playing(),
        Action::ToggleContours => view.settings.contours > 0.0,
        Action::ToggleWireframe => view.settings.wireframe,
        Action::ToggleLodColors => view.settings.lod_colors,
        Action::Show(channel) => view.settings.channel == *channel,
        Action::ShowOnGround(shown) => view.ground_layer.view.name() == shown.name(),
        _ => false,
    }
}
