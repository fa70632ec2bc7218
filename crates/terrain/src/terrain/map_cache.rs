//! Keeps derived maps between runs, marked with what they were made from.

use std::collections::BTreeSet;
use std::hash::Hasher;

use glam::I64Vec2;
use twox_hash::XxHash3_64;

use crate::{Surface, Survey, Tile, TileId, Window};

/// Names a derived map. A cache keeps one map for each key.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MapKey {
    /// What it shows, such as "sunlight".
    pub kind: String,
    /// Where it lies.
    pub tile: TileId,
}

/// A derived map as it is stored.
#[derive(Debug, Clone, PartialEq)]
pub struct DerivedMap {
    /// The heights that were read to make it.
    pub windows: Vec<Window>,
    /// A hash of those heights and of all else that it was made from.
    pub made_from: u64,
    /// The map, in its maker's own layout.
    pub bytes: Vec<u8>,
}

/// A store of derived maps, called on worker threads. It may forget any of them, and need not
/// know when one is stale: [`Survey::cached`] checks.
pub trait MapCache: Send + Sync {
    /// The map last put under `key`.
    fn get(&self, key: &MapKey) -> Option<DerivedMap>;

    /// Keeps `map` in place of any other under `key`.
    fn put(&self, key: MapKey, map: DerivedMap);
}

/// A stored footprint that spans more tiles than this is not worth checking.
const MAX_TILES_READ: usize = 1024;

impl Survey<'_> {
    /// The bytes that `make` returns, from `cache` if it has them for the same ground and `recipe`.
    /// The footprint grows in the same way in either case.
    ///
    /// `recipe` must hold everything but the terrain that they depend on: the sun's direction, the
    /// layers, and a version of the code that makes them.
    pub fn cached(
        &mut self,
        cache: &dyn MapCache,
        key: MapKey,
        recipe: &[u8],
        make: impl FnOnce(&mut Self) -> Vec<u8>,
    ) -> Vec<u8> {
        let is_fresh =
            |map: &DerivedMap| self.provenance(&map.windows, recipe) == Some(map.made_from);
        if let Some(map) = cache.get(&key).filter(is_fresh) {
            self.footprint.0.extend(map.windows);
            return map.bytes;
        }
        let known = self.footprint.0.len();
        let bytes = make(self);
        let windows = self.footprint.0[known..].to_vec();
        if let Some(made_from) = self.provenance(&windows, recipe) {
            cache.put(key, DerivedMap { windows, made_from, bytes: bytes.clone() });
        }
        bytes
    }

    fn provenance(&self, windows: &[Window], recipe: &[u8]) -> Option<u64> {
        let (grid, bounds) = (self.terrain.grid(), self.terrain.bounds());
        let mut hasher = XxHash3_64::new();
        hasher.write(recipe);
        // The relief decides how far shadows are followed.
        let whole = [grid.cell_size(), grid.extent()].map(|it| it.to_array());
        for number in whole.as_flattened().iter().chain(&[bounds.max.y - bounds.min.y]) {
            hasher.write(&number.to_le_bytes());
        }
        let mut tiles = BTreeSet::new();
        for window in windows {
            tiles.extend(self.tiles_under(window).take(MAX_TILES_READ + 1));
            if tiles.len() > MAX_TILES_READ {
                return None;
            }
        }
        for id in tiles {
            hasher.write(&self.terrain.tile(id)?.digest().to_le_bytes());
        }
        Some(hasher.finish())
    }

    fn tiles_under(&self, window: &Window) -> impl Iterator<Item = TileId> + use<> {
        let level = (window.level.max(0) as u32).min(self.terrain.root_tile().level);
        let last_tile = self.terrain.layout().size(level).as_i64vec2() - 1;
        let origin = window.origin.as_i64vec2();
        let [first, last] = [origin, origin + window.size.as_i64vec2() - 1]
            .map(|at| (at / i64::from(Tile::CELLS)).clamp(I64Vec2::ZERO, last_tile).as_uvec2());
        (first.y..=last.y).flat_map(move |row| {
            (first.x..=last.x).map(move |column| TileId { level, column, row })
        })
    }
}
