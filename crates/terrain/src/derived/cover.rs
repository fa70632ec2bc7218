//! What grows or lies where, as data.

use std::sync::Arc;

use glam::Vec3;

use crate::{BlendMap, Grid};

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

/// One layer. Its share at a place is the product of its opacity, its bands and its blend map.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CoverLayer {
    /// What [`Paint`](crate::Paint) knows it by.
    pub name: String,
    /// Its mean albedo in linear RGB, for the composite map.
    pub color: Vec3,
    /// From 0 to 1.
    pub opacity: f32,
    /// Painted weights, if any.
    pub blend_map: Option<Arc<BlendMap>>,
    /// In metres.
    pub altitude: Band,
    /// In degrees.
    pub slope: Band,
    /// Degrees by which the ground four cells around rises: above 0 in hollows, below on crests.
    pub curvature: Band,
    /// The share of the sky that is hidden, 0 to 1: high in valleys.
    pub shelter: Band,
    /// Metres by which noise moves the altitude band. Hollows and north faces count as higher.
    pub ragged: f32,
    /// From 0 to 1: the share that noise takes away, in patches.
    pub patchy: f32,
}

/// A range of values. The share is a half at each end, and runs from 0 to 1 across `fade`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Band {
    /// The lower end; may be −∞.
    pub from: f32,
    /// The upper end; may be ∞.
    pub to: f32,
    /// In the same unit.
    pub fade: f32,
}

impl Band {
    /// Every value.
    pub const ALL: Self = Self::above(f32::NEG_INFINITY, 0.0);

    /// All values over `from`.
    pub const fn above(from: f32, fade: f32) -> Self {
        Self { from, to: f32::INFINITY, fade }
    }

    /// All values under `to`.
    pub const fn below(to: f32, fade: f32) -> Self {
        Self { from: f32::NEG_INFINITY, to, fade }
    }
}

impl CoverLayer {
    /// A layer that covers everything.
    pub fn new(color: Vec3) -> Self {
        Self {
            name: String::new(),
            color,
            opacity: 1.0,
            blend_map: None,
            altitude: Band::ALL,
            slope: Band::ALL,
            curvature: Band::ALL,
            shelter: Band::ALL,
            ragged: 0.0,
            patchy: 0.0,
        }
    }
}

impl Cover {
    /// The level that shows all of its blend maps' detail on `grid`, from 0 down to −3.
    pub fn finest_level(&self, grid: &Grid) -> i32 {
        let maps = self.layers.iter().flat_map(|layer| &layer.blend_map);
        let per_cell =
            maps.map(|map| (map.size().as_dvec2() / grid.cells().as_dvec2()).max_element());
        -(per_cell.fold(1.0, f64::max).log2().round() as i32).min(3)
    }
}
