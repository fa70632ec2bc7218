use glam::{DVec2, IVec2, UVec2};

use crate::tile_id::{TILE_BORDER, TILE_SIDE};
use crate::{Error, Grid, TileId};

/// A rectangle of one level's lattice. It may overhang the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    /// Its texels stand on every 2^`level`-th sample. A negative level lies between samples.
    pub level: i32,
    /// Its north-west texel, counted from the grid's north-west sample.
    pub origin: IVec2,
    /// Texels in X and Z.
    pub size: UVec2,
}

impl Window {
    /// All of `grid` at `level`.
    pub fn whole(grid: &Grid, level: i32) -> Self {
        let cells = grid.cells().as_dvec2() / f64::from(level).exp2();
        Self { level, origin: IVec2::ZERO, size: cells.ceil().as_uvec2() + 1 }
    }

    /// The samples of a grid of `cells`, at the finest level that has at most `most_cells` a side.
    pub fn overview(cells: UVec2, most_cells: u32) -> Self {
        let level = cells.max_element().div_ceil(most_cells.max(1)).next_power_of_two().ilog2();
        Self { level: level as i32, origin: IVec2::ZERO, size: (cells >> level) + 1 }
    }

    /// A tile with its border, less the last row and column so that it halves evenly.
    pub fn of_tile(id: TileId) -> Self {
        let origin = (id.origin() >> id.level).as_ivec2() - TILE_BORDER as i32;
        Self { level: id.level as i32, origin, size: UVec2::splat(TILE_SIDE - 1) }
    }

    /// The same ground at another level, if its corners lie on that level's lattice.
    pub fn at_level(self, level: i32) -> Self {
        let (finer, coarser) = ((self.level - level).max(0), (level - self.level).max(0));
        Self { level, origin: self.origin << finer >> coarser, size: self.size << finer >> coarser }
    }

    /// The grid samples between texels.
    pub fn stride(&self) -> f64 {
        f64::from(self.level).exp2()
    }

    /// Whether the two share any ground.
    pub fn overlaps(&self, other: &Self) -> bool {
        let samples = |it: &Self| [it.origin, it.end() - 1].map(|at| at.as_dvec2() * it.stride());
        let ([first, last], [other_first, other_last]) = (samples(self), samples(other));
        first.cmple(other_last).all() && other_first.cmple(last).all()
    }

    /// The least window that holds both. They are at the same level.
    pub fn union(self, other: Self) -> Self {
        let origin = self.origin.min(other.origin);
        Self { origin, size: (self.end().max(other.end()) - origin).as_uvec2(), ..self }
    }

    pub(crate) fn spacing(&self, grid: &Grid) -> DVec2 {
        grid.cell_size() * self.stride()
    }

    pub(crate) fn end(&self) -> IVec2 {
        self.origin + self.size.as_ivec2()
    }

    pub(crate) fn area(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    pub(crate) fn grown(self, before: IVec2, after: IVec2) -> Self {
        Self { origin: self.origin - before, size: self.size + (before + after).as_uvec2(), ..self }
    }

    /// The same with `texels` more on every side.
    pub fn padded(self, texels: i32) -> Self {
        self.grown(IVec2::splat(texels), IVec2::splat(texels))
    }

    /// The texels one level down that lie within this one's corners.
    pub(crate) fn finer(self) -> Self {
        Self { level: self.level - 1, origin: self.origin * 2, size: self.size * 2 - 1 }
    }

    /// The window one level up that this one can be interpolated from.
    pub(crate) fn coarser(self) -> Self {
        let origin = self.origin >> 1_i32;
        let last = (self.end() - 1) >> 1_i32;
        Self { level: self.level + 1, origin, size: (last + 2 - origin).as_uvec2() }
    }
}

/// A value for each texel of a [`Window`].
#[derive(Debug, Clone, PartialEq)]
pub struct Map<T> {
    pub(crate) window: Window,
    pub(crate) texels: Vec<T>,
}

impl<T: Copy> Map<T> {
    /// Takes `texels` row by row from the north. Fails unless they fill `window`.
    pub fn new(window: Window, texels: Vec<T>) -> Result<Self, Error> {
        let (expected, found) = (window.area(), texels.len());
        (expected == found)
            .then_some(Self { window, texels })
            .ok_or(Error::SampleCount { expected, found })
    }

    pub(crate) fn filled(window: Window, value: T) -> Self {
        Self { window, texels: vec![value; window.area()] }
    }

    /// Where it lies.
    pub fn window(&self) -> Window {
        self.window
    }

    /// Row by row from the north.
    pub fn texels(&self) -> &[T] {
        &self.texels
    }

    /// The same, to be changed.
    pub fn texels_mut(&mut self) -> &mut [T] {
        &mut self.texels
    }

    /// The same with each texel changed.
    pub fn mapped<U>(&self, change: impl FnMut(T) -> U) -> Map<U> {
        Map { window: self.window, texels: self.texels.iter().copied().map(change).collect() }
    }

    /// The texel at a place on its level's lattice, if that is in the window.
    pub fn get(&self, at: IVec2) -> Option<T> {
        let inside = at.cmpge(self.window.origin).all() && at.cmplt(self.window.end()).all();
        inside.then(|| self.texels[self.index(at)])
    }

    /// The texels of another window at its level, with `outside` where it has none.
    pub(crate) fn cut(&self, part: Window, outside: T) -> Vec<T> {
        let (mut cut, first) = (Self::filled(part, outside), part.origin.max(self.window.origin));
        let end = part.end().min(self.window.end());
        for row in (first.y..end.y).filter(|_| first.x < end.x) {
            let (start, length) = (first.with_y(row), (end.x - first.x) as usize);
            let index = cut.index(start);
            cut.texels[index..][..length].copy_from_slice(self.run(start, length));
        }
        cut.texels
    }

    pub(crate) fn index(&self, at: IVec2) -> usize {
        let at = (at - self.window.origin).as_uvec2();
        at.y as usize * self.window.size.x as usize + at.x as usize
    }

    /// `length` texels eastwards from `at`.
    pub(crate) fn run(&self, at: IVec2, length: usize) -> &[T] {
        &self.texels[self.index(at)..][..length]
    }

    /// Each row, with the place of its first texel.
    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = (IVec2, &mut [T])> {
        let Window { origin, size, .. } = self.window;
        let starts = (0..).map(move |row| origin + IVec2::Y * row);
        starts.zip(self.texels.chunks_mut(size.x.max(1) as usize))
    }
}

impl Map<f32> {
    /// Interpolates `window` from this map, which holds `window.coarser()`.
    pub(crate) fn refined(&self, window: Window) -> Self {
        let coarser = window.coarser();
        let width = coarser.size.x as usize;
        let mut finer = Self::filled(window, 0.0);
        let (mut between, mut doubled) = (vec![0.0; width], vec![[0.0; 2]; width - 1]);
        for (start, row) in finer.rows_mut() {
            let [north, south] = [start.y >> 1, (start.y + 1) >> 1]
                .map(|row| self.run(coarser.origin.with_y(row), width));
            for (mean, (north, south)) in between.iter_mut().zip(north.iter().zip(south)) {
                *mean = 0.5 * (north + south);
            }
            for (pair, (west, east)) in doubled.iter_mut().zip(between.iter().zip(&between[1..])) {
                *pair = [*west, 0.5 * (west + east)];
            }
            row.copy_from_slice(&doubled.as_flattened()[(start.x & 1) as usize..][..row.len()]);
        }
        finer
    }
}
