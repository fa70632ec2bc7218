//! Samples of a grid that is kept as many files.

use std::collections::HashMap;

use glam::{DAffine2, DVec2, UVec2};

use super::entry::Entry;
use super::file::HeightFile;
use super::options::ReadOptions;
use super::survey::{is_ground, likelier};
use crate::window::Window;
use crate::{Error, Problem, Progress};

/// Half the 256 files that macOS lets a process open.
const MAX_OPEN_TILES: usize = 128;
/// Samples past which even empty ground takes minutes to stream.
const VAST: usize = 32_769 * 32_769;
/// Samples for each that a tile covers, in a mosaic that is vast.
const MOST_EMPTY: usize = 1000;
/// Resampling works on about this many samples at once.
const BLENDED_SAMPLES: usize = 1 << 20;

pub(super) struct Tile {
    pub entry: Entry,
    pub size: UVec2,
    /// The mosaic's samples that it bears on.
    pub reach: Window,
    /// From the mosaic's columns and rows to its own, unless its samples are the mosaic's.
    pub resampling: Option<DAffine2>,
}

pub(super) struct Mosaic {
    tiles: Vec<Tile>,
    options: ReadOptions,
    /// Those of which the last read took only a part, by index.
    open: HashMap<usize, HeightFile>,
    /// What the tiles had to say once they were decoded.
    pub notes: Vec<String>,
}

/// A sample as the resampled tiles around it add up to it, so that none shows a seam.
#[derive(Clone, Copy, Default)]
struct Blend {
    sum: f32,
    weight: f32,
    /// Whether the nearest sample of some tile is ground.
    is_covered: bool,
}

impl Tile {
    pub fn exact(entry: Entry, size: UVec2, start: UVec2) -> Self {
        Self { entry, size, reach: Window { start, end: start + size }, resampling: None }
    }

    /// Its own samples that `part` of the mosaic needs.
    fn needed_for(&self, part: Window) -> Option<Window> {
        let Some(to_tile) = self.resampling else {
            return Some(part.counted_from(self.reach.start));
        };
        let (min, max) = bounds(to_tile, part.start.as_dvec2(), part.end.as_dvec2() - 1.0);
        let needed = Window { start: min.floor().as_uvec2(), end: (max.floor() + 2.0).as_uvec2() };
        needed.shared_with(Window::whole(self.size))
    }
}

/// Of the rectangle from `first` to `last`, once `map` has moved it.
pub(super) fn bounds(map: DAffine2, first: DVec2, last: DVec2) -> (DVec2, DVec2) {
    let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
    let corners = corners.map(|corner| map.transform_point2(corner)).into_iter();
    (corners.clone().fold(DVec2::MAX, DVec2::min), corners.fold(DVec2::MIN, DVec2::max))
}

impl Mosaic {
    pub fn new(tiles: Vec<Tile>, options: ReadOptions) -> Self {
        Self { tiles, options, open: HashMap::new(), notes: Vec::new() }
    }

    /// Of each tile that has one, the part that lies in `window`.
    pub fn parts_in(&self, window: Window) -> impl Iterator<Item = Window> {
        self.tiles.iter().filter_map(move |tile| tile.reach.shared_with(window))
    }

    /// What to tell of a `window` that is vast and all but empty, as one stray tile makes it.
    pub fn stray_in(&self, window: Window) -> Option<String> {
        let covered: usize = self.parts_in(window).map(Window::len).sum();
        if window.len() <= VAST || window.len() / MOST_EMPTY <= covered {
            return None;
        }
        let inside =
            || self.tiles.iter().filter_map(|tile| Some((tile, tile.reach.shared_with(window)?)));
        let middle = |(_, part): (_, Window)| (part.start + part.end).as_dvec2() / 2.0;
        let mean = inside().map(middle).sum::<DVec2>() / inside().count() as f64;
        let stray = inside().max_by_key(|&it| middle(it).distance(mean) as u64);
        let stray = stray.map(|(tile, _)| format!(", and {} lies furthest out", tile.entry.name()));
        Some(format!(
            "its tiles cover under a thousandth of the {} × {} samples that they span{}; open each \
             group of them alone, or take one with --crop",
            window.size().x,
            window.size().y,
            stray.unwrap_or_default()
        ))
    }

    pub fn read(&mut self, window: Window, progress: Progress<'_>) -> Result<Vec<f32>, Error> {
        self.open.retain(|&index, _| self.tiles[index].reach.shared_with(window).is_some());
        let mut values = vec![f32::NAN; window.len()];
        for index in 0..self.tiles.len() {
            let tile = &self.tiles[index];
            let Some(part) = tile.reach.shared_with(window).filter(|_| tile.resampling.is_none())
            else {
                continue;
            };
            let (own, samples) = self.samples_for(index, part)?;
            let part = part.counted_from(window.start);
            let targets = values.chunks_mut(window.width()).skip(part.rows().start);
            for (target, row) in targets.zip(samples.chunks(own.width().max(1))) {
                let pairs = target[part.columns()].iter_mut().zip(row);
                pairs.for_each(|(value, &other)| *value = likelier(*value, other));
            }
            progress((index + 1) as f64 / self.tiles.len() as f64);
        }
        if self.tiles.iter().any(|tile| tile.resampling.is_some()) {
            let rows = BLENDED_SAMPLES.div_ceil(window.width());
            for (first, values) in (0..).step_by(rows).zip(values.chunks_mut(rows * window.width()))
            {
                let band = window.band(first..first + (values.len() / window.width()) as u32);
                self.fill_by_resampling(band, values)?;
            }
        }
        Ok(values)
    }

    /// Gives what is still no-data in `values` the heights of the tiles that are off the lattice.
    fn fill_by_resampling(&mut self, window: Window, values: &mut [f32]) -> Result<(), Error> {
        let mut blends = vec![Blend::default(); values.len()];
        for index in 0..self.tiles.len() {
            let tile = &self.tiles[index];
            let Some((part, to_tile)) = tile.reach.shared_with(window).zip(tile.resampling) else {
                continue;
            };
            let (own, samples) = self.samples_for(index, part)?;
            let sample = |at: DVec2| {
                let is_held =
                    at.cmpge(own.start.as_dvec2()).all() && at.cmplt(own.end.as_dvec2()).all();
                let at = is_held.then(|| at.as_uvec2() - own.start)?;
                Some(samples[at.y as usize * own.width() + at.x as usize])
                    .filter(|it| is_ground(*it))
            };
            for (row, column) in part.rows().flat_map(|row| part.columns().map(move |it| (row, it)))
            {
                let at = to_tile.transform_point2(DVec2::new(column as f64, row as f64));
                let blend = &mut blends[(row - window.rows().start) * window.width() + column
                    - window.columns().start];
                for corner in
                    [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| at.floor() + it)
                {
                    let Some(value) = sample(corner) else { continue };
                    let nearness = 1.0 - (at - corner).abs();
                    let weight = nearness.element_product() as f32;
                    (blend.sum, blend.weight) = (blend.sum + weight * value, blend.weight + weight);
                    blend.is_covered |= nearness.min_element() > 0.499;
                }
            }
        }
        for (value, blend) in values.iter_mut().zip(blends) {
            if blend.is_covered && !is_ground(*value) {
                *value = blend.sum / blend.weight;
            }
        }
        Ok(())
    }

    /// Those of a tile that `part` of the mosaic needs, and which they are.
    fn samples_for(&mut self, index: usize, part: Window) -> Result<(Window, Vec<f32>), Error> {
        let Some(own) = self.tiles[index].needed_for(part) else {
            return Ok((Window::whole(UVec2::ZERO), Vec::new()));
        };
        let mut file = self.open.remove(&index).map_or_else(|| self.open_tile(index), Ok)?;
        let is_done = part.end.y == self.tiles[index].reach.end.y;
        let samples = file.read(own, is_done, &|_| {})?;
        if !is_done && self.open.len() < MAX_OPEN_TILES {
            self.open.insert(index, file);
        }
        Ok((own, samples))
    }

    fn open_tile(&mut self, index: usize) -> Result<HeightFile, Error> {
        let Tile { entry, size, .. } = &self.tiles[index];
        let file = HeightFile::open(entry, &[], &self.options, &|_| {})?;
        if file.header.size() != *size {
            return Err(Problem::damaged("it changed while it was read").in_file(&entry.path));
        }
        let news = file.header.notes.iter().filter(|note| !self.notes.contains(note));
        self.notes.extend(Vec::from_iter(news.cloned()));
        Ok(file)
    }
}
