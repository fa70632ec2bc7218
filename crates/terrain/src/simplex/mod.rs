//! Noise primitives on one native vector. All are inlined into the dispatched kernel.

mod speckle;

use fearless_simd::prelude::*;

pub(crate) use speckle::speckle;

pub(crate) type Floats<S> = <S as Simd>::f32s;
type Bits<S> = <S as Simd>::u32s;

/// Rows are padded to a multiple of this, the widest vector there is.
const WIDEST: usize = 16;
const X_PRIME: u32 = 0x9E37_79B1;
const Z_PRIME: u32 = 0x85EB_CA77;

pub(crate) fn padded(length: usize) -> usize {
    length.next_multiple_of(WIDEST)
}

/// An independent 32-bit seed for each `stream` of a user's seed.
pub(crate) fn derive_seed(seed: u64, stream: u32) -> u32 {
    let mut state = seed.wrapping_add(u64::from(stream + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    for _ in 0..2 {
        state = (state ^ (state >> 31)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    }
    (state >> 32) as u32
}

#[inline(always)]
pub(crate) fn saturate<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.max(0.0).min(1.0)
}

#[inline(always)]
pub(crate) fn ease<S: Simd>(t: Floats<S>) -> Floats<S> {
    t * t * (t * -2.0 + 3.0)
}

/// A point of the integer lattice, premultiplied for hashing.
#[derive(Clone, Copy)]
pub(crate) struct Lattice<S: Simd> {
    x: Bits<S>,
    z: Bits<S>,
}

impl<S: Simd> Lattice<S> {
    #[inline(always)]
    pub fn at(x: Floats<S>, z: Floats<S>) -> Self {
        Self {
            x: x.to_int::<S::i32s>().bitcast::<Bits<S>>() * X_PRIME,
            z: z.to_int::<S::i32s>().bitcast::<Bits<S>>() * Z_PRIME,
        }
    }

    /// From coordinates that have wrapped at 2³².
    #[inline(always)]
    pub fn wrapped(x: Bits<S>, z: Bits<S>) -> Self {
        Self { x: x * X_PRIME, z: z * Z_PRIME }
    }

    #[inline(always)]
    pub fn moved(self, x: u32, z: u32) -> Self {
        Self { x: self.x + x * X_PRIME, z: self.z + z * Z_PRIME }
    }

    /// Two independent values spread evenly over ±2³¹.
    #[inline(always)]
    pub fn random(self, seed: u32) -> [Floats<S>; 2] {
        let mixed = self.x ^ self.z ^ seed;
        let mixed = (mixed ^ (mixed >> 15)) * 0x2C1B_3C6D;
        let first = mixed.bitcast::<S::i32s>();
        let second = ((mixed << 16) ^ mixed).bitcast::<S::i32s>();
        [first.to_float(), second.to_float()]
    }
}

/// Scales [`Lattice::random`] to ±1.
pub(crate) const RANDOM_UNIT: f32 = 1.0 / 2_147_483_648.0;

const UNSKEW: f32 = 0.211_324_87;

/// Simplex noise (Perlin, 2001) within ±1, with features about one unit apart.
#[inline(always)]
pub(crate) fn simplex<S: Simd>(simd: S, x: Floats<S>, z: Floats<S>, seed: u32) -> Floats<S> {
    const SKEW: f32 = 0.366_025_4;

    let skew = (x + z) * SKEW;
    let (column, row) = ((x + skew).floor(), (z + skew).floor());
    let unskew = (column + row) * UNSKEW;
    let (dx, dz) = (x - column + unskew, z - row + unskew);
    simplex_in_cell(simd, Lattice::<S>::at(column, row), dx, dz, seed)
}

/// [`simplex`] at an offset from the `first` corner of its cell.
#[inline(always)]
pub(crate) fn simplex_in_cell<S: Simd>(
    simd: S,
    first: Lattice<S>,
    dx: Floats<S>,
    dz: Floats<S>,
    seed: u32,
) -> Floats<S> {
    const TO_UNIT_RANGE: f32 = 70.0 * RANDOM_UNIT;

    let last = first.moved(1, 1);

    let east = dx.simd_gt(dz);
    let step_x = east.select(Floats::<S>::splat(simd, 1.0), Floats::<S>::splat(simd, 0.0));
    let middle = Lattice::<S> { x: east.select(last.x, first.x), z: east.select(first.z, last.z) };
    let far = 2.0 * UNSKEW - 1.0;
    let sum = corner(first, dx, dz, seed)
        + corner(middle, dx - step_x + UNSKEW, dz + step_x + (UNSKEW - 1.0), seed)
        + corner(last, dx + far, dz + far, seed);
    sum * TO_UNIT_RANGE
}

#[inline(always)]
fn corner<S: Simd>(at: Lattice<S>, dx: Floats<S>, dz: Floats<S>, seed: u32) -> Floats<S> {
    let [gradient_x, gradient_z] = at.random(seed);
    let falloff = (dx * dx + dz * dz - 0.5).min(0.0);
    let falloff = falloff * falloff;
    falloff * falloff * (gradient_x * dx + gradient_z * dz)
}
