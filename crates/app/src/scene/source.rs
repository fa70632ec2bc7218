//! From a height file's samples to metres: what the user states, then the file, then a guess.

use std::path::Path;

use anyhow::{Context, Result};
use glam::{DVec2, UVec2};
use tarnfall_formats::{ByteOrder, Encoding, HeightMetadata, RawType, ReadOptions};
use tarnfall_terrain::{Grid, Heightfield, Surface};

use super::Ground;
use super::schema::{EncodingKey, EndianKey, HeightUnit, RawTypeKey, TerrainKeys};
use crate::progress;

/// Ground that needs stretching by more than this to show any relief gets a hint.
const FLAT_EXAGGERATION: f64 = 10.0;

pub fn read(path: &Path, keys: &TerrainKeys) -> Result<Ground> {
    let name = || path.display().to_string();
    let note = |text: &str| eprintln!("note: {}: {text}", name());
    let mut raster = progress::watch("reading", |done| {
        tarnfall_formats::read_heights(path, &options(keys), done)
    })?;
    raster.notes.iter().for_each(|text| note(text));
    if keys.flip_rows {
        raster.flip_rows();
    }
    let stated_cell = keys.cell_size.map(DVec2::from);
    let cell = stated_cell.or(raster.cell_size());
    let (columns, rows) = (raster.columns, raster.rows);
    let grid_of = |cell: DVec2| Grid::new(columns, rows, cell).with_context(name);
    let mut field =
        Heightfield::new(grid_of(cell.unwrap_or(DVec2::ONE))?, std::mem::take(&mut raster.values))?;
    if keys.smooth_terraces {
        field.smooth_terraces()?;
    }

    let stated_unit = keys.height_unit.map(HeightUnit::metres);
    let height_scale = match (keys.height_scale, stated_unit.or(raster.metres_per_unit)) {
        (Some(scale), unit) => scale.0 * unit.unwrap_or(1.0),
        (None, Some(unit)) if cell.is_none() => {
            let metres = rounded(unit / scale_for_relief(&field)?).clamp(1e-3, 1e6);
            note(&format!("it has no cell size, so using --cell-size {metres}"));
            field = Heightfield::new(grid_of(DVec2::splat(metres))?, field.into_heights())?;
            unit
        }
        (None, Some(unit)) => {
            let scale = rounded(scale_for_relief(&field)? / unit / 4.0);
            if scale > FLAT_EXAGGERATION {
                note(&format!(
                    "it is nearly flat at true scale; --height-scale {scale} would show its relief"
                ));
            }
            unit
        }
        (None, None) => {
            let scale = rounded(scale_for_relief(&field)?);
            note(&format!("it has no units, so using --height-scale {scale}"));
            scale
        }
    };
    let mut metadata = HeightMetadata::default();
    metadata.nodata = raster.nodata;
    // A stated cell size overrules coordinates whose units were only guessed.
    metadata.georeference =
        raster.georeference.filter(|place| stated_cell.is_none() || !place.is_guessed());
    let mut ground = Ground { field, height_scale, height_offset: keys.height_offset.0, metadata };
    ground.scale_to_metres();
    Ok(ground)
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

/// To two significant digits, so that the note can be typed back exactly.
fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

/// The factor that makes the slopes look like hills, without making the peaks towers.
fn scale_for_relief(field: &Heightfield) -> Result<f64> {
    const TYPICAL_SLOPE: f64 = 0.4;
    const MOST_RELIEF: f64 = 0.25;
    let (grid, statistics) = (field.grid(), field.statistics()?);
    let stride = (grid.cells().min_element() / 200).max(1);
    let probes = grid.cells() / stride;
    let slope = |index: u32| {
        let at = UVec2::new(index % probes.x, index / probes.x) * stride;
        let rise =
            |axis: UVec2| Some(f64::from(field.sample(at + axis * stride)? - field.sample(at)?));
        Some(
            (DVec2::new(rise(UVec2::X)?, rise(UVec2::Y)?) / grid.cell_size()).length()
                / f64::from(stride),
        )
    };
    let slopes: Vec<f64> =
        (0..probes.element_product()).filter_map(slope).filter(|&it| it > 0.0).collect();
    let for_slopes = TYPICAL_SLOPE * slopes.len() as f64 / slopes.iter().sum::<f64>();
    let range = f64::from(statistics.max - statistics.min);
    let scale = (MOST_RELIEF * grid.extent().element_product().sqrt() / range).min(for_slopes);
    Ok(if scale.is_normal() { scale } else { 1.0 })
}
