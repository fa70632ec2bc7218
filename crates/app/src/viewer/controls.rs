//! What the keys and the mouse mean.

use std::collections::HashSet;
use std::path::PathBuf;

use glam::{DVec2, DVec3};
use tarnfall_export::Engine;
use tarnfall_render::Channel;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};

use crate::editor::Tool;

/// Keys, and what they do.
pub const HELP: [[&str; 2]; 19] = [
    ["W A S D, arrows", "move"],
    ["Q E", "down, up"],
    ["Shift", "faster"],
    ["drag, right drag", "look or orbit"],
    ["wheel", "speed or zoom"],
    ["O, Home", "fly or orbit; first view"],
    ["Y", "look down from the top, or back"],
    ["Z", "walk at eye height, or fly"],
    ["Space", "pause"],
    [", .", "earlier, later in the day"],
    ["[ ]", "smaller, larger brush"],
    ["Ctrl+Z, Ctrl+Y", "undo, redo"],
    ["Ctrl+N, O, S, E", "new, open, save, export"],
    ["Ctrl+C", "copy the camera as flags"],
    ["F12, P", "screenshot"],
    ["R, F, L", "reflection, wireframe, LOD colours"],
    ["1 to 6", "colour, albedo, normal, depth, roughness, occlusion"],
    ["Tab, H", "the panel; this help"],
    ["Esc", "put the tool down, then quit"],
];

pub const TOOL_KEYS: [(Tool, KeyCode); 21] = [
    (Tool::Look, KeyCode::KeyV),
    (Tool::Range, KeyCode::Semicolon),
    (Tool::Raise, KeyCode::KeyB),
    (Tool::Lower, KeyCode::KeyX),
    (Tool::Smooth, KeyCode::KeyM),
    (Tool::Flatten, KeyCode::KeyT),
    (Tool::Noise, KeyCode::KeyN),
    (Tool::Erode, KeyCode::Quote),
    (Tool::Ramp, KeyCode::Slash),
    (Tool::Lake, KeyCode::Digit7),
    (Tool::River, KeyCode::KeyI),
    (Tool::Road, KeyCode::Digit8),
    (Tool::Pad, KeyCode::Digit9),
    (Tool::Stamp, KeyCode::Digit0),
    (Tool::Carve, KeyCode::KeyK),
    (Tool::Mask, KeyCode::Minus),
    (Tool::Layer, KeyCode::KeyG),
    (Tool::Colour, KeyCode::KeyC),
    (Tool::Plant, KeyCode::KeyJ),
    (Tool::Object, KeyCode::KeyU),
    (Tool::Move, KeyCode::Equal),
];

const SPRINT: f64 = 4.0;
const PIXELS_PER_NOTCH: f64 = 40.0;

/// What a key, the mouse or the panel asks for.
#[derive(Clone)]
pub enum Action {
    /// In pixels.
    Turn(DVec2),
    /// In notches, away from the user.
    Scroll(f64),
    /// With the tool in hand.
    Press,
    Drag,
    Release,
    Pick(Tool),
    /// By this factor.
    ResizeBrush(f64),
    FinishCurve,
    Delete,
    Undo,
    Redo,
    AskForNew,
    /// Each of these asks for a file.
    AskForImage(Use),
    AskToOpen,
    AskToSave,
    AskToExport,
    AskForModel,
    /// For the plant and object tools.
    UseModel(PathBuf),
    UseImage(Use, PathBuf),
    AddOutflow,
    ToggleTop,
    Save,
    SaveAs(PathBuf),
    Export(PathBuf),
    AskToExportLevel(Engine),
    ExportLevel(Engine, PathBuf),
    Leave(Departure),
    SaveAndLeave(Departure),
    /// Without saving.
    LeaveAnyway(Departure),
    CopyCamera,
    ToggleOrbit,
    ToggleWalk,
    ResetCamera,
    ToggleHelp,
    TogglePanel,
    TogglePause,
    Screenshot,
    ToggleWireframe,
    ToggleLodColors,
    NextReflection,
    Show(Channel),
    Escape,
}

/// What an image or a height file is chosen for.
#[derive(Clone, Copy)]
pub enum Use {
    Brush,
    Stamp,
    /// The layer at this place.
    Texture(usize),
}

/// A way of leaving the scene, which unsaved work holds up.
#[derive(Clone)]
pub enum Departure {
    Quit,
    Open(PathBuf),
    /// A place that is downloaded into a folder, and then opened.
    Fetch {
        place: tarnfall_fetch::Place,
        options: tarnfall_fetch::FetchOptions,
        folder: PathBuf,
    },
    /// Level ground of so many samples a side, so many metres apart.
    New {
        samples: u32,
        spacing: f64,
    },
}

/// What the interface takes for itself.
#[derive(Clone, Copy)]
pub struct Claims {
    pub pointer: bool,
    pub keyboard: bool,
}

#[derive(Default)]
pub struct Controls {
    /// In pixels.
    pub cursor: Option<DVec2>,
    pub modifiers: ModifiersState,
    held: HashSet<KeyCode>,
    /// Those that went down on the scene, to turn the view.
    turning: HashSet<MouseButton>,
    is_pressing: bool,
}

impl Controls {
    pub fn interpret(&mut self, event: &WindowEvent, claims: Claims, tool: Tool) -> Option<Action> {
        match *event {
            WindowEvent::CloseRequested => return Some(Action::Leave(Departure::Quit)),
            WindowEvent::DroppedFile(ref path) if tarnfall_formats::is_model(path) => {
                return Some(Action::UseModel(path.clone()));
            }
            WindowEvent::DroppedFile(ref path) => {
                return Some(Action::Leave(Departure::Open(path.clone())));
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event: ref event @ KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                is_synthetic,
                ..
            } => {
                if !state.is_pressed() {
                    self.held.remove(&key);
                } else if claims.keyboard {
                } else if self.is_commanding() {
                    return self.command_of(event).filter(|_| !is_synthetic);
                } else {
                    // Gaining the focus reports keys as held whose real press may yet follow.
                    self.held.insert(key);
                    return action_of(key).filter(|_| !is_synthetic && !event.repeat);
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let is_left = button == MouseButton::Left;
                if !state.is_pressed() {
                    self.turning.remove(&button);
                    return (is_left && std::mem::take(&mut self.is_pressing))
                        .then_some(Action::Release);
                } else if claims.pointer {
                } else if is_left && tool != Tool::Look {
                    self.is_pressing = true;
                    return Some(Action::Press);
                } else {
                    self.turning.insert(button);
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = DVec2::new(position.x, position.y);
                let before = self.cursor.replace(now).filter(|_| !self.turning.is_empty());
                return before
                    .map(|it| Action::Turn(now - it))
                    .or(self.is_pressing.then_some(Action::Drag));
            }
            WindowEvent::MouseWheel { delta, .. } if !claims.pointer => {
                return Some(Action::Scroll(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                }));
            }
            WindowEvent::Focused(false) => {
                let before =
                    std::mem::replace(self, Self { cursor: self.cursor, ..Self::default() });
                return before.is_pressing.then_some(Action::Release);
            }
            _ => {}
        }
        None
    }

    /// Whether Ctrl or Command is down.
    pub fn is_commanding(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    /// 1 while the day is being moved on, and −1 while it is moved back.
    pub fn day_push(&self) -> f64 {
        f64::from(self.held.contains(&KeyCode::Period))
            - f64::from(self.held.contains(&KeyCode::Comma))
    }

    /// Right, up and forward, with a length of 1 at ordinary speed.
    pub fn thrust(&self) -> DVec3 {
        use KeyCode::*;
        let any = |keys: &[KeyCode]| f64::from(keys.iter().any(|key| self.held.contains(key)));
        let direction = DVec3::new(
            any(&[KeyD, ArrowRight]) - any(&[KeyA, ArrowLeft]),
            any(&[KeyE, PageUp]) - any(&[KeyQ, PageDown]),
            any(&[KeyW, ArrowUp]) - any(&[KeyS, ArrowDown]),
        );
        direction.normalize_or_zero() * SPRINT.powf(any(&[ShiftLeft, ShiftRight]))
    }

    /// Shortcuts go by the letter on the key, or by its place if that is not a Latin one.
    fn command_of(&self, event: &KeyEvent) -> Option<Action> {
        let letter = event.logical_key.to_text().filter(|text| text.is_ascii()).map(String::from);
        let place = if let PhysicalKey::Code(key) = event.physical_key {
            letter_of(key)
        } else {
            String::new()
        };
        Some(
            match (
                letter.unwrap_or(place).to_ascii_uppercase().as_str(),
                self.modifiers.shift_key(),
            ) {
                ("Z", false) => Action::Undo,
                ("Z", true) | ("Y", _) => Action::Redo,
                _ if event.repeat => return None,
                ("S", false) => Action::Save,
                ("S", true) => Action::AskToSave,
                ("O", _) => Action::AskToOpen,
                ("E", _) => Action::AskToExport,
                ("N", _) => Action::AskForNew,
                ("Q", _) => Action::Leave(Departure::Quit),
                ("C", _) => Action::CopyCamera,
                _ => return None,
            },
        )
    }
}

/// As on a US keyboard.
pub fn letter_of(key: KeyCode) -> String {
    format!("{key:?}")
        .replace("Key", "")
        .replace("Digit", "")
        .replace("Minus", "-")
        .replace("Equal", "=")
        .replace("Semicolon", ";")
        .replace("Quote", "'")
        .replace("Slash", "/")
}

fn action_of(key: KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::KeyO => Action::ToggleOrbit,
        KeyCode::KeyZ => Action::ToggleWalk,
        KeyCode::KeyY => Action::ToggleTop,
        KeyCode::Home => Action::ResetCamera,
        KeyCode::KeyH | KeyCode::F1 => Action::ToggleHelp,
        KeyCode::Tab => Action::TogglePanel,
        KeyCode::Space => Action::TogglePause,
        KeyCode::F12 | KeyCode::KeyP => Action::Screenshot,
        KeyCode::KeyF => Action::ToggleWireframe,
        KeyCode::KeyL => Action::ToggleLodColors,
        KeyCode::KeyR => Action::NextReflection,
        KeyCode::Digit1 => Action::Show(Channel::Color),
        KeyCode::Digit2 => Action::Show(Channel::Albedo),
        KeyCode::Digit3 => Action::Show(Channel::Normal),
        KeyCode::Digit4 => Action::Show(Channel::Depth),
        KeyCode::Digit5 => Action::Show(Channel::Roughness),
        KeyCode::Digit6 => Action::Show(Channel::Occlusion),
        KeyCode::BracketLeft => Action::ResizeBrush(0.8),
        KeyCode::BracketRight => Action::ResizeBrush(1.25),
        KeyCode::Enter | KeyCode::NumpadEnter => Action::FinishCurve,
        KeyCode::Delete | KeyCode::Backspace => Action::Delete,
        KeyCode::Escape => Action::Escape,
        _ => Action::Pick(TOOL_KEYS.iter().find(|(_, own)| *own == key)?.0),
    })
}
