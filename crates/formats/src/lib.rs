//! Reads terrain files, whole or in bands, and pictures. Writes heights, Ogre pages, meshes and
//! pictures. Nothing here touches a GPU.
//!
//! Readers refuse a file that is past a limit before taking memory for it. Written files appear
//! whole or not at all.
//!
//! ```no_run
//! use tarnfall_formats::{ReadOptions, read_heights};
//!
//! let raster = read_heights("N42E001.hgt".as_ref(), &ReadOptions::default(), &|_| {})?;
//! println!("{} × {} samples, {:?} m apart", raster.columns, raster.rows, raster.cell_size());
//! # Ok::<(), tarnfall_formats::Error>(())
//! ```

mod drape;
mod error;
mod geo;
mod ogre;
mod raster;
mod read;
mod write;

pub use drape::Drape;
pub use error::{Error, Problem};
pub use geo::Georeference;
pub use ogre::{
    OgreAlignment, OgreElement, OgreFit, OgreGroup, OgreLayer, OgreMap, OgreMeaning, OgrePage,
    OgrePiece, OgrePlacement, OgreSampler, OgreSlot, fit_ogre_pages, is_ogre_page, ogre_page_name,
    read_ogre_group, read_ogre_page, write_ogre_page,
};
pub use raster::{Picture, Raster};
pub use read::{
    ByteOrder, Encoding, HeightStream, RawType, ReadOptions, decode_picture, read_heights,
    read_picture, stream_heights,
};
pub use read::{Radiance, read_radiance};
pub use write::{
    HeightFormat, HeightMetadata, MeshFormat, PictureSize, Quantisation, write_exr_rows,
    write_heights, write_mesh, write_picture, write_png_rows, write_whole,
};

/// Hears the share of some work that is done, from 0 to 1, possibly from several threads.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);
