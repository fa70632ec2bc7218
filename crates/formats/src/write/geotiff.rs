//! GeoTIFFs of one band, in deflated strips.

use std::borrow::Cow;
use std::io::{self, Seek, Write};
use std::ops::Range;
use std::path::Path;

use glam::DVec2;
use rayon::prelude::*;
use tarnfall_terrain::{Heightfield, Surface};
use tiff::TiffResult;
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKindStandard, TiffValue};
use tiff::tags::{Tag, Type};

use super::whole::write_encoded;
use crate::geo::{Crs, Key};
use crate::{Error, Georeference, HeightMetadata, PictureSize, Progress};

const STRIP_SAMPLES: usize = 1 << 16;
/// Strips that are packed side by side before any is written.
const STRIPS_AT_ONCE: usize = 32;

pub(super) fn write(
    file: impl Write + Seek,
    field: &Heightfield,
    metadata: &HeightMetadata,
    progress: Progress<'_>,
) -> TiffResult<()> {
    let (grid, heights) = (field.grid(), field.heights());
    let declared =
        metadata.nodata.map(|value| value as f32).filter(|value| !heights.contains(value));
    let nodata = declared.unwrap_or(f32::NAN);
    let columns = grid.columns() as usize;
    let strip = |rows: Range<usize>| {
        pack(&heights[rows.start * columns..rows.end * columns], columns, nodata)
    };
    let size = PictureSize { width: grid.columns(), height: grid.rows() };
    let mut encoder = TiffEncoder::new(file)?;
    let mut directory = encoder.image_directory()?;
    write_strips(&mut directory, size, strip, progress)?;
    const FLOAT: u16 = 3;
    for (tag, value) in
        [(Tag::BitsPerSample, 32), (Tag::SampleFormat, FLOAT), (Tag::Predictor, FLOAT)]
    {
        directory.write_tag(tag, value)?;
    }
    if declared.is_some() || heights.iter().any(|height| height.is_nan()) {
        directory
            .write_tag(Tag::GdalNodata, &*format!("{:?}", f64::from(nodata)).to_lowercase())?;
    }
    if let Some(words) = &metadata.description {
        directory.write_tag(Tag::ImageDescription, words.as_str())?;
    }
    write_credit(&mut directory, metadata.credit.as_deref())?;
    // A map in metres says so, or a small one could be taken for degrees.
    let local = Georeference::north_up(
        grid.extent() * DVec2::new(-0.5, 0.5),
        grid.cell_size(),
        Crs::local(1.0),
    );
    write_georeference(&mut directory, metadata.georeference.as_ref().unwrap_or(&local))?;
    directory.finish()
}

/// Writes one band of bytes, such as classes. `row` gives each row, from any thread.
pub fn write_byte_geotiff(
    path: &Path,
    size: PictureSize,
    metadata: &HeightMetadata,
    row: impl Fn(u32) -> Vec<u8> + Sync,
) -> Result<(), Error> {
    let strip = |mut rows: Range<usize>| {
        let mut deflate = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        rows.try_for_each(|index| deflate.write_all(&row(index as u32)))?;
        deflate.finish()
    };
    write_encoded(path, |file| {
        let write = || {
            let mut encoder = TiffEncoder::new(file)?;
            let mut directory = encoder.image_directory()?;
            write_strips(&mut directory, size, strip, &|_| {})?;
            directory.write_tag(Tag::BitsPerSample, 8_u16)?;
            write_credit(&mut directory, metadata.credit.as_deref())?;
            metadata
                .georeference
                .iter()
                .try_for_each(|place| write_georeference(&mut directory, place))?;
            directory.finish()
        };
        write().map_err(io::Error::other)
    })
}

/// Of one band. `strip` deflates some rows. The crate's own image writer cannot use the float predictor,
/// or more than one core.
fn write_strips(
    directory: &mut DirectoryEncoder<'_, impl Write + Seek, TiffKindStandard>,
    size: PictureSize,
    strip: impl Fn(Range<usize>) -> io::Result<Vec<u8>> + Sync,
    progress: Progress<'_>,
) -> TiffResult<()> {
    let (rows, strip_rows) = (size.height as usize, STRIP_SAMPLES.div_ceil(size.width as usize));
    let strips = Vec::from_iter(
        (0..rows).step_by(strip_rows).map(|first| first..rows.min(first + strip_rows)),
    );
    let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
    for batch in strips.chunks(STRIPS_AT_ONCE) {
        for packed in Vec::from_par_iter(batch.par_iter().cloned().map(&strip)) {
            let packed = packed?;
            offsets.push(u32::try_from(directory.write_data(&packed[..])?)?);
            lengths.push(u32::try_from(packed.len())?);
        }
        progress(offsets.len() as f64 / strips.len() as f64);
    }
    directory.write_tag(Tag::ImageWidth, size.width)?;
    directory.write_tag(Tag::ImageLength, size.height)?;
    directory.write_tag(Tag::RowsPerStrip, strip_rows as u32)?;
    directory.write_tag(Tag::StripOffsets, &offsets[..])?;
    directory.write_tag(Tag::StripByteCounts, &lengths[..])?;
    const DEFLATE: u16 = 8;
    const BLACK_IS_ZERO: u16 = 1;
    let tags = [
        (Tag::SamplesPerPixel, 1),
        (Tag::Compression, DEFLATE),
        (Tag::PhotometricInterpretation, BLACK_IS_ZERO),
    ];
    tags.into_iter().try_for_each(|(tag, value)| directory.write_tag(tag, value))
}

/// TIFF's float predictor: each row's bytes in planes, highest first, as differences.
fn pack(strip: &[f32], columns: usize, nodata: f32) -> io::Result<Vec<u8>> {
    let mut deflate = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(4));
    let mut planes = vec![0_u8; 4 * columns];
    for row in strip.chunks(columns) {
        for (column, height) in row.iter().enumerate() {
            let bytes = if height.is_nan() { nodata } else { *height }.to_be_bytes();
            (0..4).for_each(|plane| planes[plane * columns + column] = bytes[plane]);
        }
        let mut before = 0;
        planes
            .iter_mut()
            .for_each(|byte| *byte = byte.wrapping_sub(std::mem::replace(&mut before, *byte)));
        deflate.write_all(&planes)?;
    }
    deflate.finish()
}

/// Text in UTF-8, as GDAL reads and writes it. The crate's own text is ASCII alone.
struct Utf8<'a>(&'a str);

impl TiffValue for Utf8<'_> {
    const BYTE_LEN: u8 = 1;
    const FIELD_TYPE: Type = Type::ASCII;

    fn count(&self) -> usize {
        self.0.len() + 1
    }

    fn data(&self) -> Cow<'_, [u8]> {
        [self.0.as_bytes(), &[0]].concat().into()
    }
}

pub(super) fn write_credit(
    directory: &mut DirectoryEncoder<'_, impl Write + Seek, TiffKindStandard>,
    credit: Option<&str>,
) -> TiffResult<()> {
    credit.map_or(Ok(()), |credit| directory.write_tag(Tag::Copyright, Utf8(credit)))
}

pub(super) fn write_georeference(
    directory: &mut DirectoryEncoder<'_, impl Write + Seek, TiffKindStandard>,
    place: &Georeference,
) -> TiffResult<()> {
    let keys = place.crs.exported_keys();
    let is_point = keys.get(Key::RasterType) == Some(2);
    let corner = place.map_position(DVec2::splat(if is_point { 0.0 } else { -0.5 }));
    let [a, c, b, d] = place.to_map.matrix2.to_cols_array();
    // Readers take steps to run east and south, whatever their signs.
    if b == 0.0 && c == 0.0 && a > 0.0 && d < 0.0 {
        directory.write_tag(Tag::ModelPixelScaleTag, &[a, -d, 0.0][..])?;
        directory
            .write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, corner.y, 0.0][..])?;
    } else {
        let rows = [[a, b, 0.0, corner.x], [c, d, 0.0, corner.y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        directory.write_tag(Tag::ModelTransformationTag, rows.as_flattened())?;
    }
    let stored = keys.directory();
    if stored.entries.is_empty() {
        return Ok(());
    }
    let header =
        [1, 1, u16::from(keys.get(Key::VerticalCode).is_some()), stored.entries.len() as u16];
    directory.write_tag(
        Tag::GeoKeyDirectoryTag,
        &[&header, stored.entries.as_flattened()].concat()[..],
    )?;
    if !stored.doubles.is_empty() {
        directory.write_tag(Tag::GeoDoubleParamsTag, &stored.doubles[..])?;
    }
    if !stored.text.is_empty() {
        directory.write_tag(Tag::GeoAsciiParamsTag, &*String::from_utf8_lossy(&stored.text))?;
    }
    Ok(())
}
