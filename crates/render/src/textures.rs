//! Uploads 8-bit images with their mip levels.

use std::borrow::Cow;

use glam::{UVec2, Vec2, Vec4};
use rayon::prelude::*;
use tarnfall_gpu::{Encoder, Extent, Format, Image, ImageDesc, ImageShape};
use tarnfall_landscape::bake::Pattern;

use crate::{Coding, Error, Texture, srgb};

pub(crate) fn extent_of(size: UVec2) -> Extent {
    Extent::new(size.x, size.y)
}

pub(crate) fn upload_pattern(encoder: &mut Encoder<'_>, pattern: &Pattern) -> Result<Image, Error> {
    let side = pattern.levels()[0].len().isqrt() as u32;
    let image = Image::new(encoder.device(), desc(Coding::Stored, Extent::new(side, side)))?;
    for (mip, texels) in (0..).zip(pattern.levels()) {
        encoder.write_image(&image.layer(0), mip, texels)?;
    }
    Ok(image)
}

/// An image past the device's limit loses its finest levels.
pub(crate) fn upload(
    encoder: &mut Encoder<'_>,
    texture: &Texture,
    coding: Coding,
) -> Result<Image, Error> {
    let mut level = Level::of(texture, coding);
    while level.extent.width.max(level.extent.height) > encoder.device().info().max_image_side {
        level = level.halved();
    }
    let image = Image::new(encoder.device(), desc(coding, level.extent))?;
    level.write(encoder, &image, 0)?;
    Ok(image)
}

/// Each of `levels` is half the one before, down to one pixel.
pub(crate) fn upload_levels(
    encoder: &mut Encoder<'_>,
    levels: &[Texture],
    coding: Coding,
) -> Result<Image, Error> {
    let image = Image::new(encoder.device(), desc(coding, extent_of(levels[0].size())))?;
    for (mip, level) in (0..).zip(levels) {
        encoder.write_image(&image.layer(0), mip, level.pixels())?;
    }
    Ok(image)
}

/// Repeating images as the layers of one square array, which is as large as the largest of them up
/// to `most` texels a side.
pub(crate) fn upload_array(
    encoder: &mut Encoder<'_>,
    textures: &[&Texture],
    coding: Coding,
    most: u32,
) -> Result<Image, Error> {
    let longest = textures.iter().map(|texture| texture.size().max_element()).max();
    let side = longest.unwrap_or(1).next_power_of_two().min(most);
    let desc =
        desc(coding, Extent::new(side, side)).shaped(ImageShape::Array(textures.len() as u32));
    let image = Image::new(encoder.device(), desc)?;
    for (layer, texture) in (0..).zip(textures) {
        let mut level = Level::of(texture, coding);
        while level.extent.width.min(level.extent.height) >= 2 * side {
            level = level.halved();
        }
        level.squared(side).write(encoder, &image, layer)?;
    }
    Ok(image)
}

fn desc(coding: Coding, extent: Extent) -> ImageDesc {
    let format = if coding == Coding::Srgb { Format::Rgba8Srgb } else { Format::Rgba8 };
    ImageDesc::texture(format, extent).with_mips(extent.width.max(extent.height).ilog2() + 1)
}

fn decode(coding: Coding, pixel: [u8; 4]) -> Vec4 {
    match coding {
        Coding::Srgb => srgb::decode(pixel).extend(pixel[3].into()),
        Coding::Stored => pixel.map(f32::from).into(),
    }
}

fn encode(coding: Coding, value: Vec4) -> [u8; 4] {
    let mut pixel = value.to_array().map(|level| level.round_ties_even() as u8);
    if coding == Coding::Srgb {
        pixel[..3].copy_from_slice(&srgb::encode(value.truncate())[..3]);
    }
    pixel
}

struct Level<'a> {
    extent: Extent,
    pixels: Cow<'a, [[u8; 4]]>,
    coding: Coding,
}

impl<'a> Level<'a> {
    fn of(texture: &'a Texture, coding: Coding) -> Self {
        Self { extent: extent_of(texture.size()), pixels: texture.pixels().into(), coding }
    }

    fn write(mut self, encoder: &mut Encoder<'_>, image: &Image, layer: u32) -> Result<(), Error> {
        for mip in 0..image.desc().mips {
            encoder.write_image(&image.layer(layer), mip, &self.pixels)?;
            self = self.halved();
        }
        Ok(())
    }

    fn resampled(&self, extent: Extent, value: impl Fn(usize, usize) -> Vec4 + Sync) -> Self {
        let mut pixels = vec![[0; 4]; extent.area()];
        pixels.par_chunks_mut(extent.width as usize).with_min_len(32).enumerate().for_each(
            |(y, row)| {
                (0..).zip(row).for_each(|(x, pixel)| *pixel = encode(self.coding, value(x, y)));
            },
        );
        Self { extent, pixels: pixels.into(), coding: self.coding }
    }

    /// Each pixel averages its own share of this level, so an odd size does not shift the image.
    fn halved(&self) -> Self {
        let Extent { width, height } = self.extent;
        let extent = Extent::new((width / 2).max(1), (height / 2).max(1));
        let shares = |from: u32, to: u32| {
            let edge = |index: u32| {
                (u64::from(index) * u64::from(from) + u64::from(to / 2)) / u64::from(to)
            };
            Vec::from_iter((0..to).map(|index| edge(index) as usize..edge(index + 1) as usize))
        };
        let (columns, rows) = (shares(width, extent.width), shares(height, extent.height));
        self.resampled(extent, |x, y| {
            let block = rows[y]
                .clone()
                .flat_map(|row| &self.pixels[row * width as usize..][columns[x].clone()]);
            block.map(|&pixel| decode(self.coding, pixel)).sum::<Vec4>()
                / (columns[x].len() * rows[y].len()) as f32
        })
    }

    /// Bilinear, wrapping round at the edges.
    fn squared(self, side: u32) -> Self {
        let extent = Extent::new(side, side);
        if self.extent == extent {
            return self;
        }
        let (width, height) = (self.extent.width as usize, self.extent.height as usize);
        let size = Vec2::new(width as f32, height as f32);
        let pixel =
            |x: usize, y: usize| decode(self.coding, self.pixels[y % height * width + x % width]);
        self.resampled(extent, |x, y| {
            let at = (Vec2::new(x as f32, y as f32) + 0.5) * size / side as f32 - 0.5 + size;
            let (left, top, share) = (at.x as usize, at.y as usize, at.fract());
            let row = |y: usize| pixel(left, y).lerp(pixel(left + 1, y), share.x);
            row(top).lerp(row(top + 1), share.y)
        })
    }
}
