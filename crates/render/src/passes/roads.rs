//! The surfaces of roads: a strip along each, blended over the ground in the G-buffer.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Blend, Buffer, DepthTest, Draw, Encoder, PipelineDesc, Sampler};
use tarnfall_terrain::{Bounds, Paving, RoadCourse};

use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::recorder::Recorder;
use crate::shader::shared::{PAVING_ASPHALT, PAVING_COBBLES, PAVING_DIRT, PAVING_GRAVEL};
use crate::shader::{binding, shader_struct, spirv};
use crate::{Alignment, Error, Landscape};

shader_struct! {
    struct RoadUniform as Road {
        start: Vec3,
        half_width: f32,
        color: Vec3,
        total_length: f32,
        ruts: f32,
        verge: f32,
        paving: u32,
        unused: f32,
    }
}

shader_struct! {
    struct Station as RoadStation {
        position: Vec3,
        along: f32,
        heading: Vec2,
        grade: f32,
        unused: f32,
    }
}

struct Strip {
    start: DVec3,
    /// All but its start.
    uniform: RoadUniform,
    stations: Buffer,
    legs: u32,
    bounds: Bounds,
}

struct Strips(Vec<Strip>);

impl Derived for Strips {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let exaggeration = landscape.terrain.exaggeration();
        let strips = landscape.roads.iter().map(|course| Strip::new(encoder, course, exaggeration));
        Ok(Self(strips.collect::<Result<_, _>>()?))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        old.roads != new.roads || old.terrain.exaggeration() != new.terrain.exaggeration()
    }
}

/// The draws that follow the ground's.
pub(super) fn surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: &GBuffer,
) -> Result<Vec<Draw>, Error> {
    let (strips, frustum) = (recorder.derived::<Strips>()?, context.view.frustum());
    let is_level = recorder.landscape.alignment == Alignment::Xz;
    let seen =
        Vec::from_iter(strips.0.iter().filter(|own| is_level && frustum.may_contain(&own.bounds)));
    let mut draws = Vec::new();
    for is_verge in [true, false] {
        let constants = [is_verge.into()];
        let desc = PipelineDesc::new("road", spirv!("road.vert"), spirv!("road.frag"));
        let desc = desc.blend(Blend::Premultiplied).depth(DepthTest::InFront).constants(&constants);
        // A road that joins an earlier one ends under it.
        for strip in seen.iter().rev() {
            let start = (strip.start - context.origin).as_vec3();
            let bindings = (context.bindings())
                .layer(binding::GBUFFER_DEPTH, &gbuffer.depth, Sampler::Nearest)
                .buffer("RoadStations", &strip.stations)
                .slice("Road", recorder.upload(&[RoadUniform { start, ..strip.uniform }])?);
            draws.push(recorder.quads(desc, bindings, strip.legs)?);
        }
    }
    Ok(draws)
}

impl Strip {
    fn new(
        encoder: &mut Encoder<'_>,
        course: &RoadCourse,
        exaggeration: f64,
    ) -> Result<Self, Error> {
        let road = course.road();
        let line =
            Vec::from_iter(course.line().iter().map(|point| point.with_y(point.y * exaggeration)));
        let (last, spacing) = (line.len() - 1, line[0].xz().distance(line[1].xz()));
        let station = |index: usize| {
            let step = line[(index + 1).min(last)] - line[index.saturating_sub(1)];
            Station {
                position: (line[index] - line[0]).as_vec3(),
                along: (index as f64 * spacing) as f32,
                heading: step.xz().normalize_or_zero().as_vec2(),
                grade: (step.y / step.xz().length().max(1e-9)) as f32,
                unused: 0.0,
            }
        };
        // Its ends are round, so the strip goes on past them.
        let reach = 0.5 * road.width + 2.0 * f64::from(road.verge) + 0.5;
        let past = |end: Station, metres: f32| Station {
            position: end.position + (end.heading * metres).extend(0.0).xzy(),
            along: end.along + metres,
            grade: 0.0,
            ..end
        };
        let mut stations = vec![past(station(0), -reach as f32)];
        stations.extend((0..=last).map(station));
        stations.push(past(station(last), reach as f32));
        let uniform = RoadUniform {
            start: Vec3::ZERO,
            half_width: 0.5 * road.width as f32,
            color: road.color,
            total_length: station(last).along,
            ruts: road.ruts,
            verge: road.verge,
            paving: match road.surface {
                Paving::Dirt => PAVING_DIRT,
                Paving::Asphalt => PAVING_ASPHALT,
                Paving::Cobbles => PAVING_COBBLES,
                _ => PAVING_GRAVEL,
            },
            unused: 0.0,
        };
        let points = || line.iter().copied();
        Ok(Self {
            start: line[0],
            uniform,
            legs: stations.len() as u32 - 1,
            stations: encoder.create_buffer(&stations)?,
            bounds: Bounds {
                min: points().fold(DVec3::MAX, DVec3::min) - 2.0 * reach,
                max: points().fold(DVec3::MIN, DVec3::max) + 2.0 * reach,
            },
        })
    }
}
