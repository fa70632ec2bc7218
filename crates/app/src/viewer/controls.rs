//! What the keys and the mouse mean.

use std::collections::HashSet;

use glam::{DVec2, DVec3};
use tarnfall_render::Channel;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

pub const HELP: &str = "\
W A S D, arrows   move            Q E     down, up
drag              look or orbit   Shift   faster
wheel             speed or zoom   O       fly or orbit
Home              first view      Space   pause
R                 reflection      F12, P  screenshot
F                 wireframe       L       LOD colours
1 colour   2 albedo   3 normal   4 depth
5 roughness   6 sun and sky occlusion
, .               earlier, later in the day
H, F1             this help       Esc     quit";

const SPRINT: f64 = 4.0;
const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Clone, Copy)]
pub enum Action {
    /// In pixels.
    Drag(DVec2),
    /// In notches, away from the user.
    Scroll(f64),
    ToggleOrbit,
    ResetCamera,
    ToggleHelp,
    TogglePause,
    Screenshot,
    ToggleWireframe,
    ToggleLodColors,
    NextReflection,
    Show(Channel),
    Quit,
}

#[derive(Default)]
pub struct Controls {
    held: HashSet<KeyCode>,
    buttons: HashSet<MouseButton>,
    cursor: Option<DVec2>,
}

impl Controls {
    pub fn interpret(&mut self, event: &WindowEvent) -> Option<Action> {
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Some(Action::Quit),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                is_synthetic,
                ..
            } => {
                if !state.is_pressed() {
                    self.held.remove(&key);
                } else if self.held.insert(key) && !is_synthetic {
                    return action_of(key);
                }
            }
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                self.buttons.insert(button);
            }
            WindowEvent::MouseInput { button, .. } => {
                self.buttons.remove(&button);
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = DVec2::new(position.x, position.y);
                let before = self.cursor.replace(now).filter(|_| !self.buttons.is_empty());
                return before.map(|before| Action::Drag(now - before));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                return Some(Action::Scroll(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                }));
            }
            WindowEvent::Focused(false) => *self = Self::default(),
            _ => {}
        }
        None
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
}

fn action_of(key: KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::KeyO => Action::ToggleOrbit,
        KeyCode::Home => Action::ResetCamera,
        KeyCode::KeyH | KeyCode::F1 => Action::ToggleHelp,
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
        KeyCode::Escape => Action::Quit,
        _ => return None,
    })
}
