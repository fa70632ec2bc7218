//! The same ground on another grid.

use std::ops::Range;

use glam::{DVec2, IVec2, UVec2, Vec4};
use rayon::prelude::*;

use crate::error::require;
use crate::patch::Span;
use crate::{Block, Error, Grid, Heightfield, Sheet, Surface, Survey, Terrain, Window};

/// Rows of the new grid that are made at once, at most.
const BAND: usize = 64;

/// Catmull-Rom's weights for the four samples round a place `t` of the way between the middle two.
pub(crate) fn cubic_weights(t: f64) -> [f64; 4] {
    let u = 1.0 - t;
    let (before, after) = (-0.5 * t * u * u, -0.5 * t * t * u);
    [before, u - 2.0 * before + after, t - 2.0 * after + before, after]
}

/// The old samples that one new one is made from, along one axis.
struct Taps {
    first: usize,
    weights: Vec<f64>,
    nearest: usize,
}

impl Taps {
    /// For each sample of `new` cells that span `old` ones. Both ways keep a plane a plane.
    fn along(old: u32, new: u32) -> Vec<Self> {
        let (last, ratio) = (f64::from(old), f64::from(old) / f64::from(new));
        let taps = |index: u32| {
            let at = f64::from(index) * last / f64::from(new);
            let (near, half) = (at.floor().min(last - 1.0), (0.5 * ratio).min(at).min(last - at));
            let (first, weights) = if at.fract() == 0.0 && (ratio <= 1.0 || half == 0.0) {
                (at, vec![1.0])
            } else if ratio > 1.0 {
                // The mean of the ground under the new sample's own cell.
                let under = |x: f64| {
                    (x.clamp(-1.0, 0.0) + 1.0).powi(2) / 2.0
                        + (1.0 - (1.0 - x.clamp(0.0, 1.0)).powi(2)) / 2.0
                };
                let samples = (at - half).floor() as u32..=((at + half).ceil() as u32).min(old);
                let share = |it: u32| {
                    (under(at + half - f64::from(it)) - under(at - half - f64::from(it)))
                        / (2.0 * half)
                };
                ((at - half).floor(), samples.map(share).collect())
            } else if near == 0.0 || near + 1.0 == last {
                (near, vec![1.0 - (at - near), at - near])
            } else {
                (near - 1.0, cubic_weights(at - near).into())
            };
            Self { first: first as usize, weights, nearest: at.round() as usize }
        };
        (0..=new).map(taps).collect()
    }

    fn samples(&self) -> Range<usize> {
        self.first..self.first + self.weights.len()
    }

    /// Beside no-data it is the nearest sample.
    fn of(&self, value: impl Fn(usize) -> f32) -> f32 {
        let sum: f64 = self
            .samples()
            .zip(&self.weights)
            .map(|(at, weight)| f64::from(value(at)) * weight)
            .sum();
        if sum.is_finite() { sum as f32 } else { value(self.nearest) }
    }
}

impl Grid {
    /// A grid of `size` samples with the same corners.
    pub fn resampled(&self, size: UVec2) -> Result<Self, Error> {
        Grid::require_room(size.x, size.y)?;
        Self::new(size.x, size.y, self.extent() / (size - 1).as_dvec2())
    }
}

impl Terrain {
    /// Its heights on `size` samples with the same corners: cubic where that is finer, and means
    /// where it is coarser. It reads the terrain a band at a time.
    pub fn resampled(&self, size: UVec2) -> Result<Heightfield, Error> {
        let (old, new) = (self.grid(), self.grid().resampled(size)?);
        let [across, down] = [0, 1].map(|axis| Taps::along(old.cells()[axis], new.cells()[axis]));
        let narrowed = |rows: Range<usize>| {
            let bands = Vec::from_iter(rows.clone().step_by(BAND)).into_par_iter().map(|north| {
                let size = UVec2::new(old.columns(), BAND.min(rows.end - north) as u32);
                let heights = Survey::new(self).heights(Window {
                    level: 0,
                    origin: IVec2::Y * north as i32,
                    size,
                });
                let rows = heights.texels.chunks(size.x as usize);
                Vec::from_iter(rows.flat_map(|row| across.iter().map(|taps| taps.of(|at| row[at]))))
            });
            bands.collect::<Vec<_>>().concat()
        };
        let mut heights = Vec::with_capacity(new.sample_count());
        for band in down.chunks(BAND) {
            let first = band.iter().map(|it| it.first).min().unwrap_or(0);
            let rows = &narrowed(first..band.iter().map(|it| it.samples().end).max().unwrap_or(0));
            for taps in band {
                let width = across.len();
                heights.extend(
                    (0..width).map(|column| taps.of(|row| rows[(row - first) * width + column])),
                );
            }
        }
        Heightfield::new(new, heights)
    }
}

/// A value of a [`Sheet`] that can be interpolated.
pub(crate) trait Mixable: bytemuck::Pod + Send + Sync {
    fn to_parts(self) -> Vec4;
    fn from_parts(parts: Vec4) -> Self;
}

impl Mixable for f32 {
    fn to_parts(self) -> Vec4 {
        Vec4::splat(self)
    }

    fn from_parts(parts: Vec4) -> Self {
        parts.x
    }
}

impl Mixable for u8 {
    fn to_parts(self) -> Vec4 {
        Vec4::splat(self.into())
    }

    fn from_parts(parts: Vec4) -> Self {
        (parts.x + 0.5) as Self
    }
}

/// Weighted by alpha, or the unseen colour of a clear texel would fringe the paint.
impl Mixable for [u8; 4] {
    fn to_parts(self) -> Vec4 {
        let parts = Vec4::from(self.map(f32::from));
        parts.with_w(1.0) * parts.w
    }

    fn from_parts(parts: Vec4) -> Self {
        (parts / parts.w.max(1e-3)).with_w(parts.w).to_array().map(|it| (it + 0.5) as u8)
    }
}

/// `sheet`, which lies on the grid `from`, at the same places in metres on the grid `to`.
pub(crate) fn moved<T: Mixable>(
    sheet: &Sheet<T>,
    from: &Grid,
    to: &Grid,
) -> Result<Sheet<T>, Error> {
    /// All of the largest grid that can be held whole.
    const MOST_BLOCKS: usize = 257 * 257;
    let mut blocks = std::collections::BTreeSet::new();
    for window in sheet.places().map(|block| block.window().padded(2)) {
        let [least, most] = [window.origin, window.end()].map(|at| from.position_of(at.as_dvec2()));
        let span = Span::between(to, least, most);
        blocks.extend(
            span.into_iter().flat_map(|it| Block::under(it.window())).take(MOST_BLOCKS + 1),
        );
        require(
            blocks.len() <= MOST_BLOCKS,
            "cell_size",
            "large enough for the brush work to take at most 16385 × 16385 samples",
        )?;
    }
    let level = (to.cell_size() / from.cell_size()).max_element().log2().clamp(0.0, 23.0) as i32;
    let last = (from.cells() >> level).as_ivec2();
    let place =
        |sample: IVec2| from.sample_at(to.position_of(sample.as_dvec2())) / f64::from(1 << level);
    let values = |block: Block| {
        let own = block.window();
        let [first, end] = [own.origin, own.end()]
            .map(|at| place(at).clamp(DVec2::ZERO, last.as_dvec2()).as_ivec2());
        let window = Window { level, origin: first, size: (end - first).as_uvec2() + 1 }.padded(2);
        let old = crate::Map { window, texels: sheet.read(window) };
        let value = |index: i32| {
            let at = place(
                own.origin + IVec2::new(index % Block::SIDE as i32, index / Block::SIDE as i32),
            );
            if at.min_element() < -1e-6 || (at - last.as_dvec2()).max_element() > 1.0 - 1e-6 {
                return T::zeroed();
            }
            let at = at.max(DVec2::ZERO);
            let [across, down] = at.fract().to_array().map(cubic_weights);
            let tap = |tap: usize| {
                let texel = at.as_ivec2() - 1 + IVec2::new(tap as i32 % 4, tap as i32 / 4);
                let value = old.get(texel.clamp(IVec2::ZERO, last)).map_or(Vec4::ZERO, T::to_parts);
                value.as_dvec4() * across[tap % 4] * down[tap / 4]
            };
            T::from_parts((0..16).map(tap).sum::<glam::DVec4>().as_vec4())
        };
        Vec::from_iter((0..Block::AREA as i32).map(value))
    };
    let mut new = Sheet::paged(sheet.swap());
    for blocks in Vec::from_iter(blocks).chunks(BAND) {
        for (block, values) in
            blocks.iter().zip(blocks.par_iter().map(|&block| values(block)).collect::<Vec<_>>())
        {
            new.write(block.window(), &values)?;
        }
    }
    Ok(new)
}
