use std::sync::Arc;

use glam::{DVec3, Vec3};
use tarnfall_terrain::{Surface, Terrain};

use crate::Error;
use crate::error::require;

/// The background.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Sky {
    /// One radiance in all directions.
    Color(Vec3),
    /// A clear blue sky with the sun in it.
    Day,
    /// Stars and the Milky Way, with the [`Sun`] drawn as the moon.
    Night(Night),
    /// Six images.
    Faces(Arc<CubeFaces>),
}

/// What a [`Sky::Night`] shows.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Night {
    /// Chooses the stars.
    pub seed: u32,
    /// Multiplies the stars' brightness.
    pub stars: f32,
    /// The share of its brightness by which a star flickers, 0 to 1.
    pub twinkle: f32,
    /// Multiplies the Milky Way's brightness.
    pub milky_way: f32,
    /// Degrees across the moon; 0 hides it.
    pub moon_size: f32,
    /// Degrees from full: 90 is a half moon.
    pub moon_phase: f32,
}

impl Default for Night {
    fn default() -> Self {
        Self {
            seed: 1,
            stars: 1.0,
            twinkle: 0.35,
            milky_way: 1.0,
            moon_size: 2.2,
            moon_phase: 42.0,
        }
    }
}

/// The images of a [`Sky::Faces`].
#[derive(Debug, Clone, PartialEq)]
pub struct CubeFaces {
    pub(crate) side: u32,
    pub(crate) faces: [Vec<[u8; 4]>; 6],
}

impl CubeFaces {
    /// Takes `side`² sRGB texels for each of +X, −X, +Y, −Y, +Z and −Z, laid out as OpenGL and
    /// Vulkan cube maps are. Alpha is ignored.
    pub fn new(side: u32, mut faces: [Vec<[u8; 4]>; 6]) -> Result<Self, Error> {
        let fits = |face: &Vec<[u8; 4]>| face.len() == (side as usize).pow(2);
        require(side > 0 && faces.iter().all(fits), "faces", "six squares of one size")?;
        faces.iter_mut().flatten().for_each(|texel| texel[3] = 0);
        Ok(Self { side, faces })
    }
}

/// A light from infinitely far away: the sun or the moon.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// Degrees clockwise from north.
    pub azimuth: f64,
    /// Degrees above the horizon.
    pub elevation: f64,
    /// Linear RGB.
    pub color: Vec3,
    /// Irradiance on a surface that faces it.
    pub intensity: f32,
    /// Whether the ground shades itself.
    pub shadows: bool,
}

impl Sun {
    /// A warm afternoon sun in the west.
    pub const DAY: Self = Self {
        azimuth: 260.0,
        elevation: 18.0,
        color: Vec3::new(1.0, 0.88, 0.7),
        intensity: 6.0,
        shadows: true,
    };

    /// A cool moon in the north-west.
    pub const MOON: Self = Self {
        azimuth: 320.0,
        elevation: 28.0,
        color: Vec3::new(0.62, 0.76, 1.0),
        intensity: 0.85,
        shadows: true,
    };

    /// The unit vector towards it.
    pub fn direction(&self) -> DVec3 {
        let (azimuth, elevation) = (self.azimuth.to_radians(), self.elevation.to_radians());
        DVec3::new(azimuth.sin(), 0.0, -azimuth.cos()) * elevation.cos()
            + DVec3::Y * elevation.sin()
    }
}

/// Air that takes the colour of the horizon, and thins with height.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Haze {
    /// The share of light lost per metre at the lowest ground.
    pub density: f64,
    /// Metres over which the density falls by a factor of e.
    pub height: f64,
    /// The share of the terrain's half width over which its far edges dissolve, 0 to 1.
    pub edge_fade: f32,
}

impl Haze {
    /// No haze at all.
    pub const NONE: Self = Self { density: 0.0, height: 1.0, edge_fade: 0.0 };

    /// Enough to give depth to a view across `terrain`.
    pub fn fitted_to(terrain: &Terrain) -> Self {
        let bounds = terrain.bounds();
        let span = terrain.grid().extent().length();
        let height = (0.6 * (bounds.max.y - bounds.min.y)).max(0.005 * span);
        // Data with an outline of its own has no square edge to hide.
        let edge_fade = if terrain.has_holes() { 0.0 } else { 0.07 };
        Self { density: (0.075 / height).min(6.0 / span), height, edge_fade }
    }
}
