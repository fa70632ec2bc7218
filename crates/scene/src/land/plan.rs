//! The scene's steps as the terrain crate's.

use std::ops::ControlFlow;

use tarnfall_terrain::{
    Fields, Heightfield, Lake, Lakes, River, Road, Shaping, SharedStep, Stamp, Step, StepCache,
    StepError, Window, apply_steps,
};

use crate::blueprint::Blueprint;
use crate::error::{Problem, Result, Within};
use crate::place::Chart;
use crate::shapes::Places;
use crate::steps::scale::Rescale;
use crate::steps::{Role, Surroundings};

/// Each is searched for on every change to the ground near it.
const MOST_LAKES: usize = 1000;

pub struct Plan {
    steps: Vec<SharedStep>,
    /// For each step, its place in the keys' list, if it has one.
    listed: Vec<Option<usize>>,
    first_live: usize,
    swap: tarnfall_terrain::Swap,
}

impl Plan {
    /// Without a `chart` it tells only what kinds of step there are.
    pub fn of(blueprint: &Blueprint, chart: Option<&Chart>) -> Result<Self> {
        let (keys, brushwork) = (&blueprint.draft.keys, blueprint.brushwork()?);
        let (terrain, swap) = (&keys.terrain, blueprint.origin.swap.clone());
        let mut plan = Self { steps: Vec::new(), listed: Vec::new(), first_live: 0, swap };
        for (index, step) in terrain.steps.iter().enumerate().filter(|(_, it)| !it.muted) {
            let table = &format!("terrain.steps.{index}");
            let around = Surroundings {
                name: "",
                places: Places { chart, origin: &blueprint.origin, table },
                water_level: keys.water_level(),
                brushwork: &brushwork,
                material: keys.material.as_ref(),
                is_real: !terrain.ground.is_generated(),
                origin: &blueprint.origin,
            };
            plan.steps.extend(step.steps(&around).within(table)?);
            plan.listed.resize(plan.steps.len(), Some(index));
        }
        if let Some(place) = terrain.rescale_place() {
            let (scale, offset) = (terrain.scale.factor(), terrain.scale.height_offset.0);
            let place = plan.listed.partition_point(|&listed| listed < Some(place));
            plan.insert(place, Rescale { scale, offset }.shared());
        }
        // The look is fitted to the ground under the live steps, so those that make it at all are not live.
        let makes_land = |(step, listed): &(&SharedStep, &Option<usize>)| {
            terrain.ground.size.is_some()
                && (step.downcast_ref::<Stamp>().is_some()
                    || listed.is_some_and(|listed| terrain.steps[listed].role() == Role::Land))
        };
        let first = plan.steps.iter().zip(&plan.listed).take(1).filter(makes_land).count();
        plan.first_live =
            plan.steps.iter().rposition(|step| !step.is_local()).map_or(first, |last| last + 1);
        plan.add_lakes(blueprint, chart).map(|()| plan)
    }

    /// The rivers need the lakes as they are before them, and the picture as they are in the end.
    fn add_lakes(&mut self, blueprint: &Blueprint, chart: Option<&Chart>) -> Result<()> {
        let all = &blueprint.draft.keys.lakes;
        if all.len() > MOST_LAKES {
            return Err(Problem::key("lakes", "a scene may have at most 1,000 lakes"));
        }
        let mut lakes = Vec::new();
        for (index, keys) in all.iter().enumerate() {
            let places =
                Places { chart, origin: &blueprint.origin, table: &format!("lakes.{index}") };
            if keys.look.inland.is_some() {
                return Err(places.refusal(
                    "inland",
                    "a lake fills only its own hollow; this key is for [water]",
                ));
            }
            let mut lake = Lake::new(places.locate("at", keys.at)?);
            lake.level = keys.level.map(f64::from);
            lakes.push(lake);
        }
        if lakes.is_empty() {
            return Ok(());
        }
        let is_river = |step: &SharedStep| step.is::<River>();
        let live = self.live().iter().position(is_river).map(|at| self.first_live + at);
        let last =
            live.is_none_or(|at| at < self.first_of_last_courses()).then_some(self.steps.len());
        let whole = self.whole().iter().position(is_river);
        [last, live, whole]
            .into_iter()
            .flatten()
            .for_each(|place| self.insert(place, Lakes(lakes.clone()).shared()));
        self.first_live += usize::from(whole.is_some());
        Ok(())
    }

    fn insert(&mut self, place: usize, step: SharedStep) {
        self.steps.insert(place, step);
        self.listed.insert(place, None);
    }

    /// The place from which there are only rivers, roads and lakes.
    fn first_of_last_courses(&self) -> usize {
        let shapes =
            |step: &SharedStep| !(step.is::<River>() || step.is::<Road>() || step.is::<Lakes>());
        self.steps.iter().rposition(shapes).map_or(0, |last| last + 1)
    }

    /// How many of the live steps come before those.
    pub fn live_before_courses(&self) -> usize {
        self.first_of_last_courses().saturating_sub(self.first_live)
    }

    /// Whether something may have been raised across a river.
    pub fn may_bury_a_river(&self) -> bool {
        self.steps[..self.first_of_last_courses()].iter().any(|step| step.is::<River>())
    }

    /// Each step that the keys list: its place there, itself, and its place among the live ones.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &SharedStep, Option<usize>)> {
        let all = self.listed.iter().zip(&self.steps).enumerate();
        all.filter_map(|(at, (listed, step))| {
            Some(((*listed)?, step, at.checked_sub(self.first_live)))
        })
    }

    /// Up to the last that changes all the ground.
    pub fn whole(&self) -> &[SharedStep] {
        &self.steps[..self.first_live]
    }

    /// The curves and brush work after that.
    pub fn live(&self) -> &[SharedStep] {
        &self.steps[self.first_live..]
    }

    /// The most that any step takes besides the heights.
    pub fn bytes_per_sample(&self) -> u64 {
        self.steps.iter().map(|step| step.bytes_per_sample()).max().unwrap_or_default()
    }

    pub fn apply_all(
        &self,
        field: &mut Heightfield,
        progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Fields> {
        apply_steps(&self.steps, field, progress).map_err(|failure| self.blame(failure))
    }

    pub fn apply_whole(
        &self,
        cache: &mut StepCache,
        field: &mut Heightfield,
        progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Fields> {
        cache.apply(self.whole(), field, progress).map_err(|failure| self.blame(failure))
    }

    pub fn apply_live(&self, shaping: &mut Shaping) -> Result<Option<Window>> {
        shaping.page_to(&self.swap);
        shaping.set_steps(self.live()).map_err(|failure| self.blame_live(failure))
    }

    pub fn blame_live(&self, mut failure: StepError) -> Problem {
        failure.index += self.first_live;
        self.blame(failure)
    }

    /// Places the failure of one of its steps at that step's key.
    pub fn blame(&self, failure: StepError) -> Problem {
        let listed = self.listed.iter().take(failure.index + 1).flatten().last().unwrap_or(&0);
        Problem::from(failure.error).within(&format!("terrain.steps.{listed}"))
    }
}
