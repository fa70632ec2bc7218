//! A wide, soft blur of the lit picture: down a pyramid, and back up with each level mixed in.

use glam::Vec2;
use tarnfall_gpu::{Bindings, Blend, Extent, ImageDesc, ImageLayer, Load, PipelineDesc, Sampler};

use super::FILTER;
use crate::Error;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::targets::{HDR, Target};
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

pub(crate) fn draw(recorder: &mut Recorder<'_, '_>, lit: &ImageLayer) -> Result<ImageLayer, Error> {
    let down = PipelineDesc::new("bloom down", FILTER, spirv!("bloom.frag"));
    let up = PipelineDesc::new("bloom up", FILTER, down.fragment).blend(Blend::Premultiplied);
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
        let level =
            recorder.target(Target::Bloom(pyramid.len()), ImageDesc::target(HDR, extent))?.layer(0);
        let bindings = bind(recorder, source, 1.0, 1.0)?;
        let draw = recorder.fullscreen(down, bindings)?;
        recorder.filter("bloom", &level, Load::Discard, draw)?;
        pyramid.push(level);
    }
    for pair in pyramid[finest..].windows(2).rev() {
        let bindings = bind(recorder, &pair[1], 0.75, SPREAD)?;
        let draw = recorder.fullscreen(up, bindings)?;
        recorder.filter("bloom", &pair[0], Load::Keep, draw)?;
    }
    Ok(pyramid.swap_remove(finest))
}

fn bind(
    recorder: &mut Recorder<'_, '_>,
    source: &ImageLayer,
    texels: f32,
    weight: f32,
) -> Result<Bindings, Error> {
    let spacing = texels / size_of_extent(source.desc().extent).as_vec2();
    let uniform = recorder.upload(&[BloomUniform { spacing, weight, unused: 0.0 }])?;
    Ok(Bindings::default().slice("Bloom", uniform).layer("source", source, Sampler::Bilinear))
}
