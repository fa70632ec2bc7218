//! Lines of sight, by the reference planes of Wang, Robinson and White (2000).
//!
//! Working outwards, each sample's horizon is blended from the two that lie between it and the eye.

use glam::{DVec2, UVec2};

use super::{BAND, HeightRows, SampleSet, pack};

/// An eye over the ground.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observer {
    /// The column and row that it stands on.
    pub sample: UVec2,
    /// Metres over that sample.
    pub height: f64,
    /// Ground sinks by this times the square of its distance in metres.
    pub curvature: f64,
}

/// Lower than any ground, and still safe to blend.
const NO_HORIZON: f32 = -1e9;

/// One row after another, away from the eye's own.
struct Sweep {
    eye_column: usize,
    /// For each column: the eye's altitude plus the sinking that its distance east or west brings.
    bases: Vec<f32>,
    /// And one over that distance in columns.
    per_column: Vec<f32>,
    sinking_per_row: f64,
    /// Of the last row and of this one, as rises over the eye for each ring of samples out from it.
    last: Vec<f32>,
    horizons: Vec<f32>,
    is_seen: Vec<bool>,
}

/// The samples whose ground the observer sees. No-data is not seen, and hides nothing. `None` if the
/// observer has no ground to stand on.
pub fn viewshed(ground: &impl HeightRows, observer: Observer) -> Option<SampleSet> {
    let (grid, eye) = (ground.grid(), observer.sample);
    let altitude = f64::from(ground.sample(eye)?) + observer.height;
    let mut seen = SampleSet::empty(grid.cells() + 1);
    let (row_words, columns) = (seen.row_words(), grid.columns() as usize);
    let own_row = ground.height_rows(eye.y..eye.y + 1);
    let begin = || {
        let mut sweep =
            Sweep::new(columns, eye.x as usize, altitude, grid.cell_size(), observer.curvature);
        sweep.advance(&own_row, 0);
        sweep
    };
    let half = |is_north: bool, words: &mut [u64]| {
        let (mut sweep, count) = (begin(), (words.len() / row_words) as u32);
        let first_row = if is_north { 0 } else { eye.y + 1 };
        for done in (0..count).step_by(BAND as usize) {
            let end = count.min(done + BAND);
            let band = if is_north { count - end..count - done } else { done..end };
            let heights = ground.height_rows(first_row + band.start..first_row + band.end);
            for step in done..end {
                let row = if is_north { count - 1 - step } else { step };
                sweep.advance(
                    &heights[(row - band.start) as usize * columns..][..columns],
                    step as usize + 1,
                );
                pack(&mut words[row as usize * row_words..][..row_words], &sweep.is_seen);
            }
        }
    };
    let (north, rest) = seen.words.split_at_mut(eye.y as usize * row_words);
    let (middle, south) = rest.split_at_mut(row_words);
    pack(middle, &begin().is_seen);
    rayon::join(|| half(true, north), || half(false, south));
    Some(seen)
}

impl Sweep {
    fn new(columns: usize, eye_column: usize, altitude: f64, cell: DVec2, curvature: f64) -> Self {
        let distances = (0..columns).map(|column| column.abs_diff(eye_column) as f64);
        Self {
            eye_column,
            bases: distances
                .clone()
                .map(|own| (altitude + curvature * (own * cell.x).powi(2)) as f32)
                .collect(),
            per_column: distances.map(|own| own.max(1.0).recip() as f32).collect(),
            sinking_per_row: curvature * cell.y.powi(2),
            last: vec![NO_HORIZON; columns],
            horizons: vec![NO_HORIZON; columns],
            is_seen: vec![false; columns],
        }
    }

    /// Takes the row that is `rows` from the eye's.
    fn advance(&mut self, heights: &[f32], rows: usize) {
        std::mem::swap(&mut self.last, &mut self.horizons);
        let sinking = (self.sinking_per_row * (rows * rows) as f64) as f32;
        let per_row = (rows.max(1) as f32).recip();
        let eye = self.eye_column;
        for is_east in [false, true] {
            let count = if is_east { heights.len() - eye } else { eye + 1 };
            let column_at = |distance: usize| if is_east { eye + distance } else { eye - distance };
            let mut beside = NO_HORIZON;
            for distance in 0..count {
                let column = column_at(distance);
                let diagonal = self.last[column_at(distance.saturating_sub(1))];
                // Where its line of sight crosses the ring before, between the diagonal neighbour and another.
                let (other, share, per_ring) = match distance > rows {
                    true => {
                        (beside, rows as f32 * self.per_column[column], self.per_column[column])
                    }
                    false => (self.last[column], distance as f32 * per_row, per_row),
                };
                let horizon = if distance.max(rows) <= 1 {
                    NO_HORIZON
                } else {
                    other * (1.0 - share) + diagonal * share
                };
                let rise = (heights[column] - self.bases[column] - sinking) * per_ring;
                self.is_seen[column] = rise >= horizon;
                beside = if rise >= horizon { rise } else { horizon };
                self.horizons[column] = beside;
            }
        }
    }
}
