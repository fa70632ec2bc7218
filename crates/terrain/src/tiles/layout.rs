use glam::UVec2;

use crate::{BatchSizes, Grid, Tile, TileId};

/// Which tiles a terrain has, and how their LOD nodes are cut.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TileLayout {
    /// Where the samples stand.
    pub grid: Grid,
    /// The range of chunk sizes.
    pub batches: BatchSizes,
}

impl TileLayout {
    /// The one tile that covers everything.
    pub fn root(&self) -> TileId {
        let level = self.size(0).max_element().next_power_of_two().ilog2();
        TileId { level, column: 0, row: 0 }
    }

    /// Tiles on all levels.
    pub fn tile_count(&self) -> usize {
        let count = |level: u32| self.size(level).as_usizevec2().element_product();
        (0..=self.root().level).map(count).sum()
    }

    /// Whether the pyramid has a tile at `id`.
    pub fn contains(&self, id: TileId) -> bool {
        id.level <= self.root().level
            && UVec2::new(id.column, id.row).cmplt(self.size(id.level)).all()
    }

    /// Every tile: level by level from full detail, and row by row.
    pub fn tiles(self) -> impl Iterator<Item = TileId> {
        (0..=self.root().level).flat_map(move |level| {
            let size = self.size(level);
            let row = move |row| (0..size.x).map(move |column| TileId { level, column, row });
            (0..size.y).flat_map(row)
        })
    }

    /// The up to four tiles one level below `id`.
    pub(crate) fn children(self, id: TileId) -> impl Iterator<Item = TileId> {
        id.quarters().filter(move |&child| self.contains(child))
    }

    /// Tiles in X and Z.
    pub(crate) fn size(&self, level: u32) -> UVec2 {
        self.grid.cells().map(|cells| cells.div_ceil(Tile::CELLS << level))
    }

    /// How many of a tile's own cells, in X and Z, are at least partly on the grid.
    pub(crate) fn cells_of(&self, id: TileId) -> UVec2 {
        (self.grid.cells() - id.origin()).map(|left| left.div_ceil(1 << id.level).min(Tile::CELLS))
    }
}

impl TileId {
    fn quarters(self) -> impl Iterator<Item = Self> {
        (0..if self.level > 0 { 4 } else { 0 }).map(move |index| Self {
            level: self.level - 1,
            column: 2 * self.column + index % 2,
            row: 2 * self.row + index / 2,
        })
    }
}
