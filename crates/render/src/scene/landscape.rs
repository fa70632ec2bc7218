use std::sync::Arc;

use glam::Vec3;
use tarnfall_terrain::Terrain;

use crate::{Haze, Sky, Sun, Water, Waterfall};

/// What stays put.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Landscape {
    /// The ground.
    pub terrain: Arc<Terrain>,
    /// How the ground is coloured.
    pub material: Material,
    /// The background, which is also the ambient light.
    pub sky: Sky,
    /// Multiplies the light that the sky gives.
    pub ambient: f32,
    /// The sun or the moon.
    pub sun: Sun,
    /// The air.
    pub haze: Haze,
    /// The lake or sea, if any.
    pub water: Option<Water>,
    /// Any waterfalls.
    pub waterfalls: Vec<Waterfall>,
    /// The most device memory that terrain tiles may take, in bytes. 512 MiB by default.
    pub tile_memory: u64,
}

impl Landscape {
    /// `terrain` by daylight, coloured by height and slope.
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self {
            material: Material::Alpine(Alpine::fitted_to(&terrain)),
            sky: Sky::Day,
            ambient: 1.0,
            sun: Sun::DAY,
            haze: Haze::fitted_to(&terrain),
            water: None,
            waterfalls: Vec::new(),
            tile_memory: 512 << 20,
            terrain,
        }
    }
}

/// How the ground is coloured.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Material {
    /// Plain diffuse, with this albedo.
    Flat(Vec3),
    /// Meadow, forest, rock and snow, by height and slope.
    Alpine(Alpine),
}

/// Where the zones of [`Material::Alpine`] lie.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Alpine {
    /// The height at which forest gives way to heath, in metres.
    pub tree_line: f64,
    /// The height from which snow lies, in metres.
    pub snow_line: f64,
    /// The slope from which rock is bare, in degrees.
    pub cliff_angle: f64,
}

impl Alpine {
    /// Zones that suit the heights and slopes that `terrain` has.
    pub fn fitted_to(terrain: &Terrain) -> Self {
        use tarnfall_terrain::Surface;
        const PROBES: u32 = 64;
        let cells = terrain.grid().cells();
        let mut slopes: Vec<f64> = (0..PROBES * PROBES)
            .map(|index| glam::UVec2::new(index % PROBES, index / PROBES) * cells / (PROBES - 1))
            .filter_map(|at| terrain.sample_normal(at))
            .map(|normal| normal.y.acos().to_degrees())
            .collect();
        slopes.sort_by(f64::total_cmp);
        let steep = slopes.get(slopes.len() * 94 / 100).copied().unwrap_or_default();
        let bounds = terrain.bounds();
        let at = |share: f64| bounds.min.y + (bounds.max.y - bounds.min.y).max(1.0) * share;
        Self { tree_line: at(0.56), snow_line: at(0.82), cliff_angle: steep.clamp(25.0, 60.0) }
    }
}
