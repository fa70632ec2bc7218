//! An open input, and the three ways to read it.

use std::path::Path;

use tarnfall_terrain::Map;

use super::dataset::Dataset;
use super::options::ReadOptions;
use super::survey::Survey;
use super::{HeightStream, settle};
use crate::window::Window;
use crate::{Error, Problem, Progress, Raster, limits};

/// A smaller span is quick to read whole, gaps and all.
const LEAST_SPARSE_SPAN: usize = 2049 * 2049;
/// Samples of the span for each that a tile covers.
const LEAST_SPARSENESS: usize = 8;
/// Pieces are held in memory, and a world has room for only so many tiles of them.
const MOST_SPARSE_SAMPLES: usize = 1 << 26;
const MOST_PIECES: usize = 1024;

/// A height file, or a folder or zip of tiles, whose size is known.
pub struct HeightSource {
    dataset: Dataset,
    options: ReadOptions,
}

/// Tiles that lie far apart, without the gaps between them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SparseRaster {
    /// Describes all that they span, and has no values.
    pub span: Raster,
    /// Each holds what [`Raster::values`] would there. They may overlap.
    pub pieces: Vec<Map<f32>>,
}

impl HeightSource {
    /// Reads as little as its format allows.
    pub fn open(path: &Path, options: &ReadOptions, progress: Progress<'_>) -> Result<Self, Error> {
        Ok(Self { dataset: Dataset::open(path, options, progress)?, options: *options })
    }

    /// Columns times rows.
    pub fn sample_count(&self) -> usize {
        self.dataset.header.size().as_usizevec2().element_product()
    }

    /// Whether it is tiles with so much room between them that [`HeightSource::read_pieces`] suits it.
    pub fn is_sparse(&self) -> bool {
        let (pieces, span) = (self.dataset.pieces(), self.sample_count());
        let covered: usize = pieces.iter().map(|piece| piece.len()).sum();
        span > LEAST_SPARSE_SPAN
            && covered <= (span / LEAST_SPARSENESS).min(MOST_SPARSE_SAMPLES)
            && pieces.len() <= MOST_PIECES
    }

    /// See [`crate::read_heights`].
    pub fn read(self, progress: Progress<'_>) -> Result<Raster, Error> {
        let Self { mut dataset, options } = self;
        let (size, path) = (dataset.header.size(), dataset.path.clone());
        let in_file = |problem: Problem| problem.in_file(&path);
        dataset.require_cover()?;
        limits::grid_size(size.x.into(), size.y.into()).map_err(in_file)?;
        options.check_room(size, 0).map_err(in_file)?;
        let mut values = dataset.read(0..size.y, true, progress)?;
        let ground = settle::settle(&mut dataset, &Survey::of(&values), &options);
        settle::blank(&mut values, &ground.map_err(in_file)?);
        Ok(Raster { values, ..dataset.header })
    }

    /// See [`crate::stream_heights`].
    pub fn stream(self) -> Result<HeightStream, Error> {
        self.dataset.require_cover()?;
        HeightStream::over(self.dataset, &self.options)
    }

    /// In time and memory that follow its tiles, and not their span.
    pub fn read_pieces(self) -> Result<SparseRaster, Error> {
        let Self { mut dataset, options } = self;
        let (windows, path) = (dataset.pieces(), dataset.path.clone());
        let in_file = |problem: Problem| problem.in_file(&path);
        let values = windows.iter().map(|&window| dataset.read_window(window, false, &|_| {}));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let survey = values.iter().fold(Survey::default(), |all, it| all.merged(Survey::of(it)));
        let ground = settle::settle(&mut dataset, &survey, &options).map_err(in_file)?;
        let piece = |(window, mut values): (Window, Vec<f32>)| {
            settle::blank(&mut values, &ground);
            let (origin, size) = (window.start.as_ivec2(), window.size());
            Map::new(tarnfall_terrain::Window { level: 0, origin, size }, values)
        };
        let pieces = windows.into_iter().zip(values).map(piece).collect::<Result<_, _>>();
        let pieces = pieces.map_err(|error| in_file(error.into()))?;
        dataset.header.notes.extend(dataset.stray_tile());
        Ok(SparseRaster { span: dataset.header, pieces })
    }
}
