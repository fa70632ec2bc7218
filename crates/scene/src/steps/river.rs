use serde::{Deserialize, Serialize};
use tarnfall_terrain::{River, SharedStep, Step};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::place::Place;
use crate::schema::macros::apply_keys;
use crate::schema::values::{Positive, Share};
use crate::shapes::VectorFileKeys;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RiverKeys {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Place>,
    pub file: Option<VectorFileKeys>,
    pub width: Positive,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub widths: Vec<Positive>,
    pub depth: Option<Positive>,
    pub meander: Option<Share>,
    pub roughness: Option<Share>,
    pub seed: Option<u64>,
}

impl Default for RiverKeys {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            file: None,
            width: Positive(8.0),
            widths: Vec::new(),
            depth: None,
            meander: None,
            roughness: None,
            seed: None,
        }
    }
}

impl RiverKeys {
    /// One that winds between uneven banks, `width` metres apart.
    pub fn wild(width: f64) -> Self {
        Self {
            width: Positive::nearest(width),
            meander: Some(Share(0.5)),
            roughness: Some(Share(0.7)),
            ..Self::default()
        }
    }

    fn river(&self) -> River {
        let widths = Vec::from_iter(self.widths.iter().map(|it| it.0));
        let width = if widths.is_empty() {
            self.width.0
        } else {
            widths.iter().sum::<f64>() / widths.len() as f64
        };
        let mut river = River::new(Vec::new(), width, (width / 2.0).sqrt());
        apply_keys!(self => river; depth, meander, roughness, seed);
        river.widths = widths;
        river
    }
}

impl MakesStep for RiverKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let along = |points| {
            let mut river = self.river();
            river.points = points;
            river.water_level = around.water_level;
            river.shared()
        };
        Ok(around
            .places
            .courses(&self.points, self.file.as_ref())?
            .into_iter()
            .map(along)
            .collect())
    }

    fn role(&self) -> Role {
        Role::River
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, .. }: LandSize) {
        let river = self.river();
        self.seed = form.seed(river.seed).or(self.seed);
        let mut width = Positive::nearest(river.width);
        form.number("width (m)", &mut width, Log(cell..=64.0 * cell));
        if width.0 != river.width {
            self.width = width;
            self.widths
                .iter_mut()
                .for_each(|it| *it = Positive::nearest(it.0 * width.0 / river.width));
        }
        form.optional("depth (m)", &mut self.depth, river.depth, Log(0.05 * cell..=8.0 * cell));
        form.optional("meander", &mut self.meander, river.meander, Linear(0.0..=1.0));
        form.optional("roughness", &mut self.roughness, river.roughness, Linear(0.0..=1.0));
    }
}
