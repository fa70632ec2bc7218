use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use crate::error::{Error, require, require_length, require_offset};
use crate::rows::for_each_row;
use crate::simplex::{Floats, Lattice, RANDOM_UNIT, derive_seed, ease, padded, saturate};
use crate::{Heightfield, Reach, Step, StepContext, Surface};

/// Ribs and gullies that run down the slopes: noise whose stripes follow the fall line.
///
/// Each octave reads the slopes that the last one left, so small gullies branch off large ones.
/// Level ground is untouched.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Gullies {
    /// The same seed gives the same land.
    pub seed: u64,
    /// Metres from rib to floor of the largest gullies, on a slope of 45° or more.
    pub depth: f64,
    /// Metres between the largest gullies.
    pub wavelength: f64,
    /// Layers, each half the size of the last: 1 to 8, 4 by default. Those under 4 cells wide
    /// are left out.
    pub octaves: u32,
}

impl Gullies {
    /// Four octaves; `depth` and `wavelength` are in metres.
    pub fn new(seed: u64, depth: f64, wavelength: f64) -> Self {
        Self { seed, depth, wavelength, octaves: 4 }
    }

    /// Cuts the gullies into `field`, on all cores.
    pub fn apply(&self, field: &mut Heightfield) -> Result<(), Error> {
        require_offset(self.depth, "depth")?;
        require_length(self.wavelength, "wavelength")?;
        require((1..=8).contains(&self.octaves), "octaves", "from 1 to 8")?;
        self.apply_at(Level::new(), field);
        Ok(())
    }

    pub(super) fn apply_at(&self, level: Level, field: &mut Heightfield) {
        let cell = field.grid().cell_size().max_element();
        for index in 0..self.octaves {
            let scale = 1.0 / f64::from(1 << index);
            let octave = Octave {
                seed: derive_seed(self.seed, index),
                depth: (self.depth * scale) as f32,
                wavelength: self.wavelength * scale,
            };
            if octave.wavelength >= 4.0 * cell {
                octave.cut(level, field);
            }
        }
    }
}

impl Step for Gullies {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.apply(context.heights.whole()?)
    }

    fn why_idle(&self) -> Option<&'static str> {
        Some("the ground is level, or `wavelength` is under 4 cells")
    }

    fn bytes_per_sample(&self) -> u64 {
        8
    }
}

struct Octave {
    seed: u32,
    depth: f32,
    wavelength: f64,
}

impl Octave {
    fn cut(&self, level: Level, field: &mut Heightfield) {
        let grid = field.grid();
        let slopes = BroadSlopes::of(field, self.wavelength / 2.0);
        let width = padded(grid.columns() as usize);
        let lattice_xs: Vec<f32> =
            (0..width).map(|column| (grid.x_of(column) / self.wavelength) as f32).collect();
        for_each_row(field.rows_mut(), &|row, heights| {
            let z = (grid.z_of(row) / self.wavelength) as f32;
            let [mut values, slopes_z] = slopes.row(row, width);
            dispatch!(level, simd => self.row(simd, &lattice_xs, z, &mut values, &slopes_z));
            for (height, value) in heights.iter_mut().zip(values) {
                *height += value;
            }
        });
    }

    /// Replaces each X slope with the metres to add there.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, xs: &[f32], z: f32, slopes_x: &mut [f32], slopes_z: &[f32]) {
        let lanes = S::f32s::LEN;
        let z = S::f32s::splat(simd, z);
        for start in (0..xs.len()).step_by(lanes) {
            let span = start..start + lanes;
            let x = S::f32s::from_slice(simd, &xs[span.clone()]);
            let slope_x = S::f32s::from_slice(simd, &slopes_x[span.clone()]);
            let slope_z = S::f32s::from_slice(simd, &slopes_z[span.clone()]);
            let steepness = (slope_x * slope_x + slope_z * slope_z).sqrt();
            // The stripes widen, not spin, where the slope has no direction.
            let length = steepness + 0.08;
            let stripes = self.stripes::<S>(x, z, [-slope_z / length, slope_x / length]);
            (stripes * saturate::<S>(steepness) * self.depth).store_slice(&mut slopes_x[span]);
        }
    }

    /// Within ±0.5: triangle waves along `across`, one from each corner of the lattice cell.
    #[inline(always)]
    fn stripes<S: Simd>(&self, x: Floats<S>, z: Floats<S>, across: [Floats<S>; 2]) -> Floats<S> {
        let (column, row) = (x.floor(), z.floor());
        let (dx, dz) = (x - column, z - row);
        let origin = Lattice::<S>::at(column, row);
        let phase = dx * across[0] + dz * across[1];
        let north_west = self.wave(origin, phase);
        let north_east = self.wave(origin.moved(1, 0), phase - across[0]);
        let south_west = self.wave(origin.moved(0, 1), phase - across[1]);
        let south_east = self.wave(origin.moved(1, 1), phase - across[0] - across[1]);
        let north = north_west + (north_east - north_west) * ease::<S>(dx);
        let south = south_west + (south_east - south_west) * ease::<S>(dx);
        north + (south - north) * ease::<S>(dz)
    }

    #[inline(always)]
    fn wave<S: Simd>(&self, corner: Lattice<S>, phase: Floats<S>) -> Floats<S> {
        let phase = phase + corner.random(self.seed)[0] * RANDOM_UNIT;
        (phase - phase.floor() - 0.5).abs() * 2.0 - 0.5
    }
}

/// Slopes on a coarse lattice, so that detail finer than the gullies does not steer them.
struct BroadSlopes {
    stride: usize,
    columns: usize,
    slopes: Vec<glam::Vec2>,
}

impl BroadSlopes {
    fn of(field: &Heightfield, metres: f64) -> Self {
        let grid = field.grid();
        let stride = (metres / grid.cell_size().max_element() / 2.0) as u32;
        let stride = stride.clamp(1, grid.cells().max_element());
        let size = grid.cells() / stride + 2;
        let span = grid.cell_size().as_vec2() * (2 * stride) as f32;
        let slopes = (0..size.element_product())
            .into_par_iter()
            .map(|index| {
                let (column, row) = (i64::from(index % size.x), i64::from(index / size.x));
                let stride = i64::from(stride);
                let at =
                    |dx: i64, dz: i64| field.extended((column + dx) * stride, (row + dz) * stride);
                let slope = glam::vec2(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)) / span;
                if slope.is_finite() { slope } else { glam::Vec2::ZERO }
            })
            .collect();
        Self { stride: stride as usize, columns: size.x as usize, slopes }
    }

    /// X and Z slopes interpolated along one row of samples.
    fn row(&self, row: usize, width: usize) -> [Vec<f32>; 2] {
        let step = 1.0 / self.stride as f32;
        let (north, south) = self.slopes[row / self.stride * self.columns..].split_at(self.columns);
        let blend = |at: usize| north[at].lerp(south[at], (row % self.stride) as f32 * step);
        let (mut along_x, mut along_z) = (vec![0.0; width], vec![0.0; width]);
        let cells = along_x.chunks_mut(self.stride).zip(along_z.chunks_mut(self.stride));
        for (at, (along_x, along_z)) in cells.take(self.columns - 1).enumerate() {
            let (west, east) = (blend(at), blend(at + 1));
            for (offset, (x, z)) in along_x.iter_mut().zip(along_z).enumerate() {
                let slope = west + (east - west) * (offset as f32 * step);
                (*x, *z) = (slope.x, slope.y);
            }
        }
        [along_x, along_z]
    }
}
