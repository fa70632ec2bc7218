//! The renderer's state, and its entry points.

mod live;
mod sea;
mod update;

use glam::{DVec2, Vec3Swizzles};
use tarnfall_gpu::{Encoder, Extent, ImageLayer, Queue};
use tarnfall_landscape::Lighting;
use tarnfall_landscape::bake::{Billows, Pattern};
use tarnfall_terrain::Viewpoint;

use crate::cache::Cache;
use crate::context::ViewContext;
use crate::environment::{Environment, Shared, origin_for};
use crate::gbuffer::Lit;
use crate::ground::GroundResources;
use crate::instances::Instances;
use crate::passes::culling::InstanceCount;
use crate::passes::{bloom, contours, data, draw_frame, finish, polygon_fill, strokes};
use crate::prepare::{KeptChoices, Preparer};
use crate::recorder::Recorder;
use crate::tiles::StreamingMode;
use crate::view::{Bend, Region, View, ViewKind, is_ground_opaque, size_of_extent};
use crate::water_surface::WaterSurface;
use crate::weather::FrameWeather;
use crate::{Channel, Error, Frame, Geometry, Landscape};
use live::Live;
use sea::Sea;

/// Draws one [`Landscape`].
///
/// Submit every encoder that it has recorded into: it remembers what it uploaded.
pub struct Renderer {
    pub(crate) landscape: Landscape,
    sea: Sea,
    environment: Environment,
    ground: GroundResources,
    pub(crate) instances: Instances,
    cache: Cache,
    choices: KeptChoices,
    live: Live,
}

/// A region of the main view, lit and ready to develop or read.
pub(crate) struct Exposure<'a> {
    pub context: ViewContext<'a>,
    pub lit: Lit,
    /// Without its instances, which only the device can count.
    pub geometry: Geometry,
    pub instances: InstanceCount,
}

impl Exposure<'_> {
    pub fn bloom(&self, recorder: &mut Recorder<'_, '_>) -> Result<Option<ImageLayer>, Error> {
        let blooms = self.context.frame.settings.blooms();
        blooms.then(|| bloom::draw(recorder, &self.lit.image)).transpose()
    }

    /// Finished from this frame alone, as sRGB bytes. It has its own bloom unless it is given one.
    pub fn picture(
        &self,
        recorder: &mut Recorder<'_, '_>,
        bloom: Option<ImageLayer>,
    ) -> Result<ImageLayer, Error> {
        let mut picture = self.tone_map(recorder, bloom)?;
        if finish::is_aliased(&self.context.frame.settings) {
            picture = finish::antialias(recorder, &self.context, &picture)?;
        }
        self.draw_overlays(recorder, &picture).map(|()| picture)
    }

    fn tone_map(
        &self,
        recorder: &mut Recorder<'_, '_>,
        bloom: Option<ImageLayer>,
    ) -> Result<ImageLayer, Error> {
        let bloom = if bloom.is_some() { bloom } else { self.bloom(recorder)? };
        finish::tone_map(recorder, &self.context, &self.lit, bloom.as_ref())
    }

    fn draw_overlays(
        &self,
        recorder: &mut Recorder<'_, '_>,
        picture: &ImageLayer,
    ) -> Result<(), Error> {
        if self.context.frame.settings.channel == Channel::Color {
            data::draw(recorder, &self.context, &self.lit.gbuffer, picture)?;
            contours::draw(recorder, &self.context, &self.lit.gbuffer, picture)?;
            polygon_fill::draw(recorder, &self.context, &self.lit.gbuffer, picture)?;
            strokes::draw(recorder, &self.context, &self.lit.gbuffer, picture)?;
        }
        Ok(())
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
        Billows::get();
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
            instances: Instances::new(encoder.device(), &landscape),
            cache: Cache::default(),
            choices: KeptChoices::default(),
            live: Live::default(),
            landscape,
        };
        let submission = encoder.submit()?;
        queue.wait(submission)?;
        Ok(renderer)
    }

    /// Whether everything that the last frame asked for has arrived.
    pub fn is_settled(&self) -> bool {
        let has_tiles = self.ground.pool.is_settled() && self.instances.is_settled();
        has_tiles && self.sea.is_settled() && !self.live.is_compiling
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

    pub(crate) fn begin_still(&mut self) {
        self.live.forget_picture();
        self.sea.wait();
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
            jitter: DVec2::ZERO,
            noise_phase: 0.0,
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

    /// Prepares a frame, and records it as far as its lit picture.
    pub(crate) fn expose<'a>(
        &mut self,
        encoder: &mut Encoder<'_>,
        frame: &'a Frame,
        view: View,
        streaming: StreamingMode,
    ) -> Result<Exposure<'a>, Error> {
        let light = self.environment.skybox.illuminate(encoder, &frame.sun, frame.time)?;
        let sunlight = Lighting::under(&self.landscape, &light);
        let ambient = match frame.is_sun_moving {
            true => Lighting::under(
                &self.landscape,
                self.environment.skybox.stepped_light(&frame.sun, frame.time),
            ),
            false => sunlight,
        };
        self.ground.pool.begin_frame(encoder, [sunlight, ambient], streaming)?;
        self.instances.begin_frame(&self.landscape, &view, streaming);
        let (water, origin) = (self.water_around(frame), origin_for(frame));
        let weather = FrameWeather::new(&self.landscape, frame, &light, origin);
        let Self { landscape, ground, instances, cache, choices, .. } = self;
        let preparer = Preparer {
            encoder,
            landscape,
            tiles: &mut ground.pool,
            material: &mut ground.material,
            instances,
            cache,
            choices,
            frame,
            origin,
        };
        let plan = preparer.prepare(view, water, &weather)?;
        self.ground.pool.end_frame();

        let Shared { bindings, sky_parts, uniform } = self.environment.bind(
            encoder,
            &self.landscape,
            water.as_ref().map(|water| &water.water),
            frame,
            (&light, &weather),
        )?;
        let bindings = self.ground.pool.bind(bindings);
        let recorder = &mut self.recorder(encoder);
        let mut context =
            ViewContext { frame, origin, view, water, bindings, sky_parts, uniform, weather }
                .seen_from(recorder, view)?;
        if let Some(lake) = water.filter(|it| it.lake.is_some()) {
            context = context.over(recorder, lake)?;
        }
        let (lit, instances) = draw_frame(recorder, &context, &plan)?;
        Ok(Exposure { context, lit, geometry: Geometry::of(&plan.views.main.chunks), instances })
    }

    pub(crate) fn recorder<'a, 'q>(&'a mut self, encoder: &'a mut Encoder<'q>) -> Recorder<'a, 'q> {
        let Self { landscape, ground, instances, cache, .. } = self;
        Recorder { encoder, landscape, ground, instances, cache }
    }
}
