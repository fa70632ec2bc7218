//! Ground that is ready to draw, and that follows changes to its steps.

mod endless;
mod facts;
mod fields;
mod ground;
mod plan;
mod preview;
mod refined;
mod relief;
mod source;
mod stored;
mod voids;
mod warnings;
mod work;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use tarnfall_terrain::{
    Basin, Brushwork, Fields, Glacier, Grid, Heightfield, Shaping, SharedStep, Sheet, Step,
    StepCache, Strata, Surface, Terrain, Window,
};

pub use facts::{REFINED, SourceInfo};
use ground::HEIGHT_BYTES;
pub use ground::WholeGround;
pub use plan::Plan;
use source::Samples;
pub use source::{Opened, Streamed, readable_in_parts};
use voids::Filled;
pub use voids::require_ground;
pub use warnings::{Warning, warnings};
pub use work::BuildContext;

use crate::blueprint::Blueprint;
use crate::error::{Problem, Result, Within};
use crate::memory;
use crate::site::Site;
use crate::terrain_keys::{NoData, SourceKeys};

/// Of all the levels of tiles, with their borders.
const TILE_BYTES_PER_SAMPLE: u64 = 6;

#[derive(Clone)]
pub struct Land {
    /// See [`Site::terrain`].
    pub fitted: Arc<Terrain>,
    pub facts: SourceInfo,
    shaping: Shaping,
    source_keys: SourceKeys,
    /// The steps that made the shaping's base, and the heights that they began with if those
    /// came from a file.
    whole: Vec<SharedStep>,
    source: Sheet<f32>,
    /// In the base.
    filled: Filled,
    /// Of the whole steps. A world does not keep them.
    fields: Arc<OnceLock<Fields>>,
    /// Its ponds, filled on the base.
    ponds: Arc<OnceLock<Vec<Arc<Basin>>>>,
    /// The rivers and ponds of the same steps, if a world kept them.
    stored_waters: Option<Arc<Fields>>,
    /// Of the same steps, once they have been run.
    results: Option<StepCache>,
    /// If it has been resampled, the land that has the steps.
    original: Option<Arc<Land>>,
    /// If it has been refined, the land before that.
    unrefined: Option<Arc<Land>>,
}

impl Land {
    pub fn load(work: BuildContext<'_>) -> Result<Self> {
        let unrefined = BuildContext { blueprint: &work.blueprint.unrefined(), ..work };
        Self::with_steps(unrefined)?.refined(work)?.resampled(work)
    }

    /// Becomes the land of `work`. If that was quick, it returns the samples that changed.
    pub fn follow(&mut self, work: BuildContext<'_>) -> Result<Option<Window>> {
        if self.source_keys != work.keys().source_keys() {
            *self = Self::load(work)?;
            return Ok(None);
        }
        let (mut land, was_resampled) = (self.original().clone(), self.original.is_some());
        let changed = land.follow_refining(work)?;
        *self = land.resampled(work)?;
        Ok(changed.filter(|_| !was_resampled && self.original.is_none()))
    }

    /// As it is before any resampling, which is where steps and brushes act.
    pub fn original(&self) -> &Self {
        self.original.as_deref().unwrap_or(self)
    }

    /// The steps of `blueprint` on this land.
    pub fn plan(&self, blueprint: &Blueprint) -> Result<Plan> {
        let land = self.original();
        Plan::of(&land.on_own_grid(blueprint), Some(&land.facts.chart(land.shaped().grid())))
    }

    /// That of `blueprint`, on the grid on which this land's steps act.
    pub fn brushwork(&self, blueprint: &Blueprint) -> Result<Brushwork> {
        let land = self.original();
        land.on_own_grid(blueprint).brushwork(Some(land.shaped().grid()))
    }

    pub fn shaping(&self) -> &Shaping {
        &self.shaping
    }

    /// The ground after every step.
    pub fn shaped(&self) -> &Arc<Terrain> {
        self.shaping.terrain()
    }

    /// The ground that slopes, viewsheds and floods are worked out on. All of it is read, so for endless
    /// land it is the sample round the origin, and for refined land that is not in memory, its source.
    pub fn analysed(&self) -> &Arc<Terrain> {
        match self {
            _ if self.is_endless() => &self.fitted,
            _ if self.is_refined() && !self.shaped().is_held_whole() => self.unrefined().shaped(),
            _ => self.shaped(),
        }
    }

    /// Whether one of the steps that made its base is a `T`.
    fn has_whole<T: Step>(&self) -> bool {
        self.whole.iter().any(|step| step.is::<T>())
    }

    /// The last that its steps laid.
    fn strata(&self) -> Option<Strata> {
        let steps = self.unrefined().whole.iter().chain(&self.original().whole);
        steps.rev().find_map(|step| step.unmasked().downcast_ref().copied())
    }

    pub fn is_endless(&self) -> bool {
        self.shaped().as_endless().is_some()
    }

    /// All of it as one heightfield, if there is room for that and `later` bytes a sample.
    pub fn ground(&self, later: u64) -> Result<WholeGround> {
        if self.is_endless() {
            let advice =
                "an endless terrain can be written only as a .tarn world; give it a `size` instead";
            return Err(Problem::Unsuited(advice.into()));
        }
        let grid = self.shaped().grid();
        Grid::require_room(grid.columns(), grid.rows())?;
        memory::require("exporting", grid, HEIGHT_BYTES + later)?;
        Ok(WholeGround { field: self.shaped().to_heightfield()?, facts: self.facts.clone() })
    }

    pub fn site<'a>(&'a self, work: BuildContext<'a>) -> Site<'a> {
        Site {
            terrain: &self.fitted,
            level: &self.fitted,
            contents: &self.facts.contents,
            is_real: !work.keys().ground.is_generated(),
            refinement: self.unrefined().shaped().grid().cell_size().min_element()
                / self.original().shaped().grid().cell_size().min_element(),
            climate: work.blueprint.draft.keys.climate_choice(),
            nature: OnceLock::new(),
            has_glacier: self.with_whole_steps().has_whole::<Glacier>(),
            strata: self.strata(),
            exaggeration: work.keys().setting.exaggeration(),
            water_level: work.blueprint.draft.keys.water_level(),
            erosion_maps: Box::new(move || self.erosion_maps(work)),
            origin: &work.blueprint.origin,
            reporter: work.reporter,
        }
    }

    fn with_steps(work: BuildContext<'_>) -> Result<Self> {
        let (keys, outline) = (work.keys(), Plan::of(work.blueprint, None)?);
        let stored = work.blueprint.origin.stored.as_ref().filter(|_| work.is_paged());
        let mut land = match stored.map(|stored| Self::resume(work, stored)).transpose()? {
            Some(land) if land.source_keys == keys.source_keys() => land.with_voids_filled(work)?,
            Some(land) if !keys.ground.is_generated() => {
                land.rescaled(work)?.with_voids_filled(work)?
            }
            _ if work.is_paged() && keys.ground.size.is_none() => Self::endless(work)?,
            _ if let Some(path) =
                readable_in_parts(work).filter(|_| outline.whole().is_empty()) =>
            {
                Self::read(work, &path, &outline)?
            }
            _ => Self::shape(
                work,
                WholeGround::before_steps(work, &outline, TILE_BYTES_PER_SAMPLE)?,
            )?,
        };
        land.take_steps(work, &land.plan(work.blueprint)?)?;
        Ok(land)
    }

    /// With no room taken by the gaps between a file's tiles, if they are most of it.
    fn read(work: BuildContext<'_>, path: &Path, plan: &Plan) -> Result<Self> {
        match Samples::read(work, path)? {
            Samples::Whole(raster) => {
                let later = plan.bytes_per_sample().max(TILE_BYTES_PER_SAMPLE);
                Self::shape(work, WholeGround::of(work, path, raster, later)?)
            }
            Samples::Sparse(sparse) => {
                let (base, facts) = source::pieced(work, path, sparse)?;
                Self::new(work.keys().source_keys(), &[], facts, Shaping::new(base))
                    .with_voids_filled(work)
            }
        }
    }

    fn resampled(self, work: BuildContext<'_>) -> Result<Self> {
        let Some(size) = work.keys().setting.resample else { return Ok(self) };
        let WholeGround { field, facts } =
            WholeGround::resampled(self.shaped(), &self.facts, size, TILE_BYTES_PER_SAMPLE)?;
        let shaping = Shaping::new(Terrain::new(field, self.shaped().batch_sizes())?);
        Ok(Self {
            original: Some(Arc::new(self.clone())),
            ..Self::new(self.source_keys, &[], facts, shaping)
        })
    }

    fn new(
        source_keys: SourceKeys,
        whole: &[SharedStep],
        facts: SourceInfo,
        shaping: Shaping,
    ) -> Self {
        Self {
            fitted: shaping.base().clone(),
            whole: whole.to_vec(),
            source: Sheet::default(),
            filled: Filled::default(),
            fields: Arc::default(),
            ponds: Arc::default(),
            stored_waters: None,
            results: None,
            original: None,
            unrefined: None,
            source_keys,
            shaping,
            facts,
        }
    }

    /// Ready to draw, with the no-data that `work` asks for filled.
    fn tiled(
        work: BuildContext<'_>,
        whole: &[SharedStep],
        WholeGround { mut field, facts }: WholeGround,
    ) -> Result<Self> {
        let filled = Filled::fill(&mut field, work.nodata)?;
        if work.keys().ground.nodata == NoData::Hole {
            require_ground(&field)?;
        }
        let base =
            Terrain::new(field, facts.batch_sizes(&work.keys().ground)?).within("terrain")?;
        Ok(Self {
            filled,
            ..Self::new(work.keys().source_keys(), whole, facts, Shaping::new(base))
        })
    }

    fn shape(work: BuildContext<'_>, ground: WholeGround) -> Result<Self> {
        Self::reshape(work, ground, work.blueprint.origin.options.step_cache())
    }

    /// `results` are those of earlier steps on the same `ground`.
    fn reshape(
        work: BuildContext<'_>,
        mut ground: WholeGround,
        mut results: StepCache,
    ) -> Result<Self> {
        let plan = Plan::of(work.blueprint, Some(&ground.chart()))?;
        let mut source = Sheet::paged(Some(&work.blueprint.origin.swap));
        if !plan.whole().is_empty() && !work.keys().ground.is_generated() {
            source.write(Window::whole(&ground.field.grid(), 0), ground.field.heights())?;
        }
        let fields =
            Arc::new(plan.apply_whole(&mut results, &mut ground.field, work.shaping())?.into());
        Ok(Self {
            source,
            fields,
            results: Some(results),
            ..Self::tiled(work, plan.whole(), ground)?
        })
    }

    fn endless(work: BuildContext<'_>) -> Result<Self> {
        let facts = SourceInfo::scaled_by(1.0);
        let chart = work.keys().generated_grid().map(|grid| facts.chart(grid));
        let plan = &Plan::of(work.blueprint, chart.as_ref())?;
        let base = endless::terrain(work, plan, facts.batch_sizes(&work.keys().ground)?)?;
        Self::new(work.keys().source_keys(), plan.whole(), facts, Shaping::new(base))
            .with_sample(plan)
    }

    fn with_sample(mut self, plan: &Plan) -> Result<Self> {
        if self.is_endless() {
            self.fitted = Arc::new(endless::sample(plan, self.shaping.base())?);
        }
        Ok(self)
    }

    fn take_steps(&mut self, work: BuildContext<'_>, plan: &Plan) -> Result<Option<Window>> {
        if plan.whole() == self.whole {
            return self.apply_live(plan);
        }
        *self = match work.keys().ground.endless {
            true => Self::endless(work)?,
            false => {
                let fresh = || work.blueprint.origin.options.step_cache();
                let results = self.results.clone().unwrap_or_else(fresh);
                Self::reshape(work, self.start(plan.whole())?, results)?
            }
        };
        self.apply_live(plan).map(|_| None)
    }

    fn apply_live(&mut self, plan: &Plan) -> Result<Option<Window>> {
        let streams = self.known_streams();
        self.shaping.set_streams(&streams).map_err(|failure| plan.blame_live(failure))?;
        plan.apply_live(&mut self.shaping)
    }

    /// The ground before any step, if there is room to apply `steps` to it.
    fn start(&self, steps: &[SharedStep]) -> Result<WholeGround> {
        let grid = self.shaping.base().grid();
        Grid::require_room(grid.columns(), grid.rows()).map_err(|error| {
            Problem::Unsuited(format!(
                "a step that changes all the ground must hold it all, but {error}"
            ))
        })?;
        let bytes =
            steps.iter().map(|step| step.bytes_per_sample()).fold(TILE_BYTES_PER_SAMPLE, u64::max);
        memory::require("shaping", grid, HEIGHT_BYTES + bytes)?;
        let field = match self.whole.is_empty() {
            true => self.filled.heights_before(self.shaping.base())?,
            false => Heightfield::new(grid, self.source.read(Window::whole(&grid, 0)))?,
        };
        Ok(WholeGround { field, facts: self.facts.clone() })
    }
}
