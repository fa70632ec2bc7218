//! Light accumulation and the sky. The depth test sends each pixel to exactly one of the two.

use tarnfall_gpu::{DepthTest, Encoder, Load};

use super::{FULLSCREEN, Variants, ViewContext, fullscreen};
use crate::Error;
use crate::shader::spirv;
use crate::skybox::{BELOW, CLOUD_SHADOWS, EDGE_HAZE, WET};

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
            sky: Variants::new("sky", spirv!("sky.vert"), spirv!("sky.frag"), DepthTest::InFront),
        }
    }

    pub fn record(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
    ) -> Result<(), Error> {
        let has_lights = !context.frame.lights.is_empty();
        let constants = [context.sky_parts & (CLOUD_SHADOWS | WET | EDGE_HAZE), has_lights.into()];
        let surfaces = self.surfaces.get(encoder.device(), &constants)?;
        context.write_lit(
            encoder,
            "lighting",
            Load::Discard,
            &[fullscreen(surfaces, context.bindings())],
        )?;
        let mut halves = Vec::new();
        for half in [0, BELOW] {
            let sky = self.sky.get(encoder.device(), &[context.sky_parts & !EDGE_HAZE | half])?;
            halves.push(fullscreen(sky, context.bindings()));
        }
        context.write_lit(encoder, "sky", Load::Keep, &halves)
    }
}
