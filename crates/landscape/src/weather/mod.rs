//! Clouds, fog, rain, snow and the wind.

mod clouds;
mod fog;
mod kinds;

use glam::DVec2;
use tarnfall_terrain::Terrain;

use crate::Error;
use crate::error::require;
pub use clouds::Clouds;
pub use fog::Fog;
pub use kinds::WeatherKind;

/// All that the air holds besides its haze.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Weather {
    /// They light the land as well.
    pub clouds: Clouds,
    /// A level sea of it, if any.
    pub fog: Option<Fog>,
    /// From 0 to 1, a downpour. It falls under the clouds' base.
    pub rain: f32,
    /// From 0 to 1, a blizzard.
    pub snow: f32,
    /// It moves the clouds, the fog, rain, plants and water.
    pub wind: Wind,
}

impl Weather {
    /// A fair day over `terrain`, whose clouds are [only scenery](Clouds::is_scenery).
    pub fn fitted_to(terrain: &Terrain) -> Self {
        let clouds = Clouds::fitted_to(terrain);
        Self { clouds, fog: None, rain: 0.0, snow: 0.0, wind: Wind::BREEZE }
    }

    /// The same wind, with nothing in the air.
    pub fn cleared(mut self) -> Self {
        (self.clouds.cover, self.clouds.cirrus) = (0.0, 0.0);
        Self { fog: None, rain: 0.0, snow: 0.0, ..self }
    }

    /// The same over land whose heights are multiplied by `factor`.
    pub fn exaggerated(mut self, factor: f64) -> Self {
        let clouds = &mut self.clouds;
        let clearance = clouds.ceiling - clouds.top();
        clouds.altitude *= factor;
        clouds.thickness *= factor;
        clouds.ceiling = clouds.top() + clearance * if clearance < 0.0 { factor } else { 1.0 };
        if let Some(fog) = &mut self.fog {
            fog.top *= factor;
            fog.billows *= factor;
        }
        self
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require((0.0..=1.0).contains(&self.rain), "rain", "from 0 to 1")?;
        require((0.0..=1.0).contains(&self.snow), "snow", "from 0 to 1")?;
        require(self.wind.0.is_finite(), "wind", "finite")?;
        self.fog.iter().try_for_each(Fog::check)?;
        self.clouds.check()
    }
}

/// Metres a second in X and Z, towards which it blows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wind(pub DVec2);

impl Wind {
    /// 8 m/s, from a little west of north. Plants sway and water ripples as their own values say in this wind.
    pub const BREEZE: Self = Self(DVec2::new(2.14, 7.71));

    /// From the same quarter as [`Wind::BREEZE`].
    pub fn of_speed(metres_a_second: f64) -> Self {
        Self(Self::BREEZE.0.normalize() * metres_a_second)
    }

    /// Its speed over that of [`Wind::BREEZE`], up to a hurricane's.
    pub fn in_breezes(self) -> f32 {
        (self.0.length() / Self::BREEZE.0.length()).min(4.0) as f32
    }

    /// The unit vector down it. A calm has that of [`Wind::BREEZE`].
    pub fn heading(self) -> DVec2 {
        self.0.normalize_or(Self::BREEZE.0.normalize())
    }
}
