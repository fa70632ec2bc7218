//! Turns a view's targets into pixels on the CPU.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use half::f16;
use tarnfall_gpu::{Download, Encoder, Queue};

use crate::renderer::Exposure;
use crate::view::NEAR;
use crate::{Channel, Error};

type HalfTexel = [f16; 4];

/// One tile, on its way from the device.
pub(super) enum Readback {
    Srgb(Download),
    Linear(Linear),
}

pub(super) enum Linear {
    Radiance {
        lit: Download,
        width: usize,
        samples: usize,
    },
    /// The depth, the lit picture or the albedo, and the normals.
    Surfaces(Channel, [Download; 3]),
}

impl Linear {
    pub fn download(encoder: &mut Encoder<'_>, exposure: &Exposure<'_>) -> Result<Self, Error> {
        let (view, gbuffer) = (&exposure.context.view, &exposure.lit.gbuffer);
        let lit = encoder.download(&exposure.lit.image)?;
        Ok(match exposure.context.frame.settings.channel {
            Channel::Color => Self::Radiance {
                lit,
                width: view.region.extent.width as usize,
                samples: view.samples_per_pixel as usize,
            },
            channel => Self::Surfaces(
                channel,
                [encoder.download(&gbuffer.depth)?, lit, encoder.download(&gbuffer.normal)?],
            ),
        })
    }
}

impl Readback {
    /// Empty if it holds the other kind.
    pub fn srgb(&self, queue: &mut Queue) -> Result<Vec<[u8; 4]>, Error> {
        let Self::Srgb(picture) = self else { return Ok(Vec::new()) };
        read(queue, picture, |texel: [u8; 4]| texel)
    }

    /// Empty if it holds the other kind.
    pub fn linear(&self, queue: &mut Queue) -> Result<Vec<[f32; 3]>, Error> {
        match self {
            Self::Srgb(_) => Ok(Vec::new()),
            Self::Linear(Linear::Radiance { lit, width, samples }) => {
                resolve(queue, lit, *width, *samples)
            }
            Self::Linear(Linear::Surfaces(channel, targets)) => surfaces(queue, *channel, targets),
        }
    }
}

fn surfaces(
    queue: &mut Queue,
    channel: Channel,
    [depth, albedo, normal]: &[Download; 3],
) -> Result<Vec<[f32; 3]>, Error> {
    let depths = read(queue, depth, |depth: f32| depth)?;
    let (albedos, normals) = (read(queue, albedo, widen)?, read(queue, normal, widen)?);
    let value = |((depth, albedo), normal): ((f32, Vec4), Vec4)| match channel {
        Channel::Depth => Vec3::splat(NEAR as f32 / depth),
        _ if depth == 0.0 => Vec3::ZERO,
        // A glowing surface keeps its radiance here; show its hue.
        Channel::Albedo => {
            albedo.xyz() / if albedo.w < 0.0 { albedo.max_element().max(1.0) } else { 1.0 }
        }
        Channel::Normal => unfold(normal.xy()),
        Channel::Roughness => Vec3::splat(normal.z),
        _ => albedo.xyz(),
    };
    Ok(depths.into_iter().zip(albedos).zip(normals).map(|it| value(it).to_array()).collect())
}

fn read<Texel: bytemuck::Pod, Pixel>(
    queue: &mut Queue,
    download: &Download,
    convert: impl Fn(Texel) -> Pixel,
) -> Result<Vec<Pixel>, Error> {
    let texels = queue.receive(download)?.chunks_exact(size_of::<Texel>());
    Ok(texels.map(bytemuck::pod_read_unaligned).map(convert).collect())
}

/// The mean of each square of `samples` × `samples`.
fn resolve(
    queue: &mut Queue,
    lit: &Download,
    width: usize,
    samples: usize,
) -> Result<Vec<[f32; 3]>, Error> {
    let texels = read(queue, lit, |texel: HalfTexel| texel)?;
    let mut pixels = Vec::with_capacity(texels.len() / samples.pow(2));
    for rows in texels.chunks(width * samples) {
        pixels.extend((0..width).step_by(samples).map(|left| {
            let square = rows.chunks(width).flat_map(|row| &row[left..left + samples]);
            (square.map(|&texel| widen(texel)).sum::<Vec4>().xyz() / samples.pow(2) as f32)
                .to_array()
        }));
    }
    Ok(pixels)
}

/// Blending can take a half float past its end, which some devices store as infinity.
fn widen(texel: HalfTexel) -> Vec4 {
    Vec4::from(texel.map(|value| value.to_f32().min(f16::MAX.to_f32())))
}

/// Undoes the octahedral packing of `lib/surface.glsl`.
fn unfold(packed: Vec2) -> Vec3 {
    let y = 1.0 - packed.abs().element_sum();
    let xz = if y >= 0.0 {
        packed
    } else {
        (1.0 - Vec2::new(packed.y, packed.x).abs()).copysign(packed)
    };
    Vec3::new(xz.x, y, xz.y).normalize()
}
