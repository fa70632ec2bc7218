//! Finished pictures that state their size on paper: PNG, JPEG and GeoTIFF.

use std::io::{Seek, Write};
use std::path::Path;

use image::codecs::jpeg::{JpegEncoder, PixelDensity};
use tiff::encoder::{Rational, TiffEncoder};
use tiff::tags::Tag;

use super::geotiff::{write_credit, write_georeference};
use super::pictures::PictureSize;
use super::whole::{write_failed, write_whole};
use crate::{Error, Georeference};

const METRES_IN_AN_INCH: f64 = 0.0254;
const JPEG_QUALITY: u8 = 93;
const STRIP_ROWS: usize = 32;

/// How a finished picture is stored. All hold 8-bit sRGB.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum PrintFormat<'a> {
    /// A PNG without alpha.
    Png,
    /// A PNG with it.
    ClearPng,
    /// A JPEG, which has none. It is held whole while it is written.
    Jpeg,
    /// A TIFF with alpha.
    GeoTiff {
        /// Of its pixels.
        place: Option<&'a Georeference>,
        /// Who made the data.
        credit: Option<&'a str>,
    },
}

/// Writes a picture of `dpi` pixels to the inch. `next_rows` gives whole rows from the top, with a
/// plain alpha, and then `None`.
pub fn write_print<E: From<Error>>(
    path: &Path,
    format: PrintFormat<'_>,
    size: PictureSize,
    dpi: u16,
    mut next_rows: impl FnMut() -> Result<Option<Vec<[u8; 4]>>, E>,
) -> Result<(), E> {
    let mut interruption = None;
    let mut rows =
        || next_rows().map_err(|error| interruption = Some(error)).map_err(|()| "stopped".into());
    let written = write_whole(path, |file| {
        let written = match format {
            PrintFormat::Png => png(file, size, dpi, false, &mut rows),
            PrintFormat::ClearPng => png(file, size, dpi, true, &mut rows),
            PrintFormat::Jpeg => jpeg(file, size, dpi, &mut rows),
            PrintFormat::GeoTiff { place, credit } => {
                geotiff(file, size, dpi, place, credit, &mut rows)
            }
        };
        written.map_err(|error| write_failed(path, error))
    });
    interruption.map_or_else(|| Ok(written?), Err)
}

/// The bytes of a JPEG, for a document to hold. `pixels` are row by row, and their alpha is ignored.
pub fn encode_jpeg(
    size: PictureSize,
    pixels: impl Iterator<Item = [u8; 4]>,
) -> std::io::Result<Vec<u8>> {
    let (mut bytes, mut rows) = (Vec::new(), Some(pixels.collect()));
    let encoded = jpeg(&mut bytes, size, 72, &mut || Ok(rows.take()));
    encoded.map(|()| bytes).map_err(|error| std::io::Error::other(error.to_string()))
}

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Rows<'a> = &'a mut dyn FnMut() -> Outcome<Option<Vec<[u8; 4]>>>;

fn opaque(pixels: &[[u8; 4]]) -> Vec<u8> {
    Vec::from_iter(pixels.iter().map(|&[red, green, blue, _]| [red, green, blue])).into_flattened()
}

fn png(file: impl Write, size: PictureSize, dpi: u16, has_alpha: bool, rows: Rows<'_>) -> Outcome {
    let mut encoder = png::Encoder::new(file, size.width, size.height);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    let density = (f64::from(dpi) / METRES_IN_AN_INCH).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: density, yppu: density, unit }));
    let mut image = encoder.write_header()?;
    let mut stream = image.stream_writer_with_size(1 << 18)?;
    while let Some(pixels) = rows()? {
        stream.write_all(&if has_alpha { pixels.into_flattened() } else { opaque(&pixels) })?;
    }
    stream.finish()?;
    Ok(image.finish()?)
}

fn jpeg(file: impl Write, size: PictureSize, dpi: u16, rows: Rows<'_>) -> Outcome {
    let mut bytes = Vec::with_capacity(3 * size.width as usize * size.height as usize);
    while let Some(pixels) = rows()? {
        bytes.extend(opaque(&pixels));
    }
    if bytes.len() != 3 * size.width as usize * size.height as usize {
        return Err("the rows do not fill the picture".into());
    }
    let mut encoder = JpegEncoder::new_with_quality(file, JPEG_QUALITY);
    encoder.set_pixel_density(PixelDensity::dpi(dpi));
    Ok(encoder.encode(&bytes, size.width, size.height, image::ExtendedColorType::Rgb8)?)
}

fn geotiff(
    file: impl Write + Seek,
    size: PictureSize,
    dpi: u16,
    place: Option<&Georeference>,
    credit: Option<&str>,
    rows: Rows<'_>,
) -> Outcome {
    let mut encoder = TiffEncoder::new(file)?;
    let mut directory = encoder.image_directory()?;
    let (mut offsets, mut lengths, mut pending) = (Vec::new(), Vec::new(), Vec::new());
    let (strip, mut is_last) = (STRIP_ROWS * size.width as usize, false);
    while !is_last {
        is_last = rows()?.map(|more| pending.extend(more)).is_none();
        let ready = if is_last { pending.len() } else { pending.len() / strip * strip };
        for pixels in pending[..ready].chunks(strip) {
            let mut deflate =
                flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(3));
            deflate.write_all(pixels.as_flattened())?;
            let packed = deflate.finish()?;
            offsets.push(u32::try_from(directory.write_data(&packed[..])?)?);
            lengths.push(u32::try_from(packed.len())?);
        }
        pending.drain(..ready);
    }
    directory.write_tag(Tag::ImageWidth, size.width)?;
    directory.write_tag(Tag::ImageLength, size.height)?;
    directory.write_tag(Tag::RowsPerStrip, STRIP_ROWS as u32)?;
    directory.write_tag(Tag::StripOffsets, &offsets[..])?;
    directory.write_tag(Tag::StripByteCounts, &lengths[..])?;
    directory.write_tag(Tag::BitsPerSample, &[8_u16; 4][..])?;
    const DEFLATE: u16 = 8;
    const RGB: u16 = 2;
    const PLAIN_ALPHA: u16 = 2;
    const INCH: u16 = 2;
    for (tag, value) in [
        (Tag::SamplesPerPixel, 4),
        (Tag::Compression, DEFLATE),
        (Tag::PhotometricInterpretation, RGB),
        (Tag::ExtraSamples, PLAIN_ALPHA),
        (Tag::ResolutionUnit, INCH),
    ] {
        directory.write_tag(tag, value)?;
    }
    for tag in [Tag::XResolution, Tag::YResolution] {
        directory.write_tag(tag, Rational { n: dpi.into(), d: 1 })?;
    }
    write_credit(&mut directory, credit)?;
    place.iter().try_for_each(|place| write_georeference(&mut directory, place))?;
    Ok(directory.finish()?)
}
