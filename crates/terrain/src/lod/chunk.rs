use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::TileId;
use crate::tile_id::TILE_CELLS;

/// An edge of a [`Chunk`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Side {
    North,
    West,
    South,
    East,
}

impl Side {
    /// In the order of their skirts in [`chunk_indices`].
    pub const ALL: [Self; 4] = [Self::North, Self::West, Self::South, Self::East];

    pub(super) fn outward(self) -> IVec2 {
        [IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y, IVec2::X][self as usize]
    }
}

/// One batch to draw: a square lattice of vertices with a skirt.
///
/// A chunk on the east or south edge may overhang the grid; clip it there.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// The (column, row) of the grid sample at its north-west corner.
    pub origin: UVec2,
    /// Its vertices are 2^`level` samples apart.
    pub level: u32,
    /// Cells of its own lattice on a side.
    pub cells: u32,
    /// From 0, its own shape, to 1, the shape of the next coarser level.
    pub morph: f32,
    /// Metres that its skirt must hang to close any crack.
    pub skirt_depth: f32,
    pub(super) skirts: [bool; 4],
    /// The tile that holds its heights and normals.
    pub tile: TileId,
    /// Metres from the eye to its bounding box.
    pub distance: f64,
}

impl Chunk {
    /// Whether a crack could show at `side` from the eye. The other sides' skirts may be left out.
    pub fn needs_skirt(&self, side: Side) -> bool {
        self.skirts[side as usize]
    }

    /// Triangles in its surface and in the skirts that it needs.
    pub fn triangle_count(&self) -> u32 {
        2 * self.cells * (self.cells + self.skirts.map(u32::from).iter().sum::<u32>())
    }
}

/// The triangle list shared by all chunks of `cells` (at most 256) on a side, skirt included.
///
/// With `side = cells + 1`, index `row * side + column` is a surface vertex, and that index plus
/// `side²` is the foot of the skirt below it. Triangles wind counter-clockwise from outside.
pub fn chunk_indices(cells: u32) -> Vec<u32> {
    let cells = cells.min(TILE_CELLS);
    let side = cells + 1;
    let at = |column: u32, row: u32| row * side + column;
    let mut indices = Vec::new();
    for row in 0..cells {
        for column in 0..cells {
            let (nw, sw) = (at(column, row), at(column, row + 1));
            indices.extend([nw, sw, nw + 1, nw + 1, sw, sw + 1]);
        }
    }
    for (edge, step) in Side::ALL.into_iter().flat_map(|edge| (0..cells).map(move |at| (edge, at)))
    {
        let [left, right] = match edge {
            Side::North => [at(step + 1, 0), at(step, 0)],
            Side::West => [at(0, step), at(0, step + 1)],
            Side::South => [at(step, cells), at(step + 1, cells)],
            Side::East => [at(cells, step + 1), at(cells, step)],
        };
        let (left_foot, right_foot) = (left + side * side, right + side * side);
        indices.extend([left, left_foot, right, right, left_foot, right_foot]);
    }
    indices
}

/// Where in [`chunk_indices`] the skirt of one `side` lies, or for `None` the surface.
pub fn chunk_index_range(cells: u32, side: Option<Side>) -> Range<u32> {
    let cells = cells.min(TILE_CELLS);
    let rows = side.map_or(0..cells, |side| cells + side as u32..cells + side as u32 + 1);
    6 * cells * rows.start..6 * cells * rows.end
}
