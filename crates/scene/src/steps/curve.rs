//! `kind = "curve"`.

use tarnfall_terrain::{Curve, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::macros::keys;
use crate::schema::values::{List, Number};

keys! {
    /// Gives each height a new one, by a smooth curve that never overshoots its points.
    #[serde(default)]
    pub struct CurveKeys {
        /// 2 to 256 pairs of an old height and its new one, by rising old height. Ground beyond the first
        /// or the last moves as that does.
        #[key(unit = "m", start = "[[0.0, 0.0], [100.0, 100.0]]")]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<List<Number, 2>>,
    }
}

impl MakesStep for CurveKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let points = self.points.iter().map(|List(pair)| pair.map(f64::from).into()).collect();
        Ok(vec![Curve { points }.shared()])
    }

    fn begin(&mut self, Beginning { land, .. }: Beginning) -> bool {
        let height =
            |share: f64| Number::nearest((land.lowest + share * land.relief.max(10.0)).round());
        self.points =
            [[0.0, 0.0], [0.5, 0.3], [1.0, 1.0]].map(|pair| List(pair.map(height))).into();
        true
    }
}
