//! The rain and snow that fall near enough to be seen one by one.

use glam::{DVec3, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Blend, Load, PipelineDesc};

use crate::Error;
use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};

/// Seconds of motion that a streak shows.
const SHUTTER: f64 = 1.0 / 40.0;
/// The share of the wind that is left near the ground.
const SHELTER: f64 = 0.3;

shader_struct! {
    struct PrecipitationUniform as Precipitation {
        travelled: Vec3,
        side: f32,
        streak: Vec3,
        radius: f32,
        flutter: f32,
        opacity: f32,
        seed: u32,
        unused: f32,
    }
}

struct Particles {
    /// In one box, at the heaviest.
    count: u32,
    /// Metres a second.
    fall: f64,
    /// Metres.
    radius: f32,
    flutter: f32,
    opacity: f32,
}

const RAIN: Particles =
    Particles { count: 30_000, fall: 8.0, radius: 0.0015, flutter: 0.0, opacity: 0.24 };
const SNOW: Particles =
    Particles { count: 40_000, fall: 1.1, radius: 0.007, flutter: 0.12, opacity: 0.95 };
/// Metres across the boxes that they fill. Those of the larger are larger too, and stand for many.
const BOXES: [f64; 2] = [12.0, 40.0];

pub(crate) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    let weather = context.weather.uniform;
    let wind = (SHELTER * weather.wind.as_dvec2()).extend(0.0).xzy();
    let constants = [context.weather.parts];
    let vertex = spirv!("precipitation.vert");
    let desc = PipelineDesc::new("precipitation", vertex, spirv!("precipitation.frag"));
    let desc = desc.blend(Blend::Premultiplied).constants(&constants);
    let mut draws = Vec::new();
    for (particles, amount) in [(RAIN, weather.rain), (SNOW, weather.snow)] {
        let count = (particles.count as f32 * amount) as u32;
        let velocity = wind - DVec3::Y * particles.fall;
        for side in BOXES.into_iter().filter(|_| count > 0) {
            let travelled = (velocity * context.frame.time - context.origin) / side;
            let uniform = PrecipitationUniform {
                travelled: travelled.fract_gl().as_vec3(),
                side: side as f32,
                streak: (velocity * SHUTTER).as_vec3(),
                radius: particles.radius * (side / BOXES[0]).sqrt() as f32,
                flutter: particles.flutter,
                opacity: particles.opacity,
                seed: (draws.len() as u32) << 20,
                unused: 0.0,
            };
            let bindings = lit.gbuffer.bindings(context);
            let bindings = bindings.slice("Precipitation", recorder.upload(&[uniform])?);
            draws.push(recorder.quads(desc, bindings, count)?);
        }
    }
    lit.draw(recorder, context, desc.name, Load::Keep, &draws)
}
