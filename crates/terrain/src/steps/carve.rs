use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::blocks_near;
use crate::bezier::Piece;
use crate::error::{Error, require_length};
use crate::patch::Span;
use crate::rows::for_each_row;
use crate::{BezierPath, Block, Grid, Heightfield, Patch, Reach, Step, StepContext, Window};

/// Pulls the ground to a curve's height, with banks of a sine profile.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Carve {
    /// The bed.
    pub path: BezierPath,
    /// Metres in XZ from the bed to untouched ground.
    pub radius: f64,
}

impl Carve {
    /// A carve along `path` that reaches `radius` metres to either side.
    pub fn new(path: BezierPath, radius: f64) -> Self {
        Self { path, radius }
    }

    /// The samples of `grid` that it may change; `None` if it misses them all.
    pub fn window(&self, grid: &Grid) -> Result<Option<Window>, Error> {
        Ok(self.span(grid)?.map(Span::window))
    }

    /// Carves `field`, visiting only the samples near the curve.
    pub fn apply(&self, field: &mut Heightfield) -> Result<(), Error> {
        self.carve(&mut field.into())
    }

    /// Carves any patch of heights, in metres.
    pub fn carve(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        let grid = patch.grid();
        let Some(span) = self.span(&grid)?.and_then(|span| patch.part_of(span)) else {
            return Ok(());
        };
        let first = span.first.as_usizevec2();
        for_each_row(patch.rows_mut(span), &|row, heights| {
            let z = grid.z_of(first.y + row);
            let reach = |piece: &Piece| piece.radius + self.radius;
            let pieces: Vec<Piece> = (self.path.pieces().iter().copied())
                .filter(|piece| (piece.centre.y - z).abs() <= reach(piece))
                .collect();
            let (mut west, mut east) = (f64::INFINITY, f64::NEG_INFINITY);
            for piece in &pieces {
                west = west.min(grid.sample_at(piece.centre - reach(piece)).x);
                east = east.max(grid.sample_at(piece.centre + reach(piece)).x + 1.0);
            }
            let columns = (first.x..east as usize).zip(heights);
            for (column, height) in columns.skip((west as usize).saturating_sub(first.x)) {
                let position = DVec2::new(grid.x_of(column), z);
                if let Some(nearest) = self.path.nearest_among(&pieces, position, self.radius) {
                    let keep = 1.0 - (nearest.distance / self.radius * FRAC_PI_2).cos();
                    *height = ((1.0 - keep) * nearest.point.y + keep * f64::from(*height)) as f32;
                }
            }
        });
        Ok(())
    }

    fn span(&self, grid: &Grid) -> Result<Option<Span>, Error> {
        require_length(self.radius, "radius")?;
        let pieces = || self.path.pieces().iter();
        let least = pieces().map(|it| it.centre - it.radius).fold(DVec2::MAX, DVec2::min);
        let most = pieces().map(|it| it.centre + it.radius).fold(DVec2::MIN, DVec2::max);
        Ok(Span::between(grid, least - self.radius, most + self.radius))
    }
}

impl Step for Carve {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.carve(&mut context.heights.patch())
    }

    fn is_local(&self) -> bool {
        true
    }

    fn footprint(&self, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        require_length(self.radius, "radius")?;
        let discs =
            self.path.pieces().iter().map(|piece| (piece.centre, piece.radius + self.radius));
        blocks_near(discs, grid, "points")
    }
}
