use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Dunes, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::macros::apply_keys;
use crate::schema::values::{Amount, Number, Positive};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DuneKeys {
    pub seed: u64,
    pub height: Option<Amount>,
    pub wavelength: Option<Positive>,
    pub wind: Option<Number>,
}

impl DuneKeys {
    fn dunes(&self) -> Dunes {
        let mut dunes = Dunes::new(self.seed, 12.0, 100.0);
        apply_keys!(self => dunes; height, wavelength, wind);
        dunes
    }
}

impl MakesStep for DuneKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.dunes().shared()])
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, width, .. }: LandSize) {
        let dunes = self.dunes();
        self.seed = form.seed(self.seed).unwrap_or(self.seed);
        form.optional("height (m)", &mut self.height, dunes.height, Linear(0.0..=width / 30.0));
        form.optional(
            "wavelength (m)",
            &mut self.wavelength,
            dunes.wavelength,
            Log(6.0 * cell..=width / 2.0),
        );
        form.optional("wind from (°)", &mut self.wind, dunes.wind, Linear(0.0..=360.0));
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        (self.seed, self.height, self.wavelength) =
            (beginning.seed, beginning.metres(0.007), beginning.metres(0.06));
        true
    }
}
