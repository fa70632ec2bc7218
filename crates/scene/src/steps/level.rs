//! `kind = "level"`.

use tarnfall_terrain::{Level, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::Number;

keys! {
    /// Sets the ground to one height. Under a mask it makes a pad.
    #[serde(default)]
    pub struct LevelKeys {
        /// It must be given.
        #[key(unit = "m", slider = LandSize::heights, start = "0.0")]
        pub height: Option<Number>,
        /// Keeps plants and rocks off the circle, the polygon or the line of its mask.
        #[key(default = false)]
        pub clear: Option<bool>,
    }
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
}
