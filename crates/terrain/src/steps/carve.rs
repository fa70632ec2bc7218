use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use rayon::prelude::*;

use crate::bezier::Piece;
use crate::error::{Error, require_length};
use crate::{BezierPath, Heightfield, Surface};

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

    /// Carves `field`, visiting only the samples near the curve.
    pub fn apply(&self, field: &mut Heightfield) -> Result<(), Error> {
        require_length(self.radius, "radius")?;
        let grid = field.grid();
        field.par_rows_mut().for_each(|(row, heights)| {
            let z = grid.z_of(row);
            let reach = |piece: &Piece| piece.radius + self.radius;
            let pieces: Vec<Piece> = (self.path.pieces().iter().copied())
                .filter(|piece| (piece.centre.y - z).abs() <= reach(piece))
                .collect();
            let (mut west, mut east) = (f64::INFINITY, f64::NEG_INFINITY);
            for piece in &pieces {
                west = west.min(grid.sample_at(piece.centre - reach(piece)).x);
                east = east.max(grid.sample_at(piece.centre + reach(piece)).x + 1.0);
            }
            let columns = heights.iter_mut().enumerate();
            for (column, height) in columns.take(east as usize).skip(west as usize) {
                let position = DVec2::new(grid.x_of(column), z);
                if let Some(nearest) = self.path.nearest_among(&pieces, position, self.radius) {
                    let keep = 1.0 - (nearest.distance / self.radius * FRAC_PI_2).cos();
                    *height = ((1.0 - keep) * nearest.point.y + keep * f64::from(*height)) as f32;
                }
            }
        });
        Ok(())
    }
}
