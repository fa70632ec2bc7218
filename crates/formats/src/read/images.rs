//! PNG, JPEG, BMP and TGA. Heights are stored values, whatever gamma a file declares.

use std::io::Cursor;

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::limits::{self, DEFLATE_RATIO, MAX_DECODED_BYTES};
use crate::{Encoding, Picture, Problem, Raster, ReadOptions};

/// Of full scale: JPEG leaves a grey picture's channels about this far apart.
const GREY_TOLERANCE: f32 = 0.03;

fn decode(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, Problem> {
    // The decoder would paint the missing part grey.
    if format == ImageFormat::Jpeg && !jpeg_has_end(bytes) {
        return Err(Problem::damaged("the JPEG has no end marker"));
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowance = image::Limits::no_limits();
    allowance.max_alloc = Some(2 * MAX_DECODED_BYTES);
    reader.limits(allowance);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(limits::picture_size(width, height)?.element_product());
    // A PNG may have one bit a pixel before deflate; no other format packs pixels tighter than that.
    let pixels_per_byte =
        if format == ImageFormat::Png { 8 * DEFLATE_RATIO } else { DEFLATE_RATIO };
    limits::can_hold(bytes.len() as u64, pixels_per_byte, pixels)?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Skips the header's segments, since one may hold a thumbnail with an end marker of its own.
fn jpeg_has_end(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let &[0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == b"\xFF\xD9")
}

pub(super) fn read_picture(bytes: &[u8], format: ImageFormat) -> Result<Picture, Problem> {
    let image = decode(bytes, format)?.into_rgba8();
    let (width, height) = image.dimensions();
    Ok(Picture { width, height, pixels: image.as_chunks().0.to_vec(), georeference: None })
}

pub(super) fn read_heights(
    bytes: &[u8],
    format: ImageFormat,
    options: &ReadOptions,
) -> Result<Raster, Problem> {
    let image = decode(bytes, format)?;
    let size = limits::grid_size(image.width().into(), image.height().into())?;
    let channels = usize::from(image.color().channel_count());
    if let Some(encoding) = options.encoding {
        if channels < 3 {
            return Err(Problem::Unsupported(
                "this image is grey, so it has no --encoding; leave that out".into(),
            ));
        }
        return Ok(decode_metres(size, image.into_rgba8().as_chunks().0, encoding));
    }
    let mut raster = match image.as_flat_samples_u16() {
        Some(wide) => grey_levels(size, wide.samples, channels, u16::MAX),
        None => grey_levels(size, image.as_bytes(), channels, u8::MAX),
    };
    if let Some(void) = transparent_grey(bytes) {
        raster
            .values
            .iter_mut()
            .filter(|value| **value == void)
            .for_each(|value| *value = f32::NAN);
        raster.nodata = Some(void.into());
    }
    Ok(raster)
}

/// The one level that a grey PNG declares transparent, which is how GDAL marks no-data there.
fn transparent_grey(bytes: &[u8]) -> Option<f32> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = reader.info();
    let level = info.trns.as_ref()?.iter().fold(0.0, |high, &byte| high * 256.0 + f32::from(byte));
    (info.color_type == png::ColorType::Grayscale && info.bit_depth as u8 >= 8).then_some(level)
}

fn decode_metres(size: UVec2, pixels: &[[u8; 4]], encoding: Encoding) -> Raster {
    let mut raster =
        Raster::new(size, pixels.iter().map(|&pixel| encoding.metres(pixel)).collect());
    raster.metres_per_unit = Some(1.0);
    raster
}

/// Grey as it is; colour by its brightness, with a hint. Alpha is ignored.
pub(super) fn grey_levels<T: Copy + Into<f32>>(
    size: UVec2,
    samples: &[T],
    channels: usize,
    full: T,
) -> Raster {
    if channels < 3 {
        return Raster::new(
            size,
            samples.iter().step_by(channels).map(|&level| level.into()).collect(),
        );
    }
    let colours = || {
        samples
            .chunks_exact(channels)
            .map(|pixel| glam::Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()))
    };
    let brightest = colours().fold(glam::Vec3::ZERO, glam::Vec3::max);
    // Game engines often keep heights in one channel and leave the others empty.
    if brightest.element_sum() == brightest.max_element() {
        return Raster::new(size, colours().map(glam::Vec3::max_element).collect());
    }
    // Written about green, so that grey comes out exact.
    let brightness = |it: glam::Vec3| it.y + 0.299 * (it.x - it.y) + 0.114 * (it.z - it.y);
    let mut raster = Raster::new(size, colours().map(brightness).collect());
    let is_tinted =
        |it: &glam::Vec3| it.max_element() - it.min_element() > GREY_TOLERANCE * full.into();
    if colours().filter(is_tinted).count() > raster.values.len() / 100 {
        raster.notes.push(
            "this is a colour image, read by its brightness. If it holds heights as colours, add \
             --encoding terrain-rgb or --encoding terrarium; if it is a texture, pass it as --color-map"
                .into(),
        );
    }
    raster
}
