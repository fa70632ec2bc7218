mod hgt;
mod images;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use tarnfall_terrain::glam::DVec2;

pub use images::{Picture, read_picture};

use crate::{Error, Problem};

/// The samples of a height file as they are stored, and what the file says about them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Raster {
    /// Samples from west to east.
    pub columns: u32,
    /// Samples from north to south.
    pub rows: u32,
    /// Row by row from the north; NaN where there is no data.
    pub values: Vec<f32>,
    /// Metres between samples in X and Z, if the file tells.
    pub cell_size: Option<DVec2>,
    /// Metres in one stored unit, if the file is an elevation model.
    pub metres_per_unit: Option<f64>,
    /// Guesses and oddities that the user should hear of.
    pub notes: Vec<String>,
}

/// Reads an SRTM `.hgt` tile or a PNG.
pub fn read_heights(path: &Path) -> Result<Raster, Error> {
    let read = || {
        let mut file = BufReader::new(File::open(path)?);
        let start = file.fill_buf()?;
        if start.is_empty() {
            Err(Problem::Empty)
        } else if start.starts_with(b"\x89PNG") {
            images::read_heights(file)
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hgt")) {
            let bytes = file.get_ref().metadata()?.len();
            hgt::read(file, bytes, &path.file_name().unwrap_or_default().to_string_lossy())
        } else {
            Err(Problem::Unsupported("this is neither a PNG nor an SRTM .hgt tile".into()))
        }
    };
    read().map_err(|problem| problem.in_file(path))
}
