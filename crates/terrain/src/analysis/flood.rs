//! Spreads water over the ground that is below its level.

use glam::UVec2;
use rayon::prelude::*;

use super::{BAND, HeightRows, SampleSet, pack};

/// The samples below `level` metres that water reaches from any of `sources`. It passes only between
/// samples that share a side, so a dike holds even where it runs diagonally. No-data holds it too.
pub fn flooded(
    ground: &impl HeightRows,
    level: f64,
    sources: impl IntoIterator<Item = UVec2>,
) -> SampleSet {
    let size = ground.grid().cells() + 1;
    let (mut open, mut reached) = (SampleSet::empty(size), SampleSet::empty(size));
    let row_words = open.row_words();
    open.words.par_chunks_mut(BAND as usize * row_words).enumerate().for_each(|(band, words)| {
        let first = band as u32 * BAND;
        let heights = ground.height_rows(first..size.y.min(first + BAND));
        for (words, row) in words.chunks_mut(row_words).zip(heights.chunks(size.x as usize)) {
            pack(words, &Vec::from_iter(row.iter().map(|height| f64::from(*height) < level)));
        }
    });
    // Each sample that is taken from the front floods its whole run of the row.
    let mut front = Vec::from_iter(sources);
    while let Some(start) = front.pop() {
        let is_open = |column: &u32| open.contains(start.with_x(*column));
        let Some(first) = (0..=start.x).rev().take_while(is_open).last() else { continue };
        let last = (start.x..size.x).take_while(is_open).last().unwrap_or(start.x);
        for sample in (first..=last).map(|column| start.with_x(column)) {
            open.toggle(sample);
            reached.toggle(sample);
        }
        for row in [start.y.wrapping_sub(1), start.y + 1] {
            let is_open = |column: u32| open.contains(UVec2::new(column, row));
            let begins_run =
                |column: &u32| is_open(*column) && (*column == first || !is_open(column - 1));
            front.extend((first..=last).filter(begins_run).map(|column| UVec2::new(column, row)));
        }
    }
    reached
}
