//! Land that is finer than its source. A world keeps the source, and the detail is made again.

use std::borrow::Cow;
use std::sync::Arc;

use glam::IVec2;
use tarnfall_terrain::{Endless, Grid, Refinement, Shaping, Surface, Window};

use super::ground::HEIGHT_BYTES;
use super::{BuildContext, Land, Plan, SourceInfo, TILE_BYTES_PER_SAMPLE, WholeGround};
use crate::blueprint::Blueprint;
use crate::error::{Problem, Result, Within};
use crate::memory;

/// With more samples, tiles are made only as they are needed.
const MOST_HELD: usize = 2049 * 2049;

impl Land {
    /// Whether it has detail that was invented.
    pub fn is_refined(&self) -> bool {
        self.original().unrefined.is_some()
    }

    /// As it is before any refining and resampling, which is what a world keeps.
    pub fn unrefined(&self) -> &Self {
        let land = self.original();
        land.unrefined.as_deref().unwrap_or(land)
    }

    /// The stage of it whose steps left fields, such as flow and rivers.
    pub(super) fn with_whole_steps(&self) -> &Self {
        let land = self.original();
        if land.whole.is_empty() || !land.shaping.base().is_held_whole() {
            land.unrefined()
        } else {
            land
        }
    }

    pub(super) fn on_own_grid<'a>(&self, blueprint: &'a Blueprint) -> Cow<'a, Blueprint> {
        match &self.unrefined {
            Some(source) => Cow::Owned(source.regridding(blueprint)),
            None => Cow::Borrowed(blueprint),
        }
    }

    /// This land, which is not refined, as `work` asks for it.
    pub(super) fn refined(self, work: BuildContext<'_>) -> Result<Self> {
        let (source, old) = (self.shaped(), self.shaped().grid());
        let Some(spacing) = work.keys().ground.refined_spacing(old) else { return Ok(self) };
        let work = BuildContext { blueprint: &self.regridding(work.blueprint), ..work };
        let mut refinement = Refinement::new(spacing);
        refinement.anchor = self.anchor();
        let grid = refinement.grid(source).within("terrain")?;
        let facts = SourceInfo { is_refined: true, ..self.facts.regridded(old, grid) };
        let plan = Plan::of(work.blueprint, Some(&facts.chart(grid)))?;

        let is_streamable = Endless::check(plan.whole(), grid).is_ok();
        let mut land = if grid.sample_count() > MOST_HELD && is_streamable {
            refinement.steps = plan.whole().to_vec();
            let base = refinement.paged(source, work.blueprint.options().refining_cache())?;
            Self::new(work.keys().source_keys(), plan.whole(), facts, Shaping::new(base))
        } else {
            require_room(grid, &plan)?;
            Self::shape(work, WholeGround { field: refinement.whole(source)?, facts })?
        };
        if self.is_endless() {
            land.fitted = self.fitted.clone();
        }
        land.unrefined = Some(Arc::new(self));
        land.apply_live(&plan)?;
        Ok(land)
    }

    /// Takes up the steps and the refining of `work`. It returns what [`Land::follow`] does.
    pub(super) fn follow_refining(&mut self, work: BuildContext<'_>) -> Result<Option<Window>> {
        let (mut source, blueprint) = (self.unrefined().clone(), &work.blueprint.unrefined());
        let changed =
            source.take_steps(BuildContext { blueprint, ..work }, &source.plan(blueprint)?)?;
        let spacing = work.keys().ground.refined_spacing(source.shaped().grid());
        let is_same = self.is_refined()
            && Arc::ptr_eq(source.shaped(), self.unrefined().shaped())
            && spacing == Some(self.shaped().grid().cell_size().x);
        if is_same {
            let plan = self.plan(work.blueprint)?;
            // Land that is held keeps its steps' results, and paged land has none.
            if plan.whole() == self.whole || self.shaping.base().is_held_whole() {
                let blueprint = &source.regridding(work.blueprint);
                let changed = self.take_steps(BuildContext { blueprint, ..work }, &plan)?;
                self.unrefined = Some(Arc::new(source));
                return Ok(changed);
            }
        }
        let has_same_grid = !self.is_refined() && spacing.is_none();
        *self = source.refined(work)?;
        Ok(changed.filter(|_| has_same_grid))
    }

    /// `blueprint`, to be built on another grid than this land's.
    fn regridding(&self, blueprint: &Blueprint) -> Blueprint {
        Blueprint { source_grid: Some(self.shaped().grid()), ..blueprint.clone() }
    }

    /// Counts its samples from the origin of its map, so that a crop does not move the detail.
    pub fn anchor(&self) -> IVec2 {
        let origin = self.facts.contents.georeference.as_ref().map(|place| place.map_origin());
        // Origins lie on samples or midway between, so neither is near where this rounds.
        origin.map_or(IVec2::ZERO, |sample| (0.25 - sample).floor().as_ivec2())
    }
}

fn require_room(grid: Grid, plan: &Plan) -> Result<()> {
    Grid::require_room(grid.columns(), grid.rows()).map_err(|error| {
        let advice = "crop the source, or refine it less";
        Problem::key(
            "terrain.refine",
            format!("a step must hold all the fine ground, but {error}; {advice}"),
        )
    })?;
    memory::require(
        "refining to",
        grid,
        HEIGHT_BYTES + plan.bytes_per_sample().max(TILE_BYTES_PER_SAMPLE),
    )
}
