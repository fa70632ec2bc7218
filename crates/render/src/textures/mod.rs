//! Textures. The generated ones repeat, and their channels run from −1 to 1.

pub(crate) mod clouds;
mod field;
pub(crate) mod grounds;
pub(crate) mod mips;
mod noise;
mod rock;

use glam::Vec4;
use tarnfall_gpu::{Encoder, Extent, Format, Image, ImageDesc};

use crate::Error;

pub(crate) struct Textures {
    pub noise: Image,
    pub rock: Image,
}

impl Textures {
    pub fn new(encoder: &mut Encoder<'_>) -> Result<Self, Error> {
        let noise = noise::texels();
        let rock = rock::texels(&noise);
        Ok(Self { noise: upload(encoder, noise)?, rock: upload(encoder, rock)? })
    }
}

fn upload(encoder: &mut Encoder<'_>, mut texels: Vec<Vec4>) -> Result<Image, Error> {
    let side = texels.len().isqrt();
    let mips = side.ilog2() + 1;
    let desc = ImageDesc::texture(Format::Rgba8, Extent::new(side as u32, side as u32));
    let image = Image::new(encoder.device(), desc.with_mips(mips))?;
    for mip in 0..mips {
        let quantise = |texel: &Vec4| (texel * 127.5 + 128.5).to_array().map(|value| value as u8);
        encoder.write_image(&image.layer(0), mip, &Vec::from_iter(texels.iter().map(quantise)))?;
        texels = halve(&texels, side >> mip);
    }
    Ok(image)
}

fn halve(texels: &[Vec4], side: usize) -> Vec<Vec4> {
    let half = side / 2;
    let mean = |index: usize| {
        let corner = 2 * (index / half * side + index % half);
        [0, 1, side, side + 1].map(|offset| texels[corner + offset]).iter().sum::<Vec4>() / 4.0
    };
    (0..half * half).map(mean).collect()
}
