//! Maps derived from the heights: normals, shadows, ambient light and ground cover.
//!
//! Each texel is a function of its place and level alone, whichever window it is computed in. So
//! neighbouring tiles agree to the bit, and a region derived again equals a full rebuild.

mod ambient;
mod area;
mod blend_map;
mod climate;
mod cover;
mod edge_tree;
mod mask;
mod on_heights;
mod penumbra;
mod sites;
mod skylight;
mod sunlight;
mod weights;

use crate::float::larger;
pub use ambient::{Ambient, Daylight, Dome};
pub use area::Area;
pub use blend_map::BlendMap;
pub use climate::{ClimateMap, ClimateRule, LocalClimate};
pub use cover::{Cover, CoverLayer, Mixing};
pub use mask::{Band, Mask};
pub use penumbra::{Penumbra, Sunbeam};
pub use sites::Sites;
pub(crate) use weights::CURVATURE_REACH;
pub use weights::CoverMap;

/// From a share of 0 to 1; anything else is clamped.
#[inline(always)]
fn to_byte(share: f32) -> u8 {
    // Adding 2²³ leaves the rounded value in the low bits, which vectorises where a cast does not.
    (larger(share, 0.0).min(1.0) * 255.0 + 8_388_608.0).to_bits() as u8
}
