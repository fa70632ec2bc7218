//! One open window, and what it does each frame.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tarnfall_render::{Channel, Settings};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::action::{Action, Departure};
use super::controls::Controls;
use super::ground_view::ShownMask;
use super::interface::{Interface, UiContext};
use super::screen::Screen;
use super::view_state::ViewState;
use crate::cli::{PictureArguments, ViewArguments};
use crate::editor::{Editor, Task, Tool, Tools, Update};

/// Seconds. After a longer stall the scene resumes where it was, and the camera does not leap.
const LONGEST_STEP: f64 = 1.0;
/// How long after a change the scene counts as moving, in case another follows.
const AFTERMATH: Duration = Duration::from_millis(250);

pub struct Session {
    pub editor: Editor,
    pub is_over: bool,
    pub(super) tools: Tools,
    pub(super) view_state: ViewState,
    pub(super) screen: Screen,
    pub(super) interface: Interface,
    pub(super) controls: Controls,
    /// Another input, being loaded.
    pub(super) opening: Option<Task<Result<Editor>>>,
    /// What happens once the work is saved.
    pub(super) departure: Option<Departure>,
    /// `None` while the window sleeps because nothing moves.
    pub(super) last_frame: Option<Instant>,
    last_change: Instant,
    /// The step whose mask is on the ground.
    shown_mask: ShownMask,
    title: String,
    is_hidden: bool,
}

impl Session {
    pub fn open(
        events: &ActiveEventLoop,
        editor: Editor,
        ViewArguments { input, picture }: &ViewArguments,
    ) -> Result<Self> {
        let size = picture.size.unwrap_or(PictureArguments::USUAL_SIZE);
        let pixels = [size.width, size.height];
        // Unless it was asked for, the size grows with the display's density, as the panels do.
        let size: Size = match picture.size.is_none() {
            true => LogicalSize::<u32>::from(pixels).into(),
            false => PhysicalSize::<u32>::from(pixels).into(),
        };
        let attributes = Window::default_attributes().with_title("Tarnfall").with_inner_size(size);
        // Wayland's desktops group windows by this, and X11's by the class that it also sets.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes, "tarnfall", "tarnfall",
        );
        let window = events.create_window(attributes).context("could not open a window")?;
        window.request_redraw();
        let mut session = Self {
            interface: Interface::new(&window),
            screen: Screen::open(window, editor.scene.landscape().clone(), picture)?,
            tools: Tools::suiting(&editor.scene),
            view_state: ViewState::new(&editor.scene, picture.clone(), picture.time)?,
            controls: Controls::default(),
            opening: None,
            departure: None,
            last_frame: None,
            last_change: Instant::now(),
            shown_mask: ShownMask::default(),
            title: String::new(),
            is_hidden: false,
            is_over: false,
            editor,
        };
        if input.input.is_none() && session.interface.shows_panels {
            session.act(Action::AskForNew);
        }
        Ok(session)
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        match *event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            _ => {}
        }
        let start = Instant::now();
        // Whose a key is depends on the input before it, which a slow device may not have drawn.
        if matches!(event, WindowEvent::KeyboardInput { .. }) && self.interface.has_unread_input() {
            self.run_interface();
        }
        let claims = self.interface.hear(&self.screen.window, event, self.controls.cursor);
        if let Some(action) = self.controls.interpret(event, claims, self.tools.tool()) {
            self.act(action);
        }
        self.note_hold(start);
        self.screen.window.request_redraw();
        Ok(())
    }

    /// Call now and then, so that a window that sleeps hears of background work and of files.
    pub fn tick(&mut self) {
        let was_busy = self.is_busy();
        let problem = self.editor.problem.clone();
        self.editor.catch_up();
        self.depart_if_saved();
        let has_news = self.editor.has_update() || problem != self.editor.problem;
        if was_busy || self.is_busy() || has_news || self.interface.is_due() {
            self.screen.window.request_redraw();
        }
    }

    fn is_busy(&self) -> bool {
        self.opening.is_some()
            || self.editor.is_writing()
            || !self.editor.is_caught_up()
            || self.view_state.ground_layer.is_working()
            || self.shown_mask.is_working()
    }

    fn draw(&mut self) -> Result<()> {
        let now = Instant::now();
        let seconds =
            self.last_frame.take().map_or(0.0, |last| (now - last).as_secs_f64().min(LONGEST_STEP));
        let window = self.screen.window.clone();
        if self.is_hidden || self.screen.size().area() == 0 || window.is_minimized() == Some(true) {
            return Ok(());
        }
        // Behind a question the scene holds still, which leaves the device to the answer.
        let is_moving = !self.interface.is_asking()
            && self.view_state.advance(&self.editor.scene, seconds, &self.controls);
        if let Err(error) = self.tools.apply(&mut self.editor, seconds) {
            self.editor.complain(&error);
        }
        self.editor.catch_up();
        self.run_interface();
        self.editor.catch_up();
        if !self.tools.is_pressed() && !self.interface.is_in_gesture() {
            self.editor.end_gesture();
        }
        self.update_screen()?;
        self.note_hold(now);

        let is_moving = is_moving || self.last_change.elapsed() < AFTERMATH;
        let (frame, size) = (self.view_state.frame(&self.editor.scene), self.interface.view_size());
        let is_final = self.screen.show(frame, size, is_moving, |encoder, picture, target| {
            self.interface.paint(encoder, picture, target)
        })?;
        self.update_title();
        self.interface.report(self.is_busy(), is_final && !is_moving, &self.screen.costs)?;
        if is_moving || !is_final || self.tools.is_pressed() || self.interface.is_due() {
            self.last_frame = Some(now);
            window.request_redraw();
        }
        Ok(())
    }

    fn run_interface(&mut self) {
        let desk = UiContext {
            editor: &mut self.editor,
            tools: &mut self.tools,
            view_state: &mut self.view_state,
            costs: &self.screen.costs,
            opening: self.opening.as_ref().map(Task::share_done),
            actions: Vec::new(),
        };
        for action in self.interface.run(&self.screen.window, desk) {
            self.act(action);
        }
    }

    /// Gives the renderer the landscape, if that or what is shown over it has changed.
    fn update_screen(&mut self) -> Result<()> {
        let update = self.take_opened().or_else(|| self.editor.take_update());
        let is_other_mask = self.shown_mask.follow(self.editor.shown(), self.tools.shown_mask());
        let is_other_layer = self.view_state.ground_layer.follow(&self.editor.scene);
        let Some(update) =
            update.or((is_other_mask || is_other_layer).then_some(Update { heights: None }))
        else {
            return Ok(());
        };
        let mut landscape = self.editor.shown().landscape().clone();
        landscape.highlight = self.shown_mask.made();
        if let Some(Ok((layer, _))) = self.view_state.ground_layer.made() {
            landscape.data.push(layer.clone());
        }
        self.view_state.follow(&self.editor.scene);
        self.last_change = Instant::now();
        self.screen.update(&landscape, &update)
    }

    /// The first frames, which load the fonts and the pictures, hold up no edit.
    fn note_hold(&mut self, since: Instant) {
        if self.editor.can_undo() || self.tools.is_pressed() {
            self.screen.costs.longest_hold = self.screen.costs.longest_hold.max(since.elapsed());
        }
    }

    fn take_opened(&mut self) -> Option<Update> {
        let opened = self.opening.take_if(|task| task.is_finished())?.wait();
        let with_outlook = |editor: Editor| {
            Ok((
                ViewState::new(&editor.scene, self.view_state.flags.without_camera(), 0.0)?,
                editor,
            ))
        };
        let (mut view_state, editor) =
            opened.and_then(with_outlook).inspect_err(|error| self.editor.complain(error)).ok()?;
        std::mem::replace(&mut self.editor, editor).close();
        view_state.is_paused = self.view_state.is_paused;
        (self.tools, self.view_state) = (Tools::suiting(&self.editor.scene), view_state);
        Some(Update { heights: None })
    }

    fn update_title(&mut self) {
        let Settings { channel, reflection, wireframe, lod_colors, .. } = self.view_state.settings;
        let (scene, scale, tool) = (&self.editor.scene, self.screen.costs.scale, self.tools.tool());
        let states = [
            Some(self.view_state.rig.gait().into()),
            scene.landscape().water.map(|_| format!("{reflection:?} reflection").to_lowercase()),
            (channel != Channel::Color).then(|| format!("{channel:?}").to_lowercase()),
            wireframe.then(|| "wireframe".into()),
            lod_colors.then(|| "LOD colours".into()),
            self.view_state.is_paused.then(|| "paused".into()),
            (tool != Tool::Look).then(|| format!("{tool:?}").to_lowercase()),
            self.is_busy().then(|| "working".into()),
            self.editor.problem.is_some().then(|| "error".into()),
            self.interface.is_asking().then(|| "asking".into()),
            (scale < 1.0).then(|| format!("{:.0}% scale", scale * 100.0)),
        ];
        let states: Vec<String> = states.into_iter().flatten().collect();
        let name = self.editor.save_path().unwrap_or(scene.blueprint().input());
        let name = name.file_name().unwrap_or(name.as_os_str()).display();
        let mark = if self.editor.has_unsaved_work() { "*" } else { "" };
        let title = format!("Tarnfall: {name}{mark} ({})", states.join(", "));
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
    }
}
