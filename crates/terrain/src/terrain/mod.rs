//! A whole terrain: its versions, its edits, and the reading of its heights.

mod edit;
mod map_cache;
mod rescaled;
mod resident;
mod sparse;
mod survey;
mod unholed;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use rayon::prelude::*;

pub use map_cache::{DerivedMap, MapCache, MapKey};
pub use resident::Resident;
use resident::cast_ray;
pub use survey::{Footprint, Survey};
pub(crate) use survey::{NEIGHBOURS, NO_GROUND};

use crate::error::require;
use crate::lod::Selector;
use crate::swap::{Swap, Swapped};
use crate::tiles::{InMemory, TileCache};
use crate::{
    BatchSizes, Bounds, Chunk, Error, Grid, Heightfield, LodRequest, Map, Ray, RayHit, Selection,
    Surface, Tile, TileFault, TileId, TileLayout, TileNodes, TileSource, Window,
};

/// A drawable terrain: a pyramid of height tiles, which carry the LOD quadtree.
///
/// It never changes; an edit gives a new version. Clones and versions share their tiles.
///
/// [`Terrain::tile`], [`Survey`] and the [`Surface`] queries wait for tiles that are paged out, so
/// they belong on worker threads. Selection and [`Terrain::resident`] never wait.
#[derive(Clone)]
pub struct Terrain {
    layout: TileLayout,
    cache: Arc<TileCache>,
    /// These take the place of the source's.
    edited: Arc<BTreeMap<TileId, Arc<Swapped<Tile>>>>,
    /// See [`Terrain::exaggerated`].
    pub(crate) exaggeration: f32,
}

impl Terrain {
    /// Cuts `field` into tiles and measures the LOD errors, on all cores. No-data becomes holes.
    pub fn new(field: Heightfield, batches: BatchSizes) -> Result<Self, Error> {
        let layout = TileLayout { grid: field.grid(), batches };
        Self::paged(Arc::new(InMemory::new(layout, field)?), 0)
    }

    /// Loads only the root tile now, and others as they are asked for, keeping the last
    /// `budget` bytes of them. A tile takes 0.3 MB, and a [`Survey`] reads dozens.
    pub fn paged(source: Arc<dyn TileSource>, budget: u64) -> Result<Self, Error> {
        let layout = source.layout();
        Ok(Self {
            layout,
            cache: Arc::new(TileCache::new(source, budget)?),
            edited: Arc::default(),
            exaggeration: 1.0,
        })
    }

    /// Its grid and batch sizes.
    pub fn layout(&self) -> TileLayout {
        self.layout
    }

    /// The box around all the ground, in metres.
    pub fn bounds(&self) -> Bounds {
        let (grid, whole) = (self.layout.grid, self.root().nodes().whole());
        Bounds {
            min: grid.point_of(UVec2::ZERO, whole.lowest),
            max: grid.point_of(grid.cells(), whole.highest),
        }
    }

    /// Whether any sample is no-data.
    pub fn has_holes(&self) -> bool {
        self.root().nodes().covers_holes()
    }

    /// The range of chunk sizes that [`Terrain::select`] returns.
    pub fn batch_sizes(&self) -> BatchSizes {
        self.layout.batches
    }

    /// The one tile that covers everything.
    pub fn root_tile(&self) -> TileId {
        self.cache.root().id()
    }

    /// Tiles on all levels.
    pub fn tile_count(&self) -> usize {
        self.layout.tile_count()
    }

    /// The tile at `id`, if the pyramid has one there. Waits for it if it is paged out. If it
    /// cannot be loaded, one with the shape of its parent stands in; see [`Terrain::take_faults`].
    pub fn tile(&self, id: TileId) -> Option<Arc<Tile>> {
        self.pinned(id).or_else(|| self.layout.contains(id).then(|| self.cache.get(id)))
    }

    /// The tiles that could not be loaded since the last call. Each is reported once.
    pub fn take_faults(&self) -> Vec<TileFault> {
        self.cache.take_faults()
    }

    /// Whether all its tiles stay in memory, so that nothing ever waits for one.
    pub fn is_held_whole(&self) -> bool {
        self.cache.pinned(TileId { level: 0, column: 0, row: 0 }).is_some()
    }

    /// Bytes of paged tiles that are cached now.
    pub fn cached_bytes(&self) -> u64 {
        self.cache.bytes()
    }

    /// Queries that never wait, answered from the finest tiles in memory.
    pub fn resident(&self) -> Resident<'_> {
        Resident(self)
    }

    /// The chunks of [`Terrain::select`], with the tiles that they need and that finer ones would.
    pub fn plan(&self, request: &LodRequest) -> Selection {
        self.plan_resident(request, &|_| true)
    }

    /// The visible chunks, front to back, drawn from whichever tiles suit them best. Of a paged
    /// terrain they are as fine as the nodes in memory allow; see [`Terrain::plan`].
    pub fn select(&self, request: &LodRequest) -> Vec<Chunk> {
        self.plan(request).chunks
    }

    /// Like [`Terrain::select`], but draws only from tiles that are `resident`. Where one is
    /// missing its nearest resident ancestor stands in, and the error bound may not hold. The
    /// root tile always counts as resident.
    pub fn select_resident(
        &self,
        request: &LodRequest,
        resident: impl Fn(TileId) -> bool,
    ) -> Vec<Chunk> {
        self.plan_resident(request, &resident).chunks
    }

    /// The tiles in which this differs from `other`, if both are versions of one terrain.
    pub fn changes_from(&self, other: &Self) -> Option<Vec<TileId>> {
        let version = |of: &Self, id: &TileId| of.edited.get(id).map(|tile| tile.shell.version());
        let ids: BTreeSet<TileId> =
            self.edited.keys().chain(other.edited.keys()).copied().collect();
        let changed = ids.into_iter().filter(|id| version(self, id) != version(other, id));
        Arc::ptr_eq(&self.cache, &other.cache).then(|| changed.collect())
    }

    /// The `floor` of [`Terrain::empty`], if it began as that. Then too its edits are all that it has.
    pub fn empty_floor(&self) -> Option<f32> {
        self.cache.source().empty_floor()
    }

    /// The full-detail tiles that may have data, row by row: all, unless it began as [`Terrain::empty`].
    pub fn ground_tiles(&self) -> Vec<TileId> {
        let mut tiles = match self.empty_floor() {
            Some(_) => self.edited_tiles(),
            None => self.layout.tiles().collect(),
        };
        tiles.retain(|id| id.level == 0);
        tiles.sort_unstable_by_key(|id| [id.row, id.column]);
        tiles
    }

    /// Keeps its edited tiles, and those of every version to come, within the budget of `swap`,
    /// unless it has one already. Without one they all stay in memory.
    pub fn page_to(&self, swap: &Swap) {
        let swap = self.cache.swap.get_or_init(|| swap.clone());
        self.edited.values().for_each(|tile| tile.page_to(swap));
    }

    /// What it was given by [`Terrain::page_to`].
    pub fn swap(&self) -> Option<&Swap> {
        self.cache.swap.get()
    }

    /// The tiles that edits have put in place of its source's.
    pub fn edited_tiles(&self) -> Vec<TileId> {
        self.edited.keys().copied().collect()
    }

    /// Puts back the [`Terrain::edited_tiles`] of an earlier run. For one that was lost the
    /// source's shows, and the fault is reported.
    pub fn with_tiles(mut self, tiles: Vec<Result<Tile, TileFault>>) -> Result<Self, Error> {
        for tile in tiles {
            match tile {
                Ok(tile) => {
                    require(tile.nodes().suit(&self.layout), "tiles", "of the terrain's layout")?;
                    self.replace_tiles(vec![tile]);
                }
                Err(fault) => self.cache.report(fault),
            }
        }
        Ok(self)
    }

    /// Its [`Terrain::edited_tiles`] over the source of `base`, which has the same layout.
    pub fn over(&self, base: &Self) -> Result<Self, Error> {
        require(self.layout == base.layout, "tiles", "of the terrain's layout")?;
        Ok(Self { cache: base.cache.clone(), ..self.clone() })
    }

    /// All its heights, with NaN in holes. Fails if they are too many, or a tile cannot be loaded.
    pub fn to_heightfield(&self) -> Result<Heightfield, Error> {
        let grid = self.layout.grid;
        Grid::require_room(grid.columns(), grid.rows())?;
        let mut heights = Vec::with_capacity(grid.sample_count());
        for north in (0..grid.rows()).step_by(Tile::CELLS as usize) {
            let row = north.min(grid.cells().y - 1) / Tile::CELLS;
            let load = |column| self.sound_tile(TileId { level: 0, column, row }).map(drop);
            (0..self.layout.size(0).x).into_par_iter().try_for_each(load)?;
            let size = UVec2::new(grid.columns(), Tile::CELLS.min(grid.rows() - north));
            let band = Window { level: 0, origin: UVec2::new(0, north).as_ivec2(), size };
            heights.extend_from_slice(Survey::new(self).heights(band).texels());
        }
        Heightfield::new(grid, heights)
    }

    /// All its heights at the finest level that has at most `most_cells` on a side.
    pub fn overview(&self, most_cells: u32) -> Map<f32> {
        Survey::new(self).heights(Window::overview(self.grid().cells(), most_cells))
    }

    /// The morphed height in metres of the `vertex` at (column, row) of a `chunk`'s own lattice.
    pub fn vertex_height(&self, chunk: &Chunk, vertex: UVec2) -> Option<f32> {
        let tile = self.tile(chunk.tile)?;
        let corner = chunk.origin.checked_sub(chunk.tile.origin())? >> chunk.tile.level;
        let step = 1 << chunk.level.checked_sub(chunk.tile.level)?;
        let height = |vertex: IVec2| tile.height(corner.as_ivec2() + vertex * step);
        (vertex.max_element() <= chunk.cells).then(|| {
            let vertex = vertex.as_ivec2();
            // An odd vertex lies midway along an edge or the diagonal of a coarser cell.
            let along = IVec2::new(vertex.x & 1, -(vertex.y & 1));
            let coarse = (height(vertex + along) + height(vertex - along)) / 2.0;
            height(vertex) + (coarse - height(vertex)) * chunk.morph
        })
    }

    /// See [`TileSource::generator`].
    pub(crate) fn generator(&self) -> Option<&dyn Any> {
        self.cache.source().generator()
    }

    /// The true tile at `id`, and no stand-in.
    pub(crate) fn sound_tile(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        let tile = self.tile(id).ok_or_else(|| TileFault::new(id, "is not in the pyramid"))?;
        tile.fault().cloned().map_or(Ok(tile), Err)
    }

    /// The metres at which the tile lies, if it is known to be empty.
    pub(crate) fn floor_of(&self, id: TileId) -> Option<f32> {
        self.empty_floor().filter(|_| !self.edited.contains_key(&id))
    }

    pub(crate) fn tile_in_memory(&self, id: TileId) -> Option<Arc<Tile>> {
        self.pinned(id).or_else(|| self.cache.peek(id))
    }

    /// Loads the tile if its nodes are not in memory.
    pub(crate) fn nodes(&self, id: TileId) -> Option<Arc<TileNodes>> {
        self.nodes_in_memory(id).or_else(|| Some(self.tile(id)?.nodes()))
    }

    pub(crate) fn replace_tiles(&mut self, tiles: Vec<Tile>) {
        let swap = self.cache.swap.get();
        let tiles = tiles.into_iter().map(|tile| (tile.id(), Swapped::new(tile, swap)));
        Arc::make_mut(&mut self.edited).extend(tiles);
    }

    /// For its nodes alone: an edited one has no samples.
    fn root(&self) -> &Tile {
        self.edited.get(&self.root_tile()).map_or(self.cache.root(), |it| &it.shell)
    }

    fn pinned(&self, id: TileId) -> Option<Arc<Tile>> {
        self.edited.get(&id).map(Swapped::get).or_else(|| self.cache.pinned(id).cloned())
    }

    fn nodes_in_memory(&self, id: TileId) -> Option<Arc<TileNodes>> {
        let tile = self
            .edited
            .get(&id)
            .map(|it| &it.shell)
            .or_else(|| self.cache.pinned(id).map(|it| &**it));
        tile.map(Tile::nodes).or_else(|| self.cache.nodes(id))
    }

    fn plan_resident(&self, request: &LodRequest, resident: &dyn Fn(TileId) -> bool) -> Selection {
        let nodes = |id: TileId| self.nodes_in_memory(id);
        Selector::new(self.layout, &self.root().nodes(), request, resident, &nodes)
            .run(|id| self.edited.contains_key(&id) || self.cache.pinned(id).is_some())
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Terrain");
        fields
            .field("layout", &self.layout)
            .field("edited", &self.edited.keys())
            .finish_non_exhaustive()
    }
}

impl Surface for Terrain {
    fn grid(&self) -> Grid {
        self.layout.grid
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        let cells = self.layout.grid.cells();
        if at.cmpgt(cells).any() {
            return None;
        }
        let id = TileId::containing(at.min(cells - 1), 0);
        let within = (at - id.origin()).as_ivec2();
        match (self.edited.get(&id), self.cache.pinned(id)) {
            (Some(edited), _) => edited.get().sample(within),
            (None, Some(tile)) => tile.sample(within),
            (None, None) => self.cache.get(id).sample(within),
        }
    }

    fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        cast_ray(self.layout, ray, &|id| self.tile(id))
    }
}
