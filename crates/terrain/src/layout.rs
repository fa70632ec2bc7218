//! Which tiles a terrain has, and the sizes of its LOD batches.

use glam::UVec2;

use crate::error::{Error, require};
use crate::tile_id::TILE_CELLS;
use crate::{Grid, TileId};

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
        self.grid.cells().map(|cells| cells.div_ceil(TILE_CELLS << level))
    }

    /// How many of a tile's own cells, in X and Z, are at least partly on the grid.
    pub(crate) fn cells_of(&self, id: TileId) -> UVec2 {
        (self.grid.cells() - id.origin()).map(|left| left.div_ceil(1 << id.level).min(TILE_CELLS))
    }
}

/// The smallest and largest batch, in vertices on a side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BatchSizes {
    min: u32,
    max: u32,
}

impl BatchSizes {
    /// Each is 2ⁿ+1, from 3 to 257. Small batches follow the ground's roughness more closely;
    /// large ones cost fewer instances and skirts. The default is 9 and 17.
    pub fn new(min: u32, max: u32) -> Result<Self, Error> {
        for (size, name) in [(min, "min_batch"), (max, "max_batch")] {
            let valid = (3..=TILE_CELLS + 1).contains(&size) && (size - 1).is_power_of_two();
            require(valid, name, "3, 5, 9, 17, 33, 65, 129 or 257")?;
        }
        require(min <= max, "min_batch", "no larger than `max_batch`")?;
        Ok(Self { min, max })
    }

    /// Vertices on a side of the smallest batch.
    pub fn smallest(self) -> u32 {
        self.min
    }

    /// Vertices on a side of the largest batch.
    pub fn largest(self) -> u32 {
        self.max
    }

    /// Grid cells on a side of a node at `level`.
    pub(crate) fn extent(self, level: u32) -> u32 {
        ((self.min - 1) << level).max(self.max - 1)
    }
}

impl Default for BatchSizes {
    fn default() -> Self {
        Self { min: 9, max: 17 }
    }
}
