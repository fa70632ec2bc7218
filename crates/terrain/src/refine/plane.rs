//! A square of values, and stencils over it.
//!
//! A stencil runs straight through the rows, so what it gives on the outermost ring is meaningless,
//! and each further one spoils one more ring. Within those a value depends on its place alone.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use glam::IVec2;

use crate::simplex::derive_seed;

/// The steps to a sample's neighbours. Each at an even index is followed by its opposite.
pub const NEIGHBOURS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(-1, 0),
    IVec2::new(0, 1),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

/// A square of a lattice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Square {
    /// Its north-west sample.
    pub origin: IVec2,
    pub side: usize,
}

impl Square {
    /// The same ground on a lattice whose cells are 2^`octaves` times as wide.
    pub fn coarser(self, octaves: u32) -> Self {
        Self { origin: self.origin >> octaves as i32, side: ((self.side - 1) >> octaves) + 1 }
    }

    /// Values before the first row and after the last, for stencils to read.
    fn guard(self) -> usize {
        self.side + 1
    }
}

/// As many buffers as an octave has planes at one time.
const MOST_SPARES: usize = 16;

thread_local! {
    /// Those of planes that were dropped. Fresh memory takes longer to fault in than a stencil takes to fill it.
    static SPARES: RefCell<Vec<Vec<f32>>> = RefCell::default();
}

#[derive(Clone)]
pub struct Plane {
    pub square: Square,
    guarded: Vec<f32>,
}

impl Drop for Plane {
    fn drop(&mut self) {
        let buffer = std::mem::take(&mut self.guarded);
        // It fails only while the thread is ending.
        _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() < MOST_SPARES {
                spares.push(buffer);
            }
        });
    }
}

impl Plane {
    /// With any values, for work that replaces all that matter.
    fn spare(square: Square) -> Self {
        let length = square.side.pow(2) + 2 * square.guard();
        let mut guarded = SPARES.with_borrow_mut(Vec::pop).unwrap_or_default();
        if guarded.len() < length {
            guarded = vec![0.0; length];
        }
        Self { square, guarded }
    }

    pub fn filled(square: Square, value: f32) -> Self {
        Self { square, guarded: vec![value; square.side.pow(2) + 2 * square.guard()] }
    }

    /// White noise from -1 to 1. `offset` is added to each place.
    pub fn noise(square: Square, offset: IVec2, stream: u32) -> Self {
        let seed = derive_seed(0, stream);
        let first = square.origin.wrapping_add(offset).as_uvec2();
        let mut noise = Self::spare(square);
        dispatch!(Level::new(), _simd => for (row, values) in (0..).zip(noise.rows_mut()) {
            let row_bits = first.y.wrapping_add(row).wrapping_mul(0x85EB_CA77) ^ seed;
            for (column, value) in values.iter_mut().enumerate() {
                let mut bits = first.x.wrapping_add(column as u32).wrapping_mul(0x9E37_79B1) ^ row_bits;
                bits = (bits ^ (bits >> 16)).wrapping_mul(0x7FEB_352D);
                bits = (bits ^ (bits >> 15)).wrapping_mul(0x846C_A68B);
                *value = bits as i32 as f32 / i32::MAX as f32;
            }
        });
        noise
    }

    /// Row by row.
    pub fn values(&self) -> &[f32] {
        self.shifted(IVec2::ZERO)
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.guarded[self.square.guard()..][..self.square.side.pow(2)]
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.square.side..][..self.square.side]
    }

    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        let side = self.square.side;
        self.values_mut().chunks_exact_mut(side)
    }

    /// For each sample, the value of its neighbour at `step`.
    pub fn shifted(&self, step: IVec2) -> &[f32] {
        let side = self.square.side;
        let start = self.square.guard() as i32 + step.y * side as i32 + step.x;
        &self.guarded[start as usize..][..side * side]
    }

    /// The eight neighbours' values, in the order of [`NEIGHBOURS`].
    pub fn around(&self) -> [&[f32]; 8] {
        NEIGHBOURS.map(|step| self.shifted(step))
    }

    /// Another on its square, which `formula` makes from each sample's `inputs`.
    #[inline(always)]
    pub fn with<const N: usize>(
        &self,
        inputs: [&[f32]; N],
        formula: impl Fn(f32, [f32; N]) -> f32,
    ) -> Self {
        self.with_groups(inputs, [], move |own, inputs, []| formula(own, inputs))
    }

    /// The same for a formula that also reads the eight values `around` each sample, of some planes.
    #[inline(always)]
    pub fn with_groups<const N: usize, const G: usize>(
        &self,
        inputs: [&[f32]; N],
        around: [&Self; G],
        formula: impl Fn(f32, [f32; N], [[f32; 8]; G]) -> f32,
    ) -> Self {
        let mut result = Self::spare(self.square);
        let (own, values) = (self.values(), result.values_mut());
        let around = around.map(Self::around);
        dispatch!(Level::new(), _simd => apply(values, own, inputs, around, formula));
        result
    }

    /// After `passes` of a binomial filter of three by three.
    pub fn blurred(&self, passes: u32) -> Self {
        let pass = |plane: &Self| {
            plane.with_groups([], [plane], |own, [], [near]| {
                let sides = (near[0] + near[1]) + (near[2] + near[3]);
                let corners = (near[4] + near[5]) + (near[6] + near[7]);
                0.25 * own + 0.125 * sides + 0.0625 * corners
            })
        };
        (1..passes).fold(pass(self), |plane, _| pass(&plane))
    }

    /// What [`Plane::blurred`] takes away.
    pub fn high_pass(&self, passes: u32) -> Self {
        self.with([self.blurred(passes).values()], |own, [blurred]| own - blurred)
    }

    /// With `share` of what one pass of blurring takes away added.
    pub fn sharpened(&self, share: f32) -> Self {
        self.with([self.blurred(1).values()], |own, [blurred]| own + share * (own - blurred))
    }

    /// On a lattice twice as fine, as a cubic B-spline. It spoils two of the new rings.
    pub fn subdivided(&self) -> Self {
        let Square { origin, side } = self.square;
        let mut finer = Self::spare(Square { origin: origin * 2, side: 2 * side - 1 });
        let mut line = vec![0.0; side];
        for (row, values) in finer.rows_mut().enumerate() {
            let middle = row / 2;
            let [north, own, south] =
                [middle.saturating_sub(1), middle, (middle + 1).min(side - 1)]
                    .map(|row| self.row(row));
            let weights = if row % 2 == 0 { [0.125, 0.75, 0.125] } else { [0.0, 0.5, 0.5] };
            for (mean, ((north, own), south)) in
                line.iter_mut().zip(north.iter().zip(own).zip(south))
            {
                *mean = weights[0] * north + weights[1] * own + weights[2] * south;
            }
            let (pairs, _) = values[2..].as_chunks_mut::<2>();
            let triples = line.iter().zip(&line[1..]).zip(&line[2..]);
            for (pair, ((west, own), east)) in pairs.iter_mut().zip(triples) {
                *pair = [0.75 * own + 0.125 * (west + east), 0.5 * (own + east)];
            }
        }
        finer
    }

    /// Its mean over each cell of a lattice 2^`octaves` times as coarse. The cells surround the samples.
    pub fn cell_means(&self, octaves: u32) -> Self {
        let (stride, half) = (1_usize << octaves, 1 << (octaves - 1));
        let weight = |at: usize| if at.is_multiple_of(stride) { 0.5 } else { 1.0 } / stride as f32;
        let mut means = Self::filled(self.square.coarser(octaves), 0.0);
        let last = means.square.side - 1;
        for (row, values) in means.rows_mut().enumerate().take(last).skip(1) {
            let mut line = vec![0.0; self.square.side];
            for at in 0..=stride {
                let source = self.row(row * stride - half + at);
                line.iter_mut().zip(source).for_each(|(sum, value)| *sum += weight(at) * value);
            }
            for (column, mean) in values.iter_mut().enumerate().take(last).skip(1) {
                let under = &line[column * stride - half..][..=stride];
                *mean = under.iter().enumerate().map(|(at, value)| weight(at) * value).sum();
            }
        }
        means
    }

    /// Takes the values of `other` where the two overlap.
    pub fn copy_from(&mut self, other: &Self) {
        let (own, theirs) = (self.square, other.square);
        let first = own.origin.max(theirs.origin);
        let end = (own.origin + own.side as i32).min(theirs.origin + theirs.side as i32);
        let size = (end - first).max(IVec2::ZERO).as_usizevec2();
        let [to, from] = [own, theirs].map(|square| (first - square.origin).as_usizevec2());
        for (row, values) in self.rows_mut().skip(to.y).take(size.y).enumerate() {
            values[to.x..][..size.x].copy_from_slice(&other.row(from.y + row)[from.x..][..size.x]);
        }
    }
}

/// Plain loops over slices of one length, which the compiler turns into vector instructions.
#[inline(always)]
fn apply<const N: usize, const G: usize>(
    values: &mut [f32],
    own: &[f32],
    mut inputs: [&[f32]; N],
    mut around: [[&[f32]; 8]; G],
    formula: impl Fn(f32, [f32; N], [[f32; 8]; G]) -> f32,
) {
    let length = values.len();
    for input in &mut inputs {
        *input = &input[..length];
    }
    for input in around.as_flattened_mut() {
        *input = &input[..length];
    }
    for (at, own) in own[..length].iter().enumerate() {
        let (mut single, mut groups) = ([0.0; N], [[0.0; 8]; G]);
        for index in 0..N {
            single[index] = inputs[index][at];
        }
        for group in 0..G {
            for index in 0..8 {
                groups[group][index] = around[group][index][at];
            }
        }
        values[at] = formula(*own, single, groups);
    }
}
