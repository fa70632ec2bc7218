use glam::UVec2;

use crate::error::{Error, require};
use crate::{Grid, Window};

/// A layer's painted weights, stretched over the whole terrain with a pixel on each corner.
#[derive(Debug, Clone, PartialEq)]
pub struct BlendMap {
    /// Each has about half the pixels a side of the one before, and the same corners.
    levels: Vec<Pixels>,
}

#[derive(Debug, Clone, PartialEq)]
struct Pixels {
    size: UVec2,
    weights: Vec<u8>,
}

impl BlendMap {
    /// Takes `size` pixels row by row from the north, each from 0 (absent) to 255.
    pub fn new(size: UVec2, weights: Vec<u8>) -> Result<Self, Error> {
        let fits =
            !weights.is_empty() && weights.len() as u64 == size.as_u64vec2().element_product();
        require(fits, "weights", "one for each pixel")?;
        let halved = |finer: &Pixels| (finer.size.max_element() > 2).then(|| finer.halved());
        Ok(Self { levels: std::iter::successors(Some(Pixels { size, weights }), halved).collect() })
    }

    /// Pixels in X and Z.
    pub fn size(&self) -> UVec2 {
        self.levels[0].size
    }

    /// The pixels it was made from.
    pub fn weights(&self) -> &[u8] {
        &self.levels[0].weights
    }

    /// From 0 to 1, at a place that runs from 0 to 1 across it.
    pub fn at(&self, place: glam::DVec2) -> f32 {
        let (pixels, place) = (&self.levels[0], place * (self.size() - 1).as_dvec2());
        let (across, mut pair) = (Tap::at(place.x, pixels.size.x), [0.0; 2]);
        pixels.line(place.y, across.near, &mut pair[..=across.far - across.near]);
        (pair[0] + (pair[across.far - across.near] - pair[0]) * across.share) / 255.0
    }

    /// Its weights over `window`, from the level that suits the texels.
    pub(super) fn over(&self, grid: &Grid, window: Window) -> Stretched<'_> {
        let per_texel = window.stride() / grid.without_margin().cells().as_dvec2();
        let pixels = (per_texel * (self.size() - 1).as_dvec2()).max_element();
        let level = &self.levels[(pixels.log2() as usize).min(self.levels.len() - 1)];
        let scale = per_texel * (level.size - 1).as_dvec2();
        let first = grid.margin().as_dvec2() / window.stride();
        let last = grid.cells().as_dvec2() / window.stride() - first;
        let tap = |column: i32| Tap::at((f64::from(column) - first.x) * scale.x, level.size.x);
        let columns = (window.origin.x..window.end().x).map(tap).collect();
        let spanned =
            (grid.margin() != UVec2::ZERO).then_some([first, last].map(|at| at.as_ivec2()));
        Stretched {
            level,
            columns,
            first_column: window.origin.x,
            first_row: first.y,
            pixels_a_row: scale.y,
            spanned,
            line: vec![0.0; level.size.x as usize],
        }
    }
}

/// A blend map as one window sees it.
pub(super) struct Stretched<'a> {
    level: &'a Pixels,
    columns: Vec<Tap>,
    first_column: i32,
    /// The texel at which its first row lies.
    first_row: f64,
    pixels_a_row: f64,
    /// Its first and last texels, if there is a backdrop beyond them.
    spanned: Option<[glam::IVec2; 2]>,
    line: Vec<f32>,
}

impl Stretched<'_> {
    /// Multiplies `shares`, which are one row of the window, by the weights there.
    #[inline(always)]
    pub fn apply(&mut self, row: i32, shares: &mut [f32]) {
        let Some((west, east)) = self.columns.first().zip(self.columns.last()) else { return };
        let place = (f64::from(row) - self.first_row) * self.pixels_a_row;
        self.level.line(place, west.near, &mut self.line[west.near..=east.far]);
        for (share, tap) in shares.iter_mut().zip(&self.columns) {
            *share *= tap.of(&self.line) / 255.0;
        }
        if let Some([first, last]) = self.spanned {
            for (column, share) in (self.first_column..).zip(shares) {
                let at = glam::IVec2::new(column, row);
                *share *= f32::from(at.clamp(first, last) == at);
            }
        }
    }
}

/// A place between two pixels along one axis.
#[derive(Clone, Copy)]
struct Tap {
    near: usize,
    far: usize,
    share: f32,
}

impl Tap {
    fn at(place: f64, pixels: u32) -> Self {
        let place = place.clamp(0.0, f64::from(pixels - 1));
        let near = place as usize;
        Self { near, far: (near + 1).min(pixels as usize - 1), share: (place - near as f64) as f32 }
    }

    #[inline(always)]
    fn of(self, line: &[f32]) -> f32 {
        line[self.near] + (line[self.far] - line[self.near]) * self.share
    }
}

impl Pixels {
    /// Fills `line` with the weights from column `first` on, at a `place` between two rows.
    #[inline(always)]
    fn line(&self, place: f64, first: usize, line: &mut [f32]) {
        let Tap { near, far, share } = Tap::at(place, self.size.y);
        let row = |row: usize| &self.weights[row * self.size.x as usize + first..];
        for (weight, (&north, &south)) in line.iter_mut().zip(row(near).iter().zip(row(far))) {
            *weight = f32::from(north) + (f32::from(south) - f32::from(north)) * share;
        }
    }

    /// Each new pixel is the mean of four places, half a pixel from it along both axes.
    fn halved(&self) -> Self {
        let size = self.size / 2 + 1;
        let scale = (self.size - 1).as_dvec2() / (size - 1).max(UVec2::ONE).as_dvec2();
        let around = |at: u32, scale: f64| [-0.5, 0.5].map(|half| f64::from(at) * scale + half);
        let taps = |x: u32| around(x, scale.x).map(|place| Tap::at(place, self.size.x));
        let columns: Vec<[Tap; 2]> = (0..size.x).map(taps).collect();
        let [mut sums, mut south] = [(); 2].map(|()| vec![0.0; self.size.x as usize]);
        let mut weights = Vec::with_capacity(size.x as usize * size.y as usize);
        for [above, below] in (0..size.y).map(|y| around(y, scale.y)) {
            self.line(above, 0, &mut sums);
            self.line(below, 0, &mut south);
            sums.iter_mut().zip(&south).for_each(|(sum, south)| *sum += south);
            let mean =
                |[west, east]: &[Tap; 2]| ((west.of(&sums) + east.of(&sums)) / 4.0 + 0.5) as u8;
            weights.extend(columns.iter().map(mean));
        }
        Self { size, weights }
    }
}
