use glam::{DVec2, I64Vec2, UVec2};

use crate::error::{Error, require};
use crate::rows::for_each_row;
use crate::{Grid, Window};

/// Borrowed values for a rectangle of a [`Grid`]'s samples, for an edit to change.
///
/// An edit gives a sample the same value whichever patch holds it, so patches meet without seams.
/// What overhangs the grid is left alone.
#[derive(Debug)]
pub struct Patch<'a, T> {
    grid: Grid,
    origin: I64Vec2,
    width: usize,
    rows: Vec<&'a mut [T]>,
    /// Whether it is a tile of endless land. Its places are too far out for `f32`, and it is shaped on
    /// one thread: one that took other work while it waited might ask for the very tile that it is making.
    pub(crate) is_endless: bool,
}

impl<'a, T> Patch<'a, T> {
    /// Takes the `values` of `window`, which is at level 0, row by row from the north.
    pub fn new(grid: Grid, window: Window, values: &'a mut [T]) -> Result<Self, Error> {
        require(window.level == 0, "window", "at level 0")?;
        if values.len() != window.area() {
            return Err(Error::SampleCount { expected: window.area(), found: values.len() });
        }
        let width = window.size.x as usize;
        let rows = values.chunks_mut(width.max(1)).collect();
        Ok(Self { grid, origin: window.origin.as_i64vec2(), width, rows, is_endless: false })
    }

    /// Takes all the `rows` of `grid`.
    pub(crate) fn whole(grid: Grid, rows: Vec<&'a mut [T]>) -> Self {
        let width = grid.columns() as usize;
        Self { grid, origin: I64Vec2::ZERO, width, rows, is_endless: false }
    }

    /// One with no values, on which a step only checks its own.
    pub(crate) fn empty(grid: Grid) -> Self {
        Self { grid, origin: I64Vec2::ZERO, width: 0, rows: Vec::new(), is_endless: false }
    }

    /// The grid that it lies on.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The same values, for a shorter time.
    pub fn reborrow(&mut self) -> Patch<'_, T> {
        let rows = self.rows.iter_mut().map(|row| &mut **row).collect();
        Patch {
            rows,
            grid: self.grid,
            origin: self.origin,
            width: self.width,
            is_endless: self.is_endless,
        }
    }

    /// The part of `span` that it holds.
    pub(crate) fn part_of(&self, span: Span) -> Option<Span> {
        let size = I64Vec2::new(self.width as i64, self.rows.len() as i64);
        let first = span.first.as_i64vec2().max(self.origin);
        let last = span.last.as_i64vec2().min(self.origin + size - 1);
        first.cmple(last).all().then(|| Span { first: first.as_uvec2(), last: last.as_uvec2() })
    }

    /// The rows of a `span` that [`Patch::part_of`] gave.
    pub(crate) fn rows_mut(&mut self, span: Span) -> Vec<&mut [T]> {
        let (start, size) = ((span.first.as_i64vec2() - self.origin).as_usizevec2(), span.size());
        let rows = self.rows[start.y..][..size.y as usize].iter_mut();
        rows.map(|row| &mut row[start.x..][..size.x as usize]).collect()
    }
}

impl Patch<'_, f32> {
    /// All of the grid that it holds.
    pub(crate) fn span(&self) -> Option<Span> {
        self.part_of(Span { first: UVec2::ZERO, last: self.grid.cells() })
    }

    /// Replaces each height with `new_height(xz, old)`, in metres, on all cores.
    pub fn reshape(&mut self, new_height: impl Fn(DVec2, f64) -> f64 + Sync) {
        let grid = self.grid;
        self.for_each_row(&|first, heights| {
            let z = grid.z_of(first.y as usize);
            for (column, height) in (first.x as usize..).zip(heights) {
                *height = new_height(DVec2::new(grid.x_of(column), z), f64::from(*height)) as f32;
            }
        });
    }

    /// `work` is given the column and the row of each row's first sample.
    pub(crate) fn for_each_row(&mut self, work: &(dyn Fn(UVec2, &mut [f32]) + Sync)) {
        let Some(span) = self.span() else { return };
        let work =
            |row: usize, heights: &mut [f32]| work(span.first + UVec2::Y * row as u32, heights);
        if self.is_endless {
            self.rows_mut(span)
                .into_iter()
                .enumerate()
                .for_each(|(row, heights)| work(row, heights));
        } else {
            for_each_row(self.rows_mut(span), &work);
        }
    }
}

/// A rectangle of samples that is on the grid and not empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    pub first: UVec2,
    pub last: UVec2,
}

impl Span {
    /// The samples between two XZ corners, in metres.
    pub fn between(grid: &Grid, least: DVec2, most: DVec2) -> Option<Self> {
        let first = grid.sample_at(least).ceil().max(DVec2::ZERO);
        let last = grid.sample_at(most).floor().min(grid.cells().as_dvec2());
        first.cmple(last).all().then(|| Self { first: first.as_uvec2(), last: last.as_uvec2() })
    }

    /// The part of `window`, which is at level 0, that is on the grid.
    pub fn of(grid: &Grid, window: Window) -> Option<Self> {
        let first = window.origin.max(glam::IVec2::ZERO);
        let last = (window.end() - 1).min(grid.cells().as_ivec2());
        first.cmple(last).all().then(|| Self { first: first.as_uvec2(), last: last.as_uvec2() })
    }

    pub fn size(self) -> UVec2 {
        self.last - self.first + 1
    }

    pub fn window(self) -> Window {
        Window { level: 0, origin: self.first.as_ivec2(), size: self.size() }
    }
}
