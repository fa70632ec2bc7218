//! Reads height files, folders of them and pictures.
//!
//! From the bottom up: an `entry` is a file on disk or in a zip, and a `source` is one that is open.
//! One of the `formats` reads it, and `file` adds what lies `beside` it. A folder's `listing` gets a
//! `layout` and is read as a `mosaic`. A `dataset` is either, cropped, and `settle` makes the guesses
//! that need all its values. A `height_source` gives it out whole, as a `stream` or in pieces.

mod auxiliary;
mod beside;
mod dataset;
mod description;
mod entry;
mod file;
mod formats;
mod height_source;
mod impostors;
mod inputs;
mod labels;
mod lattice;
mod layout;
mod listing;
mod mosaic;
mod numbers;
mod options;
mod pictures;
mod radiance;
mod reader;
mod sample_layout;
mod settle;
mod source;
mod store;
mod stream;
mod survey;

use std::path::Path;

pub use formats::geotiff::{TiffBlock, TiffLevel, TiffPyramid};
pub use height_source::{HeightSource, SparseRaster};
pub use inputs::{files_read, parts_of, would_join_tiles};
pub use options::{Encoding, RawType, ReadOptions};
pub use pictures::{decode_picture, is_picture, read_picture};
pub use radiance::{Radiance, read_radiance};
pub use store::RandomAccess;
pub use stream::HeightStream;

use crate::{Error, Progress, Raster};

/// Reads any height file, or folder or zip of tiles, that `docs/formats.md` lists, in time and
/// memory linear in its size. Over 16385² samples it fails with [`crate::Problem::TooLarge`].
pub fn read_heights(
    path: &Path,
    options: &ReadOptions,
    progress: Progress<'_>,
) -> Result<Raster, Error> {
    HeightSource::open(path, options, progress)?.read(progress)
}

/// Opens whatever [`read_heights`] does, at any size up to 131,073 a side.
///
/// Headerless and other plain binary files, GeoTIFFs and folders of tiles take some tens of MiB whatever their
/// size; other formats are held whole. Opening reads every sample once, since undeclared no-data
/// shows only in the whole range, and so a damaged file is refused here.
pub fn stream_heights(path: &Path, options: &ReadOptions) -> Result<HeightStream, Error> {
    HeightSource::open(path, options, &|_| {})?.stream()
}
