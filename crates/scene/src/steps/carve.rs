use glam::DVec3;
use serde::{Deserialize, Serialize};
use tarnfall_terrain::{BezierPath, Carve, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::values::{List, Number, Point, Positive};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CarveKeys {
    pub points: Vec<Point>,
    pub radius: Positive,
}

impl Default for CarveKeys {
    fn default() -> Self {
        Self { points: Vec::new(), radius: Positive(14.0) }
    }
}

impl MakesStep for CarveKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let path = BezierPath::new(self.points.iter().copied().map(DVec3::from).collect())?;
        Ok(vec![Carve::new(path, self.radius.0).shared()])
    }

    fn role(&self) -> Role {
        Role::Feature
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, width, .. }: LandSize) {
        form.number("radius (m)", &mut self.radius, Log(cell..=width / 4.0));
        let Some(&List([_, before, _])) = self.points.first() else { return };
        let mut after = before;
        form.number("bed height at its start (m)", &mut after, Open(cell / 8.0));
        for List([_, height, _]) in &mut self.points {
            *height = Number::nearest(height.0 + (after.0 - before.0));
        }
    }
}
