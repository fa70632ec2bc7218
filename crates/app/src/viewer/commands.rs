//! Every command, with its menu and its key. The menus, the search, the help and the keyboard all read this list.

use std::fmt;
use std::sync::LazyLock;

use tarnfall_render::Channel;
use tarnfall_scene::Draft;
use tarnfall_scene::keys::{Choice, ClimateKindKey, SceneKeys, SeasonKey, WeatherKindKey};
use tarnfall_scene::schema::LandSize;
use winit::keyboard::KeyCode;

use super::action::{Action, Departure, Page};
use super::ground_view::GroundView;
use crate::editor::{Selection, Tool};

pub const MENUS: [&str; 7] = ["File", "Edit", "Tools", "Add", "World", "View", "Help"];

/// Names, with the sun's azimuth and elevation in degrees.
pub const TIMES_OF_DAY: [(&str, [f64; 2]); 6] = [
    ("dawn", [85.0, 5.0]),
    ("morning", [120.0, 26.0]),
    ("noon", [180.0, 55.0]),
    ("afternoon", [235.0, 28.0]),
    ("evening", [258.0, 13.0]),
    ("night", [300.0, -20.0]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    /// By its place on the keyboard.
    Key(KeyCode),
    /// These two go by the capital letter on the key. Cmd serves as Ctrl.
    Ctrl(char),
    CtrlShift(char),
}

pub struct Command {
    /// One of [`MENUS`], and any menu within that.
    pub menu: (&'static str, Option<&'static str>),
    pub name: String,
    /// The first is the one that is shown.
    pub shortcuts: Vec<Shortcut>,
    pub action: Action,
}

pub static COMMANDS: LazyLock<Vec<Command>> = LazyLock::new(|| {
    let mut list = List { commands: Vec::new(), menu: ("", None) };
    list.files();
    list.editing();
    list.world();
    list.view();
    list.commands
});

impl Command {
    /// With its inner menu, which may be all that tells what it is.
    pub fn full_name(&self) -> String {
        self.menu.1.map_or(self.name.clone(), |inner| format!("{inner}: {}", self.name))
    }
}

pub fn action_of(shortcut: Shortcut) -> Option<Action> {
    let command = COMMANDS.iter().find(|command| command.shortcuts.contains(&shortcut))?;
    Some(command.action.clone())
}

/// Those whose names hold every word of `text`. Names that begin with it come first, and then the shorter.
pub fn search(text: &str) -> Vec<&'static Command> {
    let text = text.trim().to_lowercase();
    let has_words = |command: &&Command| {
        let name = format!("{} {}", command.menu.0, command.full_name()).to_lowercase();
        text.split_whitespace().all(|word| name.contains(word))
    };
    let mut found = Vec::from_iter(COMMANDS.iter().filter(has_words));
    found.sort_by_key(|command| {
        (!command.name.to_lowercase().starts_with(&text), command.name.len())
    });
    found
}

/// What the editor calls one of a scene's tables or lists.
pub fn section_title(key: &str) -> String {
    match key {
        "terrain" => "Ground".into(),
        "material" => "Layers".into(),
        "sun" => "Time of day".into(),
        "water" => "Sea".into(),
        "camera" => "Cameras and film".into(),
        key => key[..1].to_uppercase() + &key[1..],
    }
}

pub fn key_of(tool: Tool) -> Option<KeyCode> {
    Some(match tool {
        Tool::Look => KeyCode::KeyV,
        Tool::Move => KeyCode::Equal,
        Tool::Range => KeyCode::Semicolon,
        Tool::Stamp => KeyCode::Digit0,
        Tool::Raise => KeyCode::KeyB,
        Tool::Lower => KeyCode::KeyX,
        Tool::Smooth => KeyCode::KeyM,
        Tool::Flatten => KeyCode::KeyT,
        Tool::Noise => KeyCode::KeyN,
        Tool::Erode => KeyCode::Quote,
        Tool::Ramp => KeyCode::Slash,
        Tool::Carve => KeyCode::KeyK,
        Tool::Mask => KeyCode::Minus,
        Tool::Lake => KeyCode::Digit7,
        Tool::River => KeyCode::KeyI,
        Tool::Road => KeyCode::Digit8,
        Tool::Pad => KeyCode::Digit9,
        Tool::Layer => KeyCode::KeyG,
        Tool::Colour => KeyCode::KeyC,
        Tool::Plant => KeyCode::KeyJ,
        Tool::Object => KeyCode::KeyU,
        Tool::Stand | Tool::Hole | Tool::Farm | Tool::Row => return None,
    })
}

struct List {
    commands: Vec<Command>,
    /// That of the next command.
    menu: (&'static str, Option<&'static str>),
}

impl List {
    fn add(&mut self, name: impl Into<String>, shortcuts: &[Shortcut], action: Action) {
        self.commands.push(Command {
            menu: self.menu,
            name: name.into(),
            shortcuts: shortcuts.into(),
            action,
        });
    }

    fn files(&mut self) {
        use Shortcut::{Ctrl, CtrlShift, Key};
        self.menu = ("File", None);
        self.add("New…", &[Ctrl('N')], Action::AskForNew);
        self.add("Open…", &[Ctrl('O')], Action::AskToOpen);
        self.add("Save", &[Ctrl('S')], Action::Save);
        self.add("Save as…", &[CtrlShift('S')], Action::AskToSave);
        self.add("Export…", &[Ctrl('E')], Action::Open(Page::Export));
        self.add("Take a photo", &[Key(KeyCode::F12), Key(KeyCode::KeyP)], Action::Screenshot);
        self.add("Quit", &[Ctrl('Q')], Action::Leave(Departure::Quit));
        self.menu = ("Help", None);
        self.add("Find a command", &[Ctrl('K')], Action::Search);
        self.add(
            "Keys and mouse",
            &[Key(KeyCode::KeyH), Key(KeyCode::F1)],
            Action::Open(Page::Help),
        );
        self.add("Messages", &[], Action::Open(Page::Messages));
    }

    fn editing(&mut self) {
        use Shortcut::{Ctrl, CtrlShift, Key};
        self.menu = ("Edit", None);
        self.add("Undo", &[Ctrl('Z')], Action::Undo);
        self.add("Redo", &[Ctrl('Y'), CtrlShift('Z')], Action::Redo);
        self.add("Duplicate", &[Ctrl('D')], Action::Duplicate);
        self.add("Delete", &[Key(KeyCode::Delete), Key(KeyCode::Backspace)], Action::Delete);
        self.add("Select all objects", &[Ctrl('A')], Action::SelectAllObjects);
        self.add(
            "End the curve",
            &[Key(KeyCode::Enter), Key(KeyCode::NumpadEnter)],
            Action::FinishCurve,
        );
        self.add("Smaller brush", &[Key(KeyCode::BracketLeft)], Action::ResizeBrush(0.8));
        self.add("Larger brush", &[Key(KeyCode::BracketRight)], Action::ResizeBrush(1.25));
        self.menu = ("Edit", Some("Settings"));
        for key in SceneKeys::section().keys() {
            self.add(section_title(key.name), &[], Action::Select(Selection::Section(key.name)));
        }
        self.menu = ("Tools", None);
        for tool in Tool::all() {
            self.add(format!("{tool:?}"), key_of(tool).map(Key).as_slice(), Action::Pick(tool));
        }
        self.menu = ("Add", None);
        let any_land = LandSize { cell: 1.0, width: 1000.0, relief: 0.0, lowest: 0.0 };
        for kind in Draft::default().steps_on_offer(any_land) {
            self.add(kind.kind(), &[], Action::AddStep(kind.kind()));
        }
        self.menu = ("Add", Some("At the middle of the view"));
        for list in ["lights", "orbs", "fireflies"] {
            self.add(list, &[], Action::AddLights(list));
        }
    }

    fn world(&mut self) {
        self.menu = ("World", None);
        self.add("Vegetation", &[], Action::ToggleVegetation);
        self.add("Sea", &[], Action::ToggleSea);
        self.choices::<ClimateKindKey>("Climate", "climate.kind");
        self.choices::<SeasonKey>("Season", "climate.season");
        self.choices::<WeatherKindKey>("Weather", "weather.kind");
        self.menu = ("World", Some("Time of day"));
        for (name, sun) in TIMES_OF_DAY {
            self.add(name, &[], Action::PutSun(sun));
        }
    }

    fn choices<T: Choice>(&mut self, menu: &'static str, key: &'static str) {
        self.menu = ("World", Some(menu));
        for choice in T::ALL {
            self.add(choice.name(), &[], Action::Choose { key, word: choice.name() });
        }
    }

    fn view(&mut self) {
        use KeyCode::*;
        use Shortcut::{Ctrl, Key};
        self.menu = ("View", None);
        self.add("From the top, or back", &[Key(KeyY)], Action::ToggleTop);
        self.add("Orbit, or fly", &[Key(KeyO)], Action::ToggleOrbit);
        self.add("Walk, or fly", &[Key(KeyZ)], Action::ToggleWalk);
        self.add("The scene's own camera", &[Key(Home)], Action::ResetCamera);
        self.add("Keep this camera", &[], Action::KeepCamera);
        self.add("Copy the camera as flags", &[Ctrl('C')], Action::CopyCamera);
        self.add("Play the film", &[], Action::ToggleFilm);
        self.add("Pause the clock", &[Key(Space)], Action::TogglePause);
        self.add("Contours", &[], Action::ToggleContours);
        self.add("Hide or show the panels", &[Key(Tab)], Action::TogglePanels);
        self.add("Larger interface", &[], Action::Zoom(1.25));
        self.add("Smaller interface", &[], Action::Zoom(0.8));
        self.menu = ("View", Some("On the ground"));
        for view in GroundView::all() {
            self.add(view.name(), &[], Action::ShowOnGround(view));
        }
        self.menu = ("View", Some("Renderer"));
        self.add("Detail and speed", &[], Action::Open(Page::Speed));
        self.add("Next kind of reflection", &[Key(KeyR)], Action::NextReflection);
        self.add("Wireframe", &[Key(KeyF)], Action::ToggleWireframe);
        self.add("LOD colours", &[Key(KeyL)], Action::ToggleLodColors);
        for (name, key, channel) in [
            ("Colour", Digit1, Channel::Color),
            ("Albedo", Digit2, Channel::Albedo),
            ("Normals", Digit3, Channel::Normal),
            ("Depth", Digit4, Channel::Depth),
            ("Roughness", Digit5, Channel::Roughness),
            ("Occlusion", Digit6, Channel::Occlusion),
        ] {
            self.add(name, &[Key(key)], Action::Show(channel));
        }
    }
}

/// As on a US keyboard.
impl fmt::Display for Shortcut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = match self {
            Self::Ctrl(letter) => return write!(formatter, "Ctrl+{letter}"),
            Self::CtrlShift(letter) => return write!(formatter, "Ctrl+Shift+{letter}"),
            Self::Key(key) => key,
        };
        let name = format!("{key:?}");
        formatter.write_str(match key {
            KeyCode::Minus => "-",
            KeyCode::Equal => "=",
            KeyCode::Semicolon => ";",
            KeyCode::Quote => "'",
            KeyCode::Slash => "/",
            KeyCode::BracketLeft => "[",
            KeyCode::BracketRight => "]",
            _ => name.trim_start_matches("Key").trim_start_matches("Digit"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_a_menu_and_among_the_first_found_by_its_name() {
        for command in COMMANDS.iter() {
            let found = search(&command.full_name());
            assert!(
                found.iter().take(3).any(|own| std::ptr::eq(*own, command)),
                "{}",
                command.full_name()
            );
            assert!(MENUS.contains(&command.menu.0));
        }
        assert_eq!(search("STOR")[0].full_name(), "Weather: storm");
    }

    #[test]
    fn no_two_share_a_key() {
        let keys = Vec::from_iter(COMMANDS.iter().flat_map(|command| &command.shortcuts));
        for key in &keys {
            assert_eq!(keys.iter().filter(|other| *other == key).count(), 1, "{key}");
        }
    }
}
