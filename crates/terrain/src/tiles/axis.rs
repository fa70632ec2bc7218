//! Which of the grid's samples a tile's are made from, along one axis.

use crate::reflection::Reflected;
use crate::{Tile, TileId, TileLayout};

/// A tile's columns or rows, border included.
pub(crate) struct Axis {
    pub samples: Vec<Reflected>,
    /// The full-detail cell at the middle of each of its cells, which says whether that is a hole.
    pub cells: Vec<u32>,
}

impl Axis {
    /// Columns, then rows.
    pub fn both(layout: &TileLayout, id: TileId) -> [Self; 2] {
        let last = layout.grid.cells();
        [Self::new(id.level, id.column, last.x), Self::new(id.level, id.row, last.y)]
    }

    pub fn new(level: u32, tile: u32, last: u32) -> Self {
        let first = i64::from(tile * Tile::CELLS) - i64::from(Tile::BORDER);
        let indices = (first..first + i64::from(Tile::SIDE)).map(|at| at << level);
        let middle = |index: i64| (index + (1 << level) / 2).clamp(0, i64::from(last) - 1) as u32;
        Self {
            samples: indices.clone().map(|index| Reflected::new(index, last)).collect(),
            cells: indices.take(Tile::SIDE as usize - 1).map(middle).collect(),
        }
    }

    /// Every sample of the grid that it reads, some more than once.
    pub fn sources(&self) -> impl Iterator<Item = u32> {
        let heights = self.samples.iter().flat_map(|reach| [reach.nearest, reach.mirror]);
        heights.chain(self.cells.iter().flat_map(|&cell| [cell, cell + 1]))
    }
}
