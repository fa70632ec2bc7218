//! What rivers do to a trough between two ice ages.

use crate::erosion::Land;
use crate::hydrology::{Drainage, Flood};
use crate::raster::Raster;

/// The side of the least square whose stream cuts.
const LEAST_CATCHMENT: f32 = 0.45;
/// The slope to which a river can wear its bed.
const LEAST_SLOPE: f32 = 0.01;

/// Lowers each river of `bed` by the stream power law, solved implicitly (Braun and Willett, 2013).
/// In a `duration` of 1, a step retreats by the root of the area that it drains.
pub(super) fn cut(land: &Land, bed: &mut Raster, flood: &Flood, duration: f32) {
    let cell = land.unit_slope(land.size);
    let mut drained = bed.clone();
    flood.breach(&mut drained);
    let mut drainage = Drainage::new(land.size, land.spacing(land.size));
    drainage.route(&drained);
    let mut incised = bed.clone();
    let heights = &mut incised.values[..];
    for link in drainage.downstream().rev() {
        let excess = drainage.area.values[link.from].sqrt() - LEAST_CATCHMENT / cell;
        let power = duration * excess / link.run;
        let graded = link.below(heights) + LEAST_SLOPE * cell * link.run;
        if power > 0.0 && heights[link.from] > graded {
            heights[link.from] = (heights[link.from] + power * graded) / (1.0 + power);
        }
    }
    // A slot one cell wide would show the grid's steps, and look etched into the trough's floor.
    let cut = incised.combined(bed, |new, old| old - new).diffused(1.5);
    bed.combine(&cut, |height, cut| height - cut);
}
