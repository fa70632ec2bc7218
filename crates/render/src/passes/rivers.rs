//! Running water: a strip along each river, blended after lighting.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Blend, Buffer, DepthTest, Encoder, Load, PipelineDesc};
use tarnfall_terrain::{Bounds, RiverCourse, Station};

use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::water_surface::WaterSurface;
use crate::{Error, Landscape};

/// In widths of the river: one repeat of the ripples.
const PATTERN_WIDTHS: f64 = 2.2;
/// Metres a second at which the ripples are as long as they are wide, on a river 8 m across.
const EVEN_SPEED: f64 = 1.6;
/// The least and the most that they are stretched by slower and faster water.
const STRETCHES: [f64; 2] = [0.7, 3.0];

shader_struct! {
    struct RiverUniform as River {
        source: Vec3,
        pattern_size: f32,
        phases: Vec3,
        unused: f32,
    }
}

shader_struct! {
    struct GpuStation as Station {
        position: Vec3,
        half_width: f32,
        heading: Vec2,
        grade: f32,
        whiteness: f32,
        run: f32,
        depth: f32,
        presence: f32,
        unused: f32,
    }
}

shader_struct! {
    pub(super) struct Mouth as Mouth {
        from: Vec2,
        to: Vec2,
        strengths: Vec2,
        half_width: f32,
        unused: f32,
    }
}

/// Straight stretches for each place where a river meets one water, and for all of them.
const LEGS_PER_MOUTH: usize = 12;
const MOST_LEGS: usize = 192;

/// The stretches of river in which `body` gives way to running water.
pub(super) fn mouths(
    landscape: &Landscape,
    context: &ViewContext<'_>,
    body: &WaterSurface,
) -> Vec<Mouth> {
    let basin = body.lake.map(|index| &landscape.lakes[index].basin);
    let is_met = |it: &Station| {
        let is_level = (-0.3 * it.depth..it.depth).contains(&(it.position.y - body.water.level));
        is_level && basin.is_none_or(|basin| basin.is_near(it.position.xz()))
    };
    let mut legs = Vec::new();
    for stations in landscape.running_rivers().map(|river| river.stations()) {
        let length = stations[stations.len() - 1].distance;
        for run in stations.chunk_by(|a, b| is_met(a) && is_met(b)).filter(|run| run.len() > 1) {
            let count = LEGS_PER_MOUTH.min(run.len() - 1);
            legs.extend((0..count).map(|leg| {
                let ends = [leg, leg + 1].map(|at| run[at * (run.len() - 1) / count]);
                let [from, to] = ends.map(|it| (it.position - context.origin).as_vec3().xz());
                let strengths =
                    ends.map(|it| ((1.0 - it.standing) * from_ends(&it, length)) as f32).into();
                Mouth { from, to, strengths, half_width: ends[0].half_width as f32, unused: 0.0 }
            }));
        }
    }
    legs.retain(|leg| leg.strengths != Vec2::ZERO);
    // Of a whole network's mouths, those that look largest.
    if legs.len() > MOST_LEGS {
        let remoteness = |leg: &Mouth| leg.from.length() / leg.half_width;
        legs.sort_by(|one, other| remoteness(one).total_cmp(&remoteness(other)));
        legs.truncate(MOST_LEGS);
    }
    legs
}

/// From 0 at either end of a river `length` metres long, to 1 half a width from both.
fn from_ends(station: &Station, length: f64) -> f64 {
    (station.distance.min(length - station.distance) / station.half_width).min(1.0)
}

struct Strip {
    course: Arc<RiverCourse>,
    stations: Buffer,
    bounds: Bounds,
    /// Metres, and seconds, for one repeat of the ripples.
    pattern_size: f64,
    period: f64,
}

struct Strips(Vec<Strip>);

impl Derived for Strips {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let strips = landscape.running_rivers().map(|course| Strip::new(encoder, course));
        Ok(Self(strips.collect::<Result<_, _>>()?))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        old.rivers != new.rivers
    }
}

pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    let (strips, constants) = (recorder.derived::<Strips>()?, [context.sky_parts]);
    let desc = PipelineDesc::new("river", spirv!("river.vert"), spirv!("river.frag")).pixel_bound();
    let desc = desc.blend(Blend::Premultiplied).depth(DepthTest::InFront).constants(&constants);
    let (frustum, mut draws) = (context.view.frustum(), Vec::new());
    for strip in strips.0.iter().filter(|strip| frustum.may_contain(&strip.bounds)) {
        let (stations, repeats) = (strip.course.stations(), context.frame.time / strip.period);
        let uniform = RiverUniform {
            source: (stations[0].position - context.origin).as_vec3(),
            pattern_size: strip.pattern_size as f32,
            // The fine ripples outrun the swirls a little, so that the water churns.
            phases: [repeats, 3.5 * repeats, 0.8 * repeats]
                .map(|it| it.rem_euclid(1.0) as f32)
                .into(),
            unused: 0.0,
        };
        let bindings = context.bindings().buffer("Stations", &strip.stations);
        let bindings = bindings.slice("River", recorder.upload(&[uniform])?);
        draws.push(recorder.quads(desc, bindings, stations.len() as u32 - 1)?);
    }
    lit.draw(recorder, context, "rivers", Load::Keep, &draws)
}

impl Strip {
    fn new(encoder: &mut Encoder<'_>, course: &Arc<RiverCourse>) -> Result<Self, Error> {
        let (stations, last) = (course.stations(), course.stations().len() - 1);
        let widths = || stations.iter().map(|station| 2.0 * station.half_width);
        let (widest, width) =
            (widths().fold(0.0, f64::max), widths().sum::<f64>() / stations.len() as f64);
        let (pattern_size, even_speed) =
            (PATTERN_WIDTHS * width, EVEN_SPEED * (width / 8.0).sqrt());
        let mut run = 0.0;
        let on_device = |(index, station): (usize, &Station)| {
            run += (station.distance - stations[index.saturating_sub(1)].distance)
                / pattern_size
                / (station.speed / even_speed).clamp(STRETCHES[0], STRETCHES[1]);
            let [before, after] =
                [index.saturating_sub(1), (index + 1).min(last)].map(|at| stations[at]);
            GpuStation {
                position: (station.position - stations[0].position).as_vec3(),
                half_width: station.half_width as f32,
                heading: station.heading.as_vec2(),
                grade: ((before.position.y - after.position.y)
                    / (after.distance - before.distance).max(1e-9)) as f32,
                whiteness: station.whiteness as f32,
                run: run as f32,
                depth: station.depth as f32,
                presence: ((1.0 - station.standing.powi(2))
                    * from_ends(station, stations[last].distance).sqrt())
                    as f32,
                unused: 0.0,
            }
        };
        let positions = || stations.iter().map(|station| station.position);
        Ok(Self {
            stations: encoder
                .create_buffer(&Vec::from_iter(stations.iter().enumerate().map(on_device)))?,
            bounds: Bounds {
                min: positions().fold(DVec3::MAX, DVec3::min) - widest,
                max: positions().fold(DVec3::MIN, DVec3::max) + widest,
            },
            course: course.clone(),
            pattern_size,
            period: pattern_size / even_speed,
        })
    }
}
