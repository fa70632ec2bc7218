//! Builds the sky.

use glam::{UVec2, Vec3};
use tarnfall_landscape::{Atmosphere, ImageSky, Night, Panorama, Sky, SkyImage, Sun, Texture};

use super::weather::CloudKeys;
use crate::error::{Problem, Result, Within};
use crate::origin::FileKind;
use crate::schema::macros::{keys, kinds};
use crate::schema::values::{Amount, Elevation, FileName, List, Number, Positive, Rgb, Share};
use crate::site::Site;

kinds! {
    /// The background, and the ambient light.
    pub enum SkyKeys {
        "atmosphere" => Atmosphere(AtmosphereKeys),
        "color" if ["color"] => Color(ColorSkyKeys),
        "image" if ["image", "faces"] => Image(ImageSkyKeys),
        "night" if ["stars", "twinkle", "milky_way", "moon_size", "moon_phase"] => Night(NightSkyKeys),
    }
}

keys! {
    /// Air and clouds, from noon to night.
    #[serde(default)]
    #[sets(Atmosphere, usually = Atmosphere::default())]
    pub struct AtmosphereKeys {
        /// 1 is a very clear day, and 10 a murky one.
        #[key(linear = [0.0, 10.0])]
        pub turbidity: Option<Amount> => turbidity,
        /// Its clouds.
        pub clouds: CloudKeys,
        /// Its stars, which come out from 3° below the horizon.
        pub night: NightKeys,
        /// Its moon, which then casts the shadows.
        pub moon: MoonKeys,
    }
}

keys! {
    /// A night that never ends.
    #[serde(default)]
    pub struct NightSkyKeys {
        /// What it shows.
        pub night as "$night": NightKeys,
        /// Its clouds. It has none unless they are asked for.
        pub clouds: CloudKeys,
    }
}

keys! {
    /// Stars, the Milky Way and the moon's disc.
    #[serde(default)]
    #[sets(Night, usually = Night::default())]
    pub struct NightKeys {
        /// Of the stars.
        pub seed: Option<u32> => seed,
        /// Multiplies their brightness.
        #[key(unit = "×", linear = [0.0, 4.0])]
        pub stars: Option<Amount> => stars,
        /// How much they twinkle.
        pub twinkle: Option<Share> => twinkle,
        /// Multiplies its brightness.
        #[key(unit = "×", linear = [0.0, 4.0])]
        pub milky_way: Option<Amount> => milky_way,
        /// Across its disc; 0 hides it.
        #[key(unit = "°", linear = [0.0, 10.0])]
        pub moon_size: Option<Amount> => moon_size,
        /// From full.
        #[key(unit = "°", linear = [0.0, 180.0])]
        pub moon_phase: Option<Amount> => moon_phase,
    }
}

keys! {
    /// The light of the night.
    #[serde(default)]
    #[sets(Sun, usually = Sun::MOON)]
    pub struct MoonKeys {
        /// Clockwise from north.
        #[key(unit = "°", linear = [0.0, 360.0])]
        pub azimuth: Option<Number> => azimuth,
        /// Above the horizon.
        #[key(unit = "°")]
        pub elevation: Option<Elevation> => elevation,
        /// Of its light.
        pub color: Option<Rgb> => color,
        /// Its irradiance.
        #[key(log = [0.01, 10.0])]
        pub intensity: Option<Amount> => intensity,
    }
}

keys! {
    /// A photograph all round.
    #[serde(default)]
    #[sets(ImageSky)]
    pub struct ImageSkyKeys {
        /// A panorama of 2:1, or a cross of 4:3 or 3:4.
        #[key(replaces = &["faces", "proportions"], start = "''")]
        pub image: Option<FileName>,
        /// The six of a cube, or the five of an open box.
        #[key(replaces = &["image"])]
        pub faces: Vec<FileName>,
        /// An open box's X, Y and Z.
        #[key(default = vec![2, 1, 2])]
        pub proportions: Option<List<Positive, 3>>,
        /// Multiplies the image.
        #[key(unit = "×", default = 1, log = [0.01, 10.0])]
        pub brightness: Option<Amount> => brightness,
        /// Clockwise from above.
        #[key(unit = "°", linear = [0.0, 360.0], default = 0)]
        pub rotation: Option<Number> => rotation,
        /// How fast it turns.
        #[key(unit = "°/s", default = 0, linear = [-2.0, 2.0])]
        pub drift: Option<Number> => drift,
        /// Clouds before it. It has none unless they are asked for.
        pub clouds: CloudKeys,
    }
}

keys! {
    /// One radiance all round, and no haze.
    #[serde(default)]
    pub struct ColorSkyKeys {
        /// The radiance.
        #[key(default = vec![0, 0, 0])]
        pub color: Option<Rgb>,
        /// Its clouds. It has none unless they are asked for.
        pub clouds: CloudKeys,
    }
}

impl SkyKeys {
    pub(super) fn clouds(&self) -> &CloudKeys {
        match self {
            Self::Atmosphere(keys) => &keys.clouds,
            Self::Color(keys) => &keys.clouds,
            Self::Image(keys) => &keys.clouds,
            Self::Night(keys) => &keys.clouds,
        }
    }

    pub(super) fn sky(&self, site: &Site<'_>) -> Result<Sky> {
        Ok(match self {
            Self::Atmosphere(keys) => {
                let mut atmosphere = keys.applied_to(Atmosphere::default());
                atmosphere.moon = keys.moon.applied_to(atmosphere.moon);
                atmosphere.night = keys.night.applied_to(Night::default());
                Sky::Atmosphere(atmosphere)
            }
            Self::Night(keys) => Sky::Night(keys.night.applied_to(Night::default())),
            Self::Color(keys) => Sky::Color(keys.color.map_or(Vec3::ZERO, Vec3::from)),
            Self::Image(keys) => Sky::Image(keys.applied_to(ImageSky::new(keys.image(site)?))),
        })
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
