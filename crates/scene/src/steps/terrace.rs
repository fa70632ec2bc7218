use serde::{Deserialize, Serialize};
use tarnfall_terrain::{SharedStep, Step, Terrace};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::macros::apply_keys;
use crate::schema::values::{Positive, Share};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerraceKeys {
    pub height: Option<Positive>,
    pub sharpness: Option<Share>,
    pub ragged: Option<Share>,
    pub seed: Option<u64>,
}

impl TerraceKeys {
    fn terrace(&self) -> Terrace {
        let mut terrace = Terrace::new(10.0);
        apply_keys!(self => terrace; height, sharpness, ragged, seed);
        terrace
    }
}

impl MakesStep for TerraceKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.terrace().shared()])
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, width, .. }: LandSize) {
        let terrace = self.terrace();
        form.optional(
            "height (m)",
            &mut self.height,
            terrace.height,
            Log(0.2 * cell..=width / 10.0),
        );
        form.optional("sharpness", &mut self.sharpness, terrace.sharpness, Linear(0.0..=1.0));
        form.optional("ragged", &mut self.ragged, terrace.ragged, Linear(0.0..=1.0));
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.height = beginning.height(0.02, 0.1);
        true
    }
}
