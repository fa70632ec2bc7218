//! What the keys and the mouse mean.

use std::collections::HashSet;

use glam::{DVec2, DVec3};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};

use super::action::{Action, Departure};
use super::commands::{Shortcut, action_of};
use crate::editor::Tool;

/// What is held or dragged, and so is no command.
pub const HELP: [[&str; 2]; 7] = [
    ["W A S D, arrows", "move"],
    ["Q E", "down, up"],
    ["Shift", "faster"],
    ["right drag", "look or orbit"],
    ["middle drag", "pan"],
    ["wheel", "speed or zoom"],
    [", .", "earlier, later in the day"],
];

const SPRINT: f64 = 4.0;
const PIXELS_PER_NOTCH: f64 = 40.0;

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
    /// Those that went down on the scene, to turn or pan the view.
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
                    return self.command_of(event, key).filter(|_| !is_synthetic);
                } else {
                    // Gaining the focus reports keys as held whose real press may yet follow.
                    self.held.insert(key);
                    let action = if key == KeyCode::Escape {
                        Some(Action::Escape)
                    } else {
                        action_of(Shortcut::Key(key))
                    };
                    return action.filter(|_| !is_synthetic && !event.repeat);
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
                let pans = self.turning.contains(&MouseButton::Middle);
                return before
                    .map(|it| if pans { Action::Pan(now - it) } else { Action::Turn(now - it) })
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

    /// It goes by the letter on the key, or by its place if that is not a Latin one.
    fn command_of(&self, event: &KeyEvent, place: KeyCode) -> Option<Action> {
        let letter = event.logical_key.to_text().filter(|text| text.is_ascii()).map(String::from);
        let letter =
            letter.unwrap_or(Shortcut::Key(place).to_string()).to_uppercase().parse().ok()?;
        let shifted =
            self.modifiers.shift_key().then(|| action_of(Shortcut::CtrlShift(letter))).flatten();
        let action = shifted.or_else(|| action_of(Shortcut::Ctrl(letter)))?;
        (!event.repeat || matches!(action, Action::Undo | Action::Redo)).then_some(action)
    }
}
