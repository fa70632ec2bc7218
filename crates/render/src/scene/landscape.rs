use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DAffine2, Vec3};
use tarnfall_gpu::Extent;
use tarnfall_terrain::{Surface, Terrain};

use crate::error::require;
use crate::{Error, Haze, Sky, Sun, Water, Waterfall, srgb};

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
            material: Material::Alpine(Alpine::fitted_to(
                &*terrain,
                terrain.bounds().min.y..=terrain.bounds().max.y,
            )),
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
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Material {
    /// Plain diffuse, with this albedo.
    Flat(Vec3),
    /// Meadow, forest, rock and snow, by height and slope.
    Alpine(Alpine),
    /// An image.
    ColorMap(Arc<ColorMap>),
}

/// An image, and where it lies on the terrain.
#[derive(Debug, Clone, PartialEq)]
pub struct ColorMap {
    pub(crate) extent: Extent,
    pub(crate) pixels: Vec<[u8; 4]>,
    pub(crate) to_texture: DAffine2,
    pub(crate) outside: Vec3,
}

impl ColorMap {
    /// Takes sRGB `pixels`, row by row from the top. `to_texture` maps the terrain, (0, 0) at its
    /// north-west sample to (1, 1) at its south-east one, onto the image, (0, 0) at its top left
    /// corner to (1, 1). Ground beyond the image has the sRGB `outside`.
    pub fn new(
        extent: Extent,
        pixels: Vec<[u8; 4]>,
        to_texture: DAffine2,
        outside: [u8; 4],
    ) -> Result<Self, Error> {
        require(
            !pixels.is_empty() && pixels.len() == extent.area(),
            "pixels",
            "as many as the extent has",
        )?;
        Ok(Self { extent, pixels, to_texture, outside: srgb::decode(outside) })
    }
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
    /// Zones that suit the slopes of `terrain`, whose `heights` are in metres.
    pub fn fitted_to(terrain: &impl Surface, heights: RangeInclusive<f64>) -> Self {
        const PROBES: u32 = 64;
        let cells = terrain.grid().cells();
        let mut slopes: Vec<f64> = (0..PROBES * PROBES)
            .map(|index| glam::UVec2::new(index % PROBES, index / PROBES) * cells / (PROBES - 1))
            .filter_map(|at| terrain.sample_normal(at))
            .map(|normal| normal.y.acos().to_degrees())
            .collect();
        slopes.sort_by(f64::total_cmp);
        let steep = slopes.get(slopes.len() * 94 / 100).copied().unwrap_or_default();
        let at = |share: f64| heights.start() + (heights.end() - heights.start()).max(1.0) * share;
        Self { tree_line: at(0.56), snow_line: at(0.82), cliff_angle: steep.clamp(25.0, 60.0) }
    }
}
