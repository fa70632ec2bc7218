//! A cloud-optimised GeoTIFF, read a few blocks at a time from bytes that may lie elsewhere.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine2, DVec2, UVec2};
use tiff::tags::Tag;

use super::chunks::{MAX_IMAGES, Tiff, open_decoder};
use super::tags;
use crate::Problem;
use crate::read::description::Levels;
use crate::read::store::{RandomAccess, Store};
use crate::window::Window;

/// In `NewSubfileType`.
const OVERVIEW: u32 = 1;

/// The full-size image of a GeoTIFF, and its overviews.
pub struct TiffPyramid {
    /// From the finest to the coarsest. There is at least one.
    pub levels: Vec<TiffLevel>,
}

/// One size of a [`TiffPyramid`].
pub struct TiffLevel {
    /// From the (column, row) of a sample's centre to the map.
    pub to_map: DAffine2,
    tiff: Tiff,
    levels: Levels,
}

/// One tile or strip of a [`TiffLevel`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TiffBlock {
    /// Where it is in the file.
    pub bytes: Range<u64>,
    index: usize,
}

impl TiffPyramid {
    /// Reads only its directories. It must say where it lies.
    pub fn open(bytes: Arc<dyn RandomAccess>) -> Result<Self, Problem> {
        let store = Store::elsewhere(bytes);
        let mut decoder = open_decoder(&store)?;
        let description = tags::describe(&mut decoder)?;
        let to_map = description.to_map.filter(|to_map| to_map.inverse().is_finite());
        let to_map = to_map.ok_or_else(|| Problem::damaged("it does not say where it lies"))?;
        let mut images = vec![Tiff::of(&store, &mut decoder)?];
        for _ in 0..MAX_IMAGES {
            if !decoder.more_images() {
                break;
            }
            decoder.next_image()?;
            if decoder.find_tag_unsigned(Tag::NewSubfileType)? == Some(OVERVIEW) {
                images.push(Tiff::of(&store, &mut decoder)?);
            }
        }
        let full_size = images[0].size.as_dvec2();
        images.sort_by_key(|image| std::cmp::Reverse(image.size.y));
        let level = |tiff: Tiff| {
            // An overview has the same outer corners.
            let scale = full_size / tiff.size.as_dvec2();
            let to_full = DAffine2::from_scale_angle_translation(scale, 0.0, (scale - 1.0) / 2.0);
            let mut unscaled = description.clone();
            (unscaled.scale, unscaled.offset) = (None, None);
            TiffLevel { to_map: to_map * to_full, tiff, levels: Levels::new(&unscaled, None) }
        };
        Ok(Self { levels: images.into_iter().map(level).collect() })
    }
}

impl TiffLevel {
    /// Columns and rows.
    pub fn size(&self) -> UVec2 {
        self.tiff.size
    }

    /// Map units between samples, across and down.
    pub fn step(&self) -> DVec2 {
        DVec2::new(self.to_map.matrix2.x_axis.length(), self.to_map.matrix2.y_axis.length())
    }

    /// How many it has.
    pub fn bands(&self) -> usize {
        self.tiff.bands
    }

    /// Those that hold `samples` of the first `bands`.
    pub fn blocks(&self, samples: &Range<UVec2>, bands: usize) -> Vec<TiffBlock> {
        let Some(window) = self.window(samples) else { return Vec::new() };
        let [across, down] = self.tiff.chunk_counts();
        let first = (window.start / self.tiff.chunk).as_usizevec2();
        let last = ((window.end - 1) / self.tiff.chunk).as_usizevec2();
        let planes = 0..bands.min(self.bands()).div_ceil(self.tiff.layout.channels);
        let rows = planes.flat_map(|plane| (first.y..=last.y).map(move |row| plane * down + row));
        let indices = rows.flat_map(|row| (first.x..=last.x).map(move |at| row * across + at));
        let blocks =
            indices.map(|index| TiffBlock { bytes: self.tiff.chunks[index].clone(), index });
        blocks.filter(|block| !block.bytes.is_empty()).collect()
    }

    /// Unpacks all of a block, so that its length and any checksum are tested.
    pub fn check(&self, block: &TiffBlock) -> Result<(), Problem> {
        let (tiff, shape) = (&self.tiff, self.tiff.shape());
        let unpacker = tiff.compression.unpacker(tiff.store.span(block.bytes.clone()), shape)?;
        let length = io::copy(&mut unpacker.take(shape.bytes() + 1), &mut io::sink());
        let least = (tiff.rows_in(block.index) * tiff.row_bytes()) as u64;
        match (least..=shape.bytes()).contains(&length.map_err(Problem::damaged)?) {
            true => Ok(()),
            false => Err(Problem::damaged("a block is not of the size that it should be")),
        }
    }

    /// `samples` of one band as they are stored, row by row, with NaN for no-data.
    pub fn read(&self, samples: &Range<UVec2>, band: usize) -> Result<Vec<f32>, Problem> {
        let window = self.window(samples).filter(|window| window.end == samples.end);
        let window = window.filter(|_| band < self.bands());
        let window =
            window.ok_or_else(|| Problem::damaged("it lacks samples that it should have"))?;
        self.tiff.band(band, window, f32::NAN, self.levels.converter(true), &|_| {})
    }

    fn window(&self, samples: &Range<UVec2>) -> Option<Window> {
        Window { start: samples.start, end: samples.end }.shared_with(Window::whole(self.size()))
    }
}
