//! Which ground is seen from a place, and which a flood reaches.
//!
//! Both read the heights in bands of rows and keep a bit for each sample, so they work on ground of any size.

mod flood;
mod viewshed;

use std::borrow::Cow;
use std::ops::Range;

use glam::{IVec2, UVec2};

pub use flood::flooded;
pub use viewshed::{Observer, viewshed};

use crate::{Heightfield, Surface, Survey, Terrain, Tile, Window};

/// Rows that are read at once.
const BAND: u32 = Tile::CELLS;

/// Ground that can be read by rows.
pub trait HeightRows: Surface + Sync {
    /// The heights of these whole rows, with NaN for no-data.
    fn height_rows(&self, rows: Range<u32>) -> Cow<'_, [f32]>;
}

impl HeightRows for Heightfield {
    fn height_rows(&self, rows: Range<u32>) -> Cow<'_, [f32]> {
        let columns = self.grid().columns() as usize;
        self.heights()[rows.start as usize * columns..rows.end as usize * columns].into()
    }
}

impl HeightRows for Terrain {
    fn height_rows(&self, rows: Range<u32>) -> Cow<'_, [f32]> {
        let size = UVec2::new(self.grid().columns(), rows.len() as u32);
        let window = Window { level: 0, origin: IVec2::new(0, rows.start as i32), size };
        Survey::new(self).heights(window).texels.into()
    }
}

/// Some of the samples of a grid.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SampleSet {
    size: UVec2,
    /// Row by row, each in whole words.
    words: Vec<u64>,
}

impl SampleSet {
    fn empty(size: UVec2) -> Self {
        Self { size, words: vec![0; size.x.div_ceil(64) as usize * size.y as usize] }
    }

    /// The grid's columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// False beyond the grid.
    pub fn contains(&self, sample: UVec2) -> bool {
        sample.cmplt(self.size).all()
            && self.words[self.word_of(sample)] >> (sample.x % 64) & 1 == 1
    }

    /// How many samples it has.
    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// 1 for each sample of a row that it has, and otherwise 0.
    pub fn row(&self, row: u32) -> Vec<u8> {
        let words = &self.words[self.word_of(UVec2::new(0, row))..][..self.row_words()];
        let bytes = words
            .iter()
            .map(|word| std::array::from_fn::<u8, 64, _>(|bit| (word >> bit & 1) as u8));
        let mut bytes = Vec::from_iter(bytes).into_flattened();
        bytes.truncate(self.size.x as usize);
        bytes
    }

    fn toggle(&mut self, sample: UVec2) {
        let word = self.word_of(sample);
        self.words[word] ^= 1 << (sample.x % 64);
    }

    fn row_words(&self) -> usize {
        self.size.x.div_ceil(64) as usize
    }

    fn word_of(&self, sample: UVec2) -> usize {
        sample.y as usize * self.row_words() + sample.x as usize / 64
    }
}

/// Sets the words of a row from whether it has each sample.
fn pack(row: &mut [u64], has: &[bool]) {
    for (word, has) in row.iter_mut().zip(has.chunks(64)) {
        *word = has.iter().enumerate().fold(0, |word, (bit, has)| word | u64::from(*has) << bit);
    }
}
