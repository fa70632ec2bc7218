//! `kind = "erode"`.

use tarnfall_terrain::{Erosion, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::{Number, Positive};

keys! {
    /// Streams cut branching valleys and lay flood plains, and cliffs crumble to scree. A gorge drains each
    /// basin, unless one of `[[lakes]]` lies in it. No top is raised, and nothing is cut below the lowest
    /// ground. It takes 70 bytes a sample while it runs.
    #[serde(default)]
    #[sets(Erosion, usually = usual())]
    pub struct ErodeKeys {
        /// The same seed gives the same land.
        pub seed: Option<u64> => seed,
        /// 1 makes mountains of noise, 0.3 keeps a real landscape's shape, and 0 only maps the flow.
        #[key(within = [0.0, 4.0])]
        pub strength: Option<Number> => strength,
        /// Between the largest valleys.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "an eighth of the width, up to 2 km")]
        pub valley_spacing: Option<Positive> => valley_spacing,
        /// Multiplies the load that rivers lay down.
        #[key(unit = "×", within = [0.0, 4.0])]
        pub sediment: Option<Number> => sediment,
        /// At which scree comes to rest.
        #[key(unit = "°", within = [5.0, 85.0])]
        pub talus_angle: Option<Number> => talus_angle,
        /// Ground at or under it is untouched, so give it the water's level.
        #[key(unit = "m", slider = LandSize::heights)]
        pub base_level: Option<Number> => base_level,
    }
}

fn usual() -> Erosion {
    Erosion::new(0)
}

impl MakesStep for ErodeKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let mut erosion = self.applied_to(usual());
        erosion.lakes = around.kept_lakes.to_vec();
        Ok(vec![erosion.shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        self.base_level = beginning.water_level.map(Number);
        self.strength = beginning.is_shaped().then_some(Number(0.5));
        true
    }
}
