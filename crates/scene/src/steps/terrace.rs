//! `kind = "terrace"`.

use tarnfall_terrain::{SharedStep, Step, Terrace};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::Scale;
use crate::schema::macros::keys;
use crate::schema::values::{Positive, Share};

keys! {
    /// Turns slopes into benches, with a riser between each two.
    #[serde(default)]
    #[sets(Terrace, usually = usual())]
    pub struct TerraceKeys {
        /// The same seed gives the same land.
        pub seed: Option<u64> => seed,
        /// The benches lie at its multiples.
        #[key(unit = "m", slider = |land| Scale::Log(0.2 * land.cell..=land.width / 10.0))]
        pub height: Option<Positive> => height,
        /// 1 makes level benches and sheer risers.
        pub sharpness: Option<Share> => sharpness,
        /// How far the risers stray from the contours.
        pub ragged: Option<Share> => ragged,
    }
}

fn usual() -> Terrace {
    Terrace::new(10.0)
}

impl MakesStep for TerraceKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.applied_to(usual()).shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.height = beginning.height(0.02, 0.1);
        true
    }
}
