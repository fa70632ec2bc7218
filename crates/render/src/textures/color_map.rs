//! A user's image, with mip levels averaged in linear light.

use glam::Vec3;
use rayon::prelude::*;
use tarnfall_gpu::{Encoder, Extent, Format, Image, ImageDesc};

use crate::{ColorMap, Error, srgb};

/// An image past the device's limit loses its finest levels.
pub(crate) fn upload(encoder: &mut Encoder<'_>, map: &ColorMap) -> Result<Image, Error> {
    let mut level = Level { extent: map.extent, pixels: map.pixels.as_slice().into() };
    while level.extent.width.max(level.extent.height) > encoder.device().info().max_image_side {
        level = level.halved();
    }
    let mips = level.extent.width.max(level.extent.height).ilog2() + 1;
    let image = Image::new(
        encoder.device(),
        ImageDesc::texture(Format::Rgba8Srgb, level.extent).with_mips(mips),
    )?;
    for mip in 0..mips {
        encoder.write_image(&image.layer(0), mip, &level.pixels)?;
        level = level.halved();
    }
    Ok(image)
}

struct Level<'a> {
    extent: Extent,
    pixels: std::borrow::Cow<'a, [[u8; 4]]>,
}

impl Level<'_> {
    /// Each pixel averages its own share of this level, so an odd size does not shift the image.
    fn halved(&self) -> Self {
        let Extent { width, height } = self.extent;
        let extent = Extent::new((width / 2).max(1), (height / 2).max(1));
        let share = |index: usize, from: u32, to: u32| {
            let edge = |index: usize| (index * from as usize + to as usize / 2) / to as usize;
            edge(index)..edge(index + 1)
        };
        let mean = |index: usize| {
            let (x, y) = (index % extent.width as usize, index / extent.width as usize);
            let (columns, rows) = (share(x, width, extent.width), share(y, height, extent.height));
            let count = (columns.len() * rows.len()) as f32;
            let block = rows.flat_map(|row| &self.pixels[row * width as usize..][columns.clone()]);
            srgb::encode(block.map(|&pixel| srgb::decode(pixel)).sum::<Vec3>() / count)
        };
        Self {
            extent,
            pixels: (0..extent.area()).into_par_iter().map(mean).collect::<Vec<_>>().into(),
        }
    }
}
