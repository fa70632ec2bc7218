//! A height file or a folder of them, opened: its header is known, and any rows can be read.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2};

use super::mosaic::Mosaic;
use super::source::{Kind, Source};
use super::{ReadOptions, ascii_grid, exr_heights, folder, geotiff, hgt, images, raw};
use crate::geo::{read_prj, read_world_file};
use crate::raster::{flip_columns, flip_rows};
use crate::{Error, Problem, Progress, Raster, ogre};

const READABLE: &str = "Tarnfall reads PNG, BMP, JPEG, TGA, EXR, GeoTIFF, SRTM .hgt, ESRI ASCII \
    grids, Ogre pages and .raw, .r16, .r32 or .bin; convert it with `gdal_translate`, or give \
    --raw-size and --raw-type";

/// Where the values are.
pub(super) enum Samples {
    /// Decoded already, because the format cannot be read in part.
    Held(Vec<f32>),
    Raw(raw::Rows),
    Tiff(Box<geotiff::Rows>),
    Mosaic(Mosaic),
}

/// What a format's reader makes of a file.
pub(super) struct Contents {
    /// It has no values.
    pub header: Raster,
    pub samples: Samples,
    /// Whether its type or tags suggest metres, though it states no unit.
    pub seems_metric: bool,
}

impl Contents {
    pub fn new(header: Raster, samples: Samples) -> Self {
        Self { header, samples, seems_metric: false }
    }
}

impl From<Raster> for Contents {
    fn from(mut raster: Raster) -> Self {
        let samples = Samples::Held(std::mem::take(&mut raster.values));
        Self::new(raster, samples)
    }
}

pub(super) struct Dataset {
    pub path: PathBuf,
    pub contents: Contents,
    is_from_east: bool,
    is_from_south: bool,
}

impl Dataset {
    pub fn open(path: &Path, options: &ReadOptions, progress: Progress<'_>) -> Result<Self, Error> {
        let contents = if path.is_dir() {
            folder::open(path, options)?
        } else {
            Source::open(path, |source| open_file(path, source, options, progress))
                .map_err(|problem| problem.in_file(path))?
        };
        let stored =
            Self { path: path.into(), contents, is_from_east: false, is_from_south: false };
        stored.turned_north_up().map_err(|problem| problem.in_file(path))
    }

    fn turned_north_up(mut self) -> Result<Self, Problem> {
        let last = self.contents.header.size().as_dvec2() - 1.0;
        let Some(place) = &mut self.contents.header.georeference else { return Ok(self) };
        if !place.is_sound() {
            return Err(Problem::damaged("its cell size is zero or not a number"));
        }
        let mirror = |axis: DVec2| {
            DAffine2::from_scale_angle_translation(1.0 - 2.0 * axis, 0.0, axis * last)
        };
        self.is_from_east = place.to_map.matrix2.x_axis.x < 0.0;
        if self.is_from_east {
            place.to_map *= mirror(DVec2::X);
        }
        self.is_from_south = place.to_map.matrix2.determinant() > 0.0;
        if self.is_from_south {
            place.to_map *= mirror(DVec2::Y);
        }
        Ok(self)
    }

    /// Swaps north and south in what is read from now on.
    pub fn flip_rows(&mut self) {
        self.is_from_south ^= true;
    }

    /// `rows` count from the north. Only the no-data that the file declares is NaN.
    pub fn read(&mut self, rows: Range<u32>, progress: Progress<'_>) -> Result<Vec<f32>, Error> {
        let size = self.contents.header.size();
        let rows = if self.is_from_south { size.y - rows.end..size.y - rows.start } else { rows };
        let in_file = |problem: Problem| problem.in_file(&self.path);
        let start_of = |row: u32| row as usize * size.x as usize;
        let values = match &mut self.contents.samples {
            Samples::Held(values) => values[start_of(rows.start)..start_of(rows.end)].to_vec(),
            Samples::Raw(file) => file.read(rows).map_err(in_file)?,
            Samples::Tiff(file) => file.read(rows, progress).map_err(in_file)?,
            Samples::Mosaic(tiles) => tiles.read(rows, progress)?,
        };
        Ok(self.turned(values))
    }

    /// Every row, without a copy of those that are held already.
    pub fn into_raster(mut self, progress: Progress<'_>) -> Result<Raster, Error> {
        let values = match &mut self.contents.samples {
            Samples::Held(values) => {
                let values = std::mem::take(values);
                self.turned(values)
            }
            _ => self.read(0..self.contents.header.rows, progress)?,
        };
        Ok(Raster { values, ..self.contents.header })
    }

    fn turned(&self, mut values: Vec<f32>) -> Vec<f32> {
        if self.is_from_east {
            flip_columns(&mut values, self.contents.header.columns);
        }
        if self.is_from_south {
            flip_rows(&mut values, self.contents.header.columns);
        }
        values
    }
}

fn open_file(
    path: &Path,
    source: Source<'_>,
    options: &ReadOptions,
    progress: Progress<'_>,
) -> Result<Contents, Problem> {
    let Some(kind) = source.kind(options.describes_raw()) else {
        return Err(source.refusal(READABLE));
    };
    if options.encoding.is_some() && !matches!(kind, Kind::Image(_) | Kind::Tiff) {
        return Err(Problem::Unsupported("--encoding is for colour images; leave it out".into()));
    }
    let mut contents = match kind {
        Kind::Image(format) => images::read_heights(&source.into_bytes()?, format, options)?.into(),
        Kind::Tiff => geotiff::open(&source.into_store()?, options)?,
        Kind::Exr => exr_heights::read(&source.into_bytes()?)?.into(),
        Kind::AsciiGrid => ascii_grid::read(&source.into_bytes()?, progress)?.into(),
        Kind::OgrePage => ogre::page_raster(&source.into_bytes()?)?.into(),
        Kind::Hgt => hgt::open(source)?,
        Kind::Raw => raw::open(source, options)?,
    };
    let header = &mut contents.header;
    if options.describes_raw() && !matches!(kind, Kind::Raw) {
        header.notes.push("it has a header, so the --raw flags are not used".into());
    }
    match &mut header.georeference {
        Some(place) if !place.crs.is_known() => {
            place.crs = read_prj(path).unwrap_or(place.crs.clone())
        }
        Some(_) => {}
        none => *none = read_world_file(path)?,
    }
    Ok(contents)
}
