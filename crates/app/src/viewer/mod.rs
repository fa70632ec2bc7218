//! The window.

mod action;
mod changes;
mod commands;
mod controls;
mod governor;
mod ground_view;
mod interface;
mod layout;
mod performing;
mod rig;
mod screen;
mod session;
mod view_state;

use std::time::Duration;

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::cli::ViewArguments;
use crate::editor::Editor;
use crate::signals::{Listener, Signal};
use crate::terminal::Terminal;
use action::{Action, Departure};
use session::Session;

/// How often a window that sleeps looks at background work and at its scene file.
const TICK: Duration = Duration::from_millis(100);

struct Viewer<'a> {
    arguments: &'a ViewArguments,
    /// Until the window opens.
    editor: Option<Editor>,
    session: Option<Session>,
    signals: Listener,
    outcome: Result<()>,
}

pub fn run(arguments: &ViewArguments) -> Result<()> {
    let ViewArguments { input, picture } = arguments;
    let editor = Editor::open(input, picture, &Terminal::default())?;
    picture.camera_path(&editor.scene)?;
    let mut events = EventLoop::builder();
    // Its Quit would take Cmd+Q, and end the program without a word to the window.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut events, false);
    let events = events.build().map_err(|_| {
        anyhow!(
            "there is no display to open a window on; `tarnfall render -o picture.png` needs none"
        )
    })?;
    let (editor, signals) = (Some(editor), Listener::start());
    let mut viewer = Viewer { arguments, editor, signals, session: None, outcome: Ok(()) };
    if let Err(error) = events.run_app(&mut viewer) {
        viewer.stop(Err(error.into()));
    }
    viewer.outcome
}

impl Viewer<'_> {
    fn stop(&mut self, outcome: Result<()>) {
        match self.session.take() {
            Some(session) if session.is_over => session.editor.close(),
            Some(session) => match session.editor.rescue() {
                Ok(true) => eprintln!(
                    "note: your unsaved work is kept; open the same input again to recover it"
                ),
                Ok(false) => {}
                Err(error) => {
                    eprintln!("warning: the latest unsaved work could not be kept: {error:#}")
                }
            },
            None => {}
        }
        self.outcome = outcome;
    }
}

impl ApplicationHandler for Viewer<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.editor.take().map(|editor| Session::open(events, editor, self.arguments)) {
            Some(Ok(session)) => self.session = Some(session),
            Some(Err(error)) => self.stop(Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::Destroyed && self.session.is_some() {
            return self.stop(Ok(()));
        }
        if let Some(Err(error)) = self.session.as_mut().map(|session| session.handle(&event)) {
            self.stop(Err(error));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::wait_duration(TICK));
        match (self.signals.take(), &mut self.session) {
            (Some(Signal::Interrupt), Some(session)) if !session.interface.is_asking() => {
                session.act(Action::Leave(Departure::Quit));
            }
            (Some(_), _) => self.stop(Ok(())),
            (None, _) => {}
        }
        self.session.iter_mut().for_each(Session::tick);
        if self.session.as_ref().is_some_and(|session| session.is_over) {
            self.stop(Ok(()));
        }
        if self.session.is_none() && self.editor.is_none() {
            events.exit();
        }
    }

    /// The system may end the program with no time for a question, as macOS does from the Dock.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if self.session.is_some() {
            self.stop(Ok(()));
        }
    }
}
