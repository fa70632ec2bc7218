//! TIFF and GeoTIFF: the full-size image, whatever overviews come with it.

mod bands;
mod chunks;
mod codec;
mod tags;
mod unpack;

use std::ops::Range;

use tiff::tags::Tag;

use super::dataset::{Contents, Samples};
use super::store::Store;
use super::{images, limits};
use crate::{Encoding, Picture, Problem, Progress, Raster, ReadOptions};
use chunks::{Photometric, Tiff, open_decoder};
use codec::Number;
use tags::Tags;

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

/// The heights of a TIFF.
pub(super) struct Rows {
    tiff: Tiff,
    mask: Option<Tiff>,
    tags: Tags,
    encoding: Option<Encoding>,
}

pub(super) fn open(store: &Store, options: &ReadOptions) -> Result<Contents, Problem> {
    let mut decoder = open_decoder(store)?;
    let tiff = Tiff::of(store, &mut decoder)?;
    let mut tags = Tags::read(&mut decoder)?;
    let georeference = tags.georeference.take();
    let is_colour =
        matches!(tiff.photometric, Photometric::Rgb | Photometric::YCbCr) && tiff.layout.bits == 8;
    let mut contents = match options.encoding {
        encoding @ Some(_) if tiff.bands >= 3 && tiff.layout.bits == 8 => {
            let header =
                Raster { metres_per_unit: Some(1.0), ..Raster::new(tiff.size, Vec::new()) };
            Contents::new(header, Samples::Tiff(Rows { tiff, mask: None, tags, encoding }.into()))
        }
        Some(_) => {
            return Err(Problem::Unsupported(
                "it is not 8-bit colour, so it has no --encoding; leave that out".into(),
            ));
        }
        // Which channels count depends on every pixel.
        None if is_colour => {
            let size = limits::picture_size(tiff.size.x, tiff.size.y)?;
            images::grey_levels(size, colours(&tiff, 0..size.y)?.as_flattened(), 4, u8::MAX).into()
        }
        None => first_band(tiff, tags)?,
    };
    contents.seems_metric &= georeference.is_none();
    contents.header.georeference = georeference;
    Ok(contents)
}

fn first_band(tiff: Tiff, tags: Tags) -> Result<Contents, Problem> {
    let mask = tiff.mask()?;
    let mut header = Raster::new(tiff.size, Vec::new());
    (header.metres_per_unit, header.nodata) = (tags.metres_per_unit, tags.nodata);
    if tiff.bands > 1 && tiff.alpha_band.is_none() && mask.is_none() {
        let note = format!("it has {} bands, and heights are taken from the first", tiff.bands);
        header.notes.push(note);
    }
    if let Some(unit) = &tags.unknown_unit {
        header.notes.push(format!(
            "its unit `{unit}` is not known and is taken as metres; give --height-scale if need be"
        ));
    }
    let seems_metric =
        tags.nodata.is_some() || tags.scale != 1.0 || tiff.layout.number != Number::Unsigned;
    let samples = Samples::Tiff(Rows { tiff, mask, tags, encoding: None }.into());
    Ok(Contents { header, samples, seems_metric })
}

impl Rows {
    pub fn read(&self, rows: Range<u32>, progress: Progress<'_>) -> Result<Vec<f32>, Problem> {
        let Self { tiff, mask, tags, encoding } = self;
        if let Some(encoding) = encoding {
            return Ok(colours(tiff, rows)?.into_iter().map(|it| encoding.metres(it)).collect());
        }
        // A float file's no-data is written in decimal, often with too few digits to match exactly.
        let nodata = tags.nodata.unwrap_or(f64::NAN);
        let (is_float, rounded) = (tiff.layout.number == Number::Float, nodata as f32);
        let height = |stored: f64| {
            let is_void = stored == nodata || (is_float && stored as f32 == rounded);
            if is_void { f32::NAN } else { (stored * tags.scale + tags.offset) as f32 }
        };
        let mut values = tiff.band(0, rows.clone(), f32::NAN, height, progress)?;
        if let Some((tiff, band)) =
            tiff.alpha_band.map(|band| (tiff, band)).or(mask.as_ref().map(|mask| (mask, 0)))
        {
            let is_clear = tiff.band(band, rows, true, |alpha| alpha == 0.0, &|_| {})?;
            let hidden = values.iter_mut().zip(is_clear).filter(|it| it.1);
            hidden.for_each(|(value, _)| *value = f32::NAN);
        }
        Ok(values)
    }
}

pub(super) fn read_picture(store: &Store) -> Result<Picture, Problem> {
    let mut decoder = open_decoder(store)?;
    let tiff = Tiff::of(store, &mut decoder)?;
    let rows = 0..limits::picture_size(tiff.size.x, tiff.size.y)?.y;
    let georeference = Tags::read(&mut decoder)?.georeference;
    let pixels = if tiff.photometric == Photometric::Palette {
        // All the reds, then the greens, then the blues, in 16 bits.
        let palette = decoder.get_tag_u16_vec(Tag::ColorMap)?;
        let level = |channel: usize, index: f64| {
            palette
                .get(channel * (palette.len() / 3) + index as usize % 65_536)
                .map_or(0, |it| (it >> 8) as u8)
        };
        tiff.band(
            0,
            rows,
            [0; 4],
            |index| [level(0, index), level(1, index), level(2, index), u8::MAX],
            &|_| {},
        )?
    } else {
        colours(&tiff, rows)?
    };
    Ok(Picture { width: tiff.size.x, height: tiff.size.y, pixels, georeference })
}

fn colours(tiff: &Tiff, rows: Range<u32>) -> Result<Vec<[u8; 4]>, Problem> {
    let mut pixels = vec![[u8::MAX; 4]; tiff.size.x as usize * rows.len()];
    let sources = if tiff.bands >= 3 { [0, 1, 2] } else { [0; 3] };
    if tiff.layout.bits == 8 {
        for (channel, band) in sources.into_iter().chain(tiff.alpha_band).enumerate() {
            let levels = tiff.band(band, rows.clone(), 0, |level| level as u8, &|_| {})?;
            pixels.iter_mut().zip(levels).for_each(|(pixel, level)| pixel[channel] = level);
        }
    } else {
        // Satellites fill only part of a wider range, so the brightest sample is made white.
        let bands = sources
            .iter()
            .map(|&band| tiff.band(band, rows.clone(), 0.0, |level| level as f32, &|_| {}));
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
