//! Waterfalls: wet rock and cut-out particles in the G-buffer, the ribbon and soft particles after
//! lighting.

use glam::{Vec2, Vec3Swizzles};
use tarnfall_gpu::{Bindings, Blend, Buffer, DepthTest, Draw, Load, PipelineDesc, Sampler};

use super::FULLSCREEN;
use crate::context::ViewContext;
use crate::falls::{Fall, FallUniform, Falls, mist_count};
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::shader::shared::{COURSE_COLUMNS, COURSE_ROWS};
use crate::shader::{shader_struct, spirv};
use crate::water_surface::WaterSurface;
use crate::{Error, ParticleMode};

const RIBBON_QUADS: u32 = ((COURSE_ROWS - 1) * (COURSE_COLUMNS - 1)) as u32;
/// Every particle is drawn from this radius in pixels up.
const FULL_DETAIL_PIXELS: f64 = 0.8;

shader_struct! {
    pub(crate) struct Splash as Splash {
        centre: Vec2,
        width: f32,
        strength: f32,
    }
}

#[derive(Clone, Copy)]
enum Part {
    WetRock,
    CutOutParticles,
    Ribbon,
    SoftParticles,
}

/// Once for all the frame's views: a fall that is out of sight may still show in the water.
pub(super) fn light_particles(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
) -> Result<(), Error> {
    let constants = [context.weather.parts];
    let desc = PipelineDesc::new("particle light", FULLSCREEN, spirv!("particle_light.frag"));
    let desc = desc.constants(&constants);
    for fall in &recorder.derived::<Falls>()?.0 {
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
                part.pipeline(&[context.weather.parts]),
                bindings,
                fall.quad_count(part, context),
            )?);
        }
    }
    Ok(draws)
}

impl Part {
    fn pipeline(self, sky_parts: &[u32; 1]) -> PipelineDesc<'_> {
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
            Self::Ribbon => blended("ribbon", ribbon, spirv!("ribbon.frag")).constants(sky_parts),
            Self::SoftParticles => {
                blended("soft particles", particle, spirv!("particle_soft.frag"))
            }
        }
    }
}

impl Fall {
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
