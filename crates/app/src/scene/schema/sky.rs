use std::path::PathBuf;

use serde::Deserialize;

use super::{Amount, Elevation, List, MapPoint, Number, Positive, Rgb, Share};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum SkyKeys {
    #[serde(alias = "day")]
    Atmosphere(Box<AtmosphereKeys>),
    Night(NightKeys),
    Color {
        color: Option<Rgb>,
    },
    #[serde(alias = "faces", alias = "box")]
    Image(ImageSkyKeys),
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct AtmosphereKeys {
    pub turbidity: Option<Amount>,
    pub clouds: CloudKeys,
    pub night: NightKeys,
    pub moon: MoonKeys,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct CloudKeys {
    pub cover: Option<Share>,
    pub altitude: Option<Number>,
    pub size: Option<Positive>,
    pub wind: Option<MapPoint>,
    pub shadows: Option<Share>,
    pub seed: Option<u32>,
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
pub struct MoonKeys {
    pub azimuth: Option<Number>,
    pub elevation: Option<Elevation>,
    pub color: Option<Rgb>,
    pub intensity: Option<Amount>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct ImageSkyKeys {
    pub image: Option<PathBuf>,
    pub faces: Vec<PathBuf>,
    pub proportions: Option<List<Positive, 3>>,
    pub brightness: Option<Amount>,
    pub rotation: Option<Number>,
    pub drift: Option<Number>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct SunKeys {
    pub azimuth: Option<Number>,
    pub elevation: Option<Elevation>,
    pub color: Option<Rgb>,
    pub intensity: Option<Amount>,
    pub shadows: Option<bool>,
    pub speed: Number,
    pub latitude: Option<Elevation>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct AirKeys {
    pub ambient: Option<Amount>,
    pub density: Option<Share>,
    pub height: Option<Positive>,
    pub edge_fade: Option<Share>,
}
