use std::sync::Arc;

use glam::DVec2;
use tarnfall_terrain::{Basin, Grid, Window};

use crate::{Landscape, Reflection, Water, WaterTexture};

/// Water at a level of its own, in one hollow.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// The ground that it covers.
    pub basin: Arc<Basin>,
    /// Its look, and the height at which it is drawn. Its mist lies over it alone.
    pub water: Water,
    /// An image that drifts over it, if any.
    pub texture: Option<WaterTexture>,
    /// How it reflects, if not as the frame's settings say.
    pub reflection: Option<Reflection>,
}

impl Lake {
    /// Clear, lightly rippled water up to the level of `basin`.
    pub fn new(basin: Arc<Basin>) -> Self {
        Self { water: Water::new(basin.level()), basin, texture: None, reflection: None }
    }

    /// The samples of `grid` under it and along its shore.
    pub fn window(&self, grid: &Grid) -> Window {
        let [first, last] = self.basin.corners().map(|it| grid.sample_at(it).as_ivec2());
        Window { level: 0, origin: first, size: (last - first).as_uvec2() + 1 }
    }
}

impl Landscape {
    /// The height in metres at which the lake that covers an XZ position is drawn, or else the
    /// [`Landscape::water`], unless the place is in a dry basin. The ground there may be higher.
    pub fn water_level_at(&self, position: DVec2) -> Option<f64> {
        let lakes = self.lakes.iter().filter(|it| it.basin.covers(position));
        let sea = self.water.filter(|_| !self.is_in_dry_basin(position));
        lakes.map(|it| it.water).chain(sea).map(|it| it.level).reduce(f64::max)
    }

    /// The same, or the height of a river that runs over the position if that is more.
    pub fn water_surface_at(&self, position: DVec2) -> Option<f64> {
        let rivers = self.rivers.iter().filter_map(|river| river.level_at(position));
        rivers.chain(self.water_level_at(position)).reduce(f64::max)
    }
}
