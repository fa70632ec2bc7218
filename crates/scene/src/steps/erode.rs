use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Erosion, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::macros::apply_keys;
use crate::schema::values::{Number, Positive};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ErodeKeys {
    pub seed: u64,
    pub strength: Option<Number>,
    pub valley_spacing: Option<Positive>,
    pub sediment: Option<Number>,
    pub talus_angle: Option<Number>,
    pub base_level: Option<Number>,
}

impl ErodeKeys {
    fn erosion(&self) -> Erosion {
        let mut erosion = Erosion::new(self.seed);
        apply_keys!(self => erosion; strength, sediment, talus_angle);
        erosion.valley_spacing = self.valley_spacing.map(f64::from);
        erosion.base_level = self.base_level.map(f64::from);
        erosion
    }
}

impl MakesStep for ErodeKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.erosion().shared()])
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, width, .. }: LandSize) {
        let (usual, spacings) = (self.erosion(), Log(8.0 * cell..=width));
        self.seed = form.seed(self.seed).unwrap_or(self.seed);
        form.optional("strength", &mut self.strength, usual.strength, Linear(0.0..=4.0));
        form.optional(
            "valley spacing (m)",
            &mut self.valley_spacing,
            usual.spacing(width),
            spacings,
        );
        form.optional("sediment", &mut self.sediment, usual.sediment, Linear(0.0..=4.0));
        form.optional(
            "talus angle (°)",
            &mut self.talus_angle,
            usual.talus_angle,
            Linear(5.0..=85.0),
        );
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        (self.seed, self.base_level) = (beginning.seed, beginning.water_level.map(Number));
        self.strength = beginning.is_shaped().then_some(Number(0.5));
        true
    }
}
