//! The background, and the light that it gives.

mod cube;
mod daylight;
mod image;
mod light;
mod model;
mod night;
mod overcast;
mod scattering;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};
use tarnfall_terrain::{Sunbeam, Surface, Terrain};

pub use cube::{FACES, Face};
pub use image::{Panorama, SkyImage, SkyTexels};
pub use light::{Illumination, SkyLight};
pub use model::SkyModel;

/// The background.
#[derive(Debug, Clone, PartialEq)]
pub enum Sky {
    /// One radiance in all directions.
    Color(Vec3),
    /// Air, by day or night.
    Atmosphere(Atmosphere),
    /// Stars and the Milky Way, with the [`Sun`] drawn as the moon.
    Night(Night),
    /// An image.
    Image(ImageSky),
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

/// The Earth's air, lit by the [`Sun`], whose light it dims and reddens. As that sets, the stars and
/// the moon take over. Its radiance is scaled as a camera would expose it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Atmosphere {
    /// Dust and droplets, up to 100: 1 is a very clear day and 10 a murky one.
    pub turbidity: f32,
    /// What shows after dark.
    pub night: Night,
    /// What lights the ground after dark.
    pub moon: Sun,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self { turbidity: 1.5, night: Night::default(), moon: Sun::MOON }
    }
}

/// A photographed or painted sky.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ImageSky {
    /// What it shows.
    pub image: Arc<SkyImage>,
    /// Multiplies its radiance.
    pub brightness: f32,
    /// Degrees clockwise, seen from above, by which it is turned at time 0.
    pub rotation: f64,
    /// Degrees a second by which it turns on.
    pub drift: f64,
}

impl ImageSky {
    /// `image` as it is, at rest.
    pub fn new(image: SkyImage) -> Self {
        Self { image: Arc::new(image), brightness: 1.0, rotation: 0.0, drift: 0.0 }
    }

    /// The cosine and sine of its turn at `time` seconds.
    pub fn turn_at(&self, time: f64) -> Vec2 {
        DVec2::from_angle((self.rotation + self.drift * time).to_radians()).as_vec2()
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
    /// Degrees across it, from 0 to 45. A larger one casts softer shadows.
    pub size: f64,
    /// Whether the ground shades itself.
    pub shadows: bool,
}

impl Sun {
    /// An afternoon sun in the west, as it is above the air.
    pub const DAY: Self = Self {
        azimuth: 260.0,
        elevation: 22.0,
        color: Vec3::new(1.0, 0.97, 0.93),
        intensity: 8.0,
        size: Sunbeam::TRUE_SIZE,
        shadows: true,
    };

    /// A cool moon in the north-west.
    pub const MOON: Self = Self {
        azimuth: 320.0,
        elevation: 28.0,
        color: Vec3::new(0.62, 0.76, 1.0),
        intensity: 0.85,
        size: Sunbeam::TRUE_SIZE,
        shadows: true,
    };

    /// The same, moved to stand along `direction`.
    pub fn towards(self, direction: DVec3) -> Self {
        let azimuth = direction.x.atan2(-direction.z).to_degrees().rem_euclid(360.0);
        let elevation = direction.y.atan2(direction.x.hypot(direction.z)).to_degrees();
        Self { azimuth, elevation, ..self }
    }

    /// The same, `hours` later on its daily circle as seen from `latitude` degrees north.
    pub fn after(self, hours: f64, latitude: f64) -> Self {
        if hours == 0.0 {
            return self;
        }
        let pole = Self { azimuth: 0.0, elevation: latitude, ..self }.direction();
        self.towards(self.direction().rotate_axis(pole, (-15.0 * hours).to_radians()))
    }

    /// Its direction and size.
    pub fn beam(&self) -> Sunbeam {
        Sunbeam { to_sun: self.direction(), size: self.size }
    }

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

    /// Less of it, for `terrain` seen whole on a plinth.
    pub fn for_model_of(terrain: &Terrain) -> Self {
        let haze = Self::fitted_to(terrain);
        Self { density: (0.7 * haze.density).min(3e-5), ..haze }
    }

    /// Enough to give depth to a view across `terrain`.
    pub fn fitted_to(terrain: &Terrain) -> Self {
        let bounds = terrain.bounds();
        let span = terrain.grid().extent().length();
        let height = (0.6 * (bounds.max.y - bounds.min.y)).max(0.005 * span);
        // Data with an outline of its own has no square edge to hide.
        let edge_fade = if terrain.has_holes() { 0.0 } else { 0.07 };
        Self { density: (0.05 / height).min((0.6 / span).max(4e-5)), height, edge_fade }
    }
}
