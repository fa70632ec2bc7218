use std::any::Any;
use std::sync::Arc;

use super::cutter::Cutter;
use super::draft::Rows;
use crate::{Error, Heightfield, Tile, TileFault, TileId, TileLayout};

/// Where a terrain's tiles come from. It must give the same contents every time.
pub trait TileSource: Send + Sync {
    /// Which tiles it has.
    fn layout(&self) -> TileLayout;

    /// Reads or makes a tile of its layout, on the calling thread alone.
    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault>;

    /// The tile, if the source keeps it in memory for good. Such a tile is not cached.
    fn pinned(&self, _id: TileId) -> Option<&Arc<Tile>> {
        None
    }

    /// Itself, if it is a generator, so that a store can keep its steps in place of its tiles.
    fn generator(&self) -> Option<&dyn Any> {
        None
    }

    /// The metres at which its tiles lie, if they are all holes, so that a store need keep none.
    fn empty_floor(&self) -> Option<f32> {
        None
    }
}

/// All the tiles of a heightfield.
pub(crate) struct InMemory {
    layout: TileLayout,
    /// Each row by row.
    levels: Vec<Vec<Arc<Tile>>>,
}

impl InMemory {
    pub fn new(layout: TileLayout, mut field: Heightfield) -> Result<Self, Error> {
        // Heights continue smoothly under a hole, so that its edge has no pit, wall or wrong normal.
        let is_whole = field.heights().iter().fold(true, |all, height| all & height.is_finite());
        let gapped = (!is_whole).then(|| field.heights().to_vec());
        if !is_whole {
            field.fill_voids()?;
        }
        let (columns, filled) = (layout.grid.columns() as usize, field.heights());
        let mut levels = vec![Vec::new(); layout.root().level as usize + 1];
        for tile in
            Cutter::new(layout).cut(&Rows { first: 0, columns, filled, gapped: gapped.as_deref() })
        {
            levels[tile.id.level as usize].push(Arc::new(tile));
        }
        Ok(Self { layout, levels })
    }
}

impl TileSource for InMemory {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        self.pinned(id).cloned().ok_or_else(|| TileFault::new(id, "is not in the pyramid"))
    }

    fn pinned(&self, id: TileId) -> Option<&Arc<Tile>> {
        let tiles = self.levels.get(id.level as usize)?;
        let columns = self.layout.size(id.level).x as usize;
        tiles.get(id.row as usize * columns + id.column as usize).filter(|tile| tile.id == id)
    }
}
