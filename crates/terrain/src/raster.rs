//! A plain array of values, with the filters that erosion needs.

use glam::{FloatExt, Mat2, USizeVec2, Vec2};
use rayon::prelude::*;

use crate::rows::for_each_row;

/// Values that one task takes at least, so that the coarse levels are not split to no gain.
pub(crate) const VALUES_PER_TASK: usize = 1 << 15;

/// The least difference that tells two heights apart, with room for peaks above the relief.
pub(crate) const LEAST_DROP: f32 = 2.0 * f32::EPSILON;

#[derive(Debug, Clone)]
pub(crate) struct Raster {
    pub size: USizeVec2,
    pub values: Vec<f32>,
}

impl Raster {
    pub fn filled(size: USizeVec2, value: f32) -> Self {
        Self { size, values: vec![value; size.element_product()] }
    }

    pub fn from_rows(size: USizeVec2, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut raster = Self::filled(size, 0.0);
        raster.change_rows(&fill);
        raster
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.size.x..][..self.size.x]
    }

    /// A row between its neighbours. At an edge it stands in for the missing one.
    pub fn rows_around(&self, row: usize) -> [&[f32]; 3] {
        [row.saturating_sub(1), row, (row + 1).min(self.size.y - 1)].map(|row| self.row(row))
    }

    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [f32])> {
        self.values
            .par_chunks_mut(self.size.x)
            .enumerate()
            .with_min_len(VALUES_PER_TASK / self.size.x)
    }

    pub fn change_rows(&mut self, change: &(dyn Fn(usize, &mut [f32]) + Sync)) {
        for_each_row(self.values.chunks_mut(self.size.x).collect(), change);
    }

    /// Gives `change` each value's index as well.
    pub fn change_samples(&mut self, change: impl Fn(usize, f32) -> f32 + Sync) {
        self.change_rows(&|row, values| {
            for (at, value) in (row * values.len()..).zip(values) {
                *value = change(at, *value);
            }
        });
    }

    pub fn mapped(mut self, change: impl Fn(f32) -> f32 + Sync) -> Self {
        self.change_rows(&|_, row| row.iter_mut().for_each(|it| *it = change(*it)));
        self
    }

    pub fn combine(&mut self, other: &Self, change: impl Fn(f32, f32) -> f32 + Sync) {
        self.change_rows(&|row, values| {
            for (value, other) in values.iter_mut().zip(other.row(row)) {
                *value = change(*value, *other);
            }
        });
    }

    pub fn combined(mut self, other: &Self, change: impl Fn(f32, f32) -> f32 + Sync) -> Self {
        self.combine(other, change);
        self
    }

    /// Filtered by 1-2-1 each way. The edge is not filtered across, which keeps a plane a plane.
    pub fn softened(&self) -> Self {
        Self::from_rows(self.size, |row, values| {
            let [north, here, south] = self.rows_around(row);
            let mut down = here.to_vec();
            if row > 0 && row + 1 < self.size.y {
                for (value, (north, south)) in down.iter_mut().zip(north.iter().zip(south)) {
                    *value = 0.5 * *value + 0.25 * (north + south);
                }
            }
            values.copy_from_slice(&down);
            for (value, near) in values[1..].iter_mut().zip(down.windows(3)) {
                *value = 0.5 * near[1] + 0.25 * (near[0] + near[2]);
            }
        })
    }

    /// Half [softened](Raster::softened), as creeping soil rounds crests and fills creases.
    pub fn crept(&self) -> Self {
        self.softened().combined(self, f32::midpoint)
    }

    /// About half the values each way, with the same corners.
    pub fn halved(&self) -> Self {
        self.softened().resized(self.size / 2 + 1)
    }

    /// On `size` values with the same corners, without the detail that they cannot hold.
    pub fn resampled(&self, size: USizeVec2) -> Self {
        if size == self.size {
            self.clone()
        } else if (2 * size).cmplt(self.size + 1).all() {
            self.halved().resampled(size)
        } else if size.x < self.size.x {
            self.softened().resized(size)
        } else {
            self.resized(size)
        }
    }

    /// On `size` values, after `map` takes each of those to a place here. Both are measured from the middle,
    /// in shares of the width. Past its edge, that repeats.
    pub fn transformed(&self, map: Mat2, size: USizeVec2) -> Self {
        let last = (self.size - 1).as_vec2();
        Self::from_rows(size, |row, values| {
            for (column, value) in values.iter_mut().enumerate() {
                let share = USizeVec2::new(column, row).as_vec2() / (size - 1).as_vec2();
                *value = self.at((map * (share - 0.5) + 0.5) * last);
            }
        })
    }

    /// Between the four values round a `place`, or on the nearest edge.
    #[inline(always)]
    pub fn at(&self, place: Vec2) -> f32 {
        let last = (self.size - 1).as_vec2();
        let place = place.clamp(Vec2::ZERO, last);
        let near = place.min(last - 1.0).as_ivec2();
        let share = place - near.as_vec2();
        let at = near.y as usize * self.size.x + near.x as usize;
        let along = |at: usize| self.values[at].lerp(self.values[at + 1], share.x);
        along(at).lerp(along(at + self.size.x), share.y)
    }

    /// Without detail finer than about 2^`octaves` values.
    pub fn blurred(&self, octaves: u32) -> Self {
        match octaves {
            0 => self.softened(),
            _ => self.halved().blurred(octaves - 1).resized(self.size),
        }
    }

    /// Blurred about as by a Gaussian whose `variance` is in square cells.
    pub fn diffused(&self, variance: f32) -> Self {
        /// That of [`Raster::softened`].
        const PASS: f32 = 0.5;
        if variance > 5.0 * PASS && self.size.min_element() > 4 {
            self.halved().diffused((variance - PASS) / 4.0).resized(self.size)
        } else if variance > PASS {
            self.softened().diffused(variance.min(5.0 * PASS) - PASS)
        } else {
            self.softened().combined(self, |soft, own| own.lerp(soft, variance / PASS))
        }
    }

    /// Catmull-Rom interpolation between the same corners.
    pub fn resized(&self, size: USizeVec2) -> Self {
        let columns: Vec<Taps> = (0..size.x).map(|at| Taps::new(at, size.x, self.size.x)).collect();
        let wide = Self::from_rows(size.with_y(self.size.y), |row, values| {
            let source = self.row(row);
            for (value, taps) in values.iter_mut().zip(&columns) {
                *value = taps.blend(taps.places.map(|place| source[place]));
            }
        });
        Self::from_rows(size, |row, values| {
            let taps = Taps::new(row, size.y, self.size.y);
            let [a, b, c, d] = taps.places.map(|place| &wide.row(place)[..values.len()]);
            for (at, value) in values.iter_mut().enumerate() {
                *value = taps.blend([a[at], b[at], c[at], d[at]]);
            }
        })
    }

    /// Each value is read from `shifts` further along X and Z, or from the nearest edge.
    pub fn warped(&self, shifts: &[Self; 2]) -> Self {
        Self::from_rows(self.size, |row, values| {
            let shifts = shifts[0].row(row).iter().zip(shifts[1].row(row));
            for (column, (value, (x, z))) in (0..).zip(values.iter_mut().zip(shifts)) {
                *value = self.at(Vec2::new(column as f32 + x, row as f32 + z));
            }
        })
    }

    /// The magnitude of the gradient, with values `spacing` apart.
    pub fn steepness(&self, spacing: Vec2) -> Self {
        let scale = 0.5 / spacing;
        let mut steepness = Self::from_rows(self.size, |row, values| {
            let [north, here, south] = self.rows_around(row);
            let around = here.windows(3).zip(north[1..].iter().zip(&south[1..]));
            for (value, (here, (north, south))) in values[1..].iter_mut().zip(around) {
                let (x, z) = ((here[2] - here[0]) * scale.x, (south - north) * scale.y);
                *value = (x * x + z * z).sqrt();
            }
        });
        steepness.copy_rim_from_inside();
        steepness
    }

    /// Changes each value on the edge from what it was `before` as its neighbour further in has changed.
    pub fn change_rim_as_inside(&mut self, before: &Self) {
        self.combine(before, |new, old| new - old);
        self.copy_rim_from_inside();
        self.combine(before, |change, old| old + change);
    }

    /// Gives each value on the edge that of its neighbour further in.
    pub fn copy_rim_from_inside(&mut self) {
        let (width, count) = (self.size.x, self.values.len());
        for row in self.values.chunks_mut(width) {
            (row[0], row[width - 1]) = (row[1], row[width - 2]);
        }
        self.values.copy_within(width..2 * width, 0);
        self.values.copy_within(count - 2 * width..count - width, count - width);
    }
}

struct Taps {
    places: [usize; 4],
    weights: [f32; 4],
}

impl Taps {
    fn new(at: usize, count: usize, source_count: usize) -> Self {
        let last = source_count - 1;
        let place = at as f64 * last as f64 / (count - 1) as f64;
        let near = (place as usize).min(last - 1);
        let t = (place - near as f64) as f32;
        let u = 1.0 - t;
        let (before, after) = (-0.5 * t * u * u, -0.5 * t * t * u);
        let weights = if near == 0 || near + 1 == last {
            [0.0, u, t, 0.0]
        } else {
            [before, u - 2.0 * before + after, t - 2.0 * after + before, after]
        };
        Self { places: [near.saturating_sub(1), near, near + 1, (near + 2).min(last)], weights }
    }

    /// Summed as differences, so that level ground stays exactly level.
    #[inline(always)]
    fn blend(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        b + (a - b) * self.weights[0] + (c - b) * self.weights[2] + (d - b) * self.weights[3]
    }
}
