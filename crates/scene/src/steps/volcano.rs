//! `kind = "volcano"`.

use glam::DVec2;
use tarnfall_terrain::{SharedStep, Step, Volcano};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part, place_at, to_centimetres};
use crate::place::Place;
use crate::schema::macros::keys;
use crate::schema::values::{Number, Positive, Share};
use crate::schema::{LandSize, Scale};

keys! {
    /// Adds a cone with hollow flanks, gullies that run down them, and a crater.
    #[serde(default)]
    #[sets(Volcano, usually = Volcano::new(1.0, 1.0))]
    pub struct VolcanoKeys {
        /// Chooses its outline and its gullies.
        pub seed: Option<u64> => seed,
        /// The place of its middle.
        #[key(unit = "m")]
        pub at: Place,
        /// To its foot.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "0.45 of the land's width, up to 10 km")]
        pub radius: Option<Positive>,
        /// From its foot to about its crater's rim.
        #[key(unit = "m", slider = |land| Scale::Log(land.cell..=land.width / 2.0), fitted = "0.3 × `radius`")]
        pub height: Option<Positive> => height,
        /// The share of its radius that is crater.
        #[key(within = [0.0, 0.8])]
        pub crater: Option<Number> => crater,
        /// How deeply its flanks are furrowed.
        pub gullies: Option<Share> => gullies,
    }
}

impl VolcanoKeys {
    /// In metres, on land `width` metres across.
    fn radius_on(&self, width: f64) -> f64 {
        self.radius.map_or((0.45 * width).min(10_000.0), f64::from)
    }
}

impl MakesStep for VolcanoKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let radius =
            self.radius_on(around.grid().map_or(0.0, |grid| grid.extent().max_element()).max(1.0));
        let mut volcano = self.applied_to(Volcano::new(radius, 0.3 * radius));
        volcano.centre = around.places.locate("at", self.at)?;
        Ok(vec![volcano.shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        self.seed = Some(beginning.seed);
        self.radius = beginning.metres(0.35);
        true
    }

    fn handles(&self, map: &EditingMap) -> Vec<Handle> {
        let centre = map.locate(self.at).unwrap_or_default();
        let rim = centre + DVec2::X * self.radius_on(map.land.width);
        vec![
            Handle { part: Part::Centre, position: centre },
            Handle { part: Part::Rim, position: rim },
        ]
    }

    fn move_handle(&mut self, handle: Handle, map: &EditingMap) {
        if handle.part == Part::Centre {
            self.at = place_at(handle.position);
        } else {
            let radius = handle.position.distance(map.locate(self.at).unwrap_or_default());
            self.radius = Some(Positive::nearest(to_centimetres(radius.max(2.0 * map.land.cell))));
        }
    }
}
