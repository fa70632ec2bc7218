//! Limits on slope, which spread from each sample as a cone does.

use glam::Vec2;

use crate::float::{larger, smaller};
use crate::raster::Raster;

impl Raster {
    /// The highest surface under it that is nowhere steeper than `slope`, with values `spacing` apart.
    /// It is found by fast sweeping (Zhao, 2005), so its cones are round.
    pub fn worn_to(mut self, slope: f32, spacing: Vec2) -> Self {
        let (width, rise) = (self.size.x, spacing * slope);
        // Each sweep carries the limit south and to both sides. The second has the array turned round.
        for _ in 0..2 {
            let mut above = vec![f32::MAX; width];
            for row in self.values.chunks_mut(width) {
                let mut along = |columns: &mut dyn Iterator<Item = usize>| {
                    let mut beside = f32::MAX;
                    for at in columns {
                        if row[at] > smaller(beside, above[at]) {
                            row[at] = smaller(row[at], reached(Vec2::new(beside, above[at]), rise));
                        }
                        beside = row[at];
                    }
                };
                along(&mut (0..width));
                along(&mut (0..width).rev());
                above.copy_from_slice(row);
            }
            self.values.reverse();
        }
        self
    }

    /// The lowest surface over it that is nowhere steeper than `slope`.
    pub fn heaped_to(self, slope: f32, spacing: Vec2) -> Self {
        self.mapped(|height| -height).worn_to(slope, spacing).mapped(|height| -height)
    }
}

/// The height of a plane that rises by `rise` over a cell in its steepest direction, one cell on from
/// the `known` heights along X and Z.
#[inline(always)]
fn reached(known: Vec2, rise: Vec2) -> f32 {
    let straight = (known + rise).min_element();
    if straight <= known.max_element() {
        return straight;
    }
    let (gap, squares) = (known.y - known.x, rise * rise);
    let sum = squares.element_sum();
    known.x + (gap * squares.x + rise.x * rise.y * larger(sum - gap * gap, 0.0).sqrt()) / sum
}
