//! Writes a page as a PDF or an SVG.

use std::path::Path;

use tarnfall_cartography::{Document, DocumentParts};
use tarnfall_formats::{PictureSize, encode_jpeg, write_whole};
use tarnfall_scene::Problem;
use tarnfall_scene::keys::PrintSize;

use crate::{Error, Format};

/// `pixels` are those of the whole page, with nothing drawn or written on them.
pub fn write(
    path: &Path,
    document: &Document<'_>,
    pixels: &[[u8; 4]],
    print: PrintSize,
    title: &str,
) -> Result<(), Error> {
    let [corner, size] = document.picture();
    let rows = pixels.chunks(print.pixels.x as usize).skip(corner.y as usize).take(size.y as usize);
    let picture = rows.flat_map(|row| &row[corner.x as usize..][..size.x as usize]).copied();
    let failed = |error: std::io::Error| Error::from(Problem::io(path, error));
    let jpeg =
        encode_jpeg(PictureSize { width: size.x, height: size.y }, picture).map_err(failed)?;
    let parts = DocumentParts { jpeg: &jpeg, millimetres: print.millimetres.as_vec2(), title };
    write_whole(path, |file| match Format::of(path) {
        Some(Format::Pdf) => document.write_pdf(file, &parts).map_err(failed),
        _ => document.write_svg(file, &parts).map_err(failed),
    })
}
