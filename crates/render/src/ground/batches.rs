//! The indices that all chunks share, and the calls that draw a list of chunks with them.

use std::ops::Range;

use tarnfall_gpu::{Buffer, DrawCall, Encoder};
use tarnfall_terrain::{BatchSizes, Chunk, Side, chunk_index_range, chunk_indices};

use crate::Error;

pub(crate) struct Batches {
    pub indices: Buffer,
    /// Where in `indices` each batch size starts, by log2 of its cells.
    starts: Vec<u32>,
}

impl Batches {
    pub fn new(encoder: &mut Encoder<'_>, sizes: BatchSizes) -> Result<Self, Error> {
        let (mut indices, mut starts) = (Vec::new(), Vec::new());
        for size in 0..=sizes.largest().ilog2() {
            starts.push(indices.len() as u32);
            indices.extend(chunk_indices(1 << size));
        }
        Ok(Self { indices: encoder.create_buffer(&indices)?, starts })
    }

    /// Surfaces come first, so that the depth test spares what they hide of the skirts. Each call's
    /// chunks are appended to `instances`.
    pub fn calls<'a>(
        &self,
        chunks: &'a [Chunk],
        has_skirts: bool,
        instances: &mut Vec<&'a Chunk>,
    ) -> Vec<DrawCall> {
        let mut calls = Vec::new();
        let sides = Side::ALL.into_iter().filter(|_| has_skirts).map(Some);
        for side in [None].into_iter().chain(sides) {
            let mut first = instances.len();
            instances.extend(
                chunks.iter().filter(|chunk| side.is_none_or(|side| chunk.needs_skirt(side))),
            );
            // Chunks of one size share a call. Surfaces stay roughly in their order from front to back.
            let band =
                |chunk: &Chunk| side.is_none().then(|| (chunk.distance as u64).checked_ilog2());
            instances[first..].sort_by_key(|chunk| (band(chunk), chunk.cells));
            for run in instances[first..].chunk_by(|a, b| a.cells == b.cells) {
                let instances = first as u32..(first + run.len()) as u32;
                calls.push(DrawCall { elements: self.elements(run[0].cells, side), instances });
                first += run.len();
            }
        }
        calls
    }

    fn elements(&self, cells: u32, side: Option<Side>) -> Range<u32> {
        let (start, part) = (self.starts[cells.ilog2() as usize], chunk_index_range(cells, side));
        start + part.start..start + part.end
    }
}
