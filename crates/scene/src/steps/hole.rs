//! `kind = "hole"`.

use tarnfall_terrain::{Hole, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::schema::macros::keys;

keys! {
    /// Takes the ground away wherever its mask is above 0, as for the mouth of a cave.
    #[serde(default)]
    pub struct HoleKeys {}
}

impl MakesStep for HoleKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![Hole.shared()])
    }

    fn role(&self) -> Role {
        Role::Pad
    }
}
