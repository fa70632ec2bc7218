//! `kind = "uplift"`.

use tarnfall_terrain::{SharedStep, Step, Uplift};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::Scale;
use crate::schema::macros::keys;
use crate::schema::values::{Number, Positive, Share};

keys! {
    /// Raises a range, which rivers cut into ridges, spurs and a branching network of valleys. Under a mask it
    /// rises only there, and the faster the higher the mask is. It takes 70 bytes a sample while it runs.
    #[serde(default)]
    #[sets(Uplift, usually = Uplift::new(1.0))]
    pub struct UpliftKeys {
        /// The same seed gives the same land.
        pub seed: Option<u64> => seed,
        /// From the ground that it stands on to its highest peak.
        #[key(unit = "m", slider = |land| Scale::Log(land.cell..=land.width / 2.0), fitted = "an eighth of the width, up to 2,500 m, or less under a narrow mask")]
        pub height: Option<Positive> => height,
        /// Of its hillsides. A range that is too high for its width has steeper ones.
        #[key(unit = "°", within = [5.0, 70.0])]
        pub slope: Option<Number> => slope,
        /// How much is left as tableland between canyons. Above 0 the land has a cap of hard rock, and `height` and `slope` are those of its cliffs. Hills on it stand up to twice as high.
        #[key(within = [0.0, 0.9])]
        pub plateau: Option<Number> => plateau,
        /// 0 leaves broad, plain faces, and 1 furrows them finely.
        pub gullies: Option<Share> => gullies,
        /// About how broadly creeping soil rounds its crests.
        #[key(unit = "m", slider = |land| Scale::Log(land.cell / 4.0..=land.width / 20.0), fitted = "3% of `height`, and less with more `gullies`")]
        pub creep: Option<Positive> => creep,
        /// How far its valleys follow two sets of straight cracks in the rock.
        pub joints: Option<Share> => joints,
        /// Multiplies the load that rivers lay down.
        #[key(unit = "×", within = [0.0, 4.0])]
        pub sediment: Option<Number> => sediment,
    }
}

impl MakesStep for UpliftKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let width = around.grid().map_or(f64::MAX, |grid| grid.extent().max_element());
        let mut uplift = self.applied_to(Uplift::new((width / 8.0).min(2500.0)));
        uplift.suits_mask = self.height.is_none();
        Ok(vec![uplift.shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        true
    }
}
