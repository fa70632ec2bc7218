//! Queries that walk down the pyramid as far as there are tiles.

use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use crate::{Bounds, Grid, Ray, RayHit, Surface, Terrain, Tile, TileId, TileLayout};

/// A terrain's surface as the finest tiles now in memory give it. Its queries never wait, and are
/// exact wherever the full-detail tiles are there.
#[derive(Debug, Clone, Copy)]
pub struct Resident<'a>(pub(crate) &'a Terrain);

impl Resident<'_> {
    /// The tile at `id`, if it is in memory.
    pub fn tile(&self, id: TileId) -> Option<Arc<Tile>> {
        self.0.tile_in_memory(id)
    }
}

impl Surface for Resident<'_> {
    fn grid(&self) -> Grid {
        self.0.grid()
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        let cells = self.grid().cells();
        if at.cmpgt(cells).any() {
            return None;
        }
        let tile = (0..=self.0.root_tile().level).find_map(|level| {
            self.0.tile_in_memory(TileId::containing(at.min(cells - 1), level))
        })?;
        let within = (at - tile.id().origin()).as_dvec2() / f64::from(1 << tile.id().level);
        let ground = tile.interpolated(within);
        ground.has_data.then_some(ground.height)
    }

    fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        cast_ray(self.0.layout(), ray, &|id| self.0.tile_in_memory(id))
    }
}

/// Skips each tile whose box the ray misses. Where `fetch` has no tile, its parent's triangles count.
pub(crate) fn cast_ray(
    layout: TileLayout,
    ray: Ray,
    fetch: &dyn Fn(TileId) -> Option<Arc<Tile>>,
) -> Option<RayHit> {
    let ray = Ray { direction: ray.direction.try_normalize()?, ..ray };
    let root = fetch(layout.root()).filter(|_| ray.origin.is_finite())?;
    let distance = Caster { layout, ray, fetch }.through(&root)?;
    Some(RayHit { distance, position: ray.origin + ray.direction * distance })
}

struct Caster<'a> {
    layout: TileLayout,
    ray: Ray,
    fetch: &'a dyn Fn(TileId) -> Option<Arc<Tile>>,
}

/// Metres by which boxes are grown, so that rounding lets no ray slip between them.
const MARGIN: f64 = 1e-4;

impl Caster<'_> {
    fn through(&self, tile: &Tile) -> Option<f64> {
        if tile.nodes().whole().is_empty() {
            return None;
        }
        if tile.id().level == 0 {
            return self.on_triangles(tile, tile.id());
        }
        let entered = |child: TileId| Some((self.entry(&self.bounds(child, tile))?, child));
        let mut children = Vec::from_iter(self.layout.children(tile.id()).filter_map(entered));
        children.sort_by(|a, b| a.0.total_cmp(&b.0));
        children.into_iter().find_map(|(_, child)| match (self.fetch)(child) {
            Some(finer) => self.through(&finer),
            None => self.on_triangles(tile, child),
        })
    }

    /// A box around `part`, which is `tile` or one of its children.
    fn bounds(&self, part: TileId, tile: &Tile) -> Bounds {
        let (grid, node) = (self.layout.grid, tile.nodes().whole());
        let last = (part.origin() + (Tile::CELLS << part.level)).min(grid.cells());
        Bounds {
            min: grid.point_of(part.origin(), node.lowest) - MARGIN,
            max: grid.point_of(last, node.highest) + MARGIN,
        }
    }

    /// Metres along the ray to where it is first in `bounds`.
    fn entry(&self, bounds: &Bounds) -> Option<f64> {
        let Ray { origin, direction } = self.ray;
        let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - origin) / direction);
        let enter = low.min(high).max_element().max(0.0);
        (enter <= low.max(high).min_element()).then_some(enter)
    }

    fn on_triangles(&self, tile: &Tile, part: TileId) -> Option<f64> {
        let (grid, level) = (self.layout.grid, tile.id().level);
        let cells = self.layout.cells_of(part).map(|it| it.div_ceil(1 << (level - part.level)));
        let corner = (part.origin() - tile.id().origin()) >> level;
        let patch = TileCells { tile, corner, grid: grid.coarsened(level, cells) };
        let centre: DVec2 = grid.position_of(part.origin().as_dvec2()) + patch.grid.extent() / 2.0;
        let origin = self.ray.origin - DVec3::new(centre.x, 0.0, centre.y);
        let hit = patch.cast_ray(Ray { origin, ..self.ray })?;
        let is_on_grid = (hit.position.xz() + centre).cmple(grid.extent() / 2.0 + MARGIN).all();
        is_on_grid.then_some(hit.distance)
    }
}

/// Some of a tile's cells, as a surface centred on the origin.
struct TileCells<'a> {
    tile: &'a Tile,
    corner: UVec2,
    grid: Grid,
}

impl Surface for TileCells<'_> {
    fn grid(&self) -> Grid {
        self.grid
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        self.tile.sample((self.corner + at).as_ivec2())
    }
}
