//! Builds the sky.

use glam::{UVec2, Vec3};
use serde::{Deserialize, Serialize};
use tarnfall_landscape::{Atmosphere, ImageSky, Night, Panorama, Sky, SkyImage, Texture};

use crate::error::{Problem, Result, Within};
use crate::origin::FileKind;
use crate::schema::macros::{apply_keys, kinds};
use crate::schema::values::{
    Amount, Elevation, FileName, List, MapPoint, Number, Positive, Rgb, Share,
};
use crate::site::Site;

kinds! {
    /// `[sky]`.
    pub enum SkyKeys {
        "atmosphere" => Atmosphere(AtmosphereKeys),
        "color" if ["color"] => Color(ColorSkyKeys),
        "image" if ["image", "faces"] => Image(ImageSkyKeys),
        "night" if ["stars", "twinkle", "milky_way", "moon_size", "moon_phase"] => Night(NightKeys),
    }
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AtmosphereKeys {
    pub turbidity: Option<Amount>,
    pub clouds: CloudKeys,
    pub night: NightKeys,
    pub moon: MoonKeys,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CloudKeys {
    pub cover: Option<Share>,
    pub altitude: Option<Number>,
    pub size: Option<Positive>,
    pub wind: Option<MapPoint>,
    pub shadows: Option<Share>,
    pub seed: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NightKeys {
    pub seed: Option<u32>,
    pub stars: Option<Amount>,
    pub twinkle: Option<Share>,
    pub milky_way: Option<Amount>,
    pub moon_size: Option<Amount>,
    pub moon_phase: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MoonKeys {
    pub azimuth: Option<Number>,
    pub elevation: Option<Elevation>,
    pub color: Option<Rgb>,
    pub intensity: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImageSkyKeys {
    pub image: Option<FileName>,
    pub faces: Vec<FileName>,
    pub proportions: Option<List<Positive, 3>>,
    pub brightness: Option<Amount>,
    pub rotation: Option<Number>,
    pub drift: Option<Number>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ColorSkyKeys {
    pub color: Option<Rgb>,
}

impl Default for SkyKeys {
    fn default() -> Self {
        Self::Atmosphere(AtmosphereKeys::default())
    }
}

impl SkyKeys {
    pub(super) fn sky(&self, site: &Site<'_>) -> Result<Sky> {
        Ok(match self {
            Self::Atmosphere(keys) => {
                let mut atmosphere = Atmosphere::fitted_to(site.terrain);
                apply_keys!(keys => atmosphere; turbidity);
                apply_keys!(keys.clouds => atmosphere.clouds; cover, altitude, size, wind, shadows, seed);
                apply_keys!(keys.moon => atmosphere.moon; azimuth, elevation, color, intensity);
                atmosphere.night = keys.night.night();
                Sky::Atmosphere(atmosphere)
            }
            Self::Night(keys) => Sky::Night(keys.night()),
            Self::Color(keys) => Sky::Color(keys.color.map_or(Vec3::ZERO, Vec3::from)),
            Self::Image(keys) => {
                let mut sky = ImageSky::new(keys.image(site)?);
                apply_keys!(keys => sky; brightness, rotation, drift);
                Sky::Image(sky)
            }
        })
    }
}

impl NightKeys {
    fn night(&self) -> Night {
        let mut night = Night::default();
        apply_keys!(self => night; seed, stars, twinkle, milky_way, moon_size, moon_phase);
        night
    }
}

impl ImageSkyKeys {
    fn image(&self, site: &Site<'_>) -> Result<SkyImage> {
        if self.proportions.is_some() && self.faces.len() != 5 {
            let problem = "only a box of five `faces` has proportions";
            return Err(Problem::key("sky.proportions", problem));
        }
        if let Some(name) = self.image.as_ref().filter(|_| self.faces.is_empty()) {
            let path = site.origin.files.shown(name);
            let picture =
                site.origin.files.read(name, FileKind::Raster, tarnfall_formats::read_radiance)?;
            let size = UVec2::new(picture.width, picture.height);
            return SkyImage::from_panorama(Panorama { size, pixels: &picture.pixels }).map_err(
                |error| Problem::Unusable {
                    path,
                    why: format!("it is {} × {}: {error}", size.x, size.y),
                },
            );
        }
        let refusal =
            || Problem::key("sky.faces", "expected five or six `faces`, or else one `image`");
        if self.image.is_some() || !matches!(self.faces.len(), 5 | 6) {
            return Err(refusal());
        }
        let faces = self.faces.iter().map(|name| site.texture(name)).collect::<Result<Vec<_>>>()?;
        let image = match <[Texture; 5]>::try_from(faces) {
            Ok(faces) => {
                let proportions = self.proportions.map(|it| it.0.map(f32::from).into());
                SkyImage::from_open_box(&faces, proportions.unwrap_or(Vec3::new(2.0, 1.0, 2.0)))
            }
            Err(faces) => SkyImage::from_faces(faces.try_into().map_err(|_| refusal())?),
        };
        image.within("sky")
    }
}
