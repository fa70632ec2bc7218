//! Pictures of any size, rendered in tiles and read back in strips.
//!
//! Tiles leave no seams because each is a window on the one camera, with margins as wide as
//! anything reads sideways, and because all share one bloom, made from a small whole picture.

mod readback;

use std::time::{Duration, Instant};

use glam::IVec2;
use tarnfall_gpu::{Device, DeviceOptions, Extent, ImageLayer, PassTime, Queue};

use crate::passes::instances::query;
use crate::passes::water::refraction_reach;
use crate::passes::{Wanted, strokes};
use crate::recorder::Recorder;
use crate::renderer::Exposure;
use crate::tiles::StreamingMode;
use crate::view::{Region, View};
use crate::{Error, Frame, Geometry, Landscape, Renderer};

/// The longest side of a target that every Vulkan device accepts.
const MAX_TARGET_SIDE: u32 = 4096;
/// Pixels of margin for the widest pens.
const MOST_INK_REACH: f32 = 200.0;
/// Pixels across the square with as many pixels as the picture that a tiled still's bloom is from.
const BLOOM_SOURCE_SIDE: f64 = 1400.0;

/// A finished picture.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SrgbImage {
    /// Pixels across and down.
    pub size: Extent,
    /// Row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

/// Draws one picture on the best device there is, with no window. For many pictures, or one too
/// large to hold, keep a [`Renderer`] and use [`Renderer::still`].
pub fn render_image(
    landscape: &Landscape,
    frame: &Frame,
    size: Extent,
) -> Result<SrgbImage, Error> {
    let mut queue = Device::headless(&DeviceOptions::default())?;
    let mut renderer = Renderer::new(&mut queue, landscape.clone())?;
    let (mut still, mut pixels) = (renderer.still(&mut queue, frame, size)?, Vec::new());
    while let Some(rows) = still.next_srgb()? {
        pixels.extend(rows);
    }
    Ok(SrgbImage { size, pixels })
}

/// What a [`Still`] has cost so far.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct StillStats {
    /// Wall time from the start of recording until the device finished, without read-back.
    pub elapsed: Duration,
    /// The device's time in each pass.
    pub passes: Vec<PassTime>,
    /// The terrain of the main view.
    pub geometry: Geometry,
}

impl StillStats {
    /// Counts another part of the same picture.
    pub(crate) fn add(&mut self, part: &Self) {
        self.elapsed += part.elapsed;
        self.add_passes(&part.passes);
        self.geometry.triangles += part.geometry.triangles;
        self.geometry.batches += part.geometry.batches;
        self.geometry.instances += part.geometry.instances;
    }

    fn add_passes(&mut self, passes: &[PassTime]) {
        for pass in passes {
            match self.passes.iter_mut().find(|known| known.name == pass.name) {
                Some(known) => known.milliseconds += pass.milliseconds,
                None => self.passes.push(pass.clone()),
            }
        }
    }
}

/// A picture being rendered from the top down; see [`Renderer::still`].
pub struct Still<'a> {
    renderer: &'a mut Renderer,
    queue: &'a mut Queue,
    frame: &'a Frame,
    whole: View,
    /// These three are in finished pixels.
    size: Extent,
    tile: Extent,
    margin: u32,
    next_row: u32,
    shared_bloom: Option<ImageLayer>,
    stats: StillStats,
}

impl<'a> Still<'a> {
    pub(crate) fn new(
        renderer: &'a mut Renderer,
        queue: &'a mut Queue,
        frame: &'a Frame,
        size: Extent,
    ) -> Result<Self, Error> {
        let whole = renderer.main_view(frame, size)?;
        let (samples, extent) = (whole.samples_per_pixel, whole.region.extent);
        let side = frame.settings.tile_size;
        let fits = extent.area() <= (side as usize).pow(2)
            && extent.width.max(extent.height) <= MAX_TARGET_SIDE;
        let mut stats = StillStats::default();
        let (mut tile, mut margin) = (size, 0);
        if !fits {
            // Even sizes keep the 2×2 quads that derivatives come from aligned between tiles.
            let even_share = |pixels: u32, most: u32| {
                pixels.div_ceil(pixels.div_ceil(most / samples)).next_multiple_of(2)
            };
            tile = Extent::new(even_share(size.width, side), even_share(size.height, side / 2));
            let reach = refraction_reach(extent.height.into()) as u32 / samples;
            let reach = reach
                .max(strokes::reach(&renderer.landscape, frame, &whole).min(MOST_INK_REACH) as u32);
            margin = (reach + 6).next_multiple_of(2);
            let request =
                whole.on_terrain(renderer.landscape.alignment).lod_request(&renderer.landscape);
            stats.geometry = Geometry::of(&renderer.landscape.terrain.select(&request));
            let Renderer { landscape, instances, .. } = renderer;
            instances.begin_frame(landscape, &whole, StreamingMode::Blocking);
            stats.geometry.instances =
                instances.select(landscape, &query(&whole, frame.camera.eye)).count;
        }
        Ok(Self {
            renderer,
            queue,
            frame,
            whole,
            size,
            tile,
            margin,
            next_row: 0,
            shared_bloom: None,
            stats,
        })
    }

    /// The next whole rows as tone-mapped sRGB, or `None` after the last.
    pub fn next_srgb(&mut self) -> Result<Option<Vec<[u8; 3]>>, Error> {
        let opaque = |[red, green, blue, _]: [u8; 4]| [red, green, blue];
        Ok(self.next_srgba()?.map(|rows| rows.into_iter().map(opaque).collect()))
    }

    /// The same, premultiplied by an alpha that only a transparent background lowers.
    pub fn next_srgba(&mut self) -> Result<Option<Vec<[u8; 4]>>, Error> {
        if self.is_tiled() && self.frame.settings.blooms() && self.shared_bloom.is_none() {
            self.shared_bloom = self.whole_bloom()?;
        }
        let shared_bloom = self.shared_bloom.clone();
        self.next_strip(
            Wanted::Picture,
            |exposure, recorder| exposure.tone_map(recorder, shared_bloom.clone()),
            |queue, _, picture| readback::srgb(queue, &picture),
        )
    }

    /// The next whole rows as linear values before exposure, bloom and tone mapping, or `None`
    /// after the last. Where there is no surface, depth is infinite and other channels are 0.
    pub fn next_linear(&mut self) -> Result<Option<Vec<[f32; 3]>>, Error> {
        self.next_strip(
            Wanted::Light,
            |_, _| Ok(()),
            |queue, exposure, ()| readback::linear(queue, exposure),
        )
    }

    /// What it has cost so far.
    pub fn stats(&self) -> &StillStats {
        &self.stats
    }

    fn is_tiled(&self) -> bool {
        self.margin > 0
    }

    fn next_strip<Made, Pixel: Copy + Default>(
        &mut self,
        wanted: Wanted,
        finish: impl Fn(&Exposure<'_>, &mut Recorder<'_, '_>) -> Result<Made, Error>,
        read: impl Fn(&mut Queue, &Exposure<'_>, Made) -> Result<Vec<Pixel>, Error>,
    ) -> Result<Option<Vec<Pixel>>, Error> {
        let rows = self.tile.height.min(self.size.height - self.next_row);
        if rows == 0 {
            return Ok(None);
        }
        let mut strip = vec![Pixel::default(); Extent::new(self.size.width, rows).area()];
        let (samples, margin) = (self.whole.samples_per_pixel, self.margin as usize);
        let padded = |pixels: u32| pixels + 2 * self.margin;
        let (width, height) = (padded(self.tile.width), padded(self.tile.height));
        for left in (0..self.size.width).step_by(self.tile.width as usize) {
            let origin = IVec2::new(left as i32, self.next_row as i32) - self.margin as i32;
            let extent = Extent::new(width * samples, height * samples);
            let view =
                View { region: Region { origin: origin * samples as i32, extent }, ..self.whole };
            let (exposure, made) = self.render(self.frame, view, wanted, &finish)?;
            if !self.is_tiled() {
                self.stats.geometry = exposure.geometry;
            }
            let pixels = read(self.queue, &exposure, made)?;
            let columns = self.tile.width.min(self.size.width - left) as usize;
            let sources = pixels.chunks(width as usize).skip(margin);
            for (row, source) in strip.chunks_mut(self.size.width as usize).zip(sources) {
                row[left as usize..][..columns].copy_from_slice(&source[margin..][..columns]);
            }
        }
        self.next_row += rows;
        Ok(Some(strip))
    }

    fn whole_bloom(&mut self) -> Result<Option<ImageLayer>, Error> {
        let longest = f64::from(self.size.width.max(self.size.height));
        let scale = (BLOOM_SOURCE_SIDE / (self.size.area() as f64).sqrt())
            .min(f64::from(MAX_TARGET_SIDE) / longest)
            .min(1.0);
        let shrink = |pixels: u32| ((f64::from(pixels) * scale).round() as u32).max(1);
        let mut frame = self.frame.clone();
        frame.settings.supersampling = 1;
        let size = Extent::new(shrink(self.size.width), shrink(self.size.height));
        let view = self.renderer.main_view(&frame, size)?;
        Ok(self
            .render(&frame, view, Wanted::Light, |exposure, recorder| exposure.bloom(recorder))?
            .1)
    }

    fn render<'f, Made>(
        &mut self,
        frame: &'f Frame,
        view: View,
        wanted: Wanted,
        finish: impl Fn(&Exposure<'_>, &mut Recorder<'_, '_>) -> Result<Made, Error>,
    ) -> Result<(Exposure<'f>, Made), Error> {
        let start = Instant::now();
        if self.renderer.store.is_new() && self.queue.device().is_first_run() {
            // The driver compiles the pipelines while the tiles are made. Once it has them cached,
            // that gains less than it costs to keep the tiles waiting.
            let mut encoder = self.queue.rehearse()?;
            let exposure =
                self.renderer.expose(&mut encoder, frame, view, StreamingMode::Prefetch, wanted)?;
            finish(&exposure, &mut self.renderer.recorder(&mut encoder))?;
            encoder.submit()?;
            self.renderer.store.forget_drawn();
        }
        let mut encoder = self.queue.begin()?;
        let exposure =
            self.renderer.expose(&mut encoder, frame, view, StreamingMode::Blocking, wanted)?;
        let made = finish(&exposure, &mut self.renderer.recorder(&mut encoder))?;
        let submission = encoder.submit()?;
        self.queue.wait(submission)?;
        self.stats.elapsed += start.elapsed();
        self.stats.add_passes(self.queue.pass_times());
        Ok((exposure, made))
    }
}
