//! The layer of clouds, and how much light it lets through.

use glam::FloatExt;
use tarnfall_terrain::{Surface, Terrain};

use super::Wind;
use crate::Error;
use crate::error::require;

/// The optical depth across one [`Clouds::size`] of solid cloud. Real cumulus takes 0.03 to 0.1 a metre.
const DEPTH_OF_A_SIZE: f64 = 60.0;

/// A layer of clouds. Few and thin, they are cumulus; many and thin, stratus; and thick, a storm's towers.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Clouds {
    /// From 0, none, to 1, overcast.
    pub cover: f32,
    /// Of their base, in metres.
    pub altitude: f64,
    /// Metres from that to the highest tops.
    pub thickness: f64,
    /// Metres from one to the next.
    pub size: f64,
    /// Multiplies how opaque they are.
    pub density: f32,
    /// From 0 to 1: how much of the sky has cirrus, far above them.
    pub cirrus: f32,
    /// The wind at their height, if it is not the [`Weather`](super::Weather)'s.
    pub wind: Option<Wind>,
    /// The share of direct light that their shadows take, 0 to 1.
    pub shadows: f32,
    /// Chooses their shapes.
    pub seed: u32,
    /// The altitude in metres from which they fade as the eye climbs, so that a view of all the land shows it.
    /// It may be infinite.
    pub ceiling: f64,
    /// Whether they are there only to dress an atmosphere. Such clouds leave other skies and paper clear, and
    /// their shadows fade with them.
    pub is_scenery: bool,
}

impl Clouds {
    /// Fair-weather cumulus above the peaks of `terrain`, as scenery.
    pub fn fitted_to(terrain: &Terrain) -> Self {
        let size = (terrain.grid().extent().max_element() / 14.0).clamp(700.0, 4000.0);
        let altitude = terrain.bounds().max.y + 0.8 * size;
        Self {
            cover: 0.3,
            altitude,
            thickness: 0.6 * size,
            size,
            density: 1.0,
            cirrus: 0.25,
            wind: None,
            shadows: 1.0,
            seed: 1,
            ceiling: altitude - 0.4 * size,
            is_scenery: true,
        }
    }

    /// The altitude of the highest tops, in metres.
    pub fn top(&self) -> f64 {
        self.altitude + self.thickness
    }

    /// The same, fading as the eye climbs far enough over them to take in all of `terrain`.
    pub fn clearing_over(self, terrain: &Terrain) -> Self {
        Self { ceiling: self.top() + 0.3 * terrain.grid().extent().max_element(), ..self }
    }

    /// A metre of solid cloud leaves exp(−this) of the light.
    pub fn extinction(&self) -> f32 {
        self.density * (DEPTH_OF_A_SIZE / self.size) as f32
    }

    /// 0 for clouds that stand apart, and 1 for a closed layer.
    pub fn closure(&self) -> f32 {
        self.cover.smoothstep(0.55, 0.97) * self.optical_depth().smoothstep(0.0, 4.0)
    }

    /// The share of daylight that a closed layer lets through. This is the two-stream solution for droplets with
    /// an asymmetry of 0.85 (Bohren, 1987).
    pub fn transmittance(&self) -> f32 {
        1.0 / (1.0 + 0.11 * self.optical_depth())
    }

    /// From 1 to 0: how much of them an eye at `altitude` metres sees.
    pub fn opacity_from(&self, altitude: f64) -> f32 {
        1.0 - ((altitude - self.ceiling) / (0.4 * self.size)).clamp(0.0, 1.0) as f32
    }

    /// Straight down through a closed layer, whose tops reach about two thirds of its thickness.
    fn optical_depth(&self) -> f32 {
        self.extinction() * self.thickness as f32 * (2.0 / 3.0)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let is_length = |metres: f64| (1e-9..=1e15).contains(&metres);
        require((0.0..=1.0).contains(&self.cover), "cover", "from 0 to 1")?;
        require((0.0..=1.0).contains(&self.cirrus), "cirrus", "from 0 to 1")?;
        require((0.0..=1.0).contains(&self.shadows), "shadows", "from 0 to 1")?;
        require((0.0..=100.0).contains(&self.density), "density", "from 0 to 100")?;
        require(self.altitude.is_finite() && !self.ceiling.is_nan(), "altitude", "a number")?;
        require(is_length(self.thickness), "thickness", "a length above 0")?;
        require(is_length(self.size), "size", "a length above 0")?;
        require(self.wind.is_none_or(|wind| wind.0.is_finite()), "wind", "finite")
    }
}
