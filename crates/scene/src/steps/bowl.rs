use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Bowl, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::macros::apply_keys;
use crate::schema::values::{Number, Positive};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BowlKeys {
    pub radius: Option<Positive>,
    pub height: Option<Number>,
}

impl BowlKeys {
    fn bowl(&self) -> Bowl {
        let mut bowl = Bowl::new(120.0, 80.0);
        apply_keys!(self => bowl; radius, height);
        bowl
    }
}

impl MakesStep for BowlKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.bowl().shared()])
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, width, .. }: LandSize) {
        let bowl = self.bowl();
        form.optional("radius (m)", &mut self.radius, bowl.radius, Log(cell..=width));
        form.optional(
            "height (m)",
            &mut self.height,
            bowl.height,
            Linear(-width / 4.0..=width / 4.0),
        );
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        (self.radius, self.height) = (beginning.metres(0.22), beginning.height(0.06, 0.4));
        true
    }
}
