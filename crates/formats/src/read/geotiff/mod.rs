//! TIFF and GeoTIFF: the full-size image, whatever overviews come with it.

mod chunks;
mod codec;
mod tags;

use glam::UVec2;
use tiff::tags::Tag;

use super::{images, limits};
use crate::{Picture, Problem, Progress, Raster, ReadOptions};
use chunks::{Photometric, Tiff};
use codec::Number;
use tags::Tags;

/// Bare floats that span less than this are more likely a 0 to 1 heightmap than metres.
const LEAST_RELIEF: f32 = 2.0;

impl From<tiff::TiffError> for Problem {
    fn from(error: tiff::TiffError) -> Self {
        match error {
            tiff::TiffError::UnsupportedError(what) => Self::Unsupported(format!(
                "{what}; rewrite it with `gdal_translate -co COMPRESS=DEFLATE`"
            )),
            tiff::TiffError::LimitsExceeded => {
                Self::damaged("a tag claims more data than the file has")
            }
            other => Self::damaged(other),
        }
    }
}

pub(super) fn read_heights(
    bytes: &[u8],
    options: &ReadOptions,
    progress: Progress<'_>,
) -> Result<Raster, Problem> {
    let mut tiff = Tiff::open(bytes)?;
    let size = limits::grid_size(tiff.size.x.into(), tiff.size.y.into())?;
    let tags = Tags::read(&mut tiff.decoder)?;
    let is_colour =
        matches!(tiff.photometric, Photometric::Rgb | Photometric::YCbCr) && tiff.layout.bits == 8;
    let mut raster = match options.encoding {
        Some(encoding) if tiff.bands >= 3 && tiff.layout.bits == 8 => {
            images::decode_metres(size, &colours(&tiff)?, encoding)
        }
        Some(_) => {
            return Err(Problem::Unsupported(
                "it is not 8-bit colour, so it has no --encoding; leave that out".into(),
            ));
        }
        None if is_colour => images::grey_levels(size, colours(&tiff)?.as_flattened(), 4, u8::MAX),
        None => first_band(&tiff, &tags, size, progress)?,
    };
    raster.georeference = tags.georeference;
    Ok(raster)
}

fn first_band(
    tiff: &Tiff<'_>,
    tags: &Tags,
    size: UVec2,
    progress: Progress<'_>,
) -> Result<Raster, Problem> {
    // A float file's no-data is written in decimal, often with too few digits to match exactly.
    let nodata = tags.nodata.unwrap_or(f64::NAN);
    let (is_float, rounded) = (tiff.layout.number == Number::Float, nodata as f32);
    let height = |stored: f64| {
        let is_void = stored == nodata || (is_float && stored as f32 == rounded);
        if is_void { f32::NAN } else { (stored * tags.scale + tags.offset) as f32 }
    };
    let mut raster = Raster::new(size, tiff.band(0, f32::NAN, height, progress)?);
    let mask = tiff.mask()?;
    if let Some((tiff, band)) =
        tiff.alpha_band.map(|band| (tiff, band)).or(mask.as_ref().map(|mask| (mask, 0)))
    {
        let is_clear = tiff.band(band, true, |alpha| alpha == 0.0, &|_| {})?;
        raster
            .values
            .iter_mut()
            .zip(is_clear)
            .filter(|it| it.1)
            .for_each(|(value, _)| *value = f32::NAN);
    } else if tiff.bands > 1 {
        raster
            .notes
            .push(format!("it has {} bands, and heights are taken from the first", tiff.bands));
    }
    let is_model =
        tags.nodata.is_some() || tags.scale != 1.0 || tiff.layout.number != Number::Unsigned;
    let has_relief =
        |raster: &Raster| matches!(raster.range(), [low, high] if high - low >= LEAST_RELIEF);
    raster.metres_per_unit = tags.metres_per_unit;
    if tags.georeference.is_none() && is_model && has_relief(&raster) {
        raster.metres_per_unit.get_or_insert(1.0);
    }
    if let Some(unit) = &tags.unknown_unit {
        raster.notes.push(format!(
            "its unit `{unit}` is not known and is taken as metres; give --height-scale if need be"
        ));
    }
    raster.nodata = tags.nodata;
    Ok(raster)
}

pub(super) fn read_picture(bytes: &[u8]) -> Result<Picture, Problem> {
    let mut tiff = Tiff::open(bytes)?;
    let georeference = Tags::read(&mut tiff.decoder)?.georeference;
    let pixels = if tiff.photometric == Photometric::Palette {
        // All the reds, then the greens, then the blues, in 16 bits.
        let palette = tiff.decoder.get_tag_u16_vec(Tag::ColorMap)?;
        let level = |channel: usize, index: f64| {
            palette
                .get(channel * (palette.len() / 3) + index as usize % 65_536)
                .map_or(0, |it| (it >> 8) as u8)
        };
        tiff.band(
            0,
            [0; 4],
            |index| [level(0, index), level(1, index), level(2, index), u8::MAX],
            &|_| {},
        )?
    } else {
        colours(&tiff)?
    };
    Ok(Picture { width: tiff.size.x, height: tiff.size.y, pixels, georeference })
}

fn colours(tiff: &Tiff<'_>) -> Result<Vec<[u8; 4]>, Problem> {
    let mut pixels = vec![[u8::MAX; 4]; tiff.size.element_product() as usize];
    let sources = if tiff.bands >= 3 { [0, 1, 2] } else { [0; 3] };
    if tiff.layout.bits == 8 {
        for (channel, band) in sources.into_iter().chain(tiff.alpha_band).enumerate() {
            let levels = tiff.band(band, 0, |level| level as u8, &|_| {})?;
            pixels.iter_mut().zip(levels).for_each(|(pixel, level)| pixel[channel] = level);
        }
    } else {
        // Satellites fill only part of a wider range, so the brightest sample is made white.
        let bands = sources.iter().map(|&band| tiff.band(band, 0.0, |level| level as f32, &|_| {}));
        let bands = bands.collect::<Result<Vec<_>, _>>()?;
        let white = bands.iter().flatten().copied().fold(1.0, f32::max);
        for (index, pixel) in pixels.iter_mut().enumerate() {
            (0..3).for_each(|channel| {
                pixel[channel] = (bands[channel][index] / white * 255.0 + 0.5) as u8
            });
        }
    }
    if tiff.photometric == Photometric::YCbCr {
        for pixel in &mut pixels {
            let (luma, blue, red) =
                (f32::from(pixel[0]), f32::from(pixel[1]) - 128.0, f32::from(pixel[2]) - 128.0);
            let rgb = [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue];
            pixel[..3].copy_from_slice(&rgb.map(|chroma| (luma + chroma + 0.5) as u8));
        }
    }
    Ok(pixels)
}
