//! A viewshed as a raster of 0 and 1.

use std::path::Path;

use tarnfall_formats::{PictureSize, write_byte_geotiff, write_exr_rows, write_png_rows};
use tarnfall_scene::store::ExportSource;

use crate::Result;

/// A pixel for each sample. `extension` is `tif`, `exr` or `png`, in which what is seen is white.
pub fn write(path: &Path, extension: Option<&str>, source: &ExportSource<'_>) -> Result<()> {
    let (seen, metadata) = source.viewshed()?;
    let size = PictureSize { width: seen.size().x, height: seen.size().y };
    let mut rows = (0..size.height).map(|row| seen.row(row).into_iter());
    match extension {
        Some("tif") => Ok(write_byte_geotiff(path, size, &metadata, |row| seen.row(row))?),
        Some("exr") => write_exr_rows(path, size, || {
            Ok(rows.next().map(|row| row.map(|own| [own.into(); 3]).collect()))
        }),
        _ => write_png_rows(path, size, || {
            Ok(rows.next().map(|row| row.map(|own| [255 * own; 3]).collect()))
        }),
    }
}
