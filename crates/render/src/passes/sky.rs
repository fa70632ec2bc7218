//! Fills the pixels that no surface covers.

use tarnfall_gpu::{DepthTest, Load, PipelineDesc};

use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::shader::shared::{SKY_BELOW, SKY_EDGE_HAZE, SKY_ON_PAPER};
use crate::shader::spirv;
use crate::view::ViewKind;
use crate::{Background, Error, ground_plan};

pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    let desc = PipelineDesc::new("sky", spirv!("sky.vert"), spirv!("sky.frag"));
    let (mut halves, bindings) = (Vec::new(), ground_plan::bind(recorder, context.bindings())?);
    let is_on_paper =
        context.view.kind == ViewKind::Main && context.frame.settings.background != Background::Sky;
    let parts = context.sky_parts & !SKY_EDGE_HAZE | (SKY_ON_PAPER * u32::from(is_on_paper));
    for half in [0, SKY_BELOW] {
        let constants = [parts | half];
        let desc = desc.depth(DepthTest::InFront).constants(&constants);
        halves.push(recorder.fullscreen(desc, bindings.clone())?);
    }
    lit.draw(recorder, context, "sky", Load::Keep, &halves)
}
