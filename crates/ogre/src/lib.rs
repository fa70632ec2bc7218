//! Brings in what Ogre Terrain pages hold besides heights: their place, layers and colour maps.
//!
//! `tarnfall-formats` reads the pages' bytes. [`read_surface`] gathers them as a world keeps them,
//! and [`layers`] and [`color_map`] make a material of that.

mod material;
mod surface;

pub use material::{color_map, layers};
pub use surface::{PageSurface, read_surface};

/// Why pages could not be brought in.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read.
    #[error(transparent)]
    File(#[from] tarnfall_formats::Error),
    /// A blend map is unsound.
    #[error(transparent)]
    Terrain(#[from] tarnfall_terrain::Error),
    /// A texture is unsound.
    #[error(transparent)]
    Landscape(#[from] tarnfall_landscape::Error),
}

type Result<T> = std::result::Result<T, Error>;
