//! The `.tarn` world: a paged terrain with its layers and its scene, in one SQLite file.
//!
//! ```
//! use tarnfall_terrain::glam::{DVec2, IVec2, UVec2};
//! use tarnfall_terrain::{BatchSizes, Grid, Surface, TileLayout, Window};
//! use tarnfall_world::{Access, Contents, World, WorldWriter};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("plain.tarn");
//! let grid = Grid::paged(600, 400, DVec2::ONE)?;
//! let mut writer = WorldWriter::new(&path, TileLayout { grid, batches: BatchSizes::default() })?;
//! for _ in 0..grid.rows() {
//!     writer.push(&[12.0; 600])?;
//! }
//! writer.finish(&Contents::default())?;
//!
//! let mut world = World::open(&path, Access::Write, 64 << 20)?;
//! let spot = Window { level: 0, origin: IVec2::splat(50), size: UVec2::ONE };
//! let edited = world.terrain().with_heights(spot, &[30.0])?;
//! assert_eq!(world.save(&edited, &world.contents()?)?.tiles, 3);
//! assert_eq!(World::open(&path, Access::Read, 0)?.terrain().sample(UVec2::splat(50)), Some(30.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contents;
mod database;
mod error;
mod header;
mod history;
mod link;
mod manifest;
mod maps;
mod packing;
mod parts;
mod sheets;
mod tile_codec;
mod tiles;
mod unfinished;
mod world;
mod writer;

pub use contents::{ColorMap, Contents, Layer, LayerTexture};
pub use database::is_world;
pub use error::{Error, Problem};
pub use history::History;
pub use link::Access;
pub use world::{Saved, World};
pub use writer::WorldWriter;

/// The version of the worlds that are written, and the latest that can be read.
pub const FORMAT_VERSION: u32 = 1;
