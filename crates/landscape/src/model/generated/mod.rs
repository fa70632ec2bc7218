//! The built-in models, grown from seeds.

pub(super) mod boulder;
pub(crate) mod bridge;
pub(super) mod broadleaf;
pub(super) mod cactus;
pub(super) mod conifer;
pub(super) mod cottage;
pub(super) mod foliage;
pub(super) mod grass;
pub(super) mod masonry;
mod mesh;
pub(super) mod outcrop;
pub(super) mod palm;
pub(super) mod wall;

use fastrand::Rng;
use glam::Vec3;

/// Draws from a generator.
trait Chance {
    fn between(&mut self, least: f32, most: f32) -> f32;

    /// A unit vector.
    fn direction(&mut self) -> Vec3 {
        let (y, turn) = (self.between(-1.0, 1.0), self.between(0.0, std::f32::consts::TAU));
        level(turn) * (1.0 - y * y).sqrt() + Vec3::Y * y
    }
}

impl Chance for Rng {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.f32()
    }
}

/// Radians that spread any number of things evenly round an axis.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The level unit vector at an angle in radians.
fn level(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}
