//! Maps that are read and written a whole vector at a time.

use fearless_simd::prelude::*;
use glam::IVec2;

use crate::{Map, Window};

pub(super) type Floats<S> = <S as Simd>::f32s;

/// Two of the widest vector there is.
const SLACK: usize = 32;

/// A map with room after its last row, so that any row's last vector may overrun.
pub(super) struct PaddedMap(pub Map<f32>);

impl PaddedMap {
    pub fn filled(window: Window, value: f32) -> Self {
        Self(Map { window, texels: vec![value; window.area() + SLACK] })
    }

    pub fn of(mut map: Map<f32>) -> Self {
        map.texels.resize(map.window.area() + SLACK, 0.0);
        Self(map)
    }

    /// How far apart two texels are stored.
    #[inline(always)]
    pub fn offset(&self, step: IVec2) -> isize {
        step.y as isize * self.0.window.size.x as isize + step.x as isize
    }

    #[inline(always)]
    pub fn index(&self, at: IVec2) -> usize {
        self.0.index(at)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> Floats<S> {
        Floats::<S>::from_slice(simd, &self.0.texels[index..index + Floats::<S>::LEN])
    }

    /// Rows must be stored from the north, so that each covers what the last overran.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, index: usize, value: Floats<S>) {
        value.store_slice(&mut self.0.texels[index..index + Floats::<S>::LEN]);
    }

    /// A vector of the next finer level, from the texel at twice `coarse` on. It lies on this
    /// one's row, or halfway to the next if `is_between`.
    #[inline(always)]
    pub fn refined<S: Simd>(&self, simd: S, coarse: usize, is_between: bool) -> Floats<S> {
        let south = coarse + usize::from(is_between) * self.0.window.size.x as usize;
        let west = (self.load(simd, coarse) + self.load(simd, south)) * 0.5;
        let east = (self.load(simd, coarse + 1) + self.load(simd, south + 1)) * 0.5;
        west.interleave((west + east) * 0.5).0
    }
}
