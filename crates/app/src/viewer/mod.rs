//! The window.

mod controls;
mod governor;
mod hud;
mod rig;
mod session;

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::cli::ViewArguments;
use crate::scene::Scene;
use session::{Flow, Session};

struct Viewer<'a> {
    arguments: &'a ViewArguments,
    scene: &'a Scene,
    session: Option<Session<'a>>,
    outcome: Result<()>,
}

pub fn run(arguments: &ViewArguments) -> Result<()> {
    let scene = Scene::load(&arguments.input, &arguments.picture)?;
    let events = EventLoop::new().map_err(|_| {
        anyhow!(
            "there is no display to open a window on; `tarnfall render -o picture.png` needs none"
        )
    })?;
    let mut viewer = Viewer { arguments, scene: &scene, session: None, outcome: Ok(()) };
    events.run_app(&mut viewer)?;
    viewer.outcome
}

impl Viewer<'_> {
    fn stop(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        self.session = None;
        self.outcome = outcome;
        events.exit();
    }
}

impl ApplicationHandler for Viewer<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.session.is_none() {
            match Session::open(events, self.scene, &self.arguments.picture) {
                Ok(session) => self.session = Some(session),
                Err(error) => self.stop(events, Err(error)),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match self.session.as_mut().map(|session| session.handle(event)) {
            None | Some(Ok(Flow::Continue)) => {}
            Some(outcome) => self.stop(events, outcome.map(|_| ())),
        }
    }
}
