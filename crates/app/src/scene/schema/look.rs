use std::path::PathBuf;

use serde::Deserialize;

use super::{Amount, Elevation, List, Number, Point, Positive, Rgb, Share};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum MaterialKeys {
    ColorMap { image: PathBuf },
    Flat { color: Option<Rgb> },
    Alpine(AlpineKeys),
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct AlpineKeys {
    pub tree_line: Option<Number>,
    pub snow_line: Option<Number>,
    pub cliff_angle: Option<Elevation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum SkyKeys {
    Color { color: Option<Rgb> },
    Day {},
    Night(NightKeys),
    Faces { faces: Box<List<PathBuf, 6>> },
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct NightKeys {
    pub seed: Option<u32>,
    pub stars: Option<Amount>,
    pub twinkle: Option<Share>,
    pub milky_way: Option<Amount>,
    pub moon_size: Option<Amount>,
    pub moon_phase: Option<Amount>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct SunKeys {
    pub azimuth: Option<Number>,
    pub elevation: Option<Elevation>,
    pub color: Option<Rgb>,
    pub intensity: Option<Amount>,
    pub shadows: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct AirKeys {
    pub ambient: Option<Amount>,
    pub density: Option<Share>,
    pub height: Option<Positive>,
    pub edge_fade: Option<Share>,
}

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
