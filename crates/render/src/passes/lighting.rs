//! Light accumulation and the sky. The depth test sends each pixel to exactly one of the two.

use tarnfall_gpu::{DepthTest, Encoder, Load};

use super::{FULLSCREEN, Variants, ViewContext, fullscreen};
use crate::Error;
use crate::shader::spirv;
use crate::skybox::CLOUD_SHADOWS;

pub(crate) struct LightingPass {
    surfaces: Variants,
    sky: Variants,
}

impl LightingPass {
    pub fn new() -> Self {
        Self {
            surfaces: Variants::new(
                "lighting",
                FULLSCREEN,
                spirv!("lighting.frag"),
                DepthTest::Behind,
            ),
            sky: Variants::new("sky", FULLSCREEN, spirv!("sky.frag"), DepthTest::InFront),
        }
    }

    pub fn record(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
    ) -> Result<(), Error> {
        let surfaces = self.surfaces.get(encoder.device(), &[context.sky_parts & CLOUD_SHADOWS])?;
        context.write_lit(
            encoder,
            "lighting",
            Load::Discard,
            &[fullscreen(surfaces, context.bindings())],
        )?;
        let sky = self.sky.get(encoder.device(), &[context.sky_parts])?;
        context.write_lit(encoder, "sky", Load::Keep, &[fullscreen(sky, context.bindings())])
    }
}
