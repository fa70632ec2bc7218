//! One open window: its state, and what it does each frame.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use tarnfall_gpu::{Device, Extent, Queue, Swapchain};
use tarnfall_render::{Channel, Frame, Reflection, Renderer, Settings};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::controls::{Action, Controls, HELP};
use super::governor::Governor;
use super::hud::Hud;
use super::rig::Rig;
use crate::cli::PictureArguments;
use crate::commands::{PictureFormat, save_still};
use crate::scene::{Quality, Scene};

const NOTICE_TIME: Duration = Duration::from_secs(4);
/// Seconds. After a longer stall the scene resumes where it was, and the camera does not leap.
const LONGEST_STEP: f64 = 1.0;

/// Hours of the day in a second, while a key moves the sun.
const SUN_SPEED: f64 = 0.8;

pub enum Flow {
    Continue,
    Quit,
}

struct Notice {
    text: String,
    since: Instant,
}

pub struct Session<'a> {
    scene: &'a Scene,
    window: Arc<Window>,
    queue: Queue,
    swapchain: Swapchain,
    renderer: Renderer,
    settings: Settings,
    controls: Controls,
    rig: Rig,
    governor: Governor,
    hud: Hud,
    notice: Option<Notice>,
    title: String,
    time: f64,
    /// By which the user has moved the sun on.
    hours: f64,
    /// `None` while the window sleeps because nothing moves.
    last_frame: Option<Instant>,
    is_paused: bool,
    is_hidden: bool,
    shows_help: bool,
}

impl<'a> Session<'a> {
    pub fn open(
        events: &ActiveEventLoop,
        scene: &'a Scene,
        picture: &PictureArguments,
    ) -> Result<Self> {
        let size = PhysicalSize::new(picture.size.width, picture.size.height);
        let attributes = Window::default_attributes().with_title("Tarnfall").with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).context("could not open a window")?);
        let (mut queue, swapchain) = Device::windowed(&picture.device_options(), window.clone())?;
        eprintln!("drawing with {}; press H for help", queue.device().info().name);
        let mut settings = scene.settings(Quality::Medium);
        settings.supersampling = 1;
        window.request_redraw();
        Ok(Self {
            renderer: Renderer::new(&mut queue, scene.landscape.clone())?,
            rig: Rig::new(scene.camera.at(picture.time), &*scene.landscape.terrain),
            notice: Some(Notice { text: "H for help".into(), since: Instant::now() + NOTICE_TIME }),
            scene,
            window,
            queue,
            swapchain,
            settings,
            controls: Controls::default(),
            governor: Governor::default(),
            hud: Hud::default(),
            title: String::new(),
            time: picture.time,
            hours: 0.0,
            last_frame: None,
            is_paused: false,
            is_hidden: false,
            shows_help: false,
        })
    }

    pub fn handle(&mut self, event: WindowEvent) -> Result<Flow> {
        let action = self.controls.interpret(&event);
        match event {
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::CursorMoved { .. } | WindowEvent::AxisMotion { .. }
                if action.is_none() => {}
            _ => self.window.request_redraw(),
        }
        if let WindowEvent::Occluded(is_hidden) = event {
            self.is_hidden = is_hidden;
        }
        Ok(action.map_or(Flow::Continue, |action| self.act(action)))
    }

    fn act(&mut self, action: Action) -> Flow {
        let ground = &*self.scene.landscape.terrain;
        match action {
            Action::Drag(pixels) => self.rig.turn(pixels / f64::from(self.size().height.max(1))),
            Action::Scroll(notches) => self.rig.scroll(notches),
            Action::ToggleOrbit => self.rig.toggle_orbit(ground),
            Action::ResetCamera => self.rig = Rig::new(self.scene.camera.at(self.time), ground),
            Action::ToggleHelp => (self.shows_help, self.notice) = (!self.shows_help, None),
            Action::TogglePause => self.is_paused ^= true,
            Action::ToggleWireframe => self.settings.wireframe ^= true,
            Action::ToggleLodColors => self.settings.lod_colors ^= true,
            Action::Show(channel) => self.settings.channel = channel,
            Action::NextReflection => {
                self.settings.reflection = match self.settings.reflection {
                    Reflection::Planar => Reflection::Cube,
                    Reflection::Cube => Reflection::Sky,
                    _ => Reflection::Planar,
                };
                self.announce(format!("{:?} reflection", self.settings.reflection));
            }
            Action::Screenshot => {
                let outcome = self.screenshot().map(|path| format!("wrote {}", path.display()));
                let text = outcome.unwrap_or_else(|error| format!("no screenshot: {error:#}"));
                eprintln!("{text}");
                self.announce(text);
            }
            Action::Quit => return Flow::Quit,
        }
        Flow::Continue
    }

    fn draw(&mut self) -> Result<()> {
        let (now, size) = (Instant::now(), self.size());
        let seconds = self.last_frame.take().map(|last| (now - last).as_secs_f64());
        if self.is_hidden || size.area() == 0 || self.window.is_minimized() == Some(true) {
            return Ok(());
        }
        seconds.inspect(|&seconds| self.governor.record(seconds));
        let (step, thrust) =
            (seconds.unwrap_or_default().min(LONGEST_STEP), self.controls.thrust());
        self.rig.advance(step, thrust, &*self.scene.landscape.terrain);
        self.time += if self.is_paused { 0.0 } else { step };
        self.hours += SUN_SPEED * step * self.controls.day_push();
        self.notice.take_if(|notice| notice.since.elapsed() > NOTICE_TIME);

        // A still scene is drawn once more at full size, and then the window sleeps.
        let is_still = self.is_paused
            && self.rig.is_at_rest()
            && thrust.length() == 0.0
            && self.controls.day_push() == 0.0
            && self.renderer.is_settled()
            && self.notice.is_none();
        let scale = if is_still { 1.0 } else { self.governor.scale() };
        let was_shown = self.show(size, scale)?;
        self.update_title(scale);
        if !is_still || !was_shown || !self.renderer.is_settled() {
            self.last_frame = Some(now);
            self.window.request_redraw();
        }
        Ok(())
    }

    fn show(&mut self, size: Extent, scale: f64) -> Result<bool> {
        let Some(image) = self.swapchain.acquire(&mut self.queue, size)? else { return Ok(false) };
        let frame = self.frame();
        let scaled = |pixels: u32| ((f64::from(pixels) * scale).round() as u32).max(1);
        let mut encoder = self.queue.begin()?;
        let render_size = Extent::new(scaled(size.width), scaled(size.height));
        self.renderer.draw(&mut encoder, &frame, render_size, image.target())?;
        let notice = self.notice.as_ref().map(|notice| notice.text.as_str());
        let text = notice.unwrap_or(if self.shows_help { HELP } else { "" });
        let zoom = (self.window.scale_factor().round() as u32).max(1);
        if let Some(panel) = self.hud.image(&mut encoder, text, zoom)? {
            self.renderer.overlay(&mut encoder, panel, image.target())?;
        }
        self.window.pre_present_notify();
        self.swapchain.present(encoder, image)?;
        Ok(true)
    }

    /// Supersampled at the window's size, under the first name that is free.
    fn screenshot(&mut self) -> Result<PathBuf> {
        let start = Instant::now();
        let mut names = (1_u32..).map(|number| PathBuf::from(format!("tarnfall-{number:04}.png")));
        let path = names.find(|path| !path.exists()).context("no name is free")?;
        let (mut frame, size) = (self.frame(), self.size());
        frame.settings.supersampling = self.scene.settings(Quality::High).supersampling;
        let mut still = self.renderer.still(&mut self.queue, &frame, size)?;
        save_still(&mut still, size, &path, PictureFormat::Png, &ProgressBar::hidden())?;
        // The time it took is not part of any frame.
        self.last_frame = self.last_frame.map(|last| last + start.elapsed());
        Ok(path)
    }

    fn frame(&self) -> Frame {
        let mut frame = self.scene.frame(
            self.rig.camera(&*self.scene.landscape.terrain),
            self.time,
            self.settings,
        );
        frame.sun = self.scene.sun.at(self.time, self.hours);
        frame
    }

    fn size(&self) -> Extent {
        let PhysicalSize { width, height } = self.window.inner_size();
        Extent::new(width, height)
    }

    fn announce(&mut self, text: String) {
        self.notice = Some(Notice { text, since: Instant::now() });
    }

    fn update_title(&mut self, scale: f64) {
        let Settings { channel, reflection, wireframe, lod_colors, .. } = self.settings;
        let has_water = self.scene.landscape.water.is_some();
        let states = [
            Some(if self.rig.is_orbiting { "orbit" } else { "fly" }.into()),
            has_water.then(|| format!("{reflection:?} reflection").to_lowercase()),
            (channel != Channel::Color).then(|| format!("{channel:?}").to_lowercase()),
            wireframe.then(|| "wireframe".into()),
            lod_colors.then(|| "LOD colours".into()),
            self.is_paused.then(|| "paused".into()),
            (scale < 1.0).then(|| format!("{:.0}% scale", scale * 100.0)),
        ];
        let states: Vec<String> = states.into_iter().flatten().collect();
        let title = format!("Tarnfall: {} ({})", self.scene.name(), states.join(", "));
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}
