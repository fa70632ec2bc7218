//! Reads terrain files, whole or in bands, and pictures. Writes heights, Ogre pages, meshes and
//! pictures. Nothing here touches a GPU.
//!
//! Readers refuse a file that is past a limit before taking memory for it. Written files appear
//! whole or not at all.
//!
//! ```
//! use tarnfall_formats::{HeightFormat, HeightMetadata, ReadOptions, read_heights, write_heights};
//! use tarnfall_terrain::{Grid, Heightfield, glam::DVec2};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("ramp.tif");
//! let ramp = Heightfield::from_fn(Grid::new(40, 30, DVec2::splat(25.0))?, |at| 0.1 * at.x);
//! write_heights(&path, HeightFormat::GeoTiff, &ramp, &HeightMetadata::default(), &|_| {})?;
//!
//! let raster = read_heights(&path, &ReadOptions::default(), &|_| {})?;
//! assert_eq!(raster.cell_size(), Some(DVec2::splat(25.0)));
//! assert_eq!(raster.into_heightfield()?, ramp);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod byte_order;
mod channels;
mod drape;
mod error;
mod geo;
mod limits;
mod model;
mod ogre;
mod raster;
mod read;
mod scratch;
mod sidecars;
mod untouched;
mod window;
mod write;

pub use byte_order::ByteOrder;
pub use channels::PictureChannels;
pub use drape::Drape;
pub use error::{Error, Problem};
pub use geo::{CoordinateSystem, Crop, Georeference, LatLon, Reprojection};
pub use model::{
    ModelFile, ModelMap, ModelMaterial, ModelMesh, ModelTexture, is_model, model_files, pack_model,
    read_model,
};
pub use ogre::{
    OgreElement, OgreFit, OgreGroup, OgreLayer, OgreMap, OgreMeaning, OgrePage, OgrePiece,
    OgreSampler, OgreSlot, fit_ogre_pages, is_ogre_page, ogre_page_name, read_ogre_group,
    read_ogre_page, read_ogre_surface, texture_file_name, write_ogre_page,
};
pub use raster::{Class, Picture, Raster, Wrap};
pub use read::{
    Encoding, HeightSource, HeightStream, Radiance, RandomAccess, RawType, ReadOptions,
    SparseRaster, TiffBlock, TiffLevel, TiffPyramid, decode_picture, files_read, is_picture,
    parts_of, read_heights, read_picture, read_radiance, stream_heights, would_join_tiles,
};
pub use scratch::Scratch;
pub use sidecars::stale_sidecars;
pub use untouched::is_untouched_picture;
pub use write::{Glb, GlbMaterial, GlbMesh, GlbPart, GlbTexture, Pose};
pub use write::{
    HeightFormat, HeightMetadata, MeshFormat, PictureSize, Quantisation, write_exr_rows,
    write_heights, write_mesh, write_picture, write_png_rows, write_whole,
};
pub use write::{
    Pending, PlaneFormat, PlaneWriter, PrintFormat, encode_jpeg, encode_png, write_byte_geotiff,
    write_print,
};

/// Hears the share of some work that is done, from 0 to 1, possibly from several threads.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);
