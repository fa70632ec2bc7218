//! The one rule for where something lies, grows or acts.

use std::sync::Arc;

use glam::{DVec2, FloatExt};

use crate::float::larger;
use crate::{Area, BlendMap, Grid, Reach, Window};

/// A weight from 0 to 1 at each place: the product of all its parts. The default is 1 everywhere.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mask {
    /// From 0 to 1.
    pub opacity: f32,
    /// Painted weights, if any.
    pub blend_map: Option<Arc<BlendMap>>,
    /// In metres.
    pub altitude: Band,
    /// In degrees.
    pub slope: Band,
    /// Degrees by which the ground four cells around rises: above 0 in hollows, below on crests.
    pub curvature: Band,
    /// The share of the sky that is hidden, 0 to 1: high in valleys.
    pub shelter: Band,
    /// Metres by which noise moves the altitude band. Hollows and north faces count as higher.
    pub ragged: f32,
    /// From 0 to 1: the share that noise takes away, in patches.
    pub patchy: f32,
    /// It is 0 outside any of these.
    pub areas: Vec<Area>,
    /// The layer whose weight it takes, paint included. A layer's own mask cannot read another.
    pub layer: Option<String>,
    /// If there are any, the greatest of these is one more part: they are joined by "or".
    pub any: Vec<Mask>,
    /// Whether the result is 1 less the product.
    pub invert: bool,
}

/// A range of values. The share is a half at each end, and runs from 0 to 1 across `fade`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Band {
    /// The lower end; may be −∞.
    pub from: f32,
    /// The upper end; may be ∞.
    pub to: f32,
    /// In the same unit.
    pub fade: f32,
}

/// What the rules read at a run of places, in the units of [`Mask`].
#[derive(Clone, Copy)]
pub(super) struct Readings<'a> {
    pub altitude: &'a [f32],
    pub slope: &'a [f32],
    pub curvature: &'a [f32],
    pub shelter: &'a [f32],
    pub northward: &'a [f32],
    pub noise: [&'a [f32]; 2],
}

impl Default for Mask {
    fn default() -> Self {
        Self {
            opacity: 1.0,
            blend_map: None,
            altitude: Band::ALL,
            slope: Band::ALL,
            curvature: Band::ALL,
            shelter: Band::ALL,
            ragged: 0.0,
            patchy: 0.0,
            areas: Vec::new(),
            layer: None,
            any: Vec::new(),
            invert: false,
        }
    }
}

impl Mask {
    /// Itself, and all that are nested in its `any`.
    pub fn parts(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.any.iter().flat_map(Self::parts)).collect()
    }

    /// Whether it needs the sky's share, which takes far longer to find than the rest.
    pub fn reads_shelter(&self) -> bool {
        self.shelter != Band::ALL || self.any.iter().any(Self::reads_shelter)
    }

    /// How far away the ground that it reads may lie.
    pub fn reach(&self) -> Reach {
        let reads_shape = |part: &&Self| part.slope != Band::ALL || part.curvature != Band::ALL;
        if self.reads_shelter() {
            Reach::Terrain
        } else if self.reads_noise() || self.parts().iter().any(reads_shape) {
            Reach::Cells(super::CURVATURE_REACH as u16)
        } else {
            Reach::Sample
        }
    }

    /// The least and the greatest XZ position at which it may be above 0, in metres, if its areas bound it.
    pub fn corners(&self) -> Option<[DVec2; 2]> {
        let union = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| [a.min(c), b.max(d)];
        let overlap = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| [a.max(c), b.min(d)];
        let alternatives: Option<Vec<_>> = self.any.iter().map(Self::corners).collect();
        let alternatives = alternatives.and_then(|all| all.into_iter().reduce(union));
        let all = self.areas.iter().map(Area::corners).chain(alternatives);
        all.reduce(overlap).filter(|_| !self.invert)
    }

    pub(super) fn reads_noise(&self) -> bool {
        self.ragged != 0.0 || self.patchy > 0.0 || self.any.iter().any(Self::reads_noise)
    }

    /// Multiplies `shares` by the greatest of `any`. `apply_maps` multiplies by a part's blend map and layer.
    pub(super) fn apply_any(
        &self,
        readings: &Readings<'_>,
        index: usize,
        apply_maps: &dyn Fn(&Self, &mut [f32]),
        position: &dyn Fn(usize) -> DVec2,
        shares: &mut [f32],
    ) {
        if self.any.is_empty() {
            return;
        }
        let mut greatest = vec![0.0_f32; shares.len()];
        let mut own = greatest.clone();
        for part in &self.any {
            part.start(readings, index, &mut own);
            apply_maps(part, &mut own);
            part.apply_any(readings, index, apply_maps, position, &mut own);
            part.finish(position, &mut own);
            greatest
                .iter_mut()
                .zip(&own)
                .for_each(|(greatest, own)| *greatest = greatest.max(*own));
        }
        shares.iter_mut().zip(greatest).for_each(|(share, greatest)| *share *= greatest);
    }

    /// Multiplies `shares`, which are the `row` of `window`, by its blend map.
    pub(super) fn apply_blend_map(
        &self,
        grid: &Grid,
        window: Window,
        row: i32,
        shares: &mut [f32],
    ) {
        if let Some(map) = &self.blend_map {
            map.over(grid, window).apply(row, shares);
        }
    }

    /// Fills `shares` from the rules on the ground's shape. `index` chooses the patches.
    #[inline(always)]
    pub(super) fn start(&self, readings: &Readings<'_>, index: usize, shares: &mut [f32]) {
        let length = shares.len();
        let [altitude, curvature, northward] =
            [readings.altitude, readings.curvature, readings.northward].map(|it| &it[..length]);
        let [first, second] = readings.noise.map(|it| &it[..length]);
        shares.fill(self.opacity.clamp(0.0, 1.0));
        let chill = |at: usize| first[at] + 0.09 * curvature[at] + 1.1 * northward[at];
        self.altitude.apply((0..length).map(|at| altitude[at] + self.ragged * chill(at)), shares);
        self.slope.apply(readings.slope.iter().copied(), shares);
        self.curvature.apply(curvature.iter().copied(), shares);
        self.shelter.apply(readings.shelter.iter().copied(), shares);
        if self.patchy > 0.0 {
            // Each layer reads its own blend of the two noises, so patches do not coincide.
            let (sine, cosine) = (index as f32 * 2.4).sin_cos();
            let bias = 0.5 + 3.0 * (0.5 - self.patchy);
            for (at, share) in shares.iter_mut().enumerate() {
                let lush = 2.2 * (first[at] * sine + second[at] * cosine) + 0.1 * curvature[at];
                *share *= eased(lush + 1.6 * northward[at] + bias);
            }
        }
    }

    /// Applies the areas and the inversion, once all else is in `shares`.
    #[inline(always)]
    pub(super) fn finish(&self, position: impl Fn(usize) -> DVec2, shares: &mut [f32]) {
        for area in &self.areas {
            area.apply(&position, shares);
        }
        if self.invert {
            shares.iter_mut().for_each(|share| *share = 1.0 - *share);
        }
    }
}

impl Band {
    /// Every value.
    pub const ALL: Self = Self::above(f32::NEG_INFINITY, 0.0);

    /// All values over `from`.
    pub const fn above(from: f32, fade: f32) -> Self {
        Self { from, to: f32::INFINITY, fade }
    }

    /// All values under `to`.
    pub const fn below(to: f32, fade: f32) -> Self {
        Self { from: f32::NEG_INFINITY, to, fade }
    }

    #[inline(always)]
    pub(super) fn apply(self, values: impl Iterator<Item = f32>, shares: &mut [f32]) {
        if self == Self::ALL {
            return;
        }
        let per_unit = 1.0 / self.fade.max(1e-6);
        for (share, value) in shares.iter_mut().zip(values) {
            let outside = larger(self.from - value, value - self.to);
            *share *= eased(0.5 - outside * per_unit);
        }
    }
}

#[inline(always)]
pub(super) fn eased(value: f32) -> f32 {
    // Unlike a clamp, this takes NaN to 0.
    larger(value, 0.0).smoothstep(0.0, 1.0)
}
