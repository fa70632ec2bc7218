//! Fills the voids of a terrain too large to hold. Tiles already run on smoothly under their holes,
//! so filling one is only forgetting that it is a hole.

use std::sync::Arc;

use glam::{IVec2, UVec2};

use crate::{Error, Map, Terrain, Tile, TileFault, TileId, TileLayout, TileSource, Window, voids};

/// Cells on a side of the heights in which outlines are told from small voids.
const SURVEYED_CELLS: u32 = 2048;

impl Terrain {
    /// [`Heightfield::fill_voids`](crate::Heightfield::fill_voids) for tiles as they are paged in.
    /// `budget` bytes of them are kept.
    pub fn with_voids_filled(&self, budget: u64) -> Result<Self, Error> {
        Self::paged(Arc::new(Unholed { original: self.clone(), outlines: None }), budget)
    }

    /// The same for [`Heightfield::fill_small_voids`](crate::Heightfield::fill_small_voids).
    pub fn with_small_voids_filled(&self, budget: u64) -> Result<Self, Error> {
        let heights = self.overview(SURVEYED_CELLS);
        let mut outlines = Map::filled(heights.window, false);
        for index in voids::outlines(&heights.texels, heights.window.size.x as usize) {
            outlines.texels[index as usize] = true;
        }
        let outlines = outlines.texels.contains(&true).then_some(outlines);
        let floor = self.empty_floor().filter(|_| outlines.is_some());
        self.altered(Unholed { original: self.clone(), outlines }, floor, budget)
    }
}

struct Unholed {
    original: Terrain,
    /// The coarse samples that stay holes, if any do.
    outlines: Option<Map<bool>>,
}

impl Unholed {
    /// Whether an outline touches the coarse cells from the grid's sample `first` to `last`.
    fn meets_outline(&self, first: IVec2, last: IVec2) -> bool {
        self.outlines.as_ref().is_some_and(|outlines| {
            let Window { level, size, .. } = outlines.window;
            let coarse = |at: IVec2| (at >> level).clamp(IVec2::ZERO, size.as_ivec2() - 1);
            let (first, last) = (coarse(first), coarse(last + (1 << level) - 1));
            let mut texels =
                (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
            texels.any(|at| outlines.get(at) == Some(true))
        })
    }
}

impl TileSource for Unholed {
    fn layout(&self) -> TileLayout {
        self.original.layout()
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        let tile = self.original.sound_tile(id)?;
        let (has_data, stride) = (&tile.samples.sample_has_data, 1 << id.level);
        let corner = id.origin().as_ivec2() - Tile::BORDER as i32 * stride;
        let is_at_outline = self.meets_outline(corner, corner + Tile::SIDE as i32 * stride);
        let is_whole = !tile.nodes().covers_holes() && has_data.is_empty();
        let is_outside = is_at_outline && !has_data.is_empty() && !has_data.contains(&true);
        if is_whole || is_outside {
            return Ok(tile);
        }
        let mut parts = tile.to_parts();
        let unmask = |mask: &mut Vec<bool>, side: u32, reach: i32| {
            for (index, has_data) in (0..).zip(mask).filter(|(_, has_data)| !**has_data) {
                let first = corner + UVec2::new(index % side, index / side).as_ivec2() * stride;
                *has_data = !self.meets_outline(first, first + reach);
            }
        };
        unmask(&mut parts.sample_has_data, Tile::SIDE, 0);
        unmask(&mut parts.cell_has_data, Tile::SIDE - 1, stride);
        if !parts.cell_has_data.contains(&false) && !parts.sample_has_data.contains(&false) {
            (parts.sample_has_data, parts.cell_has_data) = Default::default();
        }
        parts.covers_holes &= is_at_outline;
        let tile = Tile::from_parts(&self.layout(), id, parts);
        tile.map(Arc::new).map_err(|error| TileFault::new(id, format!("cannot be filled: {error}")))
    }
}
