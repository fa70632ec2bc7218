//! Derives a large map a strip at a time, on all cores, so that no size needs much memory.

use glam::UVec2;
use rayon::prelude::*;
use tarnfall_terrain::Window;

/// Texels on the side of the blocks that are shared among the cores.
const BLOCK: u32 = 344;

/// The windows of whole rows that `whole` is cut into, from the north.
pub fn strips(whole: Window) -> impl DoubleEndedIterator<Item = Window> {
    (0..whole.size.y.div_ceil(BLOCK)).map(move |index| {
        let top = UVec2::Y * index * BLOCK;
        let size = whole.size.with_y(BLOCK.min(whole.size.y - top.y));
        Window { origin: whole.origin + top.as_ivec2(), size, ..whole }
    })
}

/// What `source` gives for the blocks of `strip`, joined row by row. A texel may be several items.
pub fn derive<T: Clone + Send>(strip: Window, source: impl Fn(Window) -> Vec<T> + Sync) -> Vec<T> {
    // Rayon's machinery is then compiled once for each kind of texel, and not for each caller.
    derive_from(strip, &source)
}

fn derive_from<T: Clone + Send>(
    strip: Window,
    source: &(dyn Fn(Window) -> Vec<T> + Sync),
) -> Vec<T> {
    let block = |column: u32| {
        let left = UVec2::X * column * BLOCK;
        let size = strip.size.with_x(BLOCK.min(strip.size.x - left.x));
        source(Window { origin: strip.origin + left.as_ivec2(), size, ..strip })
    };
    let blocks: Vec<Vec<T>> =
        (0..strip.size.x.div_ceil(BLOCK)).into_par_iter().map(block).collect();
    let rows = strip.size.y as usize;
    let row = |row: usize| {
        blocks.iter().map(move |block| &block[row * block.len() / rows..][..block.len() / rows])
    };
    Vec::from_iter((0..rows).flat_map(row)).concat()
}
