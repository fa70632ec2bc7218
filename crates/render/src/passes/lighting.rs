//! Light accumulation and the sky. The depth test sends each pixel to exactly one of the two.

use tarnfall_gpu::{DepthTest, Device, Encoder, Load, Pipeline, PipelineDesc};

use super::{FULLSCREEN, ViewContext, fullscreen};
use crate::Error;
use crate::shader::spirv;

pub(crate) struct LightingPass {
    surfaces: Pipeline,
    sky: Pipeline,
}

impl LightingPass {
    pub fn new(device: &Device) -> Result<Self, Error> {
        let surfaces = PipelineDesc::new("lighting", FULLSCREEN, spirv!("lighting.frag"));
        let sky = PipelineDesc::new("sky", FULLSCREEN, spirv!("sky.frag"));
        Ok(Self {
            surfaces: Pipeline::new(device, surfaces.depth(DepthTest::Behind))?,
            sky: Pipeline::new(device, sky.depth(DepthTest::InFront))?,
        })
    }

    pub fn record(
        &self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
    ) -> Result<(), Error> {
        let surfaces = fullscreen(&self.surfaces, context.bindings());
        context.write_lit(encoder, "lighting", Load::Discard, &[surfaces])?;
        context.write_lit(encoder, "sky", Load::Keep, &[fullscreen(&self.sky, context.bindings())])
    }
}
