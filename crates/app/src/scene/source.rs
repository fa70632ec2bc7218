//! From a height file's samples to metres: what the user states, then the file, then a guess.

use std::path::Path;

use anyhow::{Context, Result};
use glam::{DVec2, UVec2};
use tarnfall_formats::{ByteOrder, Encoding, Georeference, HeightStream, RawType, ReadOptions};
use tarnfall_terrain::{Grid, Heightfield, Surface, Traces};

use super::ground::Facts;
use super::relief::{Probes, rounded, scale_for_relief};
use super::schema::{EncodingKey, EndianKey, HeightUnit, RawTypeKey, TerrainKeys};
use super::{Ground, ogre_pages};
use crate::progress;

/// Ground that needs stretching by more than this to show any relief gets a hint.
const FLAT_EXAGGERATION: f64 = 10.0;

/// What a file says of itself.
struct Header {
    size: UVec2,
    cell: Option<DVec2>,
    metres_per_unit: Option<f64>,
    georeference: Option<Georeference>,
    nodata: Option<f64>,
    is_ogre: bool,
}

/// A file's heights in metres, a band of rows at a time.
pub struct Streamed {
    pub grid: Grid,
    pub facts: Facts,
    stream: HeightStream,
    offset: f64,
}

pub fn read(path: &Path, keys: &TerrainKeys) -> Result<Ground> {
    let name = || path.display().to_string();
    let mut raster = progress::watch("reading", |done| {
        tarnfall_formats::read_heights(path, &options(keys), done)
    })?;
    raster.notes.iter().for_each(|text| note(path, text));
    if keys.flip_rows {
        raster.flip_rows();
    }
    let header = Header {
        size: UVec2::new(raster.columns, raster.rows),
        cell: keys.cell_size.map(DVec2::from).or(raster.cell_size()),
        metres_per_unit: raster.metres_per_unit,
        georeference: raster.georeference,
        nodata: raster.nodata,
        is_ogre: raster.placement.is_some(),
    };
    let grid = Grid::new(raster.columns, raster.rows, header.cell.unwrap_or(DVec2::ONE));
    let mut field = Heightfield::new(grid.with_context(name)?, raster.values)?;
    if keys.smooth_terraces {
        field.smooth_terraces()?;
    }
    let (grid, facts) = settle(path, keys, header, || {
        let statistics = field.statistics()?;
        Ok(scale_for_relief(&field, statistics.max - statistics.min))
    })?;
    if grid != field.grid() {
        field = Heightfield::new(grid, field.into_heights())?;
    }
    let (scale, offset) = (facts.height_scale, keys.height_offset.0);
    if scale != 1.0 || offset != 0.0 {
        field.reshape(|_, stored| stored * scale + offset);
    }
    Ok(Ground { field, facts, traces: Traces::default() })
}

impl Streamed {
    /// `None` if the file has at most `least_samples`.
    pub fn open(path: &Path, keys: &TerrainKeys, least_samples: usize) -> Result<Option<Self>> {
        let mut stream =
            progress::watch("reading", |_| tarnfall_formats::stream_heights(path, &options(keys)))?;
        if stream.columns as usize * stream.rows as usize <= least_samples {
            return Ok(None);
        }
        stream.notes.iter().for_each(|text| note(path, text));
        if keys.flip_rows {
            stream.flip_rows();
        }
        let header = Header {
            size: UVec2::new(stream.columns, stream.rows),
            cell: keys.cell_size.map(DVec2::from).or(stream.cell_size()),
            metres_per_unit: stream.metres_per_unit,
            georeference: stream.georeference.clone(),
            nodata: stream.nodata,
            is_ogre: stream.placement.is_some(),
        };
        let grid = Grid::paged(stream.columns, stream.rows, header.cell.unwrap_or(DVec2::ONE))?;
        let range = stream.range.end() - stream.range.start();
        let relief = || Ok(scale_for_relief(&Probes::of(&mut stream, grid)?, range));
        let (grid, facts) = settle(path, keys, header, relief)?;
        Ok(Some(Self { grid, facts, stream, offset: keys.height_offset.0 }))
    }

    pub fn next_rows(&mut self, count: u32) -> Result<Vec<f32>> {
        let mut heights = self.stream.next_rows(count)?.unwrap_or_default();
        let (scale, offset) = (self.facts.height_scale, self.offset);
        if scale != 1.0 || offset != 0.0 {
            heights.iter_mut().for_each(|it| *it = (f64::from(*it) * scale + offset) as f32);
        }
        Ok(heights)
    }
}

fn note(path: &Path, text: &str) {
    eprintln!("note: {}: {text}", path.display());
}

/// `relief` is [`scale_for_relief`] of the stored values.
fn settle(
    path: &Path,
    keys: &TerrainKeys,
    header: Header,
    relief: impl FnOnce() -> Result<f64>,
) -> Result<(Grid, Facts)> {
    let mut cell = header.cell.unwrap_or(DVec2::ONE);
    let stated_unit = keys.height_unit.map(HeightUnit::metres);
    let height_scale = match (keys.height_scale, stated_unit.or(header.metres_per_unit)) {
        (Some(scale), unit) => scale.0 * unit.unwrap_or(1.0),
        (None, Some(unit)) if header.cell.is_none() => {
            cell = DVec2::splat(rounded(unit / relief()?).clamp(1e-3, 1e6));
            note(path, &format!("it has no cell size, so using --cell-size {}", cell.x));
            unit
        }
        (None, Some(unit)) => {
            let scale = rounded(relief()? / unit / 4.0);
            if scale > FLAT_EXAGGERATION {
                let hint = format!(
                    "it is nearly flat at true scale; --height-scale {scale} would show its relief"
                );
                note(path, &hint);
            }
            unit
        }
        (None, None) => {
            let scale = rounded(relief()?);
            note(path, &format!("it has no units, so using --height-scale {scale}"));
            scale
        }
    };
    let mut facts = Facts { nodata: header.nodata, ..Facts::scaled_by(height_scale) };
    if header.is_ogre {
        ogre_pages::read_into(&mut facts, path)?;
    }
    // A stated cell size overrules coordinates whose units were only guessed.
    facts.contents.georeference =
        header.georeference.filter(|place| keys.cell_size.is_none() || !place.is_guessed());
    let grid = Grid::paged(header.size.x, header.size.y, cell);
    Ok((grid.with_context(|| path.display().to_string())?, facts))
}

fn options(keys: &TerrainKeys) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.encoding = keys.encoding.map(|key| match key {
        EncodingKey::TerrainRgb => Encoding::TerrainRgb,
        EncodingKey::Terrarium => Encoding::Terrarium,
    });
    options.raw_size = keys.raw_size.map(|size| size.0.into());
    options.raw_type = keys.raw_type.map(|key| match key {
        RawTypeKey::U8 => RawType::U8,
        RawTypeKey::U16 => RawType::U16,
        RawTypeKey::I16 => RawType::I16,
        RawTypeKey::F32 => RawType::F32,
    });
    options.raw_endian = keys.raw_endian.map(|key| match key {
        EndianKey::Little => ByteOrder::Little,
        EndianKey::Big => ByteOrder::Big,
    });
    options
}
