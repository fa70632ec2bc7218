use serde::Deserialize;

use super::{Interval, MapPoint, Number, Point, Positive, Share};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKeys {
    Bowl(BowlKeys),
    Noise(NoiseKeys),
    Gullies(GullyKeys),
    Carve(CarveKeys),
    Erode(ErodeKeys),
    River(RiverKeys),
    Sculpt(SculptKeys),
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct ErodeKeys {
    #[serde(rename = "name")]
    _name: String,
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
    #[serde(rename = "name")]
    _name: String,
    pub radius: Option<Positive>,
    pub height: Option<Number>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct NoiseKeys {
    #[serde(rename = "name")]
    _name: String,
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
    #[serde(rename = "name")]
    _name: String,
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

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct RiverKeys {
    #[serde(rename = "name")]
    _name: String,
    pub points: Vec<MapPoint>,
    pub width: Option<Positive>,
    pub depth: Option<Positive>,
    pub seed: Option<u64>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct SculptKeys {
    pub name: String,
}
