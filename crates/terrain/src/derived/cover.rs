//! What grows or lies where, as data.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::{IVec2, Vec3};

use crate::{ClimateMap, ClimateRule, Grid, Mask};

/// Layers of ground cover, from the lowest up.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Cover {
    /// The first shows wherever no other does.
    pub layers: Vec<CoverLayer>,
    /// How their shares become weights.
    pub mixing: Mixing,
    /// Chooses the noise of `ragged` and `patchy` layers.
    pub seed: u64,
    /// Doubles the size of that noise this many times, for ground whose cells are finer than its source's.
    pub noise_level: u8,
    /// Is added to each sample's column and row to find that noise, so that crops of a file can agree.
    pub noise_origin: IVec2,
    /// What the layers' climate rules read. Without one it is [temperate](crate::LocalClimate::TEMPERATE).
    pub climate: Option<Arc<ClimateMap>>,
}

/// How the layers' shares become weights that sum to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Mixing {
    /// Each is painted over those before it, as in Ogre.
    #[default]
    Over,
    /// Each is divided by their sum, as for a splat map. A first layer with no blend map takes
    /// only what the others leave.
    Sum,
}

/// One layer: a [`Mask`] with a name and a colour. The mask's fields can be reached as its own.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CoverLayer {
    /// What [`Paint`](crate::Paint) knows it by.
    pub name: String,
    /// Its mean albedo in linear RGB, for the composite map.
    pub color: Vec3,
    /// Its share at each place.
    pub mask: Mask,
    /// It multiplies that.
    pub climate: ClimateRule,
}

impl CoverLayer {
    /// A layer that covers everything.
    pub fn new(color: Vec3) -> Self {
        Self { name: String::new(), color, mask: Mask::default(), climate: ClimateRule::default() }
    }
}

impl Deref for CoverLayer {
    type Target = Mask;

    fn deref(&self) -> &Mask {
        &self.mask
    }
}

impl DerefMut for CoverLayer {
    fn deref_mut(&mut self) -> &mut Mask {
        &mut self.mask
    }
}

impl Cover {
    /// The level that shows all of its blend maps' detail on `grid`, from 0 down to −3.
    pub fn finest_level(&self, grid: &Grid) -> i32 {
        let parts = self.layers.iter().flat_map(|layer| layer.parts());
        let maps = parts.flat_map(|part| &part.blend_map);
        let per_cell =
            maps.map(|map| (map.size().as_dvec2() / grid.cells().as_dvec2()).max_element());
        -(per_cell.fold(1.0, f64::max).log2().round() as i32).min(3)
    }
}
