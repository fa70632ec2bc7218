//! `kind = "strata"`.

use tarnfall_terrain::{SharedStep, Step, Strata};

use super::kind::{Beginning, MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::schema::Scale;
use crate::schema::macros::keys;
use crate::schema::values::{Number, Positive, Share};

keys! {
    /// Hard and soft beds. It changes no height itself: `uplift`, `erode` and `talus` after it leave the hard
    /// ones as cliffs and cap rock, and the soft ones as slopes and benches. Natural layers colour the rock by them.
    #[serde(default)]
    #[sets(Strata, usually = usual())]
    pub struct StrataKeys {
        /// Chooses each bed's thickness and hardness.
        pub seed: Option<u64> => seed,
        /// Of a middling bed, measured upright.
        #[key(unit = "m", slider = |land| Scale::Log(0.5 * land.cell..=land.width / 20.0))]
        pub thickness: Option<Positive> => thickness,
        /// By which the beds slope.
        #[key(unit = "°", within = [0.0, 80.0])]
        pub dip: Option<Number> => dip,
        /// Towards which they descend, clockwise from north.
        #[key(unit = "°", linear = [0.0, 360.0])]
        pub dip_direction: Option<Number> => dip_direction,
        /// Between hard and soft. At 0 all wear alike.
        pub contrast: Option<Share> => contrast,
    }
}

fn usual() -> Strata {
    Strata::new(40.0)
}

impl MakesStep for StrataKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.applied_to(usual()).shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        self.thickness = beginning.height(0.012, 0.09);
        true
    }

    fn role(&self) -> Role {
        Role::Bedrock
    }
}
