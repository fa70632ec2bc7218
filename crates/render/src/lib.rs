//! Tarnfall's deferred renderer. It is headless, and knows nothing of files or windows.
//!
//! A [`Landscape`] is what stays put and a [`Frame`] is what changes. A picture is a function of
//! the two alone. Units are metres, seconds and degrees; colours are linear RGB. [`render_image`]
//! draws one picture, and a [`Renderer`] any number:
//!
//! ```no_run
//! use std::sync::Arc;
//! use tarnfall_gpu::{Device, DeviceOptions, Extent};
//! use tarnfall_render::{Camera, Frame, Landscape, Renderer};
//! use tarnfall_terrain::glam::{DVec2, DVec3};
//! use tarnfall_terrain::{BatchSizes, Bowl, Grid, Heightfield, Terrain};
//!
//! let mut field = Heightfield::flat(Grid::new(513, 513, DVec2::ONE)?);
//! Bowl::new(120.0, 80.0).apply(&mut field)?;
//! let landscape = Landscape::new(Arc::new(Terrain::new(field, BatchSizes::default())?));
//!
//! let mut queue = Device::headless(&DeviceOptions::default())?;
//! let mut renderer = Renderer::new(&mut queue, landscape)?;
//! let frame = Frame::new(Camera::new(DVec3::new(0.0, 200.0, 400.0), DVec3::ZERO, 50.0));
//! let mut still = renderer.still(&mut queue, &frame, Extent::new(1280, 720))?;
//! while let Some(rows) = still.next_srgb()? {
//!     println!("{} more pixels", rows.len());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod change;
mod clip;
mod context;
mod course;
mod environment;
mod error;
mod falls;
mod gbuffer;
mod ground;
mod ground_plan;
mod instances;
mod materials;
mod overlay;
mod panorama;
mod passes;
mod prepare;
mod recorder;
mod reflection;
mod renderer;
mod shader;
mod skybox;
mod stats;
mod still;
mod targets;
mod textures;
mod tiles;
mod view;
mod water_surface;
mod waves;
mod weather;

pub use error::Error;
pub use overlay::{Overlay, OverlayMesh, OverlayVertex};
pub use panorama::PanoramicStill;
pub use renderer::Renderer;
pub use stats::{Geometry, StillStats};
pub use still::{SrgbImage, Still, render_image};
pub use tarnfall_gpu::Extent;
pub use tarnfall_landscape::{
    Atmosphere, Background, Camera, Channel, Clip, Clouds, Coding, ColorMap, DataLayer, Drawing,
    Figure, Flat, Fog, Frame, GroundKind, Haze, HeightRamp, ImageSky, KeptMaps, Lake, Landscape,
    Layer, LayerImages, LayerTexture, Layers, Light, MacroDetail, Mark, Material, MaterialKind,
    Night, Panorama, ParticleMode, Pen, Plinth, RampStop, Reflection, Settings, Shader,
    ShaderBlock, ShaderImage, Shading, Sky, SkyImage, Sun, Texture, Tint, Water, WaterTexture,
    Waterfall, Weather, WeatherKind, Wind, Zones, srgb,
};
pub use tarnfall_terrain::Alignment;
