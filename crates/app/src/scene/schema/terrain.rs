use std::path::PathBuf;

use clap::ValueEnum;
use serde::Deserialize;

use super::{CellSize, List, Number, Point, Positive, Rgb, StepKeys};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainKeys {
    pub size: Option<List<u32, 2>>,
    pub source: Option<PathBuf>,
    pub endless: bool,
    pub cell_size: Option<CellSize>,
    pub height_scale: Option<Number>,
    pub height_offset: Number,
    pub height_unit: Option<HeightUnit>,
    pub flip_rows: bool,
    pub encoding: Option<EncodingKey>,
    pub raw_size: Option<List<u32, 2>>,
    pub raw_type: Option<RawTypeKey>,
    pub raw_endian: Option<EndianKey>,
    pub nodata: NoData,
    pub smooth_terraces: bool,
    pub min_batch: Option<u32>,
    pub max_batch: Option<u32>,
    pub position: Option<Point>,
    pub alignment: Option<AlignmentKey>,
    pub edge: Option<EdgeKey>,
    pub plinth: PlinthKeys,
    pub steps: Vec<StepKeys>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AlignmentKey {
    Xz,
    Xy,
    Yz,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKey {
    Plinth,
    Fade,
    None,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct PlinthKeys {
    pub depth: Option<Positive>,
    pub color: Option<Rgb>,
}

impl TerrainKeys {
    pub fn scale_of_generated(&self) -> f64 {
        self.height_scale.map_or(1.0, f64::from) * self.height_unit.map_or(1.0, HeightUnit::metres)
    }

    /// Metres between the samples of a generated terrain.
    pub fn cell_of_generated(&self) -> glam::DVec2 {
        self.cell_size.map_or(glam::DVec2::ONE, glam::DVec2::from)
    }

    pub fn is_generated(&self) -> bool {
        self.size.is_some() || self.endless
    }

    /// Whether the heights are altitudes, as the file gave them.
    pub fn is_true_to_scale(&self) -> bool {
        self.height_scale.is_none() && self.height_offset.0 == 0.0
    }

    /// Before which step a generated terrain is scaled to metres, if it is: the first that is drawn
    /// on finished ground.
    pub fn rescale_place(&self) -> Option<usize> {
        let is_scaled = self.scale_of_generated() != 1.0 || self.height_offset.0 != 0.0;
        let is_drawn = |step: &StepKeys| matches!(step, StepKeys::River(_) | StepKeys::Sculpt(_));
        let place = self.steps.iter().position(is_drawn).unwrap_or(self.steps.len());
        (self.is_generated() && is_scaled).then_some(place)
    }

    pub fn describes_file(&self) -> bool {
        let is_raw =
            self.raw_size.is_some() || self.raw_type.is_some() || self.raw_endian.is_some();
        is_raw || self.encoding.is_some() || self.flip_rows || self.smooth_terraces
    }
}

impl HeightUnit {
    pub fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Ft => 0.3048,
        }
    }
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum HeightUnit {
    /// Metres
    M,
    /// Feet
    Ft,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum EncodingKey {
    TerrainRgb,
    Terrarium,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RawTypeKey {
    U8,
    U16,
    I16,
    F32,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EndianKey {
    Little,
    Big,
}

#[derive(Clone, Copy, PartialEq, Default, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum NoData {
    /// Draw small voids filled and an outline as a hole; export neither
    #[default]
    Auto,
    /// Leave all of it out
    Hole,
    /// Fill all of it smoothly, in exports too
    Fill,
}
