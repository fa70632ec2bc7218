use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use rayon::prelude::*;

use crate::Surface;

/// Larger terrains are sampled at a wider stride, which bounds the time and the memory taken.
const MAX_CELLS: u32 = 1536;
/// Half the angle over which a shadow's edge softens, in radians.
const PENUMBRA: f64 = 0.025;
/// Stands in for no-data: too low to shade anything.
const HOLE: f32 = -1e15;
/// Texels to the places probed for a horizon.
const HORIZON_PROBES: [i32; 6] = [1, 2, 5, 12, 28, 64];

/// How much light reaches a point of the ground, each from 0 (none) to 255 (all).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct LightTexel {
    /// The share of the sun or moon that is not behind other ground.
    pub sun: u8,
    /// The share of the sky that is open. Any plane has all of it, however steep.
    pub sky: u8,
}

/// Terrain shadows and ambient occlusion, on a lattice that starts at the north-west sample.
#[derive(Debug, Clone, PartialEq)]
pub struct LightMap {
    size: UVec2,
    stride: u32,
    texels: Vec<LightTexel>,
}

impl LightMap {
    /// Lights `surface` from the direction `to_sun`, in time linear in the number of texels.
    pub fn new(surface: &(impl Surface + Sync), to_sun: DVec3) -> Self {
        let grid = surface.grid();
        let stride = grid.cells().max_element().div_ceil(MAX_CELLS);
        let size = grid.cells() / stride + 1;
        let heights = (0..size.element_product())
            .into_par_iter()
            .map(|index| UVec2::new(index % size.x, index / size.x) * stride)
            .map(|at| surface.sample(at).unwrap_or(HOLE))
            .collect();
        let relief = Relief {
            size: size.as_ivec2(),
            spacing: grid.cell_size() * f64::from(stride),
            heights,
        };
        let (mut sun, mut sky) =
            (vec![u8::MAX; relief.heights.len()], vec![0; relief.heights.len()]);
        rayon::join(|| relief.sunlight(to_sun, &mut sun), || relief.skylight(&mut sky));
        // A hole is fully lit, so that filtering does not darken its edge.
        let texels = sun.into_iter().zip(sky).zip(&relief.heights).map(|((sun, sky), &height)| {
            if height == HOLE {
                LightTexel { sun: u8::MAX, sky: u8::MAX }
            } else {
                LightTexel { sun, sky }
            }
        });
        Self { size, stride, texels: texels.collect() }
    }

    /// Texels in X and Z.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Grid samples between texels.
    pub fn stride(&self) -> u32 {
        self.stride
    }

    /// All texels, row by row from the north.
    pub fn texels(&self) -> &[LightTexel] {
        &self.texels
    }
}

struct Relief {
    size: IVec2,
    spacing: DVec2,
    heights: Vec<f32>,
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

impl Relief {
    /// Sweeps away from the sun line by line, carrying the height of the shadow cast by the
    /// sun's upper and lower limbs.
    fn sunlight(&self, to_sun: DVec3, light: &mut [u8]) {
        let Some(heading) = to_sun.xz().try_normalize() else {
            return;
        };
        let pace = heading / self.spacing;
        let major = pace.abs().max_position();
        let minor = 1 - major;
        let step_metres = 1.0 / pace[major].abs();
        let drift = (pace[minor] * step_metres) as f32;
        let elevation = to_sun.y.atan2(to_sun.xz().length());
        let drops = [PENUMBRA, -PENUMBRA]
            .map(|limb| ((elevation + limb).clamp(-1.57, 1.57).tan() * step_metres) as f32);

        let (lines, width) = (self.size[major], self.size[minor]);
        let mut shadow = vec![[0.0_f32; 2]; width as usize];
        let mut next = shadow.clone();
        for step in 0..lines {
            let mut at = IVec2::ZERO;
            at[major] = if pace[major] > 0.0 { lines - 1 - step } else { step };
            for across in 0..width {
                at[minor] = across;
                let index = (at.y * self.size.x + at.x) as usize;
                let ground = self.heights[index];
                let source = across as f32 + drift;
                if step == 0 || source < 0.0 || source > (width - 1) as f32 {
                    next[across as usize] = [ground; 2];
                    continue;
                }
                let (before, after) = (shadow[source as usize], shadow[source.ceil() as usize]);
                let [full, partial] = [0, 1].map(|limb| {
                    before[limb] + (after[limb] - before[limb]) * source.fract() - drops[limb]
                });
                light[index] = to_byte((ground - full) / (partial - full).max(1e-6));
                next[across as usize] = [full.max(ground), partial.max(ground)];
            }
            std::mem::swap(&mut shadow, &mut next);
        }
    }

    /// Horizons are taken in opposite pairs, so that a slope does not occlude itself.
    fn skylight(&self, light: &mut [u8]) {
        let axes = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];
        light.par_chunks_mut(self.size.x as usize).zip(0..self.size.y).for_each(|(light, row)| {
            let mut open = vec![1.0_f32; self.size.x as usize];
            for axis in axes {
                let (ahead, behind) = (self.horizons(row, axis), self.horizons(row, -axis));
                for ((open, ahead), behind) in open.iter_mut().zip(ahead).zip(behind) {
                    *open -= (ahead + behind).max(0.0) / (2 * axes.len()) as f32;
                }
            }
            light.iter_mut().zip(open).for_each(|(light, open)| *light = to_byte(open));
        });
    }

    /// The sine of the horizon's elevation towards `direction`, for each texel of a row.
    fn horizons(&self, row: i32, direction: IVec2) -> Vec<f32> {
        let width = self.size.x as usize;
        let line = |row: i32| &self.heights[row as usize * width..][..width];
        let mut steepest = vec![-1e6_f32; width];
        for offset in HORIZON_PROBES.map(|texels| direction * texels) {
            if !(0..self.size.y).contains(&(row + offset.y)) || offset.x.abs() >= self.size.x {
                break;
            }
            let per_metre = (offset.as_dvec2() * self.spacing).length_recip() as f32;
            let (skip_here, skip_there) = ((-offset.x).max(0) as usize, offset.x.max(0) as usize);
            let here = steepest[skip_here..].iter_mut().zip(&line(row)[skip_here..]);
            for ((steepest, here), there) in here.zip(&line(row + offset.y)[skip_there..]) {
                *steepest = steepest.max((there - here) * per_metre);
            }
        }
        for slope in &mut steepest {
            *slope /= (1.0 + *slope * *slope).sqrt();
        }
        steepest
    }
}
