//! The scene's steps as the terrain crate's.

use std::ops::ControlFlow;

use tarnfall_terrain::{
    Area, Fields, Heightfield, Lake, Lakes, Masked, Pads, River, Road, Shaping, SharedStep, Stamp,
    Step, StepCache, StepError, Streams, Window, apply_steps,
};

use crate::blueprint::Blueprint;
use crate::error::{Problem, Result, Within};
use crate::place::Chart;
use crate::planting;
use crate::shapes::Places;
use crate::steps::scale::Rescale;
use crate::steps::{Role, StepKeys, StepKind, Surroundings};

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
        let (keys, brushwork) =
            (&blueprint.draft.keys, blueprint.brushwork(chart.map(Chart::grid))?);
        let (terrain, swap) = (&keys.terrain, blueprint.origin.swap.clone());
        let mut plan = Self { steps: Vec::new(), listed: Vec::new(), first_live: 0, swap };
        let lakes = named_lakes(blueprint, chart)?;
        let (scale, offset) = (terrain.scale.factor(), terrain.scale.height_offset.0);
        let kept_lakes_at = |index: usize| {
            let is_unscaled = terrain.rescale_place().is_some_and(|place| index < place);
            let kept =
                lakes.iter().zip(&keys.lakes).filter(|(_, keys)| keys.keeps_sill != Some(false));
            let mut kept = Vec::from_iter(kept.map(|(lake, _)| *lake));
            for level in kept.iter_mut().flat_map(|lake| &mut lake.level).filter(|_| is_unscaled) {
                *level = (*level - offset) / scale;
            }
            kept
        };
        for (index, step) in terrain.steps.iter().enumerate().filter(|(_, it)| !it.muted) {
            let table = &format!("terrain.steps.{index}");
            let around = Surroundings {
                name: "",
                places: Places { chart, origin: &blueprint.origin, table },
                water_level: keys.water_level(),
                kept_lakes: &kept_lakes_at(index),
                brushwork: &brushwork,
                material: keys.material.as_ref(),
                is_real: !terrain.ground.is_generated(),
                origin: &blueprint.origin,
            };
            plan.steps.extend(step.steps(&around).within(table)?);
            plan.listed.resize(plan.steps.len(), Some(index));
        }
        if let Some(place) = terrain.rescale_place() {
            let place = plan.listed.partition_point(|&listed| listed < Some(place));
            plan.insert(place, Rescale { scale, offset }.shared());
        }
        let pads = planting::pads(&keys.objects, chart, &blueprint.origin)?;
        if !pads.is_empty() {
            plan.insert(plan.first_of_last_courses(), Pads(pads).shared());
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
        if terrain.ground.is_refined() {
            plan.split_at_refining(terrain.ground.is_generated(), blueprint.is_unrefined);
        }
        plan.add_lakes(&lakes);
        Ok(plan)
    }

    /// Keeps the steps before refining, or else those after it. Only those that make generated land come before.
    fn split_at_refining(&mut self, is_generated: bool, keeps_earlier: bool) {
        let count = if is_generated { self.first_live } else { 0 };
        let dropped = if keeps_earlier { count..self.steps.len() } else { 0..count };
        self.steps.drain(dropped.clone());
        self.listed.drain(dropped);
        self.first_live = if keeps_earlier { count } else { self.first_live - count };
    }

    /// The rivers need the lakes as they are before them, and the picture as they are in the end.
    fn add_lakes(&mut self, lakes: &[Lake]) {
        if lakes.is_empty() {
            return;
        }
        let is_river = |step: &SharedStep| step.is::<River>();
        let live = self.live().iter().position(is_river).map(|at| self.first_live + at);
        let last =
            live.is_none_or(|at| at < self.first_of_last_courses()).then_some(self.steps.len());
        let whole = self.whole().iter().position(|step| is_river(step) || step.is::<Streams>());
        [last, live, whole]
            .into_iter()
            .flatten()
            .for_each(|place| self.insert(place, Lakes(lakes.to_vec()).shared()));
        self.first_live += usize::from(whole.is_some());
    }

    fn insert(&mut self, place: usize, step: SharedStep) {
        self.steps.insert(place, step);
        self.listed.insert(place, None);
    }

    /// The place from which there are only rivers, roads, lakes and the pads of objects.
    fn first_of_last_courses(&self) -> usize {
        let shapes = |step: &SharedStep| {
            !(step.is::<River>() || step.is::<Road>() || step.is::<Lakes>() || step.is::<Pads>())
        };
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

    /// The place in the keys' list of each step that `fields` say did nothing, and the likely cause. They
    /// are those of its live steps, or else of a list that begins as its own does.
    pub fn idle(&self, fields: &Fields, are_live: bool) -> Vec<(usize, &'static str)> {
        let first = if are_live { self.first_live } else { 0 };
        let idle = |place: &usize| {
            Some(((*self.listed.get(first + place)?)?, self.steps[first + place].why_idle()?))
        };
        fields.idle_steps.iter().filter_map(idle).collect()
    }

    /// The ground that its pads keep clear of plants. `keys` are those of its steps.
    pub fn clearings(&self, keys: &[StepKeys]) -> Vec<Area> {
        let is_clear = |place: usize| matches!(&keys[place].kind, StepKind::Level(own) if own.clear == Some(true));
        let cleared = self.listed().filter(|(place, ..)| is_clear(*place));
        let masks = cleared.filter_map(|(_, step, _)| step.downcast_ref::<Masked>());
        let shapes =
            masks.filter(|own| !own.mask.invert).filter_map(|own| own.mask.areas.first().cloned());
        let pads =
            self.steps.iter().filter_map(|step| step.downcast_ref::<Pads>()).flat_map(|own| &own.0);
        shapes.chain(pads.map(|pad| Area::circle(pad.centre, pad.radius))).collect()
    }

    /// Up to the last that changes all the ground.
    pub fn whole(&self) -> &[SharedStep] {
        &self.steps[..self.first_live]
    }

    /// For each of those that the keys list: how many steps have run once it has, and its place there.
    pub fn whole_listed(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..)
            .zip(&self.listed[..self.first_live])
            .filter_map(|(count, listed)| Some((count, (*listed)?)))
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

fn named_lakes(blueprint: &Blueprint, chart: Option<&Chart>) -> Result<Vec<Lake>> {
    let all = &blueprint.draft.keys.lakes;
    if all.len() > MOST_LAKES {
        return Err(Problem::key("lakes", "a scene may have at most 1,000 lakes"));
    }
    let mut lakes = Vec::new();
    for (index, keys) in all.iter().enumerate() {
        let places = Places { chart, origin: &blueprint.origin, table: &format!("lakes.{index}") };
        if keys.look.inland.is_some() {
            return Err(places
                .refusal("inland", "a lake fills only its own hollow; this key is for [water]"));
        }
        let mut lake = Lake::new(places.locate("at", keys.at)?);
        lake.level = keys.level.map(f64::from);
        lakes.push(lake);
    }
    Ok(lakes)
}
