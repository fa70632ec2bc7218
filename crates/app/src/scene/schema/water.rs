use std::path::PathBuf;

use serde::Deserialize;

use super::{Amount, MapPoint, Number, Point, Positive, Rgb, Share};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct WaterKeys {
    pub level: Number,
    pub reflection: Option<ReflectionKey>,
    pub refraction: Option<bool>,
    pub waves: Option<Amount>,
    pub reflectance: Option<Share>,
    pub color: Option<Rgb>,
    pub absorption: Option<Rgb>,
    pub glints: Option<Amount>,
    pub shore: Option<Amount>,
    pub mist: Option<Share>,
    pub mist_height: Option<Positive>,
    pub sea: Option<bool>,
    pub wave_length: Option<Positive>,
    pub surf: Option<Amount>,
    pub texture: Option<WaterTextureKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterTextureKeys {
    pub image: PathBuf,
    pub size: Option<Positive>,
    pub speed: Option<MapPoint>,
    pub opacity: Option<Share>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReflectionKey {
    Planar,
    Cube,
    Sky,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct WaterfallKeys {
    pub along: Option<String>,
    pub points: Option<Vec<Point>>,
    pub width: Option<Positive>,
    pub speed: Option<Positive>,
    pub particles: Option<u32>,
    pub particle_size: Option<Positive>,
    pub mode: ParticleModeKey,
    pub seed: Option<u32>,
    pub ribbon: Option<bool>,
    pub wet_rock: Option<bool>,
    pub spray: Option<Amount>,
    pub mist: Option<Amount>,
    pub foam: Option<Amount>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "kebab-case")]
pub enum ParticleModeKey {
    #[default]
    Soft,
    #[serde(alias = "cutout")]
    CutOut,
}
