//! Finds the edges at which no crack can show, so that they need no skirt.

use glam::{DVec2, UVec2};

use crate::{Chunk, Side};

/// `eye` is in grid samples, and `cells` is the grid's size.
pub(super) fn drop_needless_skirts(chunks: &mut [Chunk], eye: DVec2, cells: UVec2) {
    let place = |origin: UVec2| u64::from(origin.y) << 32 | u64::from(origin.x);
    let mut places = Vec::from_iter(chunks.iter().zip(0..).map(|(it, at)| (place(it.origin), at)));
    places.sort_unstable();
    for index in 0..chunks.len() {
        let chunk = chunks[index];
        let (extent, origin) = (i64::from(chunk.cells << chunk.level), chunk.origin.as_i64vec2());
        let is_open = |side: Side| {
            let outward = side.outward().as_i64vec2();
            let beyond = origin + outward * extent;
            let edge = origin.max(beyond).as_dvec2();
            let is_inner = beyond.min_element() >= 0 && beyond.cmplt(cells.as_i64vec2()).all();
            // A crack beyond an edge that faces away is the further chunk's to close.
            if !is_inner || (eye - edge).dot(outward.as_dvec2()) <= 0.0 {
                return false;
            }
            let found = places.binary_search_by_key(&place(beyond.as_uvec2()), |it| it.0);
            let shape = |it: &Chunk| (it.level, it.morph, it.tile);
            !found.is_ok_and(|at| shape(&chunks[places[at].1]) == shape(&chunk))
        };
        chunks[index].skirts = Side::ALL.map(is_open);
    }
}
