//! A scatter's `along`.

use tarnfall_landscape::{Model, Rows, Species};

use crate::error::{Result, Within};
use crate::place::Place;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Positive};
use crate::shapes::{Places, VectorFileKeys};

keys! {
    /// A line that a model is set along, as a hedge, a wall or an avenue.
    #[serde(default)]
    pub struct RowKeys {
        /// 2 or more. The line is straight between them.
        #[key(unit = "m", replaces = &["file"], start = "[[0, 0], [100, 0]]")]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<Place>,
        /// Its lines, and the outlines of its polygons.
        #[key(replaces = &["points"])]
        pub file: Option<VectorFileKeys>,
        /// From one to the next. It is stretched a little, so that each line holds a whole number.
        #[key(unit = "m", log = [0.3, 100.0], fitted = "so that they just meet")]
        pub spacing: Option<Positive>,
        /// Makes two rows, this far apart.
        #[key(unit = "m", linear = [0.0, 40.0], default = 0)]
        pub width: Option<Amount>,
    }
}

impl RowKeys {
    pub(super) fn rows(&self, model: &Model, places: Places<'_>) -> Result<Rows> {
        if self.file.is_none() && self.points.len() < 2 {
            return Err(places.refusal("points", "expected 2 or more places, or a `file`"));
        }
        let lines = places.lines(&self.points, self.file.as_ref())?;
        let spacing = self.spacing.map_or(usual_spacing(model), f64::from);
        Rows::along(&lines, spacing, self.width.map_or(0.0, f64::from)).within(places.table)
    }
}

/// In metres. Bushes grow into one another, and all else just meets.
pub(super) fn usual_spacing(model: &Model) -> f64 {
    let radii = if model.species() == Some(Species::Shrub) { 1.0 } else { 2.0 };
    radii * f64::from(model.measures().radius)
}
