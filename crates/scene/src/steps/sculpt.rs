use serde::{Deserialize, Serialize};
use tarnfall_terrain::{SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize};

/// It adds the brush work that is kept under the step's name.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SculptKeys {}

impl MakesStep for SculptKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![around.brushwork.sculpts.get(around.name).cloned().unwrap_or_default().shared()])
    }

    fn role(&self) -> Role {
        Role::Feature
    }

    fn edit(&mut self, _: &mut dyn Form, _: LandSize) {}
}
