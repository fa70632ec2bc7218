//! Rows of a grid that is kept as many files.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use glam::UVec2;

use super::dataset::Dataset;
use super::settle::likelier;
use crate::{Error, Problem, Progress, ReadOptions};

/// Half the 256 files that macOS lets a process open.
const MAX_OPEN_TILES: usize = 128;

pub(super) struct Tile {
    pub path: PathBuf,
    /// The mosaic's column and row of its first sample.
    pub corner: UVec2,
    pub size: UVec2,
}

pub(super) struct Mosaic {
    columns: usize,
    tiles: Vec<Tile>,
    options: ReadOptions,
    /// Those of which the last read took only a part, by index.
    open: HashMap<usize, Dataset>,
}

impl Tile {
    fn rows_among(&self, rows: &Range<u32>) -> Range<u32> {
        rows.start.max(self.corner.y)..rows.end.min(self.corner.y + self.size.y)
    }

    fn open(&self, options: &ReadOptions) -> Result<Dataset, Error> {
        let dataset = Dataset::open(&self.path, options, &|_| {})?;
        if dataset.contents.header.size() != self.size {
            return Err(Problem::damaged("it changed while it was read").in_file(&self.path));
        }
        Ok(dataset)
    }
}

impl Mosaic {
    /// All `tiles` lie within `columns`.
    pub fn new(columns: u32, tiles: Vec<Tile>, options: ReadOptions) -> Self {
        Self { columns: columns as usize, tiles, options, open: HashMap::new() }
    }

    pub fn read(&mut self, rows: Range<u32>, progress: Progress<'_>) -> Result<Vec<f32>, Error> {
        self.open.retain(|&index, _| !self.tiles[index].rows_among(&rows).is_empty());
        let mut values = vec![f32::NAN; self.columns * rows.len()];
        for (index, tile) in self.tiles.iter().enumerate() {
            let shared = tile.rows_among(&rows);
            if shared.is_empty() {
                continue;
            }
            let mut dataset =
                self.open.remove(&index).map_or_else(|| tile.open(&self.options), Ok)?;
            let own = shared.start - tile.corner.y..shared.end - tile.corner.y;
            let part = dataset.read(own, &|_| {})?;
            let targets =
                values.chunks_mut(self.columns).skip((shared.start - rows.start) as usize);
            for (target, row) in targets.zip(part.chunks(tile.size.x as usize)) {
                let pairs = target[tile.corner.x as usize..].iter_mut().zip(row);
                pairs.for_each(|(value, &other)| *value = likelier(*value, other));
            }
            if shared.len() < tile.size.y as usize && self.open.len() < MAX_OPEN_TILES {
                self.open.insert(index, dataset);
            }
            progress((index + 1) as f64 / self.tiles.len() as f64);
        }
        Ok(values)
    }
}
