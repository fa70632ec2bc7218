//! What snow and frost do above the snow line, between the troughs: cirque floors, arêtes and crags.

use glam::FloatExt;

use super::{bowls, flow};
use crate::Error;
use crate::erosion::{Land, Purpose};
use crate::raster::Raster;

/// The share of its height over the snow line that a hollow loses, and the most in half-widths of the
/// least trough. Crests lose none.
const LOWERING: [f32; 2] = [0.45, 0.8];
/// In half-widths of the least trough: the radius to which the floor of a bowl curves.
const BOWL_RADIUS: f32 = 1.5;
/// The share of what the bowls take that is given back evenly, so that peaks keep most of their height.
const REBOUND: f32 = 0.6;
/// In half-widths of the least trough: the height of the crags on crests, that of the knobs between
/// them, and how far apart both are.
const CRAGS: [f32; 3] = [0.3, 0.05, 3.5];

/// The ground without what is much narrower than a trough.
pub(super) struct SmoothGround {
    pub heights: Raster,
    /// By how many half-widths of the least trough it stands over its surroundings.
    convexity: Raster,
}

impl SmoothGround {
    pub fn of(land: &Land, ground: &Raster) -> Self {
        let least = flow::least_half_width(land);
        let heights = ground.resampled(land.levels(least / 4.0)[0]).softened();
        let surroundings = (0..11).fold(heights.clone(), |own, _| own.softened());
        let scale = (land.relief / least) as f32;
        let convexity = surroundings.combined(&heights, |around, own| (own - around) * scale);
        Self { heights: heights.resized(land.size), convexity: convexity.resized(land.size) }
    }

    /// From 0 on a spur or a plain side, to 1 in a valley.
    pub fn hollowness(&self, sample: usize) -> f32 {
        self.convexity.values[sample].smoothstep(0.03, -0.12)
    }

    /// From 0 in a valley or on a plain side, to 1 on a crest.
    pub fn crestness(&self, sample: usize) -> f32 {
        self.convexity.values[sample].smoothstep(-0.03, 0.12)
    }
}

/// From 0 well under `snow_line` to 1 well above it. Both heights are in the land's units.
pub(super) fn snow_cover(height: f32, snow_line: f32) -> f32 {
    (height - snow_line).smoothstep(-0.15, 0.15)
}

/// `ground` after the share `vigour` of that work. `snow_line` is in the land's units.
pub(super) fn weathered(
    land: &Land,
    ground: &Raster,
    smooth: &SmoothGround,
    snow_line: f32,
    vigour: f32,
) -> Result<Raster, Error> {
    let metres = flow::least_half_width(land);
    let (half_width, cells) = ((metres / land.relief) as f32, metres / land.cell(land.size));

    let [share, most] = LOWERING;
    let mut lowered = land.smoothed(ground, 2.0 * metres);
    lowered.change_samples(|at, surroundings| {
        let height = smooth.heights.values[at];
        let lowering = (share * (height - snow_line)).clamp(0.0, most * half_width);
        let is_hollow = ((height - surroundings) / half_width).smoothstep(0.8, -0.3);
        ground.values[at] - lowering * is_hollow
    });
    let sides = land.spacing(land.size);
    let rise = sides * sides * land.unit_slope(land.size) / (2.0 * BOWL_RADIUS * cells as f32);
    let mut worn = bowls::hollowed(&lowered, rise);
    let lost = land.smoothed(&lowered.combined(&worn, |before, after| before - after), metres);
    worn.combine(&lost, |height, lost| height + REBOUND * lost);
    drop(lost);

    let [on_crests, between, apart] = CRAGS;
    let crags = flow::noise(land, Purpose::Crags, apart, 4)?;
    let patches = flow::noise(land, Purpose::Furrows, 8.0, 2)?;
    worn.change_samples(|at, worn| {
        let roughness =
            on_crests * smooth.crestness(at) + between * patches.values[at].smoothstep(-0.3, 0.3);
        let rough = worn + half_width * roughness * crags.values[at];
        ground.values[at].lerp(rough, vigour * snow_cover(ground.values[at], snow_line))
    });
    Ok(worn)
}
