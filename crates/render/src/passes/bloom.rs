//! A wide, soft blur of the lit picture: down a pyramid, and back up with each level mixed in.

use glam::Vec2;
use tarnfall_gpu::{
    Bindings, Blend, Device, Encoder, Extent, ImageLayer, Load, Pipeline, PipelineDesc, Sampler,
};

use super::{FILTER, filter, fullscreen};
use crate::Error;
use crate::shader::{shader_struct, spirv};
use crate::targets::{HDR, Reused};
use crate::view::size_of_extent;

/// Levels are counted from the picture's height, so the glow looks alike at any resolution.
const FINEST_HEIGHT: u32 = 256;
const LEVELS: usize = 6;
/// The share of each level that comes from the coarser ones.
const SPREAD: f32 = 0.62;

shader_struct! {
    struct BloomUniform as Bloom {
        spacing: Vec2,
        weight: f32,
        unused: f32,
    }
}

pub(crate) struct BloomPass {
    down: Pipeline,
    up: Pipeline,
    levels: Vec<Reused>,
}

impl BloomPass {
    pub fn new(device: &Device) -> Result<Self, Error> {
        let desc = PipelineDesc::new("bloom", FILTER, spirv!("bloom.frag"));
        Ok(Self {
            down: Pipeline::new(device, desc)?,
            up: Pipeline::new(device, desc.blend(Blend::Premultiplied))?,
            levels: Vec::new(),
        })
    }

    pub fn record(
        &mut self,
        encoder: &mut Encoder<'_>,
        lit: &ImageLayer,
    ) -> Result<ImageLayer, Error> {
        let mut pyramid: Vec<ImageLayer> = Vec::new();
        let mut finest = 0;
        while pyramid.len() < finest + LEVELS {
            let source = pyramid.last().unwrap_or(lit);
            let Extent { width, height } = source.desc().extent;
            // Four bilinear taps cover 4×4 texels exactly, so a large picture may shrink by four.
            let factor = if height >= 4 * FINEST_HEIGHT { 4 } else { 2 };
            let extent = Extent::new(width.div_ceil(factor), height.div_ceil(factor));
            if extent.height >= 2 * FINEST_HEIGHT {
                finest += 1;
            }
            self.levels.resize_with(self.levels.len().max(pyramid.len() + 1), Reused::default);
            let level = self.levels[pyramid.len()].flat(encoder.device(), HDR, extent)?;
            let bindings = bind(encoder, source, 1.0, 1.0)?;
            filter(encoder, "bloom", &level, Load::Discard, fullscreen(&self.down, bindings))?;
            pyramid.push(level);
        }
        for pair in pyramid[finest..].windows(2).rev() {
            let bindings = bind(encoder, &pair[1], 0.75, SPREAD)?;
            filter(encoder, "bloom", &pair[0], Load::Keep, fullscreen(&self.up, bindings))?;
        }
        Ok(pyramid.swap_remove(finest))
    }
}

fn bind(
    encoder: &mut Encoder<'_>,
    source: &ImageLayer,
    texels: f32,
    weight: f32,
) -> Result<Bindings, Error> {
    let spacing = texels / size_of_extent(source.desc().extent).as_vec2();
    let uniform = encoder.upload(&[BloomUniform { spacing, weight, unused: 0.0 }])?;
    Ok(Bindings::default().slice("Bloom", uniform).layer("source", source, Sampler::Bilinear))
}
