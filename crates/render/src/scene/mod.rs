//! What there is to draw, as plain data.

mod composite;
mod frame;
mod landscape;
mod layers;
mod material;
mod sky;
mod sky_image;
mod water;
mod zones;

pub use frame::{Camera, Frame, Light};
pub use landscape::{Facing, KeptMaps, Landscape, Plinth};
pub use layers::{GroundKind, Layer, LayerImages, LayerTexture, Layers, Tint};
pub use material::{ColorMap, CustomMaterial, MacroDetail, Material, RampStop, Texture};
pub use sky::{Atmosphere, Clouds, Haze, ImageSky, Night, Sky, Sun};
pub use sky_image::{Panorama, SkyImage};
pub(crate) use sky_image::{SkyTexels, resample};
pub use water::{ParticleMode, Water, WaterTexture, Waterfall};
pub use zones::Zones;
