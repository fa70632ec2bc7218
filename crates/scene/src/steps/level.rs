use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Level, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize};
use crate::schema::values::Number;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LevelKeys {
    pub height: Option<Number>,
}

impl MakesStep for LevelKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let refusal =
            || around.places.refusal("height", "expected the metres to level the ground to");
        Ok(vec![Level { height: self.height.ok_or_else(refusal)?.0 }.shared()])
    }

    fn role(&self) -> Role {
        Role::Pad
    }

    fn edit(&mut self, form: &mut dyn Form, land: LandSize) {
        form.optional("height (m)", &mut self.height, 0.0, land.heights());
    }
}
