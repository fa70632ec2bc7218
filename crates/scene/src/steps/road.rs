use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Road, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::place::Place;
use crate::schema::macros::apply_keys;
use crate::schema::values::{Amount, Positive, Rgb};
use crate::shapes::VectorFileKeys;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoadKeys {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Place>,
    pub file: Option<VectorFileKeys>,
    pub width: Option<Positive>,
    pub max_grade: Option<Amount>,
    pub shoulder: Option<Positive>,
    pub color: Option<Rgb>,
}

impl RoadKeys {
    fn road(&self) -> Road {
        let mut road = Road::new(Vec::new(), 6.0);
        apply_keys!(self => road; width, max_grade, shoulder, color);
        road
    }
}

impl MakesStep for RoadKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let along = |points| {
            let mut road = self.road();
            road.points = points;
            road.shared()
        };
        Ok(around
            .places
            .courses(&self.points, self.file.as_ref())?
            .into_iter()
            .map(along)
            .collect())
    }

    fn role(&self) -> Role {
        Role::Road
    }

    fn edit(&mut self, form: &mut dyn Form, _: LandSize) {
        let road = self.road();
        form.optional("width (m)", &mut self.width, road.width, Log(1.0..=40.0));
        form.optional("max grade (m/m)", &mut self.max_grade, road.max_grade, Linear(0.0..=0.6));
        form.optional("shoulder (m/m)", &mut self.shoulder, road.shoulder, Log(0.1..=4.0));
    }
}
