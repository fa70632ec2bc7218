use std::sync::Arc;

use glam::UVec2;

use crate::lod::Quadtree;
use crate::tiles::Pyramid;
use crate::{
    BatchSizes, Bounds, Chunk, Error, Grid, Heightfield, LodRequest, Surface, Tile, TileId,
};

/// A drawable terrain: a pyramid of height tiles and the LOD quadtree over it.
#[derive(Debug, Clone)]
pub struct Terrain {
    grid: Grid,
    tiles: Pyramid,
    tree: Quadtree,
    has_holes: bool,
}

impl Terrain {
    /// Cuts `field` into tiles and measures the LOD errors, on all cores. No-data becomes holes.
    pub fn new(mut field: Heightfield, batches: BatchSizes) -> Result<Self, Error> {
        // Heights continue smoothly under a hole, so that its edge has no pit, wall or wrong normal.
        let gapped =
            field.heights().iter().any(|height| !height.is_finite()).then(|| field.clone());
        field.fill_voids()?;
        let (tiles, tree) = rayon::join(
            || Pyramid::new(&field, gapped.as_ref()),
            || Quadtree::new(&field, batches),
        );
        let grid = field.grid();
        Ok(Self { grid, tiles, tree, has_holes: gapped.is_some() })
    }

    /// The box around all the ground, in metres.
    pub fn bounds(&self) -> Bounds {
        self.tree.bounds()
    }

    /// Whether any sample is no-data.
    pub fn has_holes(&self) -> bool {
        self.has_holes
    }

    /// The range of chunk sizes that [`Terrain::select`] returns.
    pub fn batch_sizes(&self) -> BatchSizes {
        self.tree.batches()
    }

    /// The one tile that covers everything.
    pub fn root_tile(&self) -> TileId {
        TileId::containing(UVec2::ZERO, self.tiles.top_level())
    }

    /// Tiles on all levels.
    pub fn tile_count(&self) -> usize {
        self.tiles.tile_count()
    }

    /// The tile at `id`, if the pyramid has one there.
    pub fn tile(&self, id: TileId) -> Option<Arc<Tile>> {
        self.tiles.tile(id).cloned()
    }

    /// The visible chunks, front to back, drawn from whichever tiles suit them best.
    pub fn select(&self, request: &LodRequest) -> Vec<Chunk> {
        self.select_resident(request, |_| true)
    }

    /// Like [`Terrain::select`], but draws only from tiles that are `resident`. Where one is
    /// missing its nearest resident ancestor stands in, and the error bound may not hold. The
    /// root tile always counts as resident.
    pub fn select_resident(
        &self,
        request: &LodRequest,
        resident: impl Fn(TileId) -> bool,
    ) -> Vec<Chunk> {
        self.tree.select(request, self.tiles.top_level(), &resident)
    }
}

impl Surface for Terrain {
    fn grid(&self) -> Grid {
        self.grid
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        if at.cmpgt(self.grid.cells()).any() {
            return None;
        }
        let id = TileId::containing(at.min(self.grid.cells() - 1), 0);
        self.tiles.tile(id)?.sample((at - id.origin()).as_ivec2())
    }
}
