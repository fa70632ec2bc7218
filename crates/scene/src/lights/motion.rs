//! What moving lights share.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use tarnfall_landscape::Landscape;
use tarnfall_terrain::Surface;

/// What moving lights stay above: the ground or the water, whichever is higher.
pub struct Floor<'a> {
    pub landscape: &'a Landscape,
    /// For tiles that are paged out.
    pub waits: bool,
}

impl Floor<'_> {
    pub fn height(&self, at: DVec2) -> f64 {
        let terrain = &*self.landscape.terrain;
        let ground =
            if self.waits { terrain.height_near(at) } else { terrain.resident().height_near(at) };
        let ground = ground.unwrap_or_else(|| terrain.bounds().min.y);
        self.landscape.water_level_at(at).map_or(ground, |level| level.max(ground))
    }
}

/// A smooth, aimless motion within ±1 on each axis.
pub struct Wander {
    /// Radians a second, for a slow swing and a quicker one.
    rates: [DVec3; 2],
    phases: [DVec3; 2],
}

impl Wander {
    /// `rate` is in radians a second.
    pub fn new(random: &mut Rng, rate: f64) -> Self {
        let mut triple = || DVec3::new(random.f64(), random.f64(), random.f64());
        Self {
            rates: [(0.6 + 0.8 * triple()) * rate, (1.9 + 1.4 * triple()) * rate],
            phases: [triple() * TAU, triple() * TAU],
        }
    }

    pub fn at(&self, time: f64) -> DVec3 {
        let swing = |index: usize| (self.rates[index] * time + self.phases[index]).map(f64::sin);
        0.72 * swing(0) + 0.28 * swing(1)
    }
}
