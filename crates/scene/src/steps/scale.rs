use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Error, Reach, SharedStep, Step, StepContext};

use super::kind::{MakesStep, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::values::Number;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScaleStepKeys {
    pub factor: Option<Number>,
    pub offset: Option<Number>,
}

/// Multiplies the heights, and then adds metres to them.
#[derive(Debug, PartialEq)]
pub(crate) struct Rescale {
    pub scale: f64,
    pub offset: f64,
}

impl Step for Rescale {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.heights.patch().reshape(|_, old| old * self.scale + self.offset);
        Ok(())
    }
}

impl MakesStep for ScaleStepKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![
            Rescale {
                scale: self.factor.map_or(1.0, f64::from),
                offset: self.offset.map_or(0.0, f64::from),
            }
            .shared(),
        ])
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { width, .. }: LandSize) {
        form.optional("factor (×)", &mut self.factor, 1.0, Log(0.1..=10.0));
        form.optional("offset (m)", &mut self.offset, 0.0, Linear(-width / 4.0..=width / 4.0));
    }
}
