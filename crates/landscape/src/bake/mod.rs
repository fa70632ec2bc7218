//! What a renderer derives from a [`Landscape`](crate::Landscape) on the CPU: the maps of its
//! tiles, the light of its sky and the patterns that shaders read. You need this module only to
//! write a renderer.

mod lighting;
mod recipe;
mod stains;

use half::f16;
use half::slice::HalfFloatSliceExt;

pub use crate::patterns::{Billows, PATTERN_PERIOD, Pattern};
pub use crate::sky::{FACES, Face, Illumination, SkyLight, SkyModel, SkyTexels};
pub use crate::texture::HALF_MAX;
pub use lighting::{AmbientMaps, COLOR_LEVELS, Lighting, SUN_IN_REFERENCE, ShadowMaps};
pub use recipe::{GroundMaps, Mips, Recipe, slopes_of};

fn halves(mut values: Vec<f32>) -> Vec<f16> {
    values.iter_mut().for_each(|value| *value = value.clamp(-HALF_MAX, HALF_MAX));
    let mut halves = vec![f16::ZERO; values.len()];
    halves.convert_from_f32_slice(&values);
    halves
}
