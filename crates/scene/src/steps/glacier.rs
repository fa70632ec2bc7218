//! `kind = "glacier"`.

use tarnfall_terrain::{Glacier, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::Number;

keys! {
    /// Lets ice flow down the valleys, and takes it away again. That leaves U-shaped troughs, cirques with
    /// tarns, arêtes, hanging valleys and moraines. A trough that is cut below the sea is a fjord.
    #[serde(default)]
    #[sets(Glacier, usually = Glacier::default())]
    pub struct GlacierKeys {
        /// Chooses where troughs have basins and steps.
        pub seed: Option<u64> => seed,
        /// Ice gathers above it, and runs on below it until it has melted.
        #[key(unit = "m", slider = LandSize::heights, fitted = "30% of the way up the land")]
        pub snow_line: Option<Number> => snow_line,
        /// Multiplies the depth of troughs. Under 1, rivers shape the valleys as much as ice does.
        #[key(unit = "×", within = [0.0, 4.0])]
        pub strength: Option<Number> => strength,
    }
}

impl MakesStep for GlacierKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let mut glacier = self.applied_to(Glacier::default());
        glacier.water_level = around.water_level;
        Ok(vec![glacier.shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        true
    }

    fn is_in_metres(&self) -> bool {
        true
    }
}
