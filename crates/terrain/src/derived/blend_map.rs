use glam::{DVec2, UVec2};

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

    /// Multiplies `shares`, which are one row of `window`, by the weights there.
    pub(super) fn apply(&self, grid: &Grid, window: Window, row: i32, shares: &mut [f32]) {
        let per_texel = window.stride() / grid.cells().as_dvec2();
        let pixels = (per_texel * (self.size() - 1).as_dvec2()).max_element();
        let level = &self.levels[(pixels.log2() as usize).min(self.levels.len() - 1)];
        let scale = per_texel * (level.size - 1).as_dvec2();
        for (share, column) in shares.iter_mut().zip(window.origin.x..) {
            *share *= level.at(DVec2::new(column.into(), row.into()) * scale) / 255.0;
        }
    }
}

impl Pixels {
    fn at(&self, place: DVec2) -> f32 {
        let last = self.size - 1;
        let place = place.clamp(DVec2::ZERO, last.as_dvec2());
        let (near, width) = (place.as_uvec2(), self.size.x as usize);
        let (far, share) = ((near + 1).min(last), (place - near.as_dvec2()).as_vec2());
        let along = |row: u32| {
            let [west, east] =
                [near.x, far.x].map(|x| f32::from(self.weights[row as usize * width + x as usize]));
            west + (east - west) * share.x
        };
        along(near.y) * (1.0 - share.y) + along(far.y) * share.y
    }

    fn halved(&self) -> Self {
        let size = self.size / 2 + 1;
        let scale = (self.size - 1).as_dvec2() / (size - 1).max(UVec2::ONE).as_dvec2();
        let mean = |x: u32, y: u32| {
            let centre = DVec2::new(x.into(), y.into()) * scale;
            let taps = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
            (taps.map(|tap| self.at(centre + DVec2::from(tap))).iter().sum::<f32>() / 4.0 + 0.5)
                as u8
        };
        let weights = (0..size.y).flat_map(|y| (0..size.x).map(move |x| mean(x, y))).collect();
        Self { size, weights }
    }
}
