//! Rivers, roads and lakes as steps. Each is fitted to the ground before it changes any.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::blocks_near;
use crate::{
    Block, Error, Fields, Grid, Lake, Network, Reach, River, RiverCourse, Road, RoadCourse,
    SharedStep, Step, StepContext, Surface,
};

/// Changes no height. It fills hollows, which the rivers after it run into and out of.
#[derive(Debug, Clone, PartialEq)]
pub struct Lakes(pub Vec<Lake>);

/// [`Lakes`] once they are filled.
#[derive(Debug, PartialEq)]
pub(super) struct NoChange;

impl Step for River {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn is_local(&self) -> bool {
        true
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.fit_and_run(self)
    }

    fn fit(&self, ground: &dyn Surface, fields: &mut Fields) -> Result<Option<SharedStep>, Error> {
        let lakes = Vec::from_iter(fields.lakes.iter().flatten().cloned());
        let course = Arc::new(self.plan_among(&ground, &lakes)?);
        fields.rivers.push(course.clone());
        Ok(Some(course))
    }
}

impl Step for RiverCourse {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn is_local(&self) -> bool {
        true
    }

    fn footprint(&self, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        blocks_near(self.sections().discs(), grid, "points")
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.carve(&mut context.heights.patch())
    }
}

impl Step for Road {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn is_local(&self) -> bool {
        true
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.fit_and_run(self)
    }

    fn why_idle(&self) -> Option<&'static str> {
        None
    }

    fn fit(&self, ground: &dyn Surface, fields: &mut Fields) -> Result<Option<SharedStep>, Error> {
        let rivers = fields.streams.iter().chain(&fields.rivers).cloned().collect();
        let network = Network { rivers, roads: fields.roads.clone() };
        let course = Arc::new(self.plan_among(&ground, &network)?);
        fields.roads.push(course.clone());
        Ok(Some(course))
    }
}

impl Step for RoadCourse {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn is_local(&self) -> bool {
        true
    }

    fn footprint(&self, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        blocks_near(self.sections().discs(), grid, "points")
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.build(&mut context.heights.patch())
    }
}

impl Step for Lakes {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn is_local(&self) -> bool {
        true
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.fit_and_run(self)
    }

    fn why_idle(&self) -> Option<&'static str> {
        None
    }

    fn fit(&self, ground: &dyn Surface, fields: &mut Fields) -> Result<Option<SharedStep>, Error> {
        fields.lakes = self.0.iter().map(|lake| lake.fill(&ground).map(Arc::new)).collect();
        Ok(Some(NoChange.shared()))
    }
}

impl Step for NoChange {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn is_local(&self) -> bool {
        true
    }

    fn run(&self, _: &mut StepContext<'_>) -> Result<(), Error> {
        Ok(())
    }
}
