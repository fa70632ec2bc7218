//! Puts frames in the window, at a size that the device can keep up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tarnfall_gpu::{
    Device, Encoder, Extent, Format, Image, ImageDesc, ImageLayer, PassTime, Queue, Swapchain,
};
use tarnfall_render::{Frame, Geometry, Landscape, Renderer};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::governor::Governor;
use crate::cli::PictureArguments;
use crate::editor::Update;

pub struct Screen {
    pub window: Arc<Window>,
    pub costs: Costs,
    queue: Queue,
    swapchain: Swapchain,
    renderer: Renderer,
    governor: Governor,
    /// What the view last showed.
    picture: Option<Image>,
    /// The last frame, if it was final and at full size.
    finished: Option<Shown>,
    /// When the last frame began, if the governor chose its size.
    governed: Option<Instant>,
}

#[derive(PartialEq)]
struct Shown {
    frame: Frame,
    size: Extent,
}

/// Of the last frame that was rendered.
#[derive(Default)]
pub struct Costs {
    pub geometry: Geometry,
    pub passes: Vec<PassTime>,
    pub scale: f64,
    /// The longest that any action or edit has held up the window, apart from drawing.
    pub longest_hold: Duration,
}

impl Screen {
    pub fn open(window: Window, landscape: Landscape, picture: &PictureArguments) -> Result<Self> {
        let window = Arc::new(window);
        let (mut queue, swapchain) = Device::windowed(&picture.device_options(), window.clone())?;
        if let Some(warning) = queue.device().info().fallback_warning() {
            eprintln!("warning: {warning}");
        }
        eprintln!("drawing with {}; press H for help", queue.device().info().name);
        let mut renderer = Renderer::new(&mut queue, landscape)?;
        renderer.set_temporal_antialiasing(true);
        Ok(Self {
            window,
            costs: Costs::default(),
            queue,
            swapchain,
            renderer,
            governor: Governor::default(),
            picture: None,
            finished: None,
            governed: None,
        })
    }

    pub fn size(&self) -> Extent {
        let PhysicalSize { width, height } = self.window.inner_size();
        Extent::new(width, height)
    }

    pub fn update(&mut self, landscape: &Landscape, update: &Update) -> Result<()> {
        let mut encoder = self.queue.begin()?;
        self.renderer.update(&mut encoder, landscape.clone(), update.heights)?;
        encoder.submit()?;
        self.finished = None;
        Ok(())
    }

    /// Draws `frame` at `size` pixels, has `compose` fill the window round that picture, and says whether the
    /// picture is final. A scene that is at rest is drawn at full size until it is refined, and then no more.
    pub fn show(
        &mut self,
        frame: Frame,
        size: Extent,
        is_moving: bool,
        compose: impl FnOnce(&mut Encoder<'_>, &Image, &ImageLayer) -> Result<()>,
    ) -> Result<bool> {
        let (now, whole) = (Instant::now(), self.size());
        if let Some(last) = self.governed.take() {
            self.govern((now - last).as_secs_f64());
        }
        let Some(target) = self.swapchain.acquire(&mut self.queue, whole)? else {
            return Ok(false);
        };
        if self.queue.pass_times().iter().any(|pass| pass.name == "gbuffer") {
            self.costs.passes = self.queue.pass_times().to_vec();
        }
        let (mut encoder, shown) = (self.queue.begin()?, Shown { frame, size });
        let desc = ImageDesc::target(Format::Rgba8, size);
        let kept = self.picture.take().filter(|picture| *picture.desc() == desc);
        let picture =
            self.picture.insert(kept.map_or_else(|| Image::new(encoder.device(), desc), Ok)?);
        let is_repeat = self.finished.as_ref() == Some(&shown);
        if !is_repeat {
            let is_still = !is_moving && self.renderer.is_settled();
            let scale = if is_still { 1.0 } else { self.governor.scale() };
            let [width, height] =
                [size.width, size.height].map(|it| ((f64::from(it) * scale).round() as u32).max(1));
            let drawn = Extent::new(width, height);
            self.costs.geometry =
                self.renderer.draw(&mut encoder, &shown.frame, drawn, &picture.layer(0))?;
            self.costs.scale = scale;
            self.governed = (!is_still).then_some(now);
            self.finished = (is_still && self.renderer.is_refined()).then_some(shown);
        }
        compose(&mut encoder, picture, target.target())?;
        self.window.pre_present_notify();
        self.swapchain.present(encoder, target)?;
        // The interface tells of the frame before, so it too is final only in a repeat.
        Ok(is_repeat)
    }

    /// A GPU waits for the display, so only its own timers tell how long a frame took.
    fn govern(&mut self, interval: f64) {
        let busy: f64 = self.costs.passes.iter().map(|pass| pass.milliseconds / 1e3).sum();
        if self.queue.device().info().is_software || busy == 0.0 {
            return self.governor.record(interval, None);
        }
        let rate = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        self.governor.record(busy, Some(1e3 / f64::from(rate.unwrap_or(60_000).max(1))));
    }
}
