//! The noise that roughens the edges of ground cover.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::IVec2;

use super::{derive_seed, padded, simplex};

/// Cells between features, and weight, for each octave.
const OCTAVES: [[f32; 2]; 4] = [[130.0, 0.5], [41.0, 0.4], [13.0, 0.3], [4.3, 0.22]];

/// Fills a row of texels that stand `stride` samples apart with noise of about ±1. Octaves too
/// fine for that stride are left out.
pub(crate) fn speckle(seed: u64, stream: u32, start: IVec2, stride: f64, row: &mut Vec<f32>) {
    let length = row.len();
    row.clear();
    row.extend((start.x..).take(padded(length)).map(|column| column as f32));
    let seed = derive_seed(seed, stream);
    dispatch!(Level::new(), simd => fill(simd, seed, start.y as f32, stride as f32, row));
    row.truncate(length);
}

#[inline(always)]
fn fill<S: Simd>(simd: S, seed: u32, row: f32, stride: f32, columns: &mut [f32]) {
    for values in columns.chunks_exact_mut(S::f32s::LEN) {
        let (x, z) = (S::f32s::from_slice(simd, values), S::f32s::splat(simd, row));
        let mut sum = S::f32s::splat(simd, 0.0);
        for [cells, weight] in OCTAVES {
            if cells >= 2.0 * stride {
                sum += simplex(simd, x * (stride / cells), z * (stride / cells), seed) * weight;
            }
        }
        sum.store_slice(values);
    }
}
