//! Contours, over the finished picture.

use glam::Vec4;
use tarnfall_gpu::{Blend, ImageLayer, Load, PipelineDesc};

use super::{FULLSCREEN, polygon_fill};
use crate::Error;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::recorder::Recorder;
use crate::shader::spirv;

pub(crate) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: &GBuffer,
    picture: &ImageLayer,
) -> Result<(), Error> {
    let interval =
        context.frame.settings.contours * recorder.landscape.terrain.exaggeration() as f32;
    if interval == 0.0 {
        return Ok(());
    }
    let constants = polygon_fill::constants(context, recorder.landscape);
    let desc = PipelineDesc::new("contours", FULLSCREEN, spirv!("contours.frag"));
    let bindings =
        gbuffer.bindings(context).slice("Contours", recorder.upload(&[Vec4::splat(interval)])?);
    let draw =
        recorder.fullscreen(desc.blend(Blend::Premultiplied).constants(&constants), bindings)?;
    recorder.filter("contours", picture, Load::Keep, draw)
}
