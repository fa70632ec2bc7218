use std::sync::Arc;

use tarnfall_terrain::{Basin, Grid, Window};

use crate::{Reflection, Water, WaterTexture};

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
        window_of(&self.basin, grid)
    }
}

pub(crate) fn window_of(basin: &Basin, grid: &Grid) -> Window {
    let [first, last] = basin.corners().map(|corner| grid.sample_at(corner).as_ivec2());
    Window { level: 0, origin: first, size: (last - first).as_uvec2() + 1 }
}
