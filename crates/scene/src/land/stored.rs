//! Land that comes from a world, or goes into one.

use tarnfall_terrain::{Fields, Grid, Heightfield, Shaping, Sheet, Surface, Terrain};
use tarnfall_world::Contents;

use super::{BuildContext, Filled, Land, Plan, SourceInfo, WholeGround, endless};
use crate::blueprint::Blueprint;
use crate::draft::Draft;
use crate::error::{Result, Within};
use crate::origin::Stored;
use crate::place::Chart;
use crate::report::Silent;
use crate::terrain_keys::NoData;

impl Land {
    /// What a world keeps of it besides its tiles.
    pub fn contents(&self) -> Contents {
        let mut contents = self.facts.contents.clone();
        contents.under = self.shaping.under().clone();
        contents.source = self.source.clone();
        contents.waters = self.waters_to_store();
        contents
    }

    /// The land on a `terrain` that has been streamed into a world, and has the whole steps of `plan`.
    /// `source` is its heights before those, if they came from a file.
    pub fn streamed(
        work: BuildContext<'_>,
        plan: &Plan,
        terrain: Terrain,
        source: Sheet<f32>,
        facts: SourceInfo,
    ) -> Result<Self> {
        let bare = Self::new(work.keys().source_keys(), plan.whole(), facts, Shaping::new(terrain));
        let mut land = Self { source, ..bare }.with_voids_filled(work)?;
        land.plan(work.blueprint)?.apply_live(&mut land.shaping)?;
        Ok(land)
    }

    /// The same with the no-data that was filled only for drawing. If a river cannot be laid
    /// without that ground, it stays filled.
    pub fn with_voids(&self, blueprint: &Blueprint) -> Result<Self> {
        if blueprint.draft.keys.terrain.ground.nodata != NoData::Auto {
            return Ok(self.clone());
        }
        if self.original.is_some() || self.unrefined.is_some() {
            let (source, work) = (self.unrefined(), BuildContext::to_export(blueprint, &Silent));
            if matches!(source.filled, Filled::Nothing) {
                return Ok(self.clone());
            }
            return source.with_voids(&blueprint.unrefined())?.refined(work)?.resampled(work);
        }
        let Some(base) = self.filled.terrain_before(self.shaping.base())? else {
            return Ok(self.clone());
        };
        let mut land = Self { shaping: Shaping::new(base), ..self.clone() };
        let is_laid = land.apply_live(&self.plan(blueprint)?).is_ok();
        Ok(if is_laid { land } else { self.clone() })
    }

    /// The world as it was stored, whatever the draft says now.
    pub(super) fn resume(work: BuildContext<'_>, stored: &Stored) -> Result<Self> {
        let contents = &stored.contents;
        let draft = Draft { keys: stored.keys()?, brushwork: contents.brushwork.clone() };
        let origin = work.blueprint.origin.as_stored(stored).into();
        let blueprint =
            Blueprint { origin, is_unrefined: true, ..work.blueprint.with_draft(draft) };
        let chart = Chart::new(stored.terrain.grid(), contents.georeference.as_ref());
        let (plan, keys) = (Plan::of(&blueprint, Some(&chart))?, &blueprint.draft.keys.terrain);
        let under = if plan.live().is_empty() { Sheet::default() } else { contents.under.clone() };
        let mut terrain = stored.terrain.clone();
        // The file itself can describe only the commonest steps of endless land.
        if keys.ground.endless && terrain.as_endless().is_none() {
            let work = BuildContext { blueprint: &blueprint, ..work };
            terrain = terrain.over(&endless::terrain(work, &plan, terrain.batch_sizes())?)?;
        }
        let shaping = Shaping::resume(terrain, under, plan.live());
        let shaping = shaping.map_err(|error| plan.blame_live(error))?;
        let facts = SourceInfo {
            batches: Some(stored.terrain.batch_sizes()),
            contents: contents.clone(),
            ..SourceInfo::scaled_by(keys.scale.factor())
        };
        let land = Self::new(keys.source_keys(), plan.whole(), facts, shaping);
        let waters = contents
            .waters
            .as_ref()
            .and_then(|own| Fields::with_waters(own, stored.terrain.grid()));
        Self { source: contents.source.clone(), stored_waters: waters.map(Into::into), ..land }
            .with_sample(&plan)
    }

    /// A stored world under the keys that scale any input.
    pub(super) fn rescaled(self, work: BuildContext<'_>) -> Result<Self> {
        work.note_unused_reading_keys("a world");
        let (keys, base) = (work.keys(), self.shaping.base());
        let (scale, offset) = (keys.scale.factor(), keys.scale.height_offset.0);
        let (grid, source_keys) = (base.grid(), keys.source_keys());
        let cell = keys.scale.cell().unwrap_or(grid.cell_size());
        let facts = SourceInfo { height_scale: scale, ..self.facts.clone() };
        if (scale, offset, cell) == (1.0, 0.0, grid.cell_size()) {
            return Ok(Self { source_keys, ..self });
        }
        if self.whole.is_empty() {
            let cache = work.blueprint.origin.options.tile_cache() / 2;
            let base = base.rescaled(cell, scale, offset, cache).within("terrain")?;
            return Ok(Self::new(source_keys, &[], facts, Shaping::new(base)));
        }
        let heights = self.start(self.plan(work.blueprint)?.whole())?.field.into_heights();
        let mut field = Heightfield::new(Grid::new(grid.columns(), grid.rows(), cell)?, heights)?;
        field.reshape(|_, height| height * scale + offset);
        Self::shape(work, WholeGround { field, facts })
    }

    pub(super) fn with_voids_filled(self, work: BuildContext<'_>) -> Result<Self> {
        let base = self.shaping.base();
        if !base.has_holes()
            || work.nodata == NoData::Hole
            || !matches!(self.filled, Filled::Nothing)
        {
            return Ok(self);
        }
        let cache = work.blueprint.origin.options.tile_cache() / 2;
        let (base, filled) = Filled::fill_world(base, work.nodata, cache)?;
        let shaping = Shaping::new(base);
        Ok(Self { fitted: shaping.base().clone(), shaping, filled, ..self })
    }
}
