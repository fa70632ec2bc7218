use glam::{DVec3, Vec3};

use crate::error::require;
use crate::{Error, Settings, Sun};

/// What changes from one picture to the next.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Where the picture is taken from.
    pub camera: Camera,
    /// Seconds; moves the water, the falls and the stars.
    pub time: f64,
    /// The sun, or under a [`crate::Sky::Night`] the moon.
    pub sun: Sun,
    /// Whether it is one of many in which the sun moves. Light from the sky and from other ground then follows
    /// the sun in steps of a few degrees, which costs far less. Shadows are exact in any case.
    pub is_sun_moving: bool,
    /// The point lights, where they are at this time.
    pub lights: Vec<Light>,
    /// The share of the landscape's route that has been travelled, and is drawn; 1 by default.
    pub travelled: f64,
    /// How to draw it.
    pub settings: Settings,
}

impl Frame {
    /// A frame at time 0, with an afternoon sun, no lights and the default settings.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            time: 0.0,
            sun: Sun::DAY,
            is_sun_moving: false,
            travelled: 1.0,
            lights: Vec::new(),
            settings: Settings::default(),
        }
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let Camera { eye, target, fov, curvature } = self.camera;
        require((0.0..=1e-3).contains(&curvature), "curvature", "from 0 to 0.001")?;
        require(eye.abs().cmple(DVec3::splat(1e12)).all(), "eye", "within 1e12 m of the origin")?;
        require(target.is_finite() && target != eye, "target", "a point other than the eye")?;
        require((0.01..=179.0).contains(&fov), "fov", "from 0.01 to 179 degrees")?;
        require(self.time.is_finite(), "time", "a number")?;
        let Sun { azimuth, elevation, color, intensity, .. } = self.sun;
        require(
            (azimuth + elevation).is_finite() && (color * intensity).is_finite(),
            "sun",
            "finite",
        )?;
        require((0.0..=45.0).contains(&self.sun.size), "size", "from 0 to 45 degrees")?;
        require(self.lights.iter().all(Light::is_valid), "lights", "finite and not negative")?;
        self.settings.check()
    }
}

/// An upright pinhole camera.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is, in metres.
    pub eye: DVec3,
    /// The point at the picture's centre, in metres.
    pub target: DVec3,
    /// The vertical field of view, in degrees.
    pub fov: f64,
    /// Metres by which the land drops, over the square of its level distance from the eye. 0, a
    /// flat world, by default.
    pub curvature: f64,
}

impl Camera {
    /// The Earth's, less the 13% by which its air bends light after it.
    pub const EARTH_CURVATURE: f64 = (1.0 - 0.13) / (2.0 * 6_371_000.0);

    /// Where a point seems to be, once the land is bent.
    pub fn bent(&self, point: DVec3) -> DVec3 {
        point - DVec3::Y * self.curvature * (point - self.eye).with_y(0.0).length_squared()
    }

    /// A camera at `eye` that looks at `target`, with a vertical field of view in degrees.
    pub fn new(eye: DVec3, target: DVec3, fov: f64) -> Self {
        Self { eye, target, fov, curvature: 0.0 }
    }
}

/// A point light, and the glowing sphere that shows where it is.
///
/// At `d` metres its irradiance is `color × intensity / d² × (1 − (d / range)⁴)²`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its centre, in metres.
    pub position: DVec3,
    /// Linear RGB.
    pub color: Vec3,
    /// Irradiance at one metre.
    pub intensity: f32,
    /// Metres at which it has faded to nothing.
    pub range: f32,
    /// Of the sphere, in metres; 0 hides it.
    pub radius: f32,
    /// The most radiance that the sphere shows, so that it keeps its colour. 20 by default.
    pub glow: f32,
    /// Whether the ground stops it. True by default.
    pub shadows: bool,
}

impl Light {
    /// A light with no sphere.
    pub fn new(position: DVec3, color: Vec3, intensity: f32, range: f32) -> Self {
        Self { position, color, intensity, range, radius: 0.0, glow: 20.0, shadows: true }
    }

    fn is_valid(&self) -> bool {
        let amounts = [self.intensity, self.range, self.radius, self.glow];
        let mut amounts = amounts.into_iter().chain(self.color.to_array());
        self.position.is_finite() && amounts.all(|amount| (0.0..=1e15).contains(&amount))
    }
}
