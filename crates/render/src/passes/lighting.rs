//! Sums the light on each surface of the G-buffer.

use tarnfall_gpu::{DepthTest, Load, PipelineDesc};

use super::FULLSCREEN;
use crate::context::ViewContext;
use crate::gbuffer::{GBuffer, Lit};
use crate::recorder::{MOST_PIXELS, Recorder};
use crate::shader::shared::{
    SKY_CLOUD_SHADOWS, SKY_EDGE_HAZE, SKY_FOG, SKY_PLAN, SKY_SHOWERS, SKY_WET,
};
use crate::shader::spirv;
use crate::{Error, ground_plan};

/// For each so many lights, which may all reach every pixel, it is drawn in one more band.
const LIGHTS_PER_BAND: u32 = 64;

/// The depth test leaves the other pixels to the sky.
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: GBuffer,
) -> Result<Lit, Error> {
    let weather = SKY_CLOUD_SHADOWS | SKY_FOG | SKY_SHOWERS;
    let parts = context.sky_parts & (weather | SKY_WET | SKY_EDGE_HAZE | SKY_PLAN);
    let channel = context.frame.settings.channel as u32;
    let is_planted = !recorder.landscape.planting.is_empty();
    let has_contact_shade = is_planted && context.view.clip_height().is_none();
    let constants = [
        parts,
        (!context.frame.lights.is_empty()).into(),
        channel,
        is_planted.into(),
        has_contact_shade.into(),
    ];
    let desc = PipelineDesc::new("lighting", FULLSCREEN, spirv!("lighting.frag"));
    let desc = desc.depth(DepthTest::Behind).constants(&constants);
    let bindings = ground_plan::bind(recorder, gbuffer.bindings(context))?;
    let mut draw = recorder.fullscreen(desc, bindings)?;
    draw.most_pixels =
        MOST_PIXELS / (1 + context.frame.lights.len() as u32 / LIGHTS_PER_BAND).min(64);
    let lit = Lit::of(recorder, context, gbuffer)?;
    lit.draw(recorder, context, "lighting", Load::Discard, &[draw])?;
    Ok(lit)
}
