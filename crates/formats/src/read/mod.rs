//! Chooses a reader by a file's signature, or failing that its extension.

mod ascii_grid;
mod exr_heights;
mod geotiff;
mod hgt;
mod images;
mod limits;
mod options;
mod radiance;
mod raw;
mod settle;
mod source;

use std::path::Path;

pub use options::{ByteOrder, Encoding, RawType, ReadOptions};
pub use radiance::{Radiance, read_radiance};

use crate::geo::{read_prj, read_world_file};
use crate::{Error, Picture, Problem, Progress, Raster};
use source::{Kind, Source};

const READABLE: &str = "Tarnfall reads PNG, BMP, JPEG, TGA, EXR, GeoTIFF, SRTM .hgt, ESRI ASCII grids \
    and .raw, .r16, .r32 or .bin; convert it with `gdal_translate`, or give --raw-size and --raw-type";

/// Reads any height file that `docs/formats.md` lists, in time and memory linear in its size.
pub fn read_heights(
    path: &Path,
    options: &ReadOptions,
    progress: Progress<'_>,
) -> Result<Raster, Error> {
    let read = |source: Source<'_>| {
        let kind = source.kind(options.describes_raw());
        let mut raster = match kind {
            Some(Kind::Image(format)) => {
                images::read_heights(&source.into_bytes()?, format, options)?
            }
            Some(Kind::Tiff) => geotiff::read_heights(&source.into_bytes()?, options, progress)?,
            Some(Kind::Exr) => exr_heights::read(&source.into_bytes()?)?,
            Some(Kind::AsciiGrid) => ascii_grid::read(&source.into_bytes()?, progress)?,
            Some(Kind::Hgt) => hgt::read(source)?,
            Some(Kind::Raw) => raw::read(source, options)?,
            None => return Err(source.refusal(READABLE)),
        };
        if options.encoding.is_some() && !matches!(kind, Some(Kind::Image(_) | Kind::Tiff)) {
            return Err(Problem::Unsupported(
                "--encoding is for colour images; leave it out".into(),
            ));
        }
        if options.describes_raw() && !matches!(kind, Some(Kind::Raw)) {
            raster.notes.push("it has a header, so the --raw flags are not used".into());
        }
        match &mut raster.georeference {
            Some(place) if !place.crs.is_known() => {
                place.crs = read_prj(path).unwrap_or(place.crs.clone())
            }
            Some(_) => {}
            none => *none = read_world_file(path)?,
        }
        settle::settle(raster)
    };
    Source::open(path, read).map_err(|problem| problem.in_file(path))
}

/// Reads a PNG, JPEG, BMP, TGA or GeoTIFF as colour, with its world file if it has one.
pub fn read_picture(path: &Path) -> Result<Picture, Error> {
    let read = |source: Source<'_>| {
        let mut picture = match source.kind(false) {
            Some(Kind::Image(format)) => images::read_picture(&source.into_bytes()?, format)?,
            Some(Kind::Tiff) => geotiff::read_picture(&source.into_bytes()?)?,
            _ => return Err(source.refusal("a picture must be a PNG, JPEG, BMP, TGA or TIFF")),
        };
        if picture.georeference.is_none() {
            picture.georeference = read_world_file(path)?;
        }
        picture.georeference.take_if(|place| !place.is_sound());
        Ok(picture)
    };
    Source::open(path, read).map_err(|problem| problem.in_file(path))
}
