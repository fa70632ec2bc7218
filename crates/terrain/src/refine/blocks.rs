//! The octaves of a source, made a block at a time as they are read.

use std::convert::Infallible;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use quick_cache::sync::Cache;

use super::octave::{Ground, Octave};
use super::plane::{Plane, Square};
use crate::{Surface, Survey, Terrain, Window};

/// Samples on a side of a block.
const SIDE: usize = 256;
const BLOCK_BYTES: u64 = (3 * SIDE * SIDE * size_of::<f32>()) as u64;
/// A block is made from up to nine of the octave before, so fewer would be made over and over.
const LEAST_BLOCKS: u64 = 64;

/// Octave 0 is the source. All are counted from its [middle](Blocks::middle) sample.
pub struct Blocks {
    pub source: Terrain,
    anchor: IVec2,
    cache: Cache<(u32, IVec2), Arc<Ground>>,
}

impl Blocks {
    /// About `budget` bytes of them are kept.
    pub fn new(source: Terrain, anchor: IVec2, budget: u64) -> Self {
        let count = (budget / BLOCK_BYTES).clamp(LEAST_BLOCKS, 1024);
        let anchor = anchor.wrapping_add(Self::middle(&source));
        Self { source, anchor, cache: Cache::new(count as usize) }
    }

    pub fn middle(source: &Terrain) -> IVec2 {
        (source.grid().cells() / 2).as_ivec2()
    }

    /// In metres.
    pub fn heights(&self, octave: u32, square: Square) -> Plane {
        let mut heights = Plane::filled(square, 0.0);
        self.under(octave, square).for_each(|block| heights.copy_from(&block.heights));
        heights
    }

    fn under(&self, octave: u32, square: Square) -> impl Iterator<Item = Arc<Ground>> {
        let [first, last] = [square.origin, square.origin + square.side as i32 - 1]
            .map(|sample| sample.div_euclid(IVec2::splat(SIDE as i32)));
        let row = move |z| (first.x..=last.x).map(move |x| self.block(octave, IVec2::new(x, z)));
        (first.y..=last.y).flat_map(row)
    }

    fn block(&self, octave: u32, place: IVec2) -> Arc<Ground> {
        let square = Square { origin: place * SIDE as i32, side: SIDE };
        let make = || Ok::<_, Infallible>(Arc::new(self.make(octave, square)));
        let Ok(block) = self.cache.get_or_insert_with(&(octave, place), make);
        block
    }

    fn make(&self, index: u32, square: Square) -> Ground {
        let source_cell = self.source.grid().cell_size().as_vec2();
        let padded =
            |rings| Square { origin: square.origin - rings as i32, side: SIDE + 2 * rings + 1 };
        let whole = if index == 0 {
            Ground::measured(self.source_heights(padded(Ground::MEASURING_RINGS)), source_cell)
        } else {
            let octave = Octave { index, source_cell, anchor: self.anchor };
            let under = padded(octave.rings()).coarser(1);
            let coarse = gathered(under, self.under(index - 1, under));
            octave.refine(&coarse, |square| self.source_heights(square))
        };
        gathered(square, [Arc::new(whole)].into_iter())
    }

    fn source_heights(&self, square: Square) -> Plane {
        let origin = square.origin + Self::middle(&self.source);
        let window = Window { level: 0, origin, size: UVec2::splat(square.side as u32) };
        let map = Survey::new(&self.source).continued(window);
        let mut heights = Plane::filled(square, 0.0);
        for (row, texels) in heights.rows_mut().zip(map.texels.chunks(square.side)) {
            row.copy_from_slice(texels);
        }
        heights
    }
}

fn gathered(square: Square, parts: impl Iterator<Item = Arc<Ground>>) -> Ground {
    let [mut heights, mut flow, mut roughness] = [(); 3].map(|()| Plane::filled(square, 0.0));
    for part in parts {
        heights.copy_from(&part.heights);
        flow.copy_from(&part.flow);
        roughness.copy_from(&part.roughness);
    }
    Ground { heights, flow, roughness }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::{BatchSizes, Grid, Heightfield, Noise};

    #[test]
    fn a_sample_is_the_same_in_whichever_block_it_is_made() {
        let mut field = Heightfield::flat(Grid::new(301, 301, DVec2::new(24.0, 31.0)).unwrap());
        Noise::new(5, 400.0, 900.0).apply(&mut field).unwrap();
        let blocks =
            Blocks::new(Terrain::new(field, BatchSizes::default()).unwrap(), IVec2::ZERO, 0);
        let astride = Square { origin: IVec2::splat(-136), side: SIDE };
        for octave in 0..=5 {
            let own = blocks.make(octave, astride);
            let pieced = gathered(astride, blocks.under(octave, astride));
            assert!(own.heights.values() == pieced.heights.values(), "octave {octave}");
            assert!(own.flow.values() == pieced.flow.values(), "octave {octave}");
            assert!(own.roughness.values() == pieced.roughness.values(), "octave {octave}");
        }
    }
}
