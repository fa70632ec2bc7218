use std::sync::Arc;

use tarnfall_terrain::{Brushwork, Grid, Lake, SharedStep};

use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part};
use crate::materials::MaterialKeys;
use crate::origin::Origin;
use crate::schema::{LandSize, rounded};
use crate::shapes::Places;

/// The keys of one kind of step.
pub trait MakesStep {
    /// With the default of each key that is not given. Most kinds make one, and a file of roads many.
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>>;

    /// Takes values that show what it does, and returns true; or false if it must be drawn.
    fn begin(&mut self, _beginning: Beginning) -> bool {
        false
    }

    fn role(&self) -> Role {
        Role::Land
    }

    /// Whether it is made for finished ground, so that generated ground is scaled before it.
    fn is_in_metres(&self) -> bool {
        self.role() >= Role::Pad
    }

    /// The dots by which it is moved and shaped on the map.
    fn handles(&self, _: &EditingMap) -> Vec<Handle> {
        Vec::new()
    }

    /// One of them has been dragged to its `position`.
    fn move_handle(&mut self, _: Handle, _: &EditingMap) {}

    /// Adds a point before the one that has this part, if it can.
    fn insert_handle(&mut self, _: Handle) -> bool {
        false
    }

    /// False if too little would be left, so that the whole step should go.
    fn remove_handle(&mut self, _: Part) -> bool {
        false
    }
}

/// What a kind of step is for, which decides where a new one goes among the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It lies under all the land, so it comes first.
    Bedrock,
    /// It shapes all the land.
    Land,
    /// It shapes one place, and later steps may weather it.
    Feature,
    /// It must stay as it was made.
    Pad,
    /// These two find their heights from the ground, so they come after all that shapes it. A road crosses the
    /// rivers before it.
    River,
    Road,
}

/// What a step may know of the rest of its scene.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The step's own, or empty.
    pub name: &'a str,
    pub places: Places<'a>,
    /// In metres.
    pub water_level: Option<f64>,
    /// Those whose hollows erosion must leave closed, in the step's own units.
    pub kept_lakes: &'a [Lake],
    /// As it lies on this ground.
    pub brushwork: &'a Brushwork,
    pub material: Option<&'a MaterialKeys>,
    /// Whether the ground was read from a file.
    pub is_real: bool,
    pub origin: &'a Arc<Origin>,
}

impl Surroundings<'_> {
    /// `None` before the ground is known.
    pub fn grid(&self) -> Option<Grid> {
        self.places.chart.map(|chart| chart.grid())
    }
}

/// What a new step's first values suit.
#[derive(Clone, Copy)]
pub struct Beginning {
    pub land: LandSize,
    pub seed: u64,
    /// In metres.
    pub water_level: Option<f64>,
}

impl Beginning {
    /// `share` of the land's width, in round metres.
    pub fn metres<T: TryFrom<f64>>(&self, share: f64) -> Option<T> {
        rounded(share * self.land.width).try_into().ok()
    }

    /// Whether the ground has a shape already, which a new step should not bury.
    pub fn is_shaped(&self) -> bool {
        self.land.relief > 1e-3 * self.land.width
    }

    /// `of_width` on level ground, and on any other no more than `of_relief`, in round metres.
    pub fn height<T: TryFrom<f64>>(&self, of_width: f64, of_relief: f64) -> Option<T> {
        let most = if self.is_shaped() { of_relief * self.land.relief } else { f64::MAX };
        rounded((of_width * self.land.width).min(most)).try_into().ok()
    }
}
