//! The box mean that the smoothing brush draws the ground to, at one cost for any box.

use glam::{DVec2, UVec2};

use crate::error::{Error, require};
use crate::patch::Span;
use crate::{Grid, Patch};

/// The box's half side, as a share of the brush's radius.
const REACH: f64 = 0.125;

pub(super) struct Smoothed {
    source: Span,
    reach: UVec2,
    /// For each corner between samples, the sum and the count of the heights north-west of it.
    totals: Vec<DVec2>,
}

impl Smoothed {
    /// The samples that the means over `span` are taken from.
    pub fn source(grid: &Grid, span: Span, radius: f64) -> Span {
        let reach = reach(grid, radius);
        Span {
            first: span.first.saturating_sub(reach),
            last: (span.last + reach).min(grid.cells()),
        }
    }

    pub fn of(patch: &mut Patch<f32>, span: Span, radius: f64) -> Result<Self, Error> {
        let grid = patch.grid();
        let source = Self::source(&grid, span, radius);
        require(patch.part_of(source) == Some(source), "patch", "all that the dab reads")?;
        let width = source.size().x as usize + 1;
        let mut totals = Vec::with_capacity(width * (source.size().y as usize + 1));
        totals.resize(width, DVec2::ZERO);
        for row in patch.rows_mut(source) {
            let mut run = DVec2::ZERO;
            totals.push(run);
            for &mut height in row {
                if height.is_finite() {
                    run += DVec2::new(height.into(), 1.0);
                }
                totals.push(run + totals[totals.len() - width]);
            }
        }
        Ok(Self { source, reach: reach(&grid, radius), totals })
    }

    /// The mean of the data round a sample that has data.
    pub fn at(&self, sample: UVec2) -> f64 {
        let (at, size) = (sample - self.source.first, self.source.size());
        // The box stays centred at the grid's edge, which keeps a plane a plane.
        let reach = self.reach.min(at).min(size - 1 - at);
        let (first, end) = (at - reach, at + reach + 1);
        let total = |x: u32, z: u32| self.totals[z as usize * (size.x as usize + 1) + x as usize];
        let within = total(end.x, end.y) - total(first.x, end.y) - total(end.x, first.y)
            + total(first.x, first.y);
        within.x / within.y
    }
}

fn reach(grid: &Grid, radius: f64) -> UVec2 {
    (REACH * radius / grid.cell_size()).round().as_uvec2().clamp(UVec2::ONE, grid.cells())
}
