//! The grids on which the main valleys are found. They run on past the land's edge, so that it ends as a
//! map of real land does, and not in foothills. And they are turned, so that no valley follows its axes.

use glam::{FloatExt, I64Vec2, Mat2, USizeVec2};

use super::land::Land;
use super::setting::Setting;
use crate::raster::Raster;
use crate::scatter;

/// Past each edge, as a share of the land's width.
const MARGIN: f64 = 0.3;
/// The least and the most radians of the turn. They keep clear of the diagonals too.
const SKEWS: [f64; 2] = [0.28, 0.5];

pub(super) struct Overhang {
    pub land: Land,
    /// From a place on the land itself to the same place here, in shares of their widths.
    to_wide: Mat2,
}

impl Overhang {
    pub fn of(land: &Land) -> Self {
        let share = 2.0 * scatter::random(land.seed, I64Vec2::NEG_ONE) - 1.0;
        // A long strip has less room to turn in.
        let squareness = land.extent.min_element() / land.extent.max_element();
        let skew = SKEWS[0].lerp(SKEWS[1], share.abs()).copysign(share) * squareness;
        let widening = 1.0 + 2.0 * MARGIN;
        Self {
            land: Land { extent: land.extent * widening, ..*land },
            to_wide: Mat2::from_angle(skew as f32) / widening as f32,
        }
    }

    /// `setting` carried on to here, with cells of the same size.
    pub fn around(&self, Setting { base, rate }: Setting) -> Setting {
        let cells = (base.size - 1).as_dvec2() * (1.0 + 2.0 * MARGIN);
        let size = cells.round().as_usizevec2() + 1;
        let [base, rate] = [base, rate].map(|own| own.transformed(self.to_wide.inverse(), size));
        Setting { base, rate }
    }

    /// The part of `raster` that is on the land itself, on a grid of `size`.
    pub fn within(&self, raster: &Raster, size: USizeVec2) -> Raster {
        raster.transformed(self.to_wide, size)
    }
}
