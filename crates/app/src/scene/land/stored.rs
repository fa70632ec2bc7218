//! Land that comes from a world, or goes into one.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;
use tarnfall_terrain::{Grid, Heightfield, Shaping, Sheet, Surface, Terrain};
use tarnfall_world::Contents;

use super::{Land, placement};
use crate::scene::origin::Stored;
use crate::scene::schema::NoData;
use crate::scene::{Facts, Plan, Report, SceneFile};

/// A world with more samples keeps all its no-data as holes, since filling it reads the whole.
const MOST_FILLED: usize = 4097 * 4097;

impl Land {
    /// All that a world of it holds besides its tiles.
    pub fn contents(&self, file: &SceneFile) -> Result<Contents> {
        let mut contents = file.store_in(self.facts.contents.clone())?;
        contents.placement = placement(file, &self.facts);
        (contents.under, contents.source) = (self.shaping.under().clone(), self.source.clone());
        Ok(contents)
    }

    /// The same with the no-data that was filled only for drawing. If a river cannot be laid
    /// without that ground, it stays filled.
    pub fn with_voids(&self, file: &SceneFile) -> Self {
        let shaping = self.unfilled.as_ref().and_then(|field| {
            let base = Terrain::new(Heightfield::clone(field), self.base().batch_sizes()).ok()?;
            let mut shaping = Shaping::new(base);
            Plan::of(file).ok()?.apply_live(&mut shaping).ok().map(|_| shaping)
        });
        Self { shaping: shaping.unwrap_or_else(|| self.shaping.clone()), ..self.clone() }
    }

    /// Says which tiles of a world could not be read since the last call.
    pub fn warn_of_faults(&self, file: &SceneFile) -> Option<String> {
        let stored = file.origin.stored().map(|stored| stored.terrain.take_faults());
        let warn = |fault| format!("{}: {fault}; coarser ground stands in", file.name());
        let mut warnings = Vec::from_iter(stored.into_iter().flatten().map(warn));
        warnings.iter().for_each(|text| eprintln!("warning: {text}"));
        warnings.pop()
    }

    /// The world as it was stored, whatever `file` says now.
    pub(super) fn resume(file: &SceneFile, stored: &Stored) -> Result<Self> {
        let (file, contents) = (&file.as_stored(&stored.contents)?, &stored.contents);
        let plan = Plan::of(file)?;
        let under = if plan.live().is_empty() { Sheet::default() } else { contents.under.clone() };
        let shaping = Shaping::resume(stored.terrain.clone(), under, plan.live());
        let shaping = shaping.map_err(|error| plan.blame_live(error))?;
        let facts = Facts {
            batches: Some(stored.terrain.batch_sizes()),
            contents: contents.clone(),
            ..Facts::scaled_by(file.keys.terrain.scale_of_generated())
        };
        let land = Self::new(file, plan.whole(), facts, Terrain::clone(shaping.base()));
        Self { shaping, source: contents.source.clone(), ..land }.with_sample(&plan)
    }

    /// A stored world under the flags that scale any input.
    pub(super) fn rescaled(self, file: &SceneFile, report: Report<'_>) -> Result<Self> {
        let (keys, grid) = (&file.keys.terrain, self.base().grid());
        if keys.describes_file() {
            eprintln!(
                "note: {}: it is a world, so options for reading a file are not used",
                file.name()
            );
        }
        let (scale, offset) = (keys.scale_of_generated(), keys.height_offset.0);
        let cell = keys.cell_size.map_or(grid.cell_size(), DVec2::from);
        let facts = Facts { height_scale: scale, ..self.facts.clone() };
        if (scale, offset, cell) == (1.0, 0.0, grid.cell_size()) {
            return Ok(Self { footing: file.draft.footing(), ..self });
        }
        if self.whole.is_empty() {
            let base =
                self.base().rescaled(cell, scale, offset, file.origin.opening.tile_cache / 2);
            return Ok(Self::new(file, &[], facts, file.within("terrain", base)?));
        }
        let grid = Grid::new(grid.columns(), grid.rows(), cell)?;
        let mut field = Heightfield::new(grid, self.start(file)?.into_heights())?;
        field.reshape(|_, height| height * scale + offset);
        Self::shape(file, &Plan::of(file)?, facts, field, report)
    }

    pub(super) fn with_voids_filled(self, file: &SceneFile) -> Result<Self> {
        let base = self.base();
        let is_wanted = base.has_holes() && file.keys.terrain.nodata != NoData::Hole;
        let field =
            (is_wanted && base.grid().sample_count() <= MOST_FILLED).then(|| base.to_heightfield());
        let Some(Ok(field)) = field else { return Ok(self) };
        let unfilled = worth_keeping(file, &field);
        let shaping = Shaping::new(self.facts.tiled(file, field)?);
        Ok(Self { terrain: shaping.base().clone(), shaping, unfilled, ..self })
    }
}

/// A copy of `field`, if drawing will fill voids in it that an editor must keep.
pub(super) fn worth_keeping(file: &SceneFile, field: &Heightfield) -> Option<Arc<Heightfield>> {
    let is_wanted = file.origin.opening.is_for_editing && file.keys.terrain.nodata == NoData::Auto;
    (is_wanted && field.heights().iter().any(|height| height.is_nan()))
        .then(|| Arc::new(field.clone()))
}
