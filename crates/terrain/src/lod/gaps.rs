//! Measures a tile's samples, square by square.

use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2};

use crate::LodNode;
use crate::float::{larger, positive, smaller};
use crate::tile_id::TILE_CELLS;
use crate::tile_id::sample_index;

const ROW: usize = TILE_CELLS as usize + 1;

/// A tile's heights, of which those up to `last` count.
pub(super) struct Gauge<'a> {
    pub heights: &'a [f32],
    pub last: UVec2,
}

impl Gauge<'_> {
    /// Widens the range of each of `nodes`, which are squares of `span` cells, to its samples.
    pub fn ranges(&self, span: u32, nodes: &mut [LodNode]) {
        for (rows, nodes) in self.spans(span, 1).zip(nodes.chunks_mut((TILE_CELLS / span) as usize))
        {
            let (mut lowest, mut highest) = ([f32::MAX; ROW], [f32::MIN; ROW]);
            for row in rows {
                for (at, &height) in self.row(row).iter().enumerate() {
                    lowest[at] = smaller(height, lowest[at]);
                    highest[at] = larger(height, highest[at]);
                }
            }
            for (columns, node) in self.spans(span, 0).zip(nodes) {
                node.lowest = lowest[columns.clone()].iter().copied().fold(node.lowest, f32::min);
                node.highest = highest[columns].iter().copied().fold(node.highest, f32::max);
            }
        }
    }

    /// Raises the error of each of `nodes` to the greatest gap between its samples and a mesh of
    /// every `stride`-th, plus `residual`.
    pub fn gaps(&self, span: u32, stride: usize, residual: f32, nodes: &mut [LodNode]) {
        // The finest strides take most of the time, and vectorise only as constants.
        dispatch!(Level::new(), _simd => match stride {
            2 => self.gaps_at(span, 2, residual, nodes),
            4 => self.gaps_at(span, 4, residual, nodes),
            8 => self.gaps_at(span, 8, residual, nodes),
            _ => self.gaps_at(span, stride, residual, nodes),
        });
    }

    #[inline(always)]
    fn gaps_at(&self, span: u32, stride: usize, residual: f32, nodes: &mut [LodNode]) {
        let west_of = |column: usize| column.min(ROW - 2) & !(stride - 1);
        let per_sample = 1.0 / stride as f32;
        let across: [f32; ROW] = std::array::from_fn(|at| (at - west_of(at)) as f32 * per_sample);
        let [mut start, mut fall, mut twist] = [[0.0_f32; ROW]; 3];
        for (rows, nodes) in self.spans(span, 1).zip(nodes.chunks_mut((TILE_CELLS / span) as usize))
        {
            // As bits, which have the gaps' order. Floats get a masked store, which is slow on AMD.
            let mut greatest = [0_u32; ROW];
            for north in (*rows.start()..*rows.end()).step_by(stride) {
                let (upper, lower) = (self.row(north), self.row(north + stride));
                let mut fit = |at: usize, west: usize| {
                    let east = west + stride;
                    start[at] = upper[west] + (upper[east] - upper[west]) * across[at];
                    fall[at] = lower[west] - upper[west];
                    twist[at] = lower[east] - upper[east] - fall[at];
                };
                for cell in 0..(ROW - 1) / stride {
                    (0..stride).for_each(|within| fit(cell * stride + within, cell * stride));
                }
                fit(ROW - 1, ROW - 1 - stride);
                for row in north..=(north + stride).min(*rows.end()) {
                    let down = (row - north) as f32 * per_sample;
                    for (at, height) in self.row(row).iter().enumerate() {
                        let beyond = positive(across[at] + (down - 1.0));
                        let gap = (start[at] + fall[at] * down + twist[at] * beyond - height).abs();
                        greatest[at] = greatest[at].max(gap.to_bits());
                    }
                }
            }
            for (columns, node) in self.spans(span, 0).zip(nodes) {
                let gap = f32::from_bits(greatest[columns].iter().copied().fold(0, u32::max));
                node.error = node.error.max(gap + residual);
            }
        }
    }

    /// The samples of each square along `axis`. Neighbours share one.
    fn spans(&self, span: u32, axis: usize) -> impl Iterator<Item = RangeInclusive<usize>> {
        let (last, span) = (self.last[axis] as usize, span as usize);
        (0..last).step_by(span).map(move |first| first..=(first + span).min(last))
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f32] {
        &self.heights[sample_index(IVec2::new(0, row as i32))..][..ROW]
    }
}
