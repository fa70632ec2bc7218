//! `kind = "blur"`.

use glam::DVec2;
use tarnfall_terrain::{Blur, Grid, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::Scale;
use crate::schema::macros::keys;
use crate::schema::values::Positive;

keys! {
    /// Smooths the ground. A plane stays a plane.
    #[serde(default)]
    pub struct BlurKeys {
        /// From which ground has any weight: at most 256 cells.
        #[key(unit = "m", slider = |land| Scale::Log(land.cell..=128.0 * land.cell), fitted = "4 cells")]
        pub radius: Option<Positive>,
    }
}

impl MakesStep for BlurKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        // Before the ground is known, any blur tells what kind of step this is.
        let Some(grid) = around.grid() else {
            return Ok(vec![Blur::new(1.0, &Grid::new(2, 2, DVec2::ONE)?)?.shared()]);
        };
        let radius = self.radius.map_or(4.0 * grid.cell_size().max_element(), f64::from);
        Ok(vec![Blur::new(radius, &grid)?.shared()])
    }

    fn begin(&mut self, _: Beginning) -> bool {
        true
    }
}
