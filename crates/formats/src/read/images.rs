use std::io::{BufRead, Seek};
use std::path::Path;

use crate::{Error, Problem, Raster};

/// A colour image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// sRGB and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

/// Reads a PNG, JPEG or BMP.
pub fn read_picture(path: &Path) -> Result<Picture, Error> {
    let read = || -> Result<Picture, Problem> {
        let image = image::ImageReader::open(path)?.with_guessed_format()?.decode()?.into_rgba8();
        Ok(Picture {
            width: image.width(),
            height: image.height(),
            pixels: image.as_chunks().0.to_vec(),
        })
    };
    read().map_err(|problem| problem.in_file(path))
}

pub(super) fn read_heights(file: impl BufRead + Seek) -> Result<Raster, Problem> {
    let image = image::ImageReader::new(file).with_guessed_format()?.decode()?;
    let is_wide = image.color().bytes_per_pixel() > image.color().channel_count();
    let (columns, rows) = (image.width(), image.height());
    let values = match is_wide {
        true => image.into_luma16().iter().map(|&value| f32::from(value)).collect(),
        false => image.into_luma8().iter().map(|&value| f32::from(value)).collect(),
    };
    Ok(Raster { columns, rows, values, cell_size: None, metres_per_unit: None, notes: Vec::new() })
}
