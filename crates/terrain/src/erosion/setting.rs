//! What a range stands on, and where it rises.

use glam::USizeVec2;

use super::land::{Land, Purpose};
use crate::Error;
use crate::raster::Raster;

/// As shares of a range's width: how far apart the bends of the main valleys are, and about how far they swing.
const BENDS: [f64; 2] = [0.19, 0.04];

/// The main valleys are found on grids of up to this many samples a side.
const MOST_MAIN_SIDE: usize = 140;

/// Both on one grid.
pub(super) struct Setting {
    pub base: Raster,
    /// From 0 to 1.
    pub rate: Raster,
}

impl Setting {
    pub fn resampled(&self, size: USizeVec2) -> Self {
        let rate =
            self.rate.resampled(size).mapped(|rate| if rate < 1e-3 { 0.0 } else { rate.min(1.0) });
        Self { base: self.base.resampled(size), rate }
    }

    /// How far `ground` stands over the base, where the land rises at all.
    pub fn rise_of(&self, ground: Raster) -> Raster {
        ground
            .combined(&self.base, |top, base| (top - base).max(0.0))
            .combined(&self.rate, |rise, rate| if rate > 0.0 { rise } else { 0.0 })
    }

    /// The share of the land that rises.
    pub fn rising_share(&self) -> f64 {
        let rising = self.rate.values.iter().filter(|&&rate| rate > 0.0).count();
        rising as f64 / self.rate.values.len() as f64
    }

    /// On how many of `levels` the main valleys are found. A small range needs finer grids to have as many.
    pub fn main_levels(&self, levels: &[USizeVec2]) -> usize {
        let share = self.rising_share();
        let is_main = |size: &USizeVec2| {
            size.element_product() as f64 * share <= MOST_MAIN_SIDE.pow(2) as f64
        };
        levels.partition_point(is_main).max(1)
    }

    /// `ground` with bends in its main valleys, which rivers alone would leave straight.
    pub fn bent(&self, land: &Land, ground: Raster) -> Result<Raster, Error> {
        let [apart, swing] = BENDS;
        let rising = self.rate.values.iter().filter(|&&rate| rate > 0.0).count();
        let side = (rising as f64).sqrt();
        let shifts = |purpose| -> Result<Raster, Error> {
            let noise = land.noise(ground.size, purpose, (apart * side).max(4.0), 2)?;
            let cells = (swing * side) as f32;
            Ok(noise.combined(&self.rate, |noise, rate| cells * noise * (3.0 * rate).min(1.0)))
        };
        let shifts = [shifts(Purpose::BendsX)?, shifts(Purpose::BendsZ)?];
        let rise = ground.combined(&self.base, |top, base| top - base);
        Ok(rise.warped(&shifts).combined(&self.base, |rise, base| base + rise))
    }

    /// Noise, whose hollows become the first rivers.
    pub fn first_guess(&self, land: &Land) -> Result<Raster, Error> {
        let noise = land.noise(self.base.size, Purpose::Crags, 14.0, 3)?;
        let rise = noise.combined(&self.rate, |noise, rate| 0.1 * rate * (1.0 + noise));
        Ok(rise.combined(&self.base, |rise, base| base + rise))
    }
}

/// No range rises evenly, or along a smooth front. What is taken from `rate` here makes its basins and bays.
pub(super) fn uneven(land: &Land, rate: Raster, deformation: f32) -> Result<Raster, Error> {
    let levels = land.levels(f64::MAX);
    let size = levels[3.min(levels.len() - 1)];
    let rising =
        rate.values.iter().map(|&rate| f64::from(rate)).sum::<f64>() / rate.values.len() as f64;
    let cells = 0.6 * (rising * size.element_product() as f64).sqrt();
    let noise = land.noise(size, Purpose::Cones, cells.max(4.0), 4)?.resized(land.size);
    Ok(rate.combined(&noise, |rate, noise| {
        let bays = (rate - 0.6 * (1.0 - rate) * (0.4 - 2.0 * noise).clamp(0.0, 1.5)).max(0.0);
        bays * (0.7 + 1.3 * deformation * noise).clamp(0.15, 1.0)
    }))
}
