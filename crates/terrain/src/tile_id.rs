//! Where a tile lies, and how its samples are laid out.

use std::fmt;

use glam::{IVec2, UVec2};

/// Cells on a side of a tile, without its border.
pub(crate) const TILE_CELLS: u32 = 256;
/// Cells of border on each side.
pub(crate) const TILE_BORDER: u32 = 4;
/// Samples on a side, with the border.
pub(crate) const TILE_SIDE: u32 = TILE_CELLS + 2 * TILE_BORDER + 1;

/// The place among a tile's samples of the one `at` a column and row from its north-west corner.
pub(crate) fn sample_index(at: IVec2) -> usize {
    let at = at + TILE_BORDER as i32;
    (at.y * TILE_SIDE as i32 + at.x) as usize
}

/// A tile's place in the pyramid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileId {
    /// 0 is full detail; each level keeps every second sample of the one below.
    pub level: u32,
    /// Tiles from the west edge.
    pub column: u32,
    /// Tiles from the north edge.
    pub row: u32,
}

impl TileId {
    pub(crate) fn containing(sample: UVec2, level: u32) -> Self {
        let at = (sample / TILE_CELLS) >> level;
        Self { level, column: at.x, row: at.y }
    }

    /// The tile one level up that covers this one.
    pub fn parent(self) -> Self {
        Self { level: self.level + 1, column: self.column / 2, row: self.row / 2 }
    }

    /// The four places one level down, whether or not a pyramid has tiles there.
    pub(crate) fn quarters(self) -> impl Iterator<Item = Self> {
        (0..if self.level > 0 { 4 } else { 0 }).map(move |index| Self {
            level: self.level - 1,
            column: 2 * self.column + index % 2,
            row: 2 * self.row + index / 2,
        })
    }

    /// The (column, row) of the grid sample at its north-west corner.
    pub fn origin(self) -> UVec2 {
        (UVec2::new(self.column, self.row) * TILE_CELLS) << self.level
    }
}

impl fmt::Display for TileId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}/{}", self.level, self.column, self.row)
    }
}
