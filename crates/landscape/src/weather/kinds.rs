//! Finished kinds of weather, fitted to any land.

use tarnfall_terrain::Terrain;

use super::{Clouds, Fog, Weather, Wind};

/// The least metres from the lowest land to the base of a closed layer.
const LOWEST_BASE: f64 = 350.0;

/// A day's weather.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum WeatherKind {
    /// No cloud, and little wind.
    Clear,
    /// Cumulus above the peaks.
    #[default]
    Fair,
    /// A closed grey layer that hides the summits.
    Overcast,
    /// A sea of fog in the valleys, under a clear sky.
    Fog,
    /// Steady rain from low cloud.
    Rain,
    /// Towers of cloud, showers and a gale.
    Storm,
    /// Snow that falls from a closed layer.
    Snow,
}

impl WeatherKind {
    /// Fitted to the land of `terrain` that is above `water_level`, in metres.
    pub fn over(self, terrain: &Terrain, water_level: Option<f64>) -> Weather {
        let bounds = terrain.bounds();
        let floor = water_level.unwrap_or(f64::MIN).max(bounds.min.y);
        let relief = (bounds.max.y - floor).max(0.0);
        let mut weather = Weather::fitted_to(terrain);
        let fair = Clouds { ceiling: f64::INFINITY, is_scenery: false, ..weather.clouds };
        // The base lies at a share of the relief, and the thickness is in sizes.
        let low = |cover: f32, base: f64, thickness: f64, size: f64| {
            let altitude = floor + (base * relief).max(LOWEST_BASE);
            let thickness = thickness * size;
            Clouds { cover, altitude, thickness, size, ..fair }.clearing_over(terrain)
        };
        let speed;
        (weather.clouds, speed) = match self {
            Self::Clear => (Clouds { cover: 0.0, cirrus: 0.0, ..fair }, 5.0),
            Self::Fair => (fair, Wind::BREEZE.0.length()),
            Self::Overcast => (low(1.0, 0.8, 0.45, fair.size), 8.0),
            Self::Fog => (Clouds { cover: 0.0, cirrus: 0.4, ..fair }, 3.0),
            Self::Rain => (low(1.0, 0.7, 0.9, fair.size), 11.0),
            Self::Storm => (low(0.86, 0.9, 1.8, 2.0 * fair.size), 21.0),
            Self::Snow => (low(1.0, 0.8, 0.4, fair.size), 5.0),
        };
        weather.wind = Wind::of_speed(speed);
        match self {
            Self::Fog => weather.fog = Some(Fog::fitted_to(terrain, water_level, None)),
            Self::Rain => weather.rain = 0.55,
            Self::Storm => weather.rain = 1.0,
            Self::Snow => weather.snow = 0.5,
            Self::Clear | Self::Fair | Self::Overcast => {}
        }
        weather
    }

    /// By which it multiplies the haze of a fair day.
    pub fn haziness(self) -> f64 {
        match self {
            Self::Clear => 0.6,
            Self::Fair | Self::Fog | Self::Storm => 1.0,
            Self::Overcast => 1.4,
            Self::Rain | Self::Snow => 1.8,
        }
    }
}
