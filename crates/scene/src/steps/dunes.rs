//! `kind = "dunes"`.

use tarnfall_terrain::{Dunes, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Number, Positive};

keys! {
    /// Adds ridges of sand across the wind, steep in its lee.
    #[serde(default)]
    #[sets(Dunes, usually = usual())]
    pub struct DuneKeys {
        /// The same seed gives the same land.
        pub seed: Option<u64> => seed,
        /// From the troughs to the highest crests.
        #[key(unit = "m", slider = |land| land.rise(1.0 / 30.0))]
        pub height: Option<Amount> => height,
        /// From crest to crest.
        #[key(unit = "m", slider = LandSize::lengths)]
        pub wavelength: Option<Positive> => wavelength,
        /// The bearing that it blows from.
        #[key(unit = "°", linear = [0.0, 360.0])]
        pub wind: Option<Number> => wind,
    }
}

fn usual() -> Dunes {
    Dunes::new(0, 12.0, 100.0)
}

impl MakesStep for DuneKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.applied_to(usual()).shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        self.height = beginning.metres(0.007);
        self.wavelength = beginning.metres(0.06);
        true
    }
}
