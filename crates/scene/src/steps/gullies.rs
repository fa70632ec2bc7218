use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Gullies, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::macros::apply_keys;
use crate::schema::values::{Number, Positive};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GullyKeys {
    pub seed: u64,
    pub depth: Option<Number>,
    pub wavelength: Option<Positive>,
    pub octaves: Option<u32>,
}

impl GullyKeys {
    fn gullies(&self) -> Gullies {
        let mut gullies = Gullies::new(self.seed, 12.0, 80.0);
        apply_keys!(self => gullies; depth, wavelength, octaves);
        gullies
    }
}

impl MakesStep for GullyKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.gullies().shared()])
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, width, .. }: LandSize) {
        let (gullies, wavelengths) = (self.gullies(), Log(2.0 * cell..=width / 2.0));
        self.seed = form.seed(self.seed).unwrap_or(self.seed);
        form.optional("depth (m)", &mut self.depth, gullies.depth, Linear(0.0..=width / 30.0));
        form.optional("wavelength (m)", &mut self.wavelength, gullies.wavelength, wavelengths);
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = beginning.seed;
        (self.depth, self.wavelength) = (beginning.height(0.008, 0.05), beginning.metres(0.06));
        true
    }
}
