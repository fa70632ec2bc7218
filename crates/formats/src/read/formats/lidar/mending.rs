//! Tells noise from ground, and gaps in a survey from the land beyond it.

use glam::UVec2;
use rayon::prelude::*;

use crate::window::Window;

/// A gap is part of the survey wherever it is within this many cells of points on both sides.
const REACH: usize = 4;

/// `heights` with NaN for each that is over `most` above, or below, all but one of its neighbours.
pub(super) fn without_spikes(heights: &[f32], size: UVec2, most: f32) -> Vec<f32> {
    let (columns, rows) = (size.x as usize, size.y as usize);
    let checked = |(index, &height): (usize, &f32)| {
        let near = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
        let (mut lower, mut higher, mut known) = (0, 0, 0);
        for row in near(index / columns, rows) {
            for other in &heights[row * columns..][near(index % columns, columns)] {
                known += u8::from(other.is_finite());
                lower += u8::from(*other < height - most);
                higher += u8::from(*other > height + most);
            }
        }
        // It is among the known itself, and noise often comes in pairs.
        let apart = lower.max(higher);
        if apart >= 3 && apart + 2 >= known { f32::NAN } else { height }
    };
    heights.par_iter().enumerate().map(checked).collect()
}

/// The cells that lie outside the survey: the empty land that joins the grid's edge, or that none of the
/// `tiles` claims. A lake within the survey gives no points either, and is not among them.
pub(super) fn unsurveyed(
    coverage: Vec<bool>,
    size: UVec2,
    tiles: impl Iterator<Item = Window>,
) -> Vec<bool> {
    let columns = size.x as usize;
    let is_near_points = dilated(&coverage, columns);
    let mut is_claimed = vec![false; coverage.len()];
    for tile in tiles {
        for row in tile.rows().filter(|row| (1..size.y as usize - 1).contains(row)) {
            let inner = tile.columns().start.max(1)..tile.columns().end.clamp(1, columns - 1);
            is_claimed[row * columns..].get_mut(inner).unwrap_or_default().fill(true);
        }
    }
    let mut is_outside = vec![false; coverage.len()];
    let is_seed = |index: &usize| !is_claimed[*index] && !is_near_points[*index];
    let mut front = Vec::from_iter((0..coverage.len()).filter(is_seed));
    while let Some(index) = front.pop() {
        if is_near_points[index] || std::mem::replace(&mut is_outside[index], true) {
            continue;
        }
        // A claimed cell is never on the edge, and the neighbours of others are seeds or are claimed.
        let neighbours =
            [index.wrapping_sub(1), index + 1, index.wrapping_sub(columns), index + columns];
        front.extend(neighbours.into_iter().filter(|next| is_claimed.get(*next) == Some(&true)));
    }
    dilated(&is_outside, columns)
}

/// True within [`REACH`] of any that is.
fn dilated(cells: &[bool], columns: usize) -> Vec<bool> {
    let mut across = vec![false; cells.len()];
    across.par_chunks_mut(columns).zip(cells.par_chunks(columns)).for_each(|(wide, row)| {
        for shift in 0..=REACH.min(columns - 1) {
            include(&mut wide[shift..], row);
            include(wide, &row[shift..]);
        }
    });
    let mut both = vec![false; cells.len()];
    both.par_chunks_mut(columns).enumerate().for_each(|(row, wide)| {
        let near = across.chunks(columns).take(row + REACH + 1).skip(row.saturating_sub(REACH));
        near.for_each(|other| include(wide, other));
    });
    both
}

fn include(into: &mut [bool], from: &[bool]) {
    into.iter_mut().zip(from).for_each(|(own, other)| *own |= other);
}
