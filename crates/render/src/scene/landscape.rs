use std::sync::Arc;

use glam::Vec3;
use tarnfall_terrain::{Surface, Terrain};

use crate::{Atmosphere, Haze, Layers, Material, Sky, Water, WaterTexture, Waterfall, Zones};

/// What stays put.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Landscape {
    /// The ground.
    pub terrain: Arc<Terrain>,
    /// How the ground is coloured.
    pub material: Material,
    /// Walls under the terrain's edges, if any.
    pub plinth: Option<Plinth>,
    /// The background, which is also the ambient light.
    pub sky: Sky,
    /// Multiplies the light that the sky gives.
    pub ambient: f32,
    /// The air.
    pub haze: Haze,
    /// The lake or sea, if any.
    pub water: Option<Water>,
    /// An image that drifts over the water, if any.
    pub water_texture: Option<WaterTexture>,
    /// Any waterfalls.
    pub waterfalls: Vec<Waterfall>,
    /// The most device memory that terrain tiles may take, in bytes. 512 MiB by default.
    pub tile_memory: u64,
}

impl Landscape {
    /// `terrain` under a daylight sky, in natural layers that suit its heights and slopes.
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let layers = Layers::natural(&Zones::fitted_to(&terrain, None, None), &terrain.grid());
        Self::with_material(terrain, Material::Layers(Arc::new(layers)))
    }

    /// `terrain` under a daylight sky.
    pub fn with_material(terrain: Arc<Terrain>, material: Material) -> Self {
        Self {
            material,
            plinth: None,
            sky: Sky::Atmosphere(Atmosphere::fitted_to(&terrain)),
            ambient: 1.0,
            haze: Haze::fitted_to(&terrain),
            water: None,
            water_texture: None,
            waterfalls: Vec::new(),
            tile_memory: 512 << 20,
            terrain,
        }
    }
}

/// Walls from the terrain's edges, and from those of its holes, down to a floor.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Plinth {
    /// Metres from the lowest ground to the floor.
    pub depth: f64,
    /// Linear RGB.
    pub color: Vec3,
}

impl Plinth {
    /// Dark stone, as thick as suits the terrain's width.
    pub fn fitted_to(terrain: &Terrain) -> Self {
        let width = terrain.grid().extent().element_product().sqrt();
        Self { depth: 0.025 * width, color: Vec3::new(0.115, 0.095, 0.08) }
    }
}
