//! Limits on slope, which spread from each sample as a cone does.

use glam::Vec2;

use crate::float::{larger, smaller};
use crate::raster::Raster;

impl Raster {
    /// The highest surface under it that is nowhere steeper than `slope`, with values `spacing` apart.
    /// It is found by fast sweeping (Zhao, 2005), so its cones are round.
    pub fn worn_to(self, slope: f32, spacing: Vec2) -> Self {
        self.worn_to_each(|_| slope, spacing)
    }

    /// The same with a `slope` for each value's index.
    pub fn worn_to_each(mut self, slope: impl Fn(usize) -> f32, spacing: Vec2) -> Self {
        let (width, last) = (self.size.x, self.values.len() - 1);
        // Each sweep carries the limit south and to both sides. The second has the array turned round.
        for is_turned in [false, true] {
            let mut above = vec![f32::MAX; width];
            for (first, row) in (0..).step_by(width).zip(self.values.chunks_mut(width)) {
                let mut along = |columns: &mut dyn Iterator<Item = usize>| {
                    let mut beside = f32::MAX;
                    for at in columns {
                        if row[at] > smaller(beside, above[at]) {
                            let index = if is_turned { last - first - at } else { first + at };
                            let rise = spacing * slope(index);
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
