//! `kind = "streams"`.

use tarnfall_terrain::{SharedStep, Step, Streams};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::Scale;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Positive, Share};

keys! {
    /// The whole river network: a stream wherever enough ground drains, as wide as its catchment asks. Large
    /// hollows fill and spill, and small ones are cut through. Under a mask, only the rain that falls there counts.
    #[serde(default)]
    #[sets(Streams, usually = Streams::default())]
    pub struct StreamsKeys {
        /// Chooses their bends and bars.
        pub seed: Option<u64> => seed,
        /// That drains to each source. There may be 20,000 streams.
        #[key(unit = "m²", slider = |land| Scale::Log(100.0 * land.cell * land.cell..=land.width * land.width), fitted = "a 250th of the land")]
        pub catchment: Option<Positive> => catchment,
        /// That a stream must drain to hold water. Smaller ones are dry beds.
        #[key(unit = "m²", slider = |land| Scale::Log(100.0 * land.cell * land.cell..=land.width * land.width))]
        pub wet_catchment: Option<Amount> => wet_catchment,
        /// Of each at its source. It grows with the root of the area drained.
        #[key(unit = "m", slider = |land| Scale::Log(0.5..=(4.0 * land.cell).max(8.0)), fitted = "3 m for a square kilometre, and at least 2 m")]
        pub width: Option<Positive> => width,
        /// How far they wind on plains.
        pub meander: Option<Share> => meander,
    }
}

impl MakesStep for StreamsKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let mut streams = self.applied_to(Streams::default());
        streams.water_level = around.water_level;
        Ok(vec![streams.shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        true
    }

    fn is_in_metres(&self) -> bool {
        true
    }
}
