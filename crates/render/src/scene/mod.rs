//! What there is to draw, as plain data.

mod frame;
mod landscape;
mod sky;
mod water;

pub use frame::{Camera, Frame, Light};
pub use landscape::{Alpine, ColorMap, Landscape, Material};
pub use sky::{CubeFaces, Haze, Night, Sky, Sun};
pub use water::{ParticleMode, Water, Waterfall};
