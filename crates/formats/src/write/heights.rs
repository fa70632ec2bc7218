//! Heightfields as grids, with row 0 to the north.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use tarnfall_terrain::{Heightfield, Surface};

use super::whole::write_encoded;
use super::{PictureSize, geotiff, write_exr_rows};
use crate::{Error, Georeference, Problem, Progress};

/// A format for heights.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightFormat {
    /// 16-bit grey. It cannot mark no-data, which is filled smoothly.
    Png,
    /// Headerless little-endian `u16`. It cannot mark no-data, which is filled smoothly.
    R16,
    /// Headerless little-endian `f32` metres, with NaN for no-data.
    R32,
    /// `f32` metres in each of R, G and B, with NaN for no-data.
    Exr,
    /// `f32` metres, deflated, with its georeference and no-data value.
    GeoTiff,
}

/// What a file is told besides its heights.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct HeightMetadata {
    /// Without it, the map is in metres with the grid centred on its origin.
    pub georeference: Option<Georeference>,
    /// The value for no-data. NaN is used if there is none, or if a height equals it.
    pub nodata: Option<f64>,
    /// Words for a GeoTIFF's image description, in ASCII.
    pub description: Option<String>,
    /// Who made the data. A GeoTIFF and a PNG hold it as their copyright.
    pub credit: Option<String>,
    /// For 16 bits. By default the heights' own range fills them. Heights beyond it are clipped.
    pub quantisation: Option<Quantisation>,
}

/// Restores heights from 16 bits: metres = stored × `scale` + `offset`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quantisation {
    /// Metres in one step.
    pub scale: f64,
    /// Metres at 0.
    pub offset: f64,
}

impl Quantisation {
    /// With `least` metres at 0 and `most` at 65535. If they are equal, a step is 1 m.
    pub fn spanning(least: f64, most: f64) -> Self {
        let scale = if most > least { (most - least) / f64::from(u16::MAX) } else { 1.0 };
        Self { scale, offset: least }
    }

    /// Metres at 65535.
    pub fn top(self) -> f64 {
        self.offset + self.scale * f64::from(u16::MAX)
    }

    /// The nearest level to a height in metres.
    pub fn level(self, height: f32) -> u16 {
        ((f64::from(height) - self.offset) / self.scale + 0.5) as u16
    }
}

/// Writes `field`, and for the 16-bit formats returns how to restore it.
pub fn write_heights(
    path: &Path,
    format: HeightFormat,
    field: &Heightfield,
    metadata: &HeightMetadata,
    progress: Progress<'_>,
) -> Result<Option<Quantisation>, Error> {
    let in_file = |error: tarnfall_terrain::Error| Problem::from(error).in_file(path);
    let statistics = field.statistics().map_err(in_file)?;
    let is_16_bit = matches!(format, HeightFormat::Png | HeightFormat::R16);
    let mut field = Cow::Borrowed(field);
    if is_16_bit && statistics.nodata_count > 0 {
        field.to_mut().fill_voids().map_err(in_file)?;
    }
    let own = Quantisation::spanning(statistics.min.into(), statistics.max.into());
    let quantisation = metadata.quantisation.unwrap_or(own);
    let level = |height: f32| quantisation.level(height);

    let size = PictureSize { width: field.grid().columns(), height: field.grid().rows() };
    let mut rows =
        (1..).zip(field.heights().chunks(size.width as usize)).map(|(done, row): (u32, &[f32])| {
            progress(f64::from(done) / f64::from(size.height));
            row
        });
    match format {
        HeightFormat::R16 => {
            write_encoded(path, |file| write_rows(file, rows, |it| level(it).to_le_bytes()))
        }
        HeightFormat::R32 => write_encoded(path, |file| write_rows(file, rows, f32::to_le_bytes)),
        HeightFormat::Png => write_encoded(path, |file| {
            let mut encoder = png::Encoder::new(file, size.width, size.height);
            encoder.set_depth(png::BitDepth::Sixteen);
            if let Some(credit) = &metadata.credit {
                encoder.add_itxt_chunk("Copyright".into(), credit.clone())?;
            }
            let mut image = encoder.write_header()?;
            let mut stream = image.stream_writer_with_size(1 << 18)?;
            write_rows(&mut stream, rows, |it| level(it).to_be_bytes())?;
            stream.finish()?;
            Ok(image.finish()?)
        }),
        HeightFormat::Exr => write_exr_rows(path, size, || {
            Ok(rows.next().map(|row| row.iter().map(|&it| [it; 3]).collect()))
        }),
        HeightFormat::GeoTiff => write_encoded(path, |file| {
            geotiff::write(file, &field, metadata, progress).map_err(io::Error::other)
        }),
    }?;
    Ok(is_16_bit.then_some(quantisation))
}

fn write_rows<'a, const N: usize>(
    file: &mut impl Write,
    mut rows: impl Iterator<Item = &'a [f32]>,
    encode: impl Fn(f32) -> [u8; N],
) -> io::Result<()> {
    rows.try_for_each(|row| {
        file.write_all(Vec::from_iter(row.iter().map(|&it| encode(it))).as_flattened())
    })
}
