//! Loose material slides until it lies at rest. The test is on the whole gradient, so that heaps
//! are round.

use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rayon::prelude::*;

use crate::float::{larger, positive, smaller};
use crate::raster::Raster;

pub(super) struct Slide {
    pub spacing: Vec2,
    /// The slope above which loose material moves.
    pub repose: f32,
    /// It moves at most one cell in each.
    pub rounds: u32,
}

impl Slide {
    /// Moves the `loose` material that is the top of `ground`. It leaves only over the edge.
    pub fn run(&self, ground: &mut Raster, loose: &mut Raster) {
        let (inner_rows, level) = (ground.size.y - 2, Level::new());
        let mut mobility = Raster::filled(ground.size, 0.0);
        let mut next = ground.clone();
        for _ in 0..self.rounds {
            mobility.par_rows_mut().skip(1).take(inner_rows).for_each(|(row, mobility)| {
                let (heights, loose) = (Cross::of(ground, row), &loose.row(row)[1..]);
                dispatch!(level, _ => self.mobilise(&heights, loose, &mut mobility[1..]));
            });
            let rows = next.par_rows_mut().zip(loose.par_rows_mut());
            rows.skip(1).take(inner_rows).for_each(|((row, next), (_, loose))| {
                let (heights, mobility) = (Cross::of(ground, row), Cross::of(&mobility, row));
                let (next, loose) = (&mut next[1..], &mut loose[1..]);
                dispatch!(level, _ => self.exchange(&heights, &mobility, next, loose));
            });
            std::mem::swap(ground, &mut next);
        }
    }

    /// How readily material moves along X and Z.
    #[inline(always)]
    fn conductance(&self) -> Vec2 {
        self.spacing.min_element().powi(2) / (self.spacing * self.spacing)
    }

    /// Finds the share of the drop to each lower neighbour that a sample sheds.
    #[inline(always)]
    fn mobilise(&self, heights: &Cross, loose: &[f32], mobility: &mut [f32]) {
        /// Under a quarter, beyond which neighbours would swap places.
        const RATE: f32 = 0.22;
        let (count, conductance) = (heights.here.len(), self.conductance());
        let [here, west, east, north, south] = heights.cut(count);
        let (loose, mobility, per) =
            (&loose[..count], &mut mobility[..count], self.spacing.recip());
        for at in 0..count {
            let drop = |to: &[f32]| positive(here[at] - to[at]);
            let (x, z) =
                (larger(drop(west), drop(east)) * per.x, larger(drop(north), drop(south)) * per.y);
            let excess = positive(1.0 - self.repose / ((x * x + z * z).sqrt() + 1e-12));
            let drops = (drop(west) + drop(east)) * conductance.x
                + (drop(north) + drop(south)) * conductance.y;
            let affordable = loose[at] / (drops + 1e-12);
            mobility[at] = smaller(RATE * excess, affordable);
        }
    }

    #[inline(always)]
    fn exchange(&self, heights: &Cross, mobility: &Cross, next: &mut [f32], loose: &mut [f32]) {
        let (count, conductance) = (heights.here.len(), self.conductance());
        let (heights, mobility) = (heights.cut(count), mobility.cut(count));
        let (next, loose) = (&mut next[..count], &mut loose[..count]);
        for at in 0..count {
            let gain = |side: usize| {
                let rise = heights[side][at] - heights[0][at];
                let (theirs, ours) = (mobility[side][at], mobility[0][at]);
                rise * if rise > 0.0 { theirs } else { ours }
            };
            let gained = (gain(1) + gain(2)) * conductance.x + (gain(3) + gain(4)) * conductance.y;
            next[at] = heights[0][at] + gained;
            loose[at] = positive(loose[at] + gained);
        }
    }
}

/// A row less its ends, and the same shifted to each side.
struct Cross<'a> {
    here: &'a [f32],
    /// West, east, north and south.
    sides: [&'a [f32]; 4],
}

impl<'a> Cross<'a> {
    fn of(raster: &'a Raster, row: usize) -> Self {
        let [north, here, south] = raster.rows_around(row);
        Self { here: &here[1..here.len() - 1], sides: [here, &here[2..], &north[1..], &south[1..]] }
    }

    /// Of one known length, so that loops need no bounds checks.
    #[inline(always)]
    fn cut(&self, count: usize) -> [&'a [f32]; 5] {
        let [west, east, north, south] = self.sides;
        [&self.here[..count], &west[..count], &east[..count], &north[..count], &south[..count]]
    }
}
