//! LERC and WebP, whose strips and tiles can only be decoded whole.

use std::io::{self, Cursor, Read};

use glam::UVec2;
use image::{DynamicImage, ImageDecoder};
use lerc::SampleData;

use crate::read::sample_layout::{Number, SampleLayout};

/// What a chunk must decode to.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The last strip may have fewer rows.
    pub size: UVec2,
    pub layout: SampleLayout,
}

fn broken(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

impl Shape {
    pub fn bytes(self) -> u64 {
        let pixel = (self.layout.channels * self.layout.bits).div_ceil(8) as u64;
        self.size.as_u64vec2().element_product().saturating_mul(pixel)
    }

    /// No sound chunk is much longer packed than unpacked.
    fn packed(self, stored: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        stored.take(2 * self.bytes() + 4096).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn check(self, width: u32, height: u32) -> io::Result<()> {
        let fits = width == self.size.x && height <= self.size.y;
        fits.then_some(())
            .ok_or_else(|| broken("a strip or tile is not of the size that it should be"))
    }
}

pub(super) fn lerc(stored: impl Read, shape: Shape) -> io::Result<Vec<u8>> {
    let (blob, channels) = (shape.packed(stored)?, shape.layout.channels);
    let info = lerc::decode_info(&blob).map_err(broken)?;
    shape.check(info.width, info.height)?;
    // Alpha that is all or nothing is stored as the mask, and not as a channel.
    let depth = info.depth as usize;
    if info.bands != 1 || !(channels.max(2) - 1..=channels).contains(&depth) {
        return Err(broken("a strip or tile has other bands than it should"));
    }
    let image = lerc::decode(&blob).map_err(broken)?;
    let (samples, void): (&[u8], &[u8]) = match &image.data {
        SampleData::I8(values) => (bytemuck::cast_slice(values), &[0]),
        SampleData::U8(values) => (values, &[0]),
        SampleData::I16(values) => (bytemuck::cast_slice(values), &[0; 2]),
        SampleData::U16(values) => (bytemuck::cast_slice(values), &[0; 2]),
        SampleData::I32(values) => (bytemuck::cast_slice(values), &[0; 4]),
        SampleData::U32(values) => (bytemuck::cast_slice(values), &[0; 4]),
        SampleData::F32(values) => (bytemuck::cast_slice(values), &f32::NAN.to_le_bytes()),
        SampleData::F64(values) => (bytemuck::cast_slice(values), &f64::NAN.to_le_bytes()),
    };
    let is_float = matches!(image.data, SampleData::F32(_) | SampleData::F64(_));
    if 8 * void.len() != shape.layout.bits || is_float != (shape.layout.number == Number::Float) {
        return Err(broken("a strip or tile has other samples than it should"));
    }
    let mut bytes = Vec::with_capacity(samples.len() / depth * channels);
    for (index, pixel) in samples.chunks_exact(depth * void.len()).enumerate() {
        if image.valid_masks.first().is_none_or(|mask| mask.is_valid(index)) {
            bytes.extend(pixel);
            bytes.extend(std::iter::repeat_n(u8::MAX, (channels - depth) * void.len()));
        } else {
            bytes.extend(void.iter().cycle().take(channels * void.len()));
        }
    }
    Ok(bytes)
}

pub(super) fn webp(stored: impl Read, shape: Shape) -> io::Result<Vec<u8>> {
    let packed = shape.packed(stored)?;
    let decoder =
        image::codecs::webp::WebPDecoder::new(Cursor::new(&packed[..])).map_err(broken)?;
    shape.check(decoder.dimensions().0, decoder.dimensions().1)?;
    let image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    match (shape.layout.channels, shape.layout.bits) {
        (3, 8) => Ok(image.into_rgb8().into_raw()),
        (4, 8) => Ok(image.into_rgba8().into_raw()),
        _ => Err(broken("its WebP tiles are not 8-bit colour")),
    }
}
