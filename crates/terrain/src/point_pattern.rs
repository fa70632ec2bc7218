//! Points over the whole plane, spaced as plants are.

use std::f64::consts::PI;

use glam::{DVec2, I64Vec2, Vec2};

use crate::error::{Error, require};
use crate::scatter::hash;

/// The share of cells with at most 0, 1, 2, 3 and 4 rivals, when two lie within reach on average.
const POISSON: [f64; 5] = [0.529_08, 0.865_90, 0.973_11, 0.995_86, 0.999_48];

/// An endless pattern of points that keep their distance, with no lattice and no repeat.
///
/// It is Matérn's second process (1960): points fall at random, and of any two that are too close
/// the weaker goes. So a point depends on its surroundings alone, whichever rectangle is asked for.
///
/// ```
/// use tarnfall_terrain::{PointPattern, glam::DVec2};
///
/// let trees = PointPattern::new(7, 300.0)?.within(DVec2::ZERO, DVec2::splat(1000.0));
/// assert!(trees.len().abs_diff(30_000) < 600);
/// # Ok::<(), tarnfall_terrain::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PointPattern {
    seed: u64,
    /// The least metres between two points.
    gap: f64,
}

/// One point of a [`PointPattern`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// In XZ, in metres.
    pub position: DVec2,
    /// Random bits of its own, for whatever stands there.
    pub bits: u64,
}

struct Rival {
    /// In its cell, from 0 to 1.
    within: Vec2,
    bits: u64,
}

impl PointPattern {
    /// The most points to a hectare.
    pub const MAX_DENSITY: f64 = 1e6;

    /// `density` points to a hectare.
    pub fn new(seed: u64, density: f64) -> Result<Self, Error> {
        let fits = (0.0..=Self::MAX_DENSITY).contains(&density);
        require(fits, "density", "from 0 to 1,000,000 to a hectare")?;
        let gap = ((1.0 - (-2.0_f64).exp()) * 1e4 / (PI * density)).sqrt();
        Ok(Self { seed, gap })
    }

    /// Those from `min` up to but not on `max`, in time linear in their number.
    pub fn within(&self, min: DVec2, max: DVec2) -> Vec<Spot> {
        if !self.gap.is_finite() || !min.cmplt(max).all() {
            return Vec::new();
        }
        let first = (min / self.gap).floor().as_i64vec2() - 1;
        let size = ((max / self.gap).floor().as_i64vec2() + 2 - first).as_usizevec2();
        let cell = |x: usize, z: usize| first + I64Vec2::new(x as i64, z as i64);
        let (mut rivals, mut starts) = (Vec::new(), vec![0]);
        for z in 0..size.y {
            for x in 0..size.x {
                rivals.extend(self.rivals_in(cell(x, z)));
                starts.push(rivals.len());
            }
        }
        let of = |x: usize, z: usize| &rivals[starts[z * size.x + x]..starts[z * size.x + x + 1]];
        let mut spots = Vec::new();
        for (x, z) in (1..size.y - 1).flat_map(|z| (1..size.x - 1).map(move |x| (x, z))) {
            for own in of(x, z) {
                let loses_in = |near: usize| {
                    let shift = Vec2::new((near % 3) as f32, (near / 3) as f32) - 1.0 - own.within;
                    let beats = |it: &Rival| {
                        it.bits > own.bits && (it.within + shift).length_squared() < 1.0
                    };
                    of(x + near % 3 - 1, z + near / 3 - 1).iter().any(beats)
                };
                let position = (cell(x, z).as_dvec2() + own.within.as_dvec2()) * self.gap;
                if position.cmpge(min).all() && position.cmplt(max).all() && !(0..9).any(loses_in) {
                    // Winners have high bits, so they are stirred again.
                    spots.push(Spot { position, bits: hash(own.bits, I64Vec2::ZERO) });
                }
            }
        }
        spots
    }

    fn rivals_in(&self, cell: I64Vec2) -> impl Iterator<Item = Rival> {
        let own = hash(self.seed, cell);
        let luck = (own >> 11) as f64 / (1_u64 << 53) as f64;
        (0..POISSON.iter().filter(|&&share| luck >= share).count()).map(move |index| {
            let bits = hash(own, I64Vec2::splat(index as i64));
            let within = Vec2::new((bits as u16).into(), ((bits >> 16) as u16).into()) / 65_536.0;
            Rival { within, bits }
        })
    }
}
