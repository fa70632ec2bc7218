//! Shelter, from the horizon at a few places in eight directions.

use fearless_simd::{Level, dispatch};
use glam::IVec2;

use super::to_byte;
use crate::float::larger;
use crate::terrain::NO_GROUND;
use crate::{Map, Surface, Survey, Window};

/// Texels to the places probed for a horizon.
const PROBES: [i32; 5] = [1, 3, 8, 20, 52];
const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];

impl Survey<'_> {
    /// The share of the sky that the ground within 52 texels leaves open, from 0 to 255. Any plane
    /// has all of it, however steep, and so has a hole. A negative level counts as 0.
    ///
    /// It is a quick, local measure for placing ground cover. [`Survey::ambient`] gives light.
    pub fn skylight(&mut self, window: Window) -> Map<u8> {
        let window = Window { level: window.level.max(0), ..window };
        let ground = self.solid(window.padded(PROBES[PROBES.len() - 1]));
        let (spacing, width) = (window.spacing(&self.terrain.grid()), window.size.x as usize);
        let mut light = Map::filled(window, u8::MAX);
        let (mut hidden, mut sines) = (vec![0.0; width], [vec![0.0; width], vec![0.0; width]]);
        dispatch!(Level::new(), _simd => for (start, row) in light.rows_mut() {
            hidden.fill(0.0);
            // Horizons are taken in opposite pairs, so that a slope does not occlude itself.
            for axis in AXES {
                let per_metre = (axis.as_dvec2() * spacing).length_recip() as f32;
                for (sines, direction) in sines.iter_mut().zip([axis, -axis]) {
                    horizon(&ground, start, direction, per_metre, sines);
                }
                for (hidden, (ahead, behind)) in hidden.iter_mut().zip(sines[0].iter().zip(&sines[1])) {
                    *hidden += larger(ahead + behind, 0.0) / (2 * AXES.len()) as f32;
                }
            }
            for (light, (hidden, &here)) in row.iter_mut().zip(hidden.iter().zip(ground.run(start, width))) {
                *light = to_byte(if here == NO_GROUND { 1.0 } else { 1.0 - hidden });
            }
        });
        light
    }
}

/// The sine of the horizon's elevation in `direction`, for a run of texels.
#[inline(always)]
fn horizon(ground: &Map<f32>, start: IVec2, direction: IVec2, per_metre: f32, sines: &mut [f32]) {
    let length = sines.len();
    let here = ground.run(start, length);
    let there = PROBES.map(|texels| ground.run(start + direction * texels, length));
    let per_metre = PROBES.map(|texels| per_metre / texels as f32);
    // All probes in one pass: a pass for each gets a masked store, which is slow on AMD.
    for (at, (sine, here)) in sines.iter_mut().zip(here).enumerate() {
        let mut slope = -1e6;
        for (there, per_metre) in there.iter().zip(per_metre) {
            slope = larger((there[at] - here) * per_metre, slope);
        }
        *sine = slope / (1.0 + slope * slope).sqrt();
    }
}
