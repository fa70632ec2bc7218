//! A tile's samples, gathered from bands of rows as they pass.

use std::ops::Range;

use super::Axis;
use super::Samples;
use crate::{Tile, TileId, TileLayout};

const SIDE: usize = Tile::SIDE as usize;

/// Whole rows of the grid.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub first: u32,
    pub columns: usize,
    /// With the voids filled.
    pub filled: &'a [f32],
    /// As they were before that, if they had any.
    pub gapped: Option<&'a [f32]>,
}

impl<'a> Rows<'a> {
    pub fn range(&self) -> Range<u32> {
        self.first..self.first + (self.filled.len() / self.columns) as u32
    }

    fn row(&self, heights: &'a [f32], row: u32) -> Option<&'a [f32]> {
        heights.chunks_exact(self.columns).nth(row.checked_sub(self.first)? as usize)
    }
}

pub(super) struct Draft {
    pub id: TileId,
    axes: [Axis; 2],
    /// A row past the grid's edge holds its mirror image until the draft is finished.
    samples: Samples,
    /// The grid's first and last rows, which such rows are reflected through.
    edges: [[f32; SIDE]; 2],
}

impl Draft {
    pub fn new(layout: &TileLayout, id: TileId) -> Self {
        let samples = Samples { heights: vec![0.0; SIDE * SIDE], ..Samples::default() };
        Self { id, axes: Axis::both(layout, id), samples, edges: [[0.0; SIDE]; 2] }
    }

    pub fn absorb(&mut self, band: &Rows<'_>) {
        let [across, down] = &self.axes;
        // Most columns are on the grid, evenly spaced, and need no reflection.
        let first = across.samples.iter().position(|reach| reach.is_on_grid()).unwrap_or(0);
        let inside =
            first..first + across.samples.iter().filter(|sample| sample.is_on_grid()).count();
        let (west, stride) = (across.samples[first].nearest as usize, 1 << self.id.level);
        let copy = |row: u32, heights: &mut [f32]| {
            let Some(row) = band.row(band.filled, row) else { return };
            if stride == 1 {
                heights[inside.clone()].copy_from_slice(&row[west..][..inside.len()]);
            } else {
                let samples = row[west..].iter().step_by(stride);
                heights[inside.clone()].iter_mut().zip(samples).for_each(|(to, from)| *to = *from);
            }
            for at in (0..inside.start).chain(inside.end..SIDE) {
                heights[at] = across.samples[at].height(|column| row[column as usize]);
            }
        };
        for (heights, reach) in self.samples.heights.chunks_exact_mut(SIDE).zip(&down.samples) {
            copy(reach.mirror, heights);
        }
        for (heights, end) in self.edges.iter_mut().zip([0, SIDE - 1]) {
            copy(down.samples[end].nearest, heights);
        }
        let Some(gapped) = band.gapped else { return };
        self.samples.expect_holes();
        for (mask, reach) in self.samples.sample_has_data.chunks_exact_mut(SIDE).zip(&down.samples)
        {
            let Some(row) = band.row(gapped, reach.nearest) else { continue };
            for (has_data, reach) in mask.iter_mut().zip(&across.samples) {
                *has_data = row[reach.nearest as usize].is_finite();
            }
        }
        for (mask, &north) in self.samples.cell_has_data.chunks_exact_mut(SIDE - 1).zip(&down.cells)
        {
            for row in [north, north + 1].into_iter().filter_map(|row| band.row(gapped, row)) {
                for (has_data, &west) in mask.iter_mut().zip(&across.cells) {
                    *has_data &=
                        row[west as usize].is_finite() && row[west as usize + 1].is_finite();
                }
            }
        }
    }

    pub fn finish(mut self) -> Samples {
        let rows = self.samples.heights.chunks_exact_mut(SIDE).zip(&self.axes[1].samples);
        for (heights, reach) in rows.filter(|(_, reach)| !reach.is_on_grid()) {
            let edge = &self.edges[usize::from(reach.nearest > 0)];
            for (height, &edge) in heights.iter_mut().zip(edge) {
                *height = reach.reflect(edge, *height);
            }
        }
        self.samples
    }
}
