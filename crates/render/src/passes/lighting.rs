//! Sums the light on each surface of the G-buffer.

use tarnfall_gpu::{DepthTest, Load, PipelineDesc};

use super::FULLSCREEN;
use crate::context::ViewContext;
use crate::recorder::Recorder;
use crate::shader::shared::{SKY_CLOUD_SHADOWS, SKY_EDGE_HAZE, SKY_IS_LAST, SKY_PLAN, SKY_WET};
use crate::shader::spirv;
use crate::targets::{GBuffer, HDR, Lit, PICTURE};
use crate::{Error, ground_plan};

/// The depth test leaves the other pixels to the sky.
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: GBuffer,
) -> Result<Lit, Error> {
    let parts =
        context.sky_parts & (SKY_CLOUD_SHADOWS | SKY_WET | SKY_EDGE_HAZE | SKY_PLAN | SKY_IS_LAST);
    let channel = context.frame.settings.channel as u32;
    let is_planted = !recorder.landscape.planting.is_empty();
    let constants = [parts, (!context.frame.lights.is_empty()).into(), channel, is_planted.into()];
    let desc = PipelineDesc::new("lighting", FULLSCREEN, spirv!("lighting.frag"));
    let desc = desc.depth(DepthTest::Behind).constants(&constants);
    let bindings = ground_plan::bind(recorder, gbuffer.bindings(context))?;
    let draw = recorder.fullscreen(desc, bindings)?;
    let format = if parts & SKY_IS_LAST == 0 { HDR } else { PICTURE };
    let lit = Lit { image: context.target(recorder, "lit", format)?.layer(0), gbuffer };
    lit.draw(recorder, context, "lighting", Load::Discard, &[draw])?;
    Ok(lit)
}
