//! The sea of fog, and where it lies on any land.

use tarnfall_terrain::{Terrain, Tile};

use crate::Error;
use crate::error::require;

/// The share of the dry land that a sea of fog covers.
const FOGGED_SHARE: f64 = 0.3;
/// Metres: level land gets a layer as deep as a wood is tall.
const LEAST_DEPTH: f64 = 25.0;
/// The extinction a metre of a mist that one can see over a kilometre through.
const MIST: f32 = 0.0025;

/// Fog that fills all the land under one altitude.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The mean altitude of its top, in metres.
    pub top: f64,
    /// Extinction a metre: light keeps exp(−density × metres).
    pub density: f32,
    /// Metres by which its top rises and falls.
    pub billows: f64,
}

impl Fog {
    /// A sea of it, with its `top` in metres over ground at `floor`.
    pub fn new(top: f64, floor: f64) -> Self {
        let depth = (top - floor).max(1.0);
        let density = (12.0 / depth).clamp(0.012, 0.03) as f32;
        Self { top, density, billows: (0.2 * depth).min(110.0) }
    }

    /// In the valleys of the land of `terrain` that is above `water_level`. It keeps well under an `eye`, if the
    /// altitude of one is given, and is a thin mist round one that is too low for that. All are in metres.
    pub fn fitted_to(terrain: &Terrain, water_level: Option<f64>, eye: Option<f64>) -> Self {
        let floor = water_level.unwrap_or(f64::MIN).max(terrain.bounds().min.y);
        let under_eye = eye.map_or(f64::INFINITY, |eye| floor + 0.62 * (eye - floor));
        if under_eye < floor + LEAST_DEPTH {
            return Self { density: MIST, ..Self::new(floor + LEAST_DEPTH, floor) };
        }
        let overview = terrain.overview(Tile::CELLS);
        let heights = overview.texels().iter().map(|&height| f64::from(height));
        let mut dry = Vec::from_iter(heights.filter(|&height| height > floor));
        dry.sort_by(f64::total_cmp);
        let covered = dry.get((dry.len() as f64 * FOGGED_SHARE) as usize).copied();
        Self::new(covered.unwrap_or(floor).clamp(floor + LEAST_DEPTH, under_eye), floor)
    }

    /// Its mean extinction a metre at `altitude` metres, among its billows too.
    pub fn density_at(&self, altitude: f64) -> f32 {
        let depth = (self.top - altitude) / self.billows.max(1e-3);
        self.density * (0.5 + 0.5 * depth).clamp(0.0, 1.0) as f32
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        require(self.top.is_finite(), "top", "a number")?;
        require((0.0..=1e3).contains(&self.density), "density", "from 0 to 1,000 a metre")?;
        require((0.0..=1e12).contains(&self.billows), "billows", "from 0 to 1e12 m")
    }
}
