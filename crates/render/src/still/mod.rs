//! Pictures of any size, rendered in tiles and read back in strips.
//!
//! Tiles leave no seams because each is a window on the one camera, with margins as wide as
//! anything reads sideways, and because all share one bloom, made from a small whole picture.

mod readback;

use std::time::Instant;

use glam::IVec2;
use tarnfall_gpu::{Device, DeviceOptions, Encoder, Extent, ImageLayer, Queue, Submission};

use crate::passes::culling::{Culler, InstanceCount};
use crate::passes::strokes;
use crate::passes::water::refraction_reach;
use crate::passes::weather::march;
use crate::prepare::query;
use crate::shader::shared::CONTACT_PIXELS;
use crate::tiles::StreamingMode;
use crate::view::{Region, View};
use crate::{Error, Frame, Geometry, Landscape, Renderer, StillStats};
use readback::{Linear, Readback};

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
    /// The tile that the device is drawing ahead, and how many have been sent in all.
    ahead: Option<Pending>,
    tiles_sent: u32,
    stats: StillStats,
}

struct Pending {
    values: Values,
    submission: Submission,
    readback: Readback,
    instances: InstanceCount,
}

/// What is read of a still.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    Srgb,
    Linear,
}

impl Renderer {
    /// Starts a picture of `size` pixels that is read back strip by strip, in bounded memory. It
    /// waits for every tile and map, so it is final.
    pub fn still<'a>(
        &'a mut self,
        queue: &'a mut Queue,
        frame: &'a Frame,
        size: Extent,
    ) -> Result<Still<'a>, Error> {
        self.begin_still();
        Still::new(self, queue, frame, size)
    }

    /// On the device, for a view that is drawn only in tiles.
    fn count_instances(
        &mut self,
        encoder: &mut Encoder<'_>,
        view: &View,
    ) -> Result<InstanceCount, Error> {
        self.instances.begin_frame(&self.landscape, view, StreamingMode::Blocking);
        let selection = self.instances.select(&self.landscape, query(view, view.viewpoint.eye));
        self.instances.upload(encoder, &[])?;
        let recorder = &mut self.recorder(encoder);
        Culler::new(recorder, &selection)?.run(recorder)?.count(recorder)
    }
}

impl<'a> Still<'a> {
    fn new(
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
            let contact =
                if renderer.landscape.planting.is_empty() { 0 } else { CONTACT_PIXELS as u32 };
            // A pixel takes its weather from rays that look at the pixels round them.
            let weather = 2 * march::spacing(&frame.settings);
            margin = (reach + contact + weather + 6).next_multiple_of(2);
            let request =
                whole.on_terrain(renderer.landscape.alignment).lod_request(&renderer.landscape);
            stats.geometry = Geometry::of(&renderer.landscape.terrain.select(&request));
            let mut encoder = queue.begin()?;
            let count = renderer.count_instances(&mut encoder, &whole)?;
            encoder.submit()?;
            stats.geometry.instances = receive_count(queue, &count)?;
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
            ahead: None,
            tiles_sent: 0,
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
        self.next_strip(Values::Srgb, Readback::srgb)
    }

    /// The next whole rows as linear values before exposure, bloom and tone mapping, or `None`
    /// after the last. Where there is no surface, depth is infinite and other channels are 0.
    pub fn next_linear(&mut self) -> Result<Option<Vec<[f32; 3]>>, Error> {
        self.next_strip(Values::Linear, Readback::linear)
    }

    /// What it has cost so far.
    pub fn stats(&self) -> &StillStats {
        &self.stats
    }

    fn is_tiled(&self) -> bool {
        self.margin > 0
    }

    /// Tiles across and down.
    fn tile_counts(&self) -> [u32; 2] {
        [self.size.width.div_ceil(self.tile.width), self.size.height.div_ceil(self.tile.height)]
    }

    fn next_strip<Pixel: Copy + Default>(
        &mut self,
        values: Values,
        read: fn(&Readback, &mut Queue) -> Result<Vec<Pixel>, Error>,
    ) -> Result<Option<Vec<Pixel>>, Error> {
        let rows = self.tile.height.min(self.size.height - self.next_row);
        if rows == 0 {
            return Ok(None);
        }
        let mut strip = vec![Pixel::default(); Extent::new(self.size.width, rows).area()];
        let (margin, width) = (self.margin as usize, self.tile.width + 2 * self.margin);
        for left in (0..self.size.width).step_by(self.tile.width as usize) {
            let pixels = read(&self.next_tile(values)?, self.queue)?;
            let columns = self.tile.width.min(self.size.width - left) as usize;
            let sources = pixels.chunks(width as usize).skip(margin);
            for (row, source) in strip.chunks_mut(self.size.width as usize).zip(sources) {
                row[left as usize..][..columns].copy_from_slice(&source[margin..][..columns]);
            }
        }
        self.next_row += rows;
        Ok(Some(strip))
    }

    /// Waits for it. The one after it is sent first, so that the device draws while this is read and encoded.
    fn next_tile(&mut self, values: Values) -> Result<Readback, Error> {
        let (start, before) = (Instant::now(), self.queue.totals());
        self.tiles_sent -= u32::from(self.ahead.take_if(|tile| tile.values != values).is_some());
        let tile = self.ahead.take().map_or_else(|| self.send_tile(values), Ok)?;
        if self.tiles_sent < self.tile_counts().into_iter().product() {
            self.ahead = Some(self.send_tile(values)?);
        }
        self.queue.wait(tile.submission)?;
        let (elapsed, after) = (start.elapsed(), self.queue.totals());
        self.stats.elapsed += elapsed;
        self.stats.host += elapsed.saturating_sub(after.waited - before.waited);
        self.stats.uploaded_bytes += after.uploaded_bytes - before.uploaded_bytes;
        self.stats.add_passes(self.queue.pass_times());
        if !self.is_tiled() {
            self.stats.geometry.instances = receive_count(self.queue, &tile.instances)?;
        }
        Ok(tile.readback)
    }

    fn send_tile(&mut self, values: Values) -> Result<Pending, Error> {
        let ([across, _], Extent { width, height }) = (self.tile_counts(), self.tile);
        let corner = [self.tiles_sent % across * width, self.tiles_sent / across * height];
        let samples = self.whole.samples_per_pixel;
        let origin =
            (IVec2::from(corner.map(|pixels| pixels as i32)) - self.margin as i32) * samples as i32;
        let [width, height] = [width, height].map(|pixels| (pixels + 2 * self.margin) * samples);
        let view =
            View { region: Region { origin, extent: Extent::new(width, height) }, ..self.whole };

        let mut encoder = self.queue.begin()?;
        let exposure =
            self.renderer.expose(&mut encoder, self.frame, view, StreamingMode::Blocking)?;
        let readback = match values {
            Values::Srgb => {
                let picture = exposure.picture(
                    &mut self.renderer.recorder(&mut encoder),
                    self.shared_bloom.clone(),
                )?;
                Readback::Srgb(encoder.download(&picture)?)
            }
            Values::Linear => Readback::Linear(Linear::download(&mut encoder, &exposure)?),
        };
        let submission = encoder.submit()?;
        self.tiles_sent += 1;
        if !self.is_tiled() {
            self.stats.geometry = exposure.geometry;
        }
        Ok(Pending { values, submission, readback, instances: exposure.instances })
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
        let mut encoder = self.queue.begin()?;
        let exposure = self.renderer.expose(&mut encoder, &frame, view, StreamingMode::Blocking)?;
        let bloom = exposure.bloom(&mut self.renderer.recorder(&mut encoder))?;
        encoder.submit()?;
        Ok(bloom)
    }
}

fn receive_count(queue: &mut Queue, InstanceCount(download): &InstanceCount) -> Result<u64, Error> {
    let bytes = download.as_ref().map(|download| queue.receive(download)).transpose()?;
    Ok(bytes.map_or(0, InstanceCount::from_bytes))
}
