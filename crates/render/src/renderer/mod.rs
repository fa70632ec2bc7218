//! The renderer's state, and its entry points.

mod sea;
mod update;

use glam::Vec3Swizzles;
use tarnfall_gpu::{Encoder, Extent, ImageLayer, Queue};
use tarnfall_landscape::Lighting;
use tarnfall_landscape::bake::Pattern;
use tarnfall_terrain::{Chunk, Viewpoint};

use crate::context::ViewContext;
use crate::environment::{Environment, Shared, origin_for};
use crate::ground::GroundResources;
use crate::instances::Instances;
use crate::passes::{Wanted, bloom, draw_frame, finish, polygon_fill, strokes};
use crate::recorder::{DerivedCache, Recorder};
use crate::targets::Lit;
use crate::tiles::StreamingMode;
use crate::view::{Bend, Region, View, ViewKind, is_ground_opaque, size_of_extent};
use crate::water_surface::WaterSurface;
use crate::{Channel, Error, Frame, Landscape, Still};
use sea::Sea;

/// How much the main view drew.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Geometry {
    /// The terrain's triangles, skirts included.
    pub triangles: u64,
    /// Chunks.
    pub batches: u32,
    /// Plants, rocks and objects, as meshes or as impostors.
    pub instances: u64,
}

impl Geometry {
    pub(crate) fn of(chunks: &[Chunk]) -> Self {
        let triangles = chunks.iter().map(|chunk| u64::from(chunk.triangle_count())).sum();
        Self { triangles, batches: chunks.len() as u32, instances: 0 }
    }
}

/// Draws one [`Landscape`].
///
/// Submit every encoder that it has recorded into: it remembers what it uploaded.
pub struct Renderer {
    pub(crate) landscape: Landscape,
    sea: Sea,
    environment: Environment,
    ground: GroundResources,
    pub(crate) instances: Instances,
    pub(crate) store: DerivedCache,
    last_drawn: Option<ImageLayer>,
}

/// A region of the main view, lit and ready to develop or read.
pub(crate) struct Exposure<'a> {
    pub context: ViewContext<'a>,
    pub lit: Lit,
    pub geometry: Geometry,
}

impl Exposure<'_> {
    pub fn bloom(&self, recorder: &mut Recorder<'_, '_>) -> Result<Option<ImageLayer>, Error> {
        let blooms = self.context.frame.settings.blooms();
        blooms.then(|| bloom::draw(recorder, &self.lit.image)).transpose()
    }

    /// As sRGB bytes, with its own bloom unless it is given one.
    pub fn tone_map(
        &self,
        recorder: &mut Recorder<'_, '_>,
        bloom: Option<ImageLayer>,
    ) -> Result<ImageLayer, Error> {
        let bloom = if bloom.is_some() { bloom } else { self.bloom(recorder)? };
        let picture = finish::tone_map(recorder, &self.context, &self.lit, bloom.as_ref())?;
        if self.context.frame.settings.channel == Channel::Color {
            polygon_fill::draw(recorder, &self.context, &self.lit.gbuffer, &picture)?;
            strokes::draw(recorder, &self.context, &self.lit.gbuffer, &picture)?;
        }
        Ok(picture)
    }
}

impl Renderer {
    /// The longest side of a picture, in pixels.
    pub const MAX_SIDE: u32 = 16_384;

    /// Makes the patterns that all renderers share, which the first would otherwise wait for. Call it
    /// on another thread while the landscape loads.
    pub fn prepare() {
        Pattern::rock();
        Pattern::noise();
    }

    /// Makes the sky and the material. Tiles and their maps are made on
    /// background threads, as views ask for them.
    pub fn new(queue: &mut Queue, landscape: Landscape) -> Result<Self, Error> {
        landscape.check()?;
        let mut encoder = queue.begin()?;
        let renderer = Self {
            sea: Sea::find(&landscape),
            environment: Environment::new(&mut encoder, &landscape)?,
            ground: GroundResources::new(&mut encoder, &landscape)?,
            instances: Instances::new(&landscape),
            store: DerivedCache::default(),
            last_drawn: None,
            landscape,
        };
        let submission = encoder.submit()?;
        queue.wait(submission)?;
        Ok(renderer)
    }

    /// Records `frame` at `size` pixels, stretched over `target` as sRGB. It does not wait for
    /// tiles or their maps: coarser or older ones stand in until [`Renderer::is_settled`].
    pub fn draw(
        &mut self,
        encoder: &mut Encoder<'_>,
        frame: &Frame,
        size: Extent,
        target: &ImageLayer,
    ) -> Result<Geometry, Error> {
        self.sea.poll();
        let view = self.main_view(frame, size)?;
        let exposure =
            self.expose(encoder, frame, view, StreamingMode::NonBlocking, Wanted::Picture)?;
        let recorder = &mut self.recorder(encoder);
        let picture = exposure.tone_map(recorder, None)?;
        finish::present(recorder, &picture, target)?;
        self.last_drawn = Some(picture);
        Ok(exposure.geometry)
    }

    /// Shows what [`Renderer::draw`] last did, at almost no cost. False if a still or an update has
    /// come since.
    pub fn draw_again(
        &mut self,
        encoder: &mut Encoder<'_>,
        target: &ImageLayer,
    ) -> Result<bool, Error> {
        let Some(picture) = self.last_drawn.clone() else { return Ok(false) };
        finish::present(&mut self.recorder(encoder), &picture, target).map(|()| true)
    }

    /// Whether everything that the last frame asked for has arrived.
    pub fn is_settled(&self) -> bool {
        self.ground.pool.is_settled() && self.instances.is_settled() && self.sea.is_settled()
    }

    /// Whether a still needed more than [`Landscape::tile_memory`], so that coarser ground stood in.
    pub fn has_run_short(&self) -> bool {
        self.ground.pool.has_run_short
    }

    /// How many times a tile's layers or shadows have been made, for the first time or again.
    /// Ambient light is not counted: it reaches so far that any edit outdates most of it.
    pub fn tiles_made(&self) -> u64 {
        self.ground.pool.tiles_made()
    }

    /// Starts a picture of `size` pixels that is read back strip by strip, in bounded memory. It
    /// waits for every tile and map, so it is final.
    pub fn still<'a>(
        &'a mut self,
        queue: &'a mut Queue,
        frame: &'a Frame,
        size: Extent,
    ) -> Result<Still<'a>, Error> {
        self.last_drawn = None;
        self.sea.wait();
        Still::new(self, queue, frame, size)
    }

    pub(crate) fn main_view(&self, frame: &Frame, size: Extent) -> Result<View, Error> {
        frame.check()?;
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&size.width) || !sides.contains(&size.height) {
            return Err(Error::Size);
        }
        let (camera, samples) = (
            frame.camera,
            if frame.settings.channel == Channel::Color { frame.settings.supersampling } else { 1 },
        );
        let extent = Extent::new(size.width * samples, size.height * samples);
        let is_under = self.water_around(frame).is_some_and(|body| camera.eye.y < body.water.level);
        let coarseness = if frame.settings.fine_detail { 1.0 } else { 3.0 };
        Ok(View {
            kind: if is_under { ViewKind::UnderWater } else { ViewKind::Main },
            viewpoint: Viewpoint::looking_at(
                camera.eye,
                camera.target,
                camera.fov,
                size_of_extent(extent),
            ),
            region: Region::whole(extent),
            area: None,
            pixel_error: frame.settings.pixel_error / frame.settings.lod_bias * f64::from(samples),
            samples_per_pixel: samples,
            bend: Bend::of(&camera, &self.landscape),
            coarseness: coarseness / frame.settings.texture_distance,
            light_coarseness: coarseness,
            is_ground_opaque: is_ground_opaque(&self.landscape, camera.eye),
        })
    }

    /// The lake that the eye is in. Or else the water, unless the eye is lower than it but not in it.
    fn water_around(&self, frame: &Frame) -> Option<WaterSurface> {
        /// An eye in the surface itself would see it edge on; the surface gives way by this much.
        const CLEARANCE: f64 = 1e-3;
        let (eye, mut lakes) = (frame.camera.eye, self.landscape.lakes.iter().enumerate());
        let dived =
            lakes.find(|(_, it)| eye.y < it.water.level - CLEARANCE && it.basin.covers(eye.xz()));
        let mut body = dived.map(WaterSurface::of_lake).or(self.sea.surface)?;
        if (eye.y - body.water.level).abs() < CLEARANCE {
            body.water.level = eye.y - CLEARANCE;
        }
        (eye.y > body.water.level || body.is_over(eye.xz())).then_some(body)
    }

    pub(crate) fn expose<'a>(
        &mut self,
        encoder: &mut Encoder<'_>,
        frame: &'a Frame,
        view: View,
        streaming: StreamingMode,
        wanted: Wanted,
    ) -> Result<Exposure<'a>, Error> {
        let light = self.environment.skybox.illuminate(encoder, &frame.sun, frame.time)?;
        self.ground.pool.begin_frame(
            encoder,
            Lighting::under(&self.landscape, &light),
            streaming,
        )?;
        self.instances.begin_frame(&self.landscape, &view, streaming);
        let (water, origin) = (self.water_around(frame), origin_for(frame));
        let Shared { bindings, sky_parts, uniform } = self.environment.bind(
            encoder,
            &self.landscape,
            water.as_ref().map(|water| &water.water),
            frame,
            &light,
        )?;
        let bindings = self.ground.pool.bind(bindings);
        let recorder = &mut self.recorder(encoder);
        let mut context = ViewContext { frame, origin, view, water, bindings, sky_parts, uniform }
            .seen_from(recorder, view)?;
        if let Some(lake) = water.filter(|it| it.lake.is_some()) {
            context = context.over(recorder, lake)?;
        }
        context.bindings = finish::gather(recorder, &context)?;
        let (lit, geometry) = draw_frame(recorder, &context, wanted)?;
        self.ground.pool.end_frame();
        Ok(Exposure { context, lit, geometry })
    }

    pub(crate) fn recorder<'a, 'q>(&'a mut self, encoder: &'a mut Encoder<'q>) -> Recorder<'a, 'q> {
        let Self { landscape, ground, instances, store, .. } = self;
        Recorder { encoder, landscape, ground, instances, store }
    }
}
