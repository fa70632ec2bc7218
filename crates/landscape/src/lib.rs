//! What Tarnfall draws, as plain data. Nothing here touches a GPU, a file or a window.
//!
//! A [`Landscape`] is what stays put and a [`Frame`] is what changes. A picture is a function of
//! the two alone. Units are metres, seconds and degrees; colours are linear RGB.
//!
//! ```
//! use std::sync::Arc;
//! use tarnfall_landscape::{Flat, Landscape, Material};
//! use tarnfall_terrain::glam::{DVec2, Vec3};
//! use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Terrain, Window};
//!
//! let grid = Grid::new(65, 65, DVec2::ONE)?;
//! let terrain = Arc::new(Terrain::new(Heightfield::flat(grid), BatchSizes::default())?);
//! let landscape = Landscape::with_material(terrain, Material::of(Flat(Vec3::X)));
//! assert_eq!(landscape.composite(Window::whole(&grid, 0)), [Vec3::X; 65 * 65]);
//! # Ok::<(), tarnfall_terrain::Error>(())
//! ```

pub mod bake;
mod climate;
mod crop;
mod draping;
mod drawing;
mod equirectangular;
mod error;
mod farmland;
mod frame;
mod lake;
mod landscape;
mod layer_images;
mod layers;
mod materials;
mod model;
mod patterns;
mod planting;
mod roads;
mod rows;
mod season;
mod settings;
mod shading;
mod sky;
pub mod srgb;
mod stands;
mod texture;
mod water;
mod water_bodies;
mod weather;
mod zones;

pub use bake::Lighting;
pub use climate::{Biome, Climate, ClimateKind, CoverClass};
pub use crop::Crop;
pub use draping::first_part;
pub use drawing::{AreaIndex, Clip, DataLayer, Drawing, Figure, Mark, Pen, span_within};
pub use equirectangular::Equirectangular;
pub use error::Error;
pub use farmland::{Farmland, Parcel};
pub use frame::{Camera, Frame, Light};
pub use lake::Lake;
pub use landscape::{Comparable, KeptMaps, Landscape, Material, MaterialKind, Plinth};
pub use layer_images::{GroundKind, LayerImages};
pub use layers::{CloseUp, ColorMap, Layer, LayerTexture, Layers, Tint, bed_color};
pub use materials::{Flat, HeightRamp, MacroDetail, RampStop};
pub use model::{
    DetailMap, Finish, Impostor, Level, Measures, Mipmaps, Model, Part, Shape, Sides, Species,
    Vertex, Wrap,
};
pub use planting::{Habitat, Instance, Object, Planting, Rule, Scatter};
pub use rows::Rows;
pub use season::Season;
pub use settings::{Background, Channel, Reflection, Settings};
pub use shading::{Shader, ShaderBlock, ShaderImage, Shading};
pub use sky::{Atmosphere, Haze, ImageSky, Night, Panorama, Sky, SkyImage, Sun};
pub use stands::{Stand, Vegetation};
pub use texture::{Coding, Texture};
pub use water::{ParticleMode, Water, WaterTexture, Waterfall};
pub use water_bodies::WaterBody;
pub use weather::{Clouds, Fog, Weather, WeatherKind, Wind};
pub use zones::Zones;
