//! `kind = "talus"`.

use tarnfall_terrain::{SharedStep, Step, Talus};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::macros::keys;
use crate::schema::values::{Number, Share};

keys! {
    /// Lays aprons and cones of rubble at the foot of every cliff. After `strata`, soft beds first crumble
    /// back under the hard ones.
    #[serde(default)]
    #[sets(Talus, usually = Talus::default())]
    pub struct TalusKeys {
        /// Chooses where the cones stand highest.
        pub seed: Option<u64> => seed,
        /// At which rubble comes to rest. Ground that is 1.4 times as steep is a cliff.
        #[key(unit = "°", within = [5.0, 85.0])]
        pub angle: Option<Number> => angle,
        /// About the share of a cliff's height that is buried.
        pub cover: Option<Share> => cover,
    }
}

impl MakesStep for TalusKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.applied_to(Talus::default()).shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        true
    }
}
