//! Files as colour.

use std::path::Path;

use super::entry::Entry;
use super::formats::images;
use super::{beside, file, listing};
use crate::{Error, Picture, Problem};

/// Decodes a PNG, JPEG, BMP, TGA, WebP or DDS that is in memory. `name` is that of its file.
pub fn decode_picture(name: &Path, bytes: &[u8]) -> Result<Picture, Error> {
    // A TGA has no signature.
    let format = image::guess_format(bytes).or_else(|_| image::ImageFormat::from_path(name));
    let picture = format.map_err(Problem::from).and_then(|it| images::colours(bytes, it));
    picture.map_err(|problem| problem.in_file(name))
}

/// Whether the file called `name` that has these `bytes` is an image, if not one that can be decoded.
pub fn is_picture(name: &Path, bytes: &[u8]) -> bool {
    use image::ImageFormat::{Bmp, Dds, Jpeg, Png, Tiff, WebP};
    matches!(image::guess_format(bytes), Ok(Bmp | Dds | Jpeg | Png | Tiff | WebP))
        || decode_picture(name, bytes).is_ok()
}

/// Reads a PNG, JPEG, BMP, TGA, WebP or GeoTIFF as colour, with its place on a map if it or a file
/// beside it gives one. Its no-data is transparent.
pub fn read_picture(path: &Path) -> Result<Picture, Error> {
    let read = |entry: Entry| match () {
        _ if path.is_dir() => {
            Err(Problem::Unsupported("this is a folder; name one file in it".into()))
        }
        _ if entry.is_zip() => file::read_picture(&listing::picture_in(&entry)?),
        _ => {
            let mut picture = file::read_picture(&entry)?;
            beside::name_classes(&entry, &mut picture.classes).map(|()| picture)
        }
    };
    read(Entry::on_disk(path)).map_err(|problem| problem.in_file(path))
}
