//! `kind = "sculpt"`.

use tarnfall_terrain::{SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::schema::macros::keys;

keys! {
    /// Brush work from the editor, which a world keeps under the step's name. Outside its world it does
    /// nothing.
    #[serde(default)]
    pub struct SculptKeys {}
}

impl MakesStep for SculptKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![around.brushwork.sculpts.get(around.name).cloned().unwrap_or_default().shared()])
    }

    fn is_in_metres(&self) -> bool {
        true
    }

    fn role(&self) -> Role {
        Role::Feature
    }
}
