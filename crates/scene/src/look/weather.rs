//! Builds the clouds, fog, rain and wind.

use tarnfall_landscape::{Clouds, Fog, Weather, WeatherKind, Wind};
use tarnfall_terrain::Terrain;

use crate::schema::macros::{choices, keys};
use crate::schema::values::{Amount, MapPoint, Number, Positive, Share};
use crate::schema::{LandSize, any_terrain};

keys! {
    /// The day's weather. Its `kind` sets the defaults of the rest, of `sky.clouds` and of `air`.
    #[serde(default)]
    #[sets(Weather, usually = any_weather())]
    pub struct WeatherKeys {
        /// A finished look. `snow` also makes it winter, unless a season or a date is given.
        #[key(fitted = "`fair`, with clouds that never hide the land")]
        pub kind: Option<WeatherKindKey>,
        /// In X and Z, for clouds, fog, rain, plants and water.
        #[key(unit = "m/s")]
        pub wind: Option<MapPoint> => wind,
        /// From none to a downpour.
        pub rain: Option<Share> => rain,
        /// From none to a blizzard.
        pub snow: Option<Share> => snow,
    }
}

choices!(pub enum WeatherKindKey as WeatherKind {
    Clear = "clear",
    Fair = "fair",
    Overcast = "overcast",
    Fog = "fog",
    Rain = "rain",
    Storm = "storm",
    Snow = "snow",
});

keys! {
    /// A layer of clouds.
    #[serde(default)]
    #[sets(Clouds, usually = any_weather().map(|weather| weather.clouds))]
    pub struct CloudKeys {
        /// From none to overcast.
        pub cover: Option<Share> => cover,
        /// Of their base.
        #[key(unit = "m", fitted = "above the peaks")]
        pub altitude: Option<Number> => altitude,
        /// From their base to the highest tops. Over one `size` they are towers.
        #[key(unit = "m", fitted = "0.6 × size", log = [50.0, 10_000.0])]
        pub thickness: Option<Positive> => thickness,
        /// From one to the next.
        #[key(unit = "m", fitted = "700 to 4000, by the terrain's width", log = [100.0, 20_000.0])]
        pub size: Option<Positive> => size,
        /// Multiplies their extinction, which is 60 over their `size`.
        #[key(unit = "×", within = [0.0, 100.0], log = [0.02, 4.0])]
        pub density: Option<f32> => density,
        /// How much of the sky has cirrus, far above them.
        #[key(fitted = "0.25; 0 with a `cover` of 0")]
        pub cirrus: Option<Share> => cirrus,
        /// In X and Z.
        #[key(unit = "m/s", fitted = "`weather.wind`")]
        pub wind: Option<MapPoint> => wind,
        /// The share of direct light that their shadows take.
        pub shadows: Option<Share> => shadows,
        /// Of their pattern.
        pub seed: Option<u32> => seed,
    }
}

keys! {
    /// A level sea of fog.
    #[serde(default)]
    #[sets(Fog)]
    pub struct FogKeys {
        /// The altitude under which it lies.
        #[key(unit = "m", slider = LandSize::heights, fitted = "over 30% of the dry land, but under `camera.eye`")]
        pub top: Option<Number> => top,
        /// Its extinction. One sees about 3 over this.
        #[key(unit = "1/m", fitted = "0.012 to 0.03, by its depth", log = [1e-4, 0.1])]
        pub density: Option<Share> => density,
        /// By which its top rises and falls.
        #[key(unit = "m", fitted = "a fifth of its depth, up to 110", linear = [0.0, 200.0])]
        pub billows: Option<Amount> => billows,
    }
}

impl From<MapPoint> for Wind {
    fn from(velocity: MapPoint) -> Self {
        Self(velocity.into())
    }
}

impl From<MapPoint> for Option<Wind> {
    fn from(velocity: MapPoint) -> Self {
        Some(velocity.into())
    }
}

fn any_weather() -> Option<Weather> {
    any_terrain().as_ref().map(Weather::fitted_to)
}

impl WeatherKeys {
    /// The keys of other tables that would hide what a `kind` sets.
    pub(crate) const SET_BY_KIND: [&str; 7] = [
        "sky.clouds.cover",
        "sky.clouds.altitude",
        "sky.clouds.thickness",
        "sky.clouds.density",
        "sky.clouds.cirrus",
        "sky.clouds.shadows",
        "air.fog",
    ];

    /// Over the land of `terrain` that is above `water_level`, with the keys that other tables have for it.
    /// `eye` is the altitude of the scene's own camera.
    pub(super) fn weather(
        &self,
        clouds: &CloudKeys,
        fog: Option<&FogKeys>,
        terrain: &Terrain,
        water_level: Option<f64>,
        eye: Option<f64>,
    ) -> Weather {
        let of_kind = |kind: WeatherKindKey| WeatherKind::from(kind).over(terrain, water_level);
        let mut weather = self.applied_to(self.kind.map_or(Weather::fitted_to(terrain), of_kind));
        weather.clouds = clouds.laid_over(weather.clouds, terrain);
        if fog.is_some() || weather.fog.is_some() {
            let keys = fog.cloned().unwrap_or_default();
            let floor = water_level.unwrap_or(f64::MIN).max(terrain.bounds().min.y);
            let fitted = match keys.top {
                Some(top) => Fog::new(top.0, floor),
                None => Fog::fitted_to(terrain, water_level, eye),
            };
            weather.fog = Some(keys.applied_to(fitted));
        }
        weather
    }
}

impl CloudKeys {
    /// What is not given keeps its proportion to what is.
    fn laid_over(&self, usual: Clouds, terrain: &Terrain) -> Clouds {
        let mut clouds = self.applied_to(usual);
        if self.thickness.is_none() {
            clouds.thickness *= clouds.size / usual.size;
        }
        if self.cirrus.is_none() && self.cover.is_some_and(|cover| cover.0 == 0.0) {
            clouds.cirrus = 0.0;
        }
        let is_asked_for =
            self.cover.is_some() || self.shadows.is_some() || self.thickness.is_some();
        if usual.is_scenery && !is_asked_for && self.altitude.is_none() {
            return clouds;
        }
        (clouds.is_scenery, clouds.ceiling) = (false, f64::INFINITY);
        // From above, a closed layer that the user has not placed would be all that there is to see.
        let hides_land = self.altitude.is_none() && clouds.closure() > 0.0;
        if hides_land { clouds.clearing_over(terrain) } else { clouds }
    }
}
