//! The built-in models, grown from seeds.

mod boulder;
mod broadleaf;
mod conifer;
mod foliage;
mod grass;
mod mesh;
mod outcrop;
mod palm;

use std::sync::{Arc, LazyLock, OnceLock};

use fastrand::Rng;
use glam::Vec3;

use super::{Measures, Model, Shape};

/// A model that is built in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Species {
    /// A spruce or fir of about 20 m.
    Conifer,
    /// An oak or beech of about 15 m.
    Broadleaf,
    /// A coconut palm of about 13 m.
    Palm,
    /// A bush of about 1.5 m.
    Shrub,
    /// A rock of about 2 m.
    Boulder,
    /// A tuft of about 0.5 m.
    Grass,
    /// A stack of jointed beds of about 10 m, to be set into a cliff.
    Outcrop,
}

impl Species {
    /// Each of them.
    pub const ALL: [Self; 7] = [
        Self::Conifer,
        Self::Broadleaf,
        Self::Palm,
        Self::Shrub,
        Self::Boulder,
        Self::Grass,
        Self::Outcrop,
    ];
    pub(super) const SHAPES: usize = 4;

    /// Its model, which all landscapes share.
    pub fn model(self) -> Arc<Model> {
        static MODELS: LazyLock<[Arc<Model>; 7]> =
            LazyLock::new(|| Species::ALL.map(Species::unmade));
        MODELS[self as usize].clone()
    }

    /// Whether it is a conifer, a broadleaf or a palm.
    pub fn is_tree(self) -> bool {
        matches!(self, Self::Conifer | Self::Broadleaf | Self::Palm)
    }

    fn unmade(self) -> Arc<Model> {
        let (name, size, radius, color) = match self {
            Self::Conifer => ("conifer", 21.0, 3.4, foliage::NEEDLES),
            Self::Broadleaf => ("broadleaf", 16.0, 5.2, foliage::LEAVES),
            Self::Palm => ("palm", 14.0, 3.4, foliage::FRONDS),
            Self::Shrub => ("shrub", 2.2, 1.1, foliage::LEAVES),
            Self::Boulder => ("boulder", 2.4, 1.1, Vec3::splat(0.18)),
            Self::Grass => ("grass", 0.55, 0.35, foliage::BLADES),
            Self::Outcrop => ("outcrop", 10.0, 4.6, outcrop::COLOR),
        };
        let measures = Measures { size, radius, color };
        Arc::new(Model {
            name: name.into(),
            species: Some(self),
            shapes: OnceLock::new(),
            measures,
        })
    }

    pub(super) fn shapes(self) -> Vec<Shape> {
        let random = &mut Rng::with_seed(40 + self as u64);
        match self {
            Self::Conifer => conifer::shapes(random),
            Self::Broadleaf => broadleaf::trees(random),
            Self::Palm => palm::shapes(random),
            Self::Shrub => broadleaf::shrubs(random),
            Self::Boulder => boulder::shapes(random),
            Self::Grass => grass::shapes(random),
            Self::Outcrop => outcrop::shapes(random),
        }
    }
}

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
