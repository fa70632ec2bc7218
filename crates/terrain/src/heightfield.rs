use glam::{DVec2, UVec2};
use rayon::prelude::*;

use crate::reflection::Reflected;
use crate::{Error, Grid, Patch, Surface, voids};

/// Heights in metres on a [`Grid`], row by row from the north. NaN marks no-data.
#[derive(Debug, Clone, PartialEq)]
pub struct Heightfield {
    grid: Grid,
    heights: Vec<f32>,
}

/// A summary of the samples that have data, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The lowest height.
    pub min: f32,
    /// The highest height.
    pub max: f32,
    /// The mean height.
    pub mean: f64,
    /// Samples left out.
    pub nodata_count: usize,
}

impl Heightfield {
    /// A field at height 0. Check a [`Grid::paged`] with [`Grid::require_room`] first.
    pub fn flat(grid: Grid) -> Self {
        let heights = vec![0.0; grid.sample_count()];
        Self { grid, heights }
    }

    /// Takes `heights` in metres, row by row from the north. Infinities become no-data.
    pub fn new(grid: Grid, mut heights: Vec<f32>) -> Result<Self, Error> {
        Grid::require_room(grid.columns(), grid.rows())?;
        let (expected, found) = (grid.sample_count(), heights.len());
        if expected != found {
            return Err(Error::SampleCount { expected, found });
        }
        for height in heights.iter_mut().filter(|height| height.is_infinite()) {
            *height = f32::NAN;
        }
        Ok(Self { grid, heights })
    }

    /// Evaluates `height` at each sample's XZ position, in metres.
    pub fn from_fn(grid: Grid, height: impl Fn(DVec2) -> f64 + Sync) -> Self {
        let mut field = Self::flat(grid);
        field.reshape(|position, _| height(position));
        field
    }

    /// All heights in metres, row by row from the north.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Gives up the heights.
    pub fn into_heights(self) -> Vec<f32> {
        self.heights
    }

    /// Replaces each height with `new_height(xz, old)`, in metres, on all cores.
    pub fn reshape(&mut self, new_height: impl Fn(DVec2, f64) -> f64 + Sync) {
        Patch::from(self).reshape(new_height);
    }

    /// Range and mean of the samples that have data.
    pub fn statistics(&self) -> Result<Statistics, Error> {
        let runs: Vec<Tally> = self.heights.par_chunks(1 << 14).map(Tally::of).collect();
        // Summed in order, so that the mean does not depend on the threads.
        let Tally { min, max, sum, count } = runs.into_iter().fold(Tally::EMPTY, Tally::merged);
        if count == 0 {
            return Err(Error::NoValidSamples);
        }
        Ok(Statistics {
            min,
            max,
            mean: sum / count as f64,
            nodata_count: self.heights.len() - count,
        })
    }

    /// Stretches a smooth membrane over no-data, in linear time. Valid samples do not change.
    pub fn fill_voids(&mut self) -> Result<(), Error> {
        if !self.heights.iter().any(|height| height.is_finite()) {
            return Err(Error::NoValidSamples);
        }
        voids::fill(&mut self.heights, self.grid.columns() as usize);
        Ok(())
    }

    /// Fills voids as [`Heightfield::fill_voids`] does, but keeps what looks like the outline of
    /// the data: no-data that reaches the grid's edge, if it covers over 2% of the grid, and any
    /// one void that covers over 5%. No-data so scattered that it would leave most samples in no
    /// whole cell is no outline.
    pub fn fill_small_voids(&mut self) -> Result<(), Error> {
        let kept = voids::outlines(&self.heights, self.grid.columns() as usize);
        self.fill_voids()?;
        let filled = Vec::from_iter(
            kept.iter().map(|&at| std::mem::replace(&mut self.heights[at as usize], f32::NAN)),
        );
        if !kept.is_empty() && 4 * self.whole_cells() < self.heights.len() - kept.len() {
            kept.into_iter()
                .zip(filled)
                .for_each(|(at, height)| self.heights[at as usize] = height);
        }
        Ok(())
    }

    /// How many cells have data at all four corners. Only those are ground.
    pub fn whole_cells(&self) -> usize {
        let cells = self.grid.cells();
        let in_row = |row: u32| {
            (0..cells.x).filter(|&column| self.has_cell(UVec2::new(column, row))).count()
        };
        (0..cells.y).into_par_iter().map(in_row).sum()
    }

    /// Whether the cell whose north-west corner is `at` has data at all four corners.
    pub(crate) fn has_cell(&self, at: UVec2) -> bool {
        let pair =
            |row: u32| self.row(row as usize)[at.x as usize..][..2].iter().all(|it| it.is_finite());
        at.cmplt(self.grid.cells()).all() && pair(at.y) && pair(at.y + 1)
    }

    pub(crate) fn row(&self, row: usize) -> &[f32] {
        let columns = self.grid.columns() as usize;
        &self.heights[row * columns..][..columns]
    }

    pub(crate) fn heights_mut(&mut self) -> &mut [f32] {
        &mut self.heights
    }

    pub(crate) fn rows_mut(&mut self) -> Vec<&mut [f32]> {
        self.heights.chunks_mut(self.grid.columns() as usize).collect()
    }

    /// The height at any lattice point, on the grid or past its edge.
    pub(crate) fn extended(&self, column: i64, row: i64) -> f32 {
        let last = self.grid.cells();
        let across = Reflected::new(column, last.x);
        Reflected::new(row, last.y).height(|row| {
            let heights = self.row(row as usize);
            across.height(|column| heights[column as usize])
        })
    }
}

impl<'a> From<&'a mut Heightfield> for Patch<'a, f32> {
    fn from(field: &'a mut Heightfield) -> Self {
        Self::whole(field.grid, field.rows_mut())
    }
}

struct Tally {
    min: f32,
    max: f32,
    sum: f64,
    count: usize,
}

impl Tally {
    const EMPTY: Self = Self { min: f32::MAX, max: f32::MIN, sum: 0.0, count: 0 };

    fn of(heights: &[f32]) -> Self {
        let one = |&height: &f32| Self { min: height, max: height, sum: height.into(), count: 1 };
        heights.iter().filter(|height| height.is_finite()).map(one).fold(Self::EMPTY, Self::merged)
    }

    fn merged(self, other: Self) -> Self {
        // With no NaN about, plain comparisons are quicker than `min` and `max`.
        Self {
            min: if other.min < self.min { other.min } else { self.min },
            max: if other.max > self.max { other.max } else { self.max },
            sum: self.sum + other.sum,
            count: self.count + other.count,
        }
    }
}

impl Surface for Heightfield {
    fn grid(&self) -> Grid {
        self.grid
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        let inside = at.cmple(self.grid.cells()).all();
        inside.then(|| self.row(at.y as usize)[at.x as usize]).filter(|height| height.is_finite())
    }
}
