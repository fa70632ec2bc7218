//! `kind = "gullies"`.

use tarnfall_terrain::{Gullies, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::{Number, Positive};

keys! {
    /// Branching ribs and gullies down the slopes. Level ground is untouched.
    #[serde(default)]
    #[sets(Gullies, usually = usual())]
    pub struct GullyKeys {
        /// The same seed gives the same land.
        pub seed: Option<u64> => seed,
        /// From rib to floor of the largest, on a slope of 45°.
        #[key(unit = "m", slider = |land| land.rise(1.0 / 30.0), fitted = "12 m, or 1.8 cells if those are over 20 m")]
        pub depth: Option<Number> => depth,
        /// Between the largest.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "80 m, or 12 cells if those are over 20 m")]
        pub wavelength: Option<Positive> => wavelength,
        /// Layers, each half the size of the last. Those under 4 cells wide are left out.
        #[key(within = [1.0, 8.0])]
        pub octaves: Option<u32> => octaves,
    }
}

fn usual() -> Gullies {
    Gullies::new(0, 12.0, 80.0)
}

impl MakesStep for GullyKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let cell = around.grid().map_or(0.0, |grid| grid.cell_size().max_element());
        let fits = usual().wavelength >= 4.0 * cell;
        let suited = if fits { usual() } else { Gullies::new(0, 1.8 * cell, 12.0 * cell) };
        Ok(vec![self.applied_to(suited).shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        self.depth = beginning.height(0.008, 0.05);
        self.wavelength = beginning.metres(0.06);
        true
    }
}
