//! The tiles that a frame wants.

use foldhash::HashMap;
use glam::DVec2;
use tarnfall_terrain::{Grid, TileId, TileLayout};

use super::pages::{page_level, tiles_under};

#[derive(Clone, Default)]
pub(crate) struct Needs(pub(super) HashMap<TileId, Need>);

#[derive(Clone, Copy)]
pub(super) struct Need {
    /// Metres from the eye.
    pub distance: f64,
    /// Whether shaders read its ambient light.
    pub is_lit: bool,
}

impl Needs {
    /// `distance` is in metres from the eye.
    pub fn add(&mut self, tile: TileId, distance: f64) {
        self.entry(tile, distance);
    }

    pub fn add_all(&mut self, Self(others): &Self) {
        for (&tile, other) in others {
            self.entry(tile, other.distance).is_lit |= other.is_lit;
        }
    }

    /// Adds the tiles of `level` under the grid samples of `span`.
    pub fn add_level(&mut self, grid: &Grid, level: u32, span: [DVec2; 2], distance: f64) {
        tiles_under(grid, level, span).for_each(|tile| self.add(tile, distance));
    }

    /// Adds the tiles that light is looked up in, for the grid samples of `span`. They lie from `distance`
    /// to `furthest` metres from an eye whose pixels are `pixel_angle` radians across.
    pub fn add_light(
        &mut self,
        layout: TileLayout,
        span: [DVec2; 2],
        [distance, furthest]: [f64; 2],
        pixel_angle: f64,
    ) {
        let root = f64::from(layout.root().level);
        let level = |metres: f64| page_level(&layout.grid, metres * pixel_angle).min(root);
        for level in level(distance) as u32..=level(furthest).ceil() as u32 {
            tiles_under(&layout.grid, level, span)
                .for_each(|tile| self.entry(tile, distance).is_lit = true);
        }
    }

    fn entry(&mut self, tile: TileId, distance: f64) -> &mut Need {
        let need = self.0.entry(tile).or_insert(Need { distance, is_lit: false });
        need.distance = need.distance.min(distance);
        need
    }
}
