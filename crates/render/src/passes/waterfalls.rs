//! Waterfalls: wet rock and cut-out particles in the G-buffer, the ribbon and soft particles after
//! lighting.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{
    Bindings, Blend, Buffer, DepthTest, Draw, Encoder, Extent, Image, ImageDesc, ImageLayer, Load,
    PipelineDesc, Sampler,
};
use tarnfall_terrain::Bounds;

use super::FULLSCREEN;
use super::water::Splash;
use crate::context::ViewContext;
use crate::course::Course;
use crate::recorder::{Change, Derived, Recorder};
use crate::shader::shared::{COURSE_COLUMNS, COURSE_ROWS, PARTICLES_PER_ROW};
use crate::shader::{shader_struct, spirv};
use crate::targets::{HDR, Lit};
use crate::tiles::lit_tiles;
use crate::water_surface::WaterSurface;
use crate::{Error, Landscape, ParticleMode, Waterfall};

const RIBBON_QUADS: u32 = ((COURSE_ROWS - 1) * (COURSE_COLUMNS - 1)) as u32;
/// In widths of the stream.
const WET_WIDTH: f64 = 2.8;
/// In widths of the stream: how far spray and mist stray from the course.
const MIST_REACH: f64 = 5.0;
/// Every particle is drawn from this radius in pixels up.
const FULL_DETAIL_PIXELS: f64 = 0.8;
const MIST_PUFFS: f32 = 48.0;
/// Each takes a pass and a draw a frame. Lesser ones are still white water.
const MOST_RIVER_FALLS: usize = 16;

shader_struct! {
    struct FallUniform as Waterfall {
        foot: Vec3,
        travel_time: f32,
        outflow: Vec2,
        width: f32,
        particle_size: f32,
        stream_count: u32,
        spray_count: u32,
        seed: u32,
        opacity: f32,
        thinned: u32,
        unused_a: u32,
        unused_b: Vec2,
    }
}

struct Fall {
    source: Waterfall,
    uniform: FallUniform,
    foot: DVec3,
    bounds: Bounds,
    reaches_water: bool,
    stream: Buffer,
    banks: Buffer,
    /// One texel for each particle.
    light: ImageLayer,
}

#[derive(Clone, Copy)]
enum Part {
    WetRock,
    CutOutParticles,
    Ribbon,
    SoftParticles,
}

/// The landscape's falls and those of its rivers, laid on its ground.
struct Falls(Vec<Fall>);

impl Derived for Falls {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let mut drops = Vec::from_iter(landscape.rivers.iter().flat_map(|river| river.falls()));
        drops.sort_by(|a, b| (b.lip.y - b.foot.y).total_cmp(&(a.lip.y - a.foot.y)));
        let of_rivers = drops.into_iter().take(MOST_RIVER_FALLS).map(Waterfall::of_river);
        let falls =
            landscape.waterfalls.iter().cloned().chain(of_rivers.filter(|it| it.check().is_ok()));
        Ok(Self(falls.map(|fall| Fall::new(encoder, &fall, landscape)).collect::<Result<_, _>>()?))
    }

    fn is_outdated_by(Change { old, new, heights }: &Change<'_>) -> bool {
        heights.is_some()
            || new.water != old.water
            || new.lakes != old.lakes
            || new.waterfalls != old.waterfalls
            || new.rivers != old.rivers
    }
}

/// Once for all the frame's views: a fall that is out of sight may still show in the water.
pub(super) fn light_particles(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
) -> Result<(), Error> {
    let desc = PipelineDesc::new("particle light", FULLSCREEN, spirv!("particle_light.frag"));
    let (falls, layout) = (recorder.derived::<Falls>()?, recorder.landscape.terrain.layout());
    let tiles = |&Fall { bounds, .. }: &Fall| {
        let span = [bounds.min, bounds.max].map(|corner| layout.grid.sample_at(corner.xz()));
        let distance = bounds.distance_to(context.view.viewpoint.eye);
        let distances = [distance, distance + bounds.min.distance(bounds.max)];
        lit_tiles(layout, span, distances, context.view.light_angle())
    };
    recorder
        .ground
        .pool
        .require(recorder.encoder, &Vec::from_iter(falls.0.iter().flat_map(tiles)))?;
    for fall in &falls.0 {
        let bindings = fall.bind(recorder, context, context.bindings(), &fall.stream)?;
        let draw = recorder.fullscreen(desc, bindings)?;
        recorder.filter(desc.name, &fall.light, Load::Discard, draw)?;
    }
    Ok(())
}

/// Where falls land in the water.
pub(super) fn splashes(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    body: &WaterSurface,
) -> Result<Vec<Splash>, Error> {
    let splash = |fall: &Fall| Splash {
        centre: (fall.foot - context.origin).as_vec3().xz(),
        width: fall.source.width,
        strength: fall.source.foam,
    };
    let falls = recorder.derived::<Falls>()?;
    let lands = |it: &&Fall| {
        it.reaches_water && it.foot.y < body.water.level + 0.01 && body.is_over(it.foot.xz())
    };
    Ok(falls.0.iter().filter(lands).filter(|it| it.source.foam > 0.0).map(splash).collect())
}

/// They must follow the terrain's, which they darken, and come before any others.
pub(super) fn surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
) -> Result<Vec<Draw>, Error> {
    draws(recorder, context, &context.bindings(), [Part::WetRock, Part::CutOutParticles])
}

pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    let bindings = lit.gbuffer.bindings(context);
    let draws = draws(recorder, context, &bindings, [Part::Ribbon, Part::SoftParticles])?;
    lit.draw(recorder, context, "waterfalls", Load::Keep, &draws)
}

fn draws(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    bindings: &Bindings,
    parts: [Part; 2],
) -> Result<Vec<Draw>, Error> {
    let (frustum, eye) = (context.view.frustum(), context.view.viewpoint.eye);
    let (all, mut draws) = (recorder.derived::<Falls>()?, Vec::new());
    let mut falls = Vec::from_iter(all.0.iter().filter(|it| frustum.may_contain(&it.bounds)));
    falls.sort_by(|a, b| b.foot.distance(eye).total_cmp(&a.foot.distance(eye)));
    for part in parts {
        for fall in falls.iter().filter(|fall| fall.quad_count(part, context) > 0) {
            let course = if matches!(part, Part::WetRock) { &fall.banks } else { &fall.stream };
            let bindings = fall.bind(recorder, context, bindings.clone(), course)?;
            let bindings = bindings.layer("particle_light", &fall.light, Sampler::Nearest);
            draws.push(recorder.quads(
                part.pipeline(),
                bindings,
                fall.quad_count(part, context),
            )?);
        }
    }
    Ok(draws)
}

impl Part {
    fn pipeline(self) -> PipelineDesc<'static> {
        let (ribbon, particle) = (spirv!("ribbon.vert"), spirv!("particle.vert"));
        let blended = |name: &'static str, vertex: &'static [u8], fragment: &'static [u8]| {
            let desc = PipelineDesc::new(name, vertex, fragment);
            desc.blend(Blend::Premultiplied).depth(DepthTest::InFront)
        };
        match self {
            Self::WetRock => {
                blended("wet rock", ribbon, spirv!("wet_rock.frag")).blend(Blend::Multiply)
            }
            Self::CutOutParticles => {
                PipelineDesc::new("cut-out particles", particle, spirv!("particle_cut_out.frag"))
                    .depth(DepthTest::Opaque)
                    .constants(&[1])
            }
            Self::Ribbon => blended("ribbon", ribbon, spirv!("ribbon.frag")),
            Self::SoftParticles => {
                blended("soft particles", particle, spirv!("particle_soft.frag"))
            }
        }
    }
}

fn mist_count(fall: &Waterfall) -> u32 {
    (MIST_PUFFS * fall.mist) as u32
}

impl Fall {
    fn new(
        encoder: &mut Encoder<'_>,
        fall: &Waterfall,
        landscape: &Landscape,
    ) -> Result<Self, Error> {
        let (terrain, width) = (&*landscape.terrain, f64::from(fall.width));
        let [start, end] = [0.0, f64::MAX].map(|along| fall.path.point(along));
        let foot = if start.y < end.y { start } else { end };
        let course = Course::new(fall, terrain, landscape.water_level_at(foot.xz()));
        let stream = course.stream(terrain, width);
        let points = stream.iter().map(|point| course.foot + point.truncate().as_dvec3());
        let reach = MIST_REACH * width + 4.0 * f64::from(fall.particle_size);
        // However many particles there are, together they about cover the stream once.
        let streak = 2.0 * fall.particle_size * (fall.particle_size + 0.08 * fall.speed);
        let cover = fall.particles as f32 * streak / (course.length as f32 * fall.width);
        let spray_count = (fall.particles as f32 * fall.spray * 0.08) as u32;
        let rows = (fall.particles + spray_count + mist_count(fall)) / PARTICLES_PER_ROW + 1;
        let light = ImageDesc::target(HDR, Extent::new(PARTICLES_PER_ROW, rows));
        Ok(Self {
            light: Image::new(encoder.device(), light)?.layer(0),
            uniform: FallUniform {
                travel_time: course.travel_time as f32,
                outflow: course.heading(COURSE_ROWS - 1).as_vec2(),
                width: fall.width,
                particle_size: fall.particle_size,
                stream_count: fall.particles,
                spray_count,
                seed: fall.seed.wrapping_mul(0x85EB_CA77),
                opacity: (0.8 / cover).clamp(0.01, 0.8),
                ..bytemuck::Zeroable::zeroed()
            },
            foot: course.foot,
            bounds: Bounds {
                min: points.clone().fold(DVec3::MAX, DVec3::min) - reach,
                max: points.fold(DVec3::MIN, DVec3::max) + reach,
            },
            reaches_water: course.reaches_water,
            stream: encoder.create_buffer(&stream)?,
            banks: encoder.create_buffer(&course.banks(terrain, WET_WIDTH * width))?,
            source: fall.clone(),
        })
    }

    fn bind(
        &self,
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        bindings: Bindings,
        course: &Buffer,
    ) -> Result<Bindings, Error> {
        let foot = (self.foot - context.origin).as_vec3();
        let uniform = FallUniform { foot, thinned: self.thinned(context), ..self.uniform };
        Ok(bindings.buffer("Course", course).slice("Waterfall", recorder.upload(&[uniform])?))
    }

    /// How many of the stream's particles to leave out, because they are far smaller than a pixel.
    fn thinned(&self, context: &ViewContext<'_>) -> u32 {
        let view = &context.view.viewpoint;
        let pixels = f64::from(self.source.particle_size) * view.focal_length
            / self.bounds.distance_to(view.eye);
        let kept = (pixels / FULL_DETAIL_PIXELS).powi(2).clamp(0.1, 1.0);
        let is_soft = self.source.mode == ParticleMode::Soft;
        if is_soft { (f64::from(self.source.particles) * (1.0 - kept)) as u32 } else { 0 }
    }

    fn quad_count(&self, part: Part, context: &ViewContext<'_>) -> u32 {
        let droplets = self.uniform.stream_count - self.thinned(context) + self.uniform.spray_count;
        match (part, self.source.mode) {
            (Part::WetRock, _) if self.source.wet_rock => RIBBON_QUADS,
            (Part::Ribbon, _) if self.source.ribbon => RIBBON_QUADS,
            (Part::CutOutParticles, ParticleMode::CutOut) => droplets,
            (Part::SoftParticles, ParticleMode::Soft) => droplets + mist_count(&self.source),
            _ => 0,
        }
    }
}
