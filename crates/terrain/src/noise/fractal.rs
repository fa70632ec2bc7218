use fearless_simd::{Level, dispatch, prelude::*};
use glam::DVec2;
use rayon::prelude::*;

use super::far::FarNoise;
use crate::error::{Error, require, require_length, require_offset};
use crate::simplex::{Floats, derive_seed, ease, padded, saturate, simplex};
use crate::{Heightfield, Patch, Reach, Step, StepContext};

/// The character of a [`Noise`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum NoiseStyle {
    /// Rolling hills within ±amplitude.
    #[default]
    Fbm,
    /// Sharp crests and smooth valleys, from 0 to amplitude (Musgrave's ridged multifractal).
    Ridged,
}

/// Calms a [`Noise`] towards the origin, where a bowl holds its lake.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fade {
    /// Metres from the origin within which the noise is absent.
    pub inner: f64,
    /// Metres from the origin beyond which it has full strength.
    pub outer: f64,
}

/// Seeded fractal noise, added to the ground.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// The same seed gives the same land.
    pub seed: u64,
    /// The most it adds or takes, in metres.
    pub amplitude: f64,
    /// Metres between the largest features.
    pub wavelength: f64,
    /// Layers of detail, each half the size of the last: 1 to 16, 8 by default.
    pub octaves: u32,
    /// Each octave's height relative to the last: 0 to 1, 0.5 by default.
    pub gain: f64,
    /// Hills or ridges.
    pub style: NoiseStyle,
    /// The most that a second noise displaces the pattern sideways, in metres.
    pub warp: f64,
    /// Where the noise dies away, if anywhere.
    pub fade: Option<Fade>,
}

/// Beyond this many lattice cells `f32` has no fraction left, so finer octaves are dropped.
const MAX_LATTICE_COORDINATE: f64 = (1 << 22) as f64;

impl Noise {
    /// Eight octaves of fBm; `amplitude` and `wavelength` are in metres.
    pub fn new(seed: u64, amplitude: f64, wavelength: f64) -> Self {
        Self {
            seed,
            amplitude,
            wavelength,
            octaves: 8,
            gain: 0.5,
            style: NoiseStyle::Fbm,
            warp: 0.0,
            fade: None,
        }
    }

    /// Adds the noise to `field`, on all cores and with the widest vectors the processor has.
    pub fn apply(&self, field: &mut Heightfield) -> Result<(), Error> {
        self.add_to(&mut field.into())
    }

    fn add_to(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        require_offset(self.amplitude, "amplitude")?;
        require_length(self.wavelength, "wavelength")?;
        require_offset(self.warp, "warp")?;
        require((1..=16).contains(&self.octaves), "octaves", "from 1 to 16")?;
        require((0.0..=1.0).contains(&self.gain), "gain", "from 0 to 1")?;
        if let Some(Fade { inner, outer }) = self.fade {
            require_offset(inner, "fade")?;
            let ordered = (1e-6..=1e9).contains(&(outer - inner));
            require(ordered, "fade", "an inner radius, then a larger outer one")?;
        }
        if patch.is_endless {
            let grid = patch.grid();
            patch.for_each_row(&|first, heights| {
                let place = |column| grid.position_of(first.as_dvec2() + DVec2::X * column as f64);
                FarNoise(self).add(&Vec::from_iter((0..heights.len()).map(place)), heights);
            });
        } else {
            self.apply_at(Level::new(), patch);
        }
        Ok(())
    }

    pub(super) fn apply_at(&self, level: Level, patch: &mut Patch<f32>) {
        let Some(span) = patch.span() else { return };
        let (grid, first) = (patch.grid(), span.first.as_usizevec2());
        let kernel = Kernel::new(self, grid.extent().length() / 2.0);
        let width = padded(span.size().x as usize);
        let xs: Vec<f32> = (0..width).map(|column| grid.x_of(first.x + column) as f32).collect();
        patch.rows_mut(span).into_par_iter().enumerate().for_each_init(
            || vec![0.0; width],
            |values, (row, heights)| {
                let z = grid.z_of(first.y + row) as f32;
                dispatch!(level, simd => kernel.row(simd, &xs, z, values));
                for (height, value) in heights.iter_mut().zip(values) {
                    *height += *value;
                }
            },
        );
    }
}

impl Step for Noise {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.add_to(&mut context.heights.patch())
    }

    fn feature_radius(&self) -> Option<f64> {
        self.fade.map(|fade| fade.outer)
    }
}

struct Octave {
    seed: u32,
    metres: f32,
}

struct Kernel<'a> {
    noise: &'a Noise,
    octaves: Vec<Octave>,
    warp_seeds: [u32; 2],
}

impl<'a> Kernel<'a> {
    fn new(noise: &'a Noise, reach: f64) -> Self {
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * noise.gain));
        let weights = weights.take(noise.octaves as usize);
        let total: f64 = weights.clone().sum();
        let cells = (reach + 2.0 * noise.warp.abs()) / noise.wavelength;
        let octaves = (0..)
            .zip(weights)
            .take_while(|(index, _)| cells * f64::from(1 << index) < MAX_LATTICE_COORDINATE)
            .map(|(index, weight): (u32, f64)| Octave {
                seed: derive_seed(noise.seed, index),
                metres: (noise.amplitude * weight / total) as f32,
            })
            .collect();
        let warp_seeds = [100, 101].map(|stream| derive_seed(noise.seed, stream));
        Self { noise, octaves, warp_seeds }
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, xs: &[f32], z: f32, values: &mut [f32]) {
        let lanes = S::f32s::LEN;
        let z = S::f32s::splat(simd, z);
        for (xs, values) in xs.chunks_exact(lanes).zip(values.chunks_exact_mut(lanes)) {
            let x = S::f32s::from_slice(simd, xs);
            let mut value = self.sum(simd, x, z);
            if let Some(Fade { inner, outer }) = self.noise.fade {
                let t = ((x * x + z * z).sqrt() - inner as f32) / (outer - inner) as f32;
                value *= ease::<S>(saturate::<S>(t));
            }
            value.store_slice(values);
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, x: Floats<S>, z: Floats<S>) -> Floats<S> {
        let frequency = (1.0 / self.noise.wavelength) as f32;
        // The offset keeps the origin off the lattice, where every octave would be zero.
        let (mut x, mut z) = (x * frequency + 0.37, z * frequency + 0.71);
        if self.noise.warp != 0.0 && !self.octaves.is_empty() {
            let reach = self.noise.warp as f32 * frequency;
            let along_x = simplex(simd, x, z, self.warp_seeds[0]);
            let along_z = simplex(simd, x + 0.5, z, self.warp_seeds[1]);
            x += along_x * reach;
            z += along_z * reach;
        }
        let mut sum = S::f32s::splat(simd, 0.0);
        let mut roughness = S::f32s::splat(simd, 1.0);
        for octave in &self.octaves {
            let mut value = simplex(simd, x, z, octave.seed);
            if self.noise.style == NoiseStyle::Ridged {
                let crest = -value.abs() + 1.0;
                value = crest * crest * roughness;
                roughness = saturate::<S>(value * 2.0);
            }
            sum += value * octave.metres;
            // Double the frequency and turn by 37°, so that no two lattices line up.
            (x, z) = (x * 1.6 - z * 1.2, x * 1.2 + z * 1.6);
        }
        sum
    }
}
