//! A terrain as one heightfield: a flat grid or a file, then the steps in order.

use std::path::Path;

use glam::DVec2;
use tarnfall_formats::Raster;
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Surface, Terrain};

use super::facts::SourceInfo;
use super::plan::Plan;
use super::source;
use super::warnings::warnings;
use super::work::BuildContext;
use crate::error::{Problem, Result, Within};
use crate::memory;
use crate::place::Chart;
use crate::schema::values::List;

pub const HEIGHT_BYTES: u64 = size_of::<f32>() as u64;

pub struct WholeGround {
    /// No-data is still there.
    pub field: Heightfield,
    pub facts: SourceInfo,
}

impl WholeGround {
    /// Fails at once unless memory can hold `plan`'s work, and `later` bytes a sample after that.
    pub fn before_steps(work: BuildContext<'_>, plan: &Plan, later: u64) -> Result<Self> {
        let (keys, bytes) = (work.keys(), plan.bytes_per_sample().max(later));
        match (work.blueprint.source(), keys.ground.size, keys.ground.endless) {
            (Some(path), None, false) => Self::of(work, &path, source::read(work, &path)?, bytes),
            (None, Some(List([columns, rows])), false) => {
                let cell = keys.scale.cell().unwrap_or(DVec2::ONE);
                let grid = Grid::new(columns, rows, cell).within("terrain")?;
                memory::require("working on", grid, HEIGHT_BYTES + bytes)?;
                work.note_unused_reading_keys("generated");
                let facts = SourceInfo::scaled_by(keys.scale.factor());
                Ok(Self { field: Heightfield::flat(grid), facts })
            }
            _ => Err(Problem::key(
                "terrain",
                "give one of `size = [513, 513]`, `source = \"FILE\"` and `endless = true`",
            )),
        }
    }

    /// What was read from `path`, if memory can hold `later` bytes more for each sample.
    pub fn of(work: BuildContext<'_>, path: &Path, raster: Raster, later: u64) -> Result<Self> {
        let (field, facts) = source::in_metres(work, path, raster)?;
        memory::require("working on", field.grid(), later)?;
        Ok(Self { field, facts })
    }

    /// As `work` asks, which leaves the heights no longer true.
    pub fn exaggerate(&mut self, work: BuildContext<'_>) {
        let factor = work.keys().setting.exaggeration();
        if factor != 1.0 {
            self.field.reshape(|_, height| height * factor);
            work.reporter.note(&format!("the heights are exaggerated {factor} times"));
        }
    }

    /// After all its steps, with no tiles made. It must not be paged.
    pub fn load(work: BuildContext<'_>, later: u64) -> Result<Self> {
        let mut ground = Self::before_steps(work, &Plan::of(work.blueprint, None)?, later)?;
        let plan = Plan::of(work.blueprint, Some(&ground.chart()))?;
        let fields = plan.apply_all(&mut ground.field, work.shaping())?;
        let lakes = &work.blueprint.draft.keys.lakes;
        warnings(&plan, ground.field.grid(), &fields, &plan.idle(&fields, false), lakes, &[])?
            .iter()
            .for_each(|it| work.warn(it));
        match work.keys().setting.resample {
            Some(size) => Self::resampled(
                &Terrain::new(ground.field, BatchSizes::default())?,
                &ground.facts,
                size,
                later,
            ),
            None => Ok(ground),
        }
    }

    pub fn chart(&self) -> Chart {
        self.facts.chart(self.field.grid())
    }

    /// `terrain` on `size` samples, if there is room for them and `later` bytes for each.
    pub fn resampled(
        terrain: &Terrain,
        facts: &SourceInfo,
        List(size): List<u32, 2>,
        later: u64,
    ) -> Result<Self> {
        let old = terrain.grid();
        let new =
            old.resampled(size.into()).map_err(|error| Problem::key("terrain.resample", error))?;
        if terrain.as_endless().is_some() {
            return Err(Problem::key(
                "terrain.resample",
                "endless land has no corners to keep; give it a `size`",
            ));
        }
        memory::require("resampling to", new, HEIGHT_BYTES + later)?;
        let facts = facts.regridded(old, new);
        Ok(Self { field: terrain.resampled(size.into())?, facts })
    }
}
