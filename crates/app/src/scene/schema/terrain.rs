use std::path::PathBuf;

use clap::ValueEnum;
use serde::Deserialize;

use super::{CellSize, Interval, List, Number, Point, Positive, Rgb, Share};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainKeys {
    pub size: Option<List<u32, 2>>,
    pub source: Option<PathBuf>,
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
    pub edge: Option<EdgeKey>,
    pub plinth: PlinthKeys,
    pub steps: Vec<StepKeys>,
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

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKeys {
    Bowl(BowlKeys),
    Noise(NoiseKeys),
    Gullies(GullyKeys),
    Carve(CarveKeys),
    Erode(ErodeKeys),
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct ErodeKeys {
    pub seed: Option<u64>,
    pub strength: Option<Number>,
    pub valley_spacing: Option<Positive>,
    pub sediment: Option<Number>,
    pub talus_angle: Option<Number>,
    pub base_level: Option<Number>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct BowlKeys {
    pub radius: Option<Positive>,
    pub height: Option<Number>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct NoiseKeys {
    pub seed: Option<u64>,
    pub amplitude: Option<Number>,
    pub wavelength: Option<Positive>,
    pub octaves: Option<u32>,
    pub gain: Option<Share>,
    pub style: NoiseStyleKey,
    pub warp: Option<Number>,
    pub fade: Option<Interval>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "lowercase")]
pub enum NoiseStyleKey {
    #[default]
    Fbm,
    Ridged,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct GullyKeys {
    pub seed: Option<u64>,
    pub depth: Option<Number>,
    pub wavelength: Option<Positive>,
    pub octaves: Option<u32>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct CarveKeys {
    pub name: Option<String>,
    pub points: Vec<Point>,
    pub radius: Option<Positive>,
}

impl CarveKeys {
    pub fn radius(&self) -> f64 {
        self.radius.map_or(14.0, f64::from)
    }
}
