//! What steps make besides heights.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Basin, Error, Lake, RiverCourse, RoadCourse, Strata};

/// The name of a value that a step gives to every sample. Any crate can name one of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field(pub &'static str);

impl Field {
    /// Square metres that drain through the sample.
    pub const FLOW: Self = Self("flow");
    /// Metres that rivers laid on flood plains and fans.
    pub const SEDIMENT: Self = Self("sediment");
    /// Metres of rubble below cliffs.
    pub const SCREE: Self = Self("scree");
    /// From 0 to 1: how hard the bed of [`Strata`] at the surface is.
    pub const HARDNESS: Self = Self("hardness");
    /// Metres of ice that lay on the sample, in the last ice age.
    pub const ICE: Self = Self("ice");
    /// Its velocity eastwards, where 1 is usual for a valley glacier.
    pub const ICE_FLOW_X: Self = Self("ice flow x");
    /// The same southwards.
    pub const ICE_FLOW_Z: Self = Self("ice flow z");
}

/// The ground that a lake covers, or why it covers none.
pub type FilledLake = Result<Arc<Basin>, Error>;

/// All that a list of steps leaves besides heights. Clones share the values.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Fields {
    /// Where each river runs.
    pub rivers: Vec<Arc<RiverCourse>>,
    /// Those that were in the ground before the first step; see [`Shaping::set_streams`](crate::Shaping::set_streams).
    pub streams: Arc<[Arc<RiverCourse>]>,
    /// Where each road runs.
    pub roads: Vec<Arc<RoadCourse>>,
    /// Those of the last [`Lakes`](crate::Lakes).
    pub lakes: Vec<FilledLake>,
    /// The lakes that steps have made or found, which nobody named.
    pub ponds: Vec<Lake>,
    /// The beds of the last [`Strata`].
    pub strata: Option<Strata>,
    /// The places in their list of the steps that did nothing.
    pub idle_steps: Vec<usize>,
    samples: BTreeMap<Field, Arc<Vec<f32>>>,
}

impl Fields {
    /// What the last step to write `field` gave: a value for each sample, row by row from the north.
    pub fn get(&self, field: Field) -> Option<&Arc<Vec<f32>>> {
        self.samples.get(&field)
    }

    /// Forgets a `field` that no longer holds.
    pub fn remove(&mut self, field: Field) {
        self.samples.remove(&field);
    }

    /// Replaces all of `field`.
    pub fn insert(&mut self, field: Field, values: impl Into<Arc<Vec<f32>>>) {
        self.samples.insert(field, values.into());
    }
}
