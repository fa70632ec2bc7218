//! [`Noise`] at any distance from the origin.
//!
//! A point's lattice cell is found in `f64`, and only its offset within the cell goes to `f32`.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::{DVec2, FloatExt};

use crate::simplex::{Lattice, derive_seed, simplex_in_cell};
use crate::{Fade, Noise, NoiseStyle};

/// Points evaluated together: a multiple of the widest vector.
const BATCH: usize = 64;

type Coordinates = [f64; BATCH];

/// The land of [`Noise::apply`], but for rounding.
pub(crate) struct FarNoise<'a>(pub &'a Noise);

impl FarNoise<'_> {
    /// Adds to each of `heights` the noise at its XZ position, all in metres.
    pub fn add(&self, positions: &[DVec2], heights: &mut [f32]) {
        dispatch!(Level::new(), simd => {
            for (positions, heights) in positions.chunks(BATCH).zip(heights.chunks_mut(BATCH)) {
                let sums = self.sums(simd, positions);
                for ((height, sum), position) in heights.iter_mut().zip(sums).zip(positions) {
                    *height += sum * self.0.fade.map_or(1.0, |fade| strength(fade, *position));
                }
            }
        });
    }

    #[inline(always)]
    fn sums<S: Simd>(&self, simd: S, positions: &[DVec2]) -> [f32; BATCH] {
        let noise = self.0;
        let frequency = noise.wavelength.recip();
        let (mut x, mut z) = ([0.0; BATCH], [0.0; BATCH]);
        for (at, position) in positions.iter().enumerate() {
            (x[at], z[at]) = (position.x * frequency + 0.37, position.y * frequency + 0.71);
        }
        if noise.warp != 0.0 {
            let along_x = simplex(simd, &x, &z, derive_seed(noise.seed, 100));
            let along_z = simplex(simd, &x.map(|x| x + 0.5), &z, derive_seed(noise.seed, 101));
            for at in 0..BATCH {
                x[at] += f64::from(along_x[at]) * (noise.warp * frequency);
                z[at] += f64::from(along_z[at]) * (noise.warp * frequency);
            }
        }
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * noise.gain));
        let weights = weights.take(noise.octaves as usize);
        let total: f64 = weights.clone().sum();
        let (mut sums, mut roughness) = ([0.0; BATCH], [1.0_f32; BATCH]);
        for (octave, weight) in (0..).zip(weights) {
            let mut values = simplex(simd, &x, &z, derive_seed(noise.seed, octave));
            if noise.style == NoiseStyle::Ridged {
                for (value, roughness) in values.iter_mut().zip(&mut roughness) {
                    let crest = 1.0 - value.abs();
                    *value = crest * crest * *roughness;
                    *roughness = if *value < 0.5 { *value * 2.0 } else { 1.0 };
                }
            }
            let metres = (noise.amplitude * weight / total) as f32;
            for at in 0..BATCH {
                sums[at] += values[at] * metres;
                (x[at], z[at]) = (x[at] * 1.6 - z[at] * 1.2, x[at] * 1.2 + z[at] * 1.6);
            }
        }
        sums
    }
}

fn strength(Fade { inner, outer }: Fade, position: DVec2) -> f32 {
    position.length().smoothstep(inner, outer) as f32
}

#[inline(always)]
fn simplex<S: Simd>(simd: S, x: &Coordinates, z: &Coordinates, seed: u32) -> [f32; BATCH] {
    const SKEW: f64 = 0.366_025_403_784_438_6;
    const UNSKEW: f64 = 0.211_324_865_405_187_1;
    // Adding this leaves a whole number in the low bits, which vectorises where a cast does not.
    const TO_BITS: f64 = (3_u64 << 51) as f64;

    let ([mut columns, mut rows], [mut dx, mut dz]) = ([[0_u32; BATCH]; 2], [[0.0_f32; BATCH]; 2]);
    for at in 0..BATCH {
        let skew = (x[at] + z[at]) * SKEW;
        let (column, row) = ((x[at] + skew).floor(), (z[at] + skew).floor());
        let unskew = (column + row) * UNSKEW;
        (dx[at], dz[at]) = ((x[at] - column + unskew) as f32, (z[at] - row + unskew) as f32);
        columns[at] = (column + TO_BITS).to_bits() as u32;
        rows[at] = (row + TO_BITS).to_bits() as u32;
    }
    let mut values = [0.0; BATCH];
    for start in (0..BATCH).step_by(S::f32s::LEN) {
        let lanes = start..start + S::f32s::LEN;
        let first = Lattice::<S>::wrapped(
            S::u32s::from_slice(simd, &columns[lanes.clone()]),
            S::u32s::from_slice(simd, &rows[lanes.clone()]),
        );
        let dx = S::f32s::from_slice(simd, &dx[lanes.clone()]);
        let dz = S::f32s::from_slice(simd, &dz[lanes.clone()]);
        simplex_in_cell(simd, first, dx, dz, seed).store_slice(&mut values[lanes]);
    }
    values
}
