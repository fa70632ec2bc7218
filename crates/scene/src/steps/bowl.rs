//! `kind = "bowl"`.

use tarnfall_terrain::{Bowl, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::{Number, Positive};

keys! {
    /// A round basin about the origin. With d = min(distance / radius, 2), it adds height × d²/2 where
    /// d < 1, and height × (1 − (2 − d)²/2) elsewhere.
    #[serde(default)]
    #[sets(Bowl, usually = usual())]
    pub struct BowlKeys {
        /// To its steepest ring. The plateau starts twice as far out.
        #[key(unit = "m", slider = LandSize::lengths)]
        pub radius: Option<Positive> => radius,
        /// From its floor to the plateau. A negative one makes a hill.
        #[key(unit = "m", slider = LandSize::rise_or_fall)]
        pub height: Option<Number> => height,
    }
}

fn usual() -> Bowl {
    Bowl::new(120.0, 80.0)
}

impl MakesStep for BowlKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.applied_to(usual()).shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.radius = beginning.metres(0.22);
        self.height = beginning.height(0.06, 0.4);
        true
    }
}
