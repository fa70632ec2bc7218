//! Which of the grid's samples a tile's are made from, along one axis.

use crate::{Tile, TileId, TileLayout};

/// One lattice point. Past an edge the ground continues by point reflection, which keeps a plane a
/// plane, so edges cost no LOD detail and their normals are right.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reflected {
    /// The nearest sample on the grid.
    pub nearest: u32,
    /// The sample reflected through `nearest`, or `nearest` itself on the grid.
    pub mirror: u32,
    /// Over 1 where the point is further out than the grid is wide.
    stretch: f32,
}

impl Reflected {
    #[inline]
    pub fn new(index: i64, last: u32) -> Self {
        let last = i64::from(last);
        let nearest = index.clamp(0, last);
        let beyond = index - nearest;
        let inward = beyond.clamp(-last, last);
        let stretch = if beyond == inward { 1.0 } else { beyond as f32 / inward as f32 };
        Self { nearest: nearest as u32, mirror: (nearest - inward) as u32, stretch }
    }

    pub fn is_on_grid(self) -> bool {
        self.nearest == self.mirror
    }

    #[inline]
    pub fn height(self, mut sample: impl FnMut(u32) -> f32) -> f32 {
        let nearest = sample(self.nearest);
        if self.is_on_grid() { nearest } else { self.reflect(nearest, sample(self.mirror)) }
    }

    #[inline]
    pub fn reflect(self, nearest: f32, mirror: f32) -> f32 {
        nearest + (nearest - mirror) * self.stretch
    }
}

/// A tile's columns or rows, border included.
pub(super) struct Axis {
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
