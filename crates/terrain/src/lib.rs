//! Terrain on the CPU: heightfields, shaping steps, queries, meshes, tiles, LOD and derived maps.
//!
//! Units are metres and degrees. Axes are right-handed with Y up, +X east and −Z north. A grid is
//! centred on the origin with row 0 to the north. Nothing here touches a GPU, a file or a window.
//!
//! ```
//! use tarnfall_terrain::{Bowl, Grid, Heightfield, Noise, Surface, glam::DVec2};
//!
//! let mut field = Heightfield::flat(Grid::new(257, 129, DVec2::splat(2.0))?);
//! Bowl::new(120.0, 80.0).apply(&mut field)?;
//! Noise::new(7, 5.0, 150.0).apply(&mut field)?;
//! let shore = field.height_at(DVec2::new(120.0, 0.0)).expect("inside the grid");
//! assert!((shore - 40.0).abs() <= 5.0);
//! # Ok::<(), tarnfall_terrain::Error>(())
//! ```

mod analysis;
mod bezier;
mod brush;
mod corridor;
mod derived;
mod endless;
mod erosion;
mod error;
mod float;
mod glacier;
mod grid;
mod heightfield;
mod hydrology;
mod lake;
mod layout;
mod legs;
mod lod;
mod mesh;
mod noise;
mod patch;
mod placement;
mod point_pattern;
mod raster;
mod reach;
mod refine;
mod reflection;
mod regions;
mod resample;
mod river;
mod road;
mod rows;
mod scatter;
mod sheet;
mod simplex;
mod spline;
mod steps;
mod strata;
mod streams;
mod surface;
mod swap;
mod terraces;
mod terrain;
mod thread;
mod tile_id;
mod tiles;
mod voids;
mod window;

pub use analysis::{HeightRows, Observer, SampleSet, flooded, viewshed};
pub use bezier::{BezierPath, NearestPoint};
pub use brush::{Brush, BrushFrame, Brushwork, Dab, Paint, Sculpt, Sculpture, Stroke};
pub use derived::{
    Ambient, Band, BlendMap, Cover, CoverLayer, CoverMap, Daylight, Dome, Mixing, Penumbra, Sunbeam,
};
pub use derived::{Area, ClimateMap, ClimateRule, LocalClimate, Mask, Sites};
pub use endless::Endless;
pub use erosion::{Erosion, ErosionMaps, Talus, Uplift};
pub use error::{Error, NoHollow, TileFault};
pub use glacier::Glacier;
pub use glam;
pub use grid::{Bounds, Grid};
pub use heightfield::{Heightfield, Statistics};
pub use lake::{Basin, Lake};
pub use layout::{BatchSizes, TileLayout};
pub use lod::{
    Chunk, Frustum, Horizon, LodNode, LodRequest, Plane, Selection, Shore, Side, TileNeed,
    TileNodes, Viewpoint, chunk_index_range, chunk_indices,
};
pub use mesh::{AdaptiveMesh, Mesh, MeshLimits, Topology};
pub use noise::{Fade, Gullies, Noise, NoiseStyle};
pub use patch::Patch;
pub use placement::{Alignment, Placement};
pub use point_pattern::{PointPattern, Spot};
pub use reach::Reach;
pub use refine::{Backdrop, Refinement};
pub use regions::Region;
pub use river::{Bends, Fall, River, RiverCourse, Station};
pub use road::{Crossing, Network, Paving, Road, RoadCourse};
pub use scatter::smooth as noise_at;
pub use sheet::{Block, Sheet};
pub use steps::{
    Blur, Bowl, Carve, Curve, Dunes, Field, Fields, FilledLake, Heights, Hole, Lakes, Level,
    Masked, Pad, Pads, Shaping, SharedStep, Stamp, StampBlend, Step, StepCache, StepContext,
    StepError, Terrace, Volcano, Weighting, apply_steps, apply_steps_to_window,
};
pub use strata::Strata;
pub use streams::Streams;
pub use surface::{Ray, RayHit, Surface};
pub use swap::{OpenSwap, Swap, SwapFile};
pub use terrain::{DerivedMap, Footprint, MapCache, MapKey, Resident, Survey, Terrain};
pub use tile_id::TileId;
pub use tiles::{PyramidBuilder, Tile, TileParts, TileSource};
pub use window::{Map, Window};
