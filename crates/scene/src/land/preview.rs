//! A coarse land, which shows in a moment what slow steps are about to make.

use glam::UVec2;
use tarnfall_terrain::{Grid, Heightfield, Surface};

use super::{BuildContext, Land, WholeGround};
use crate::blueprint::Blueprint;
use crate::error::Result;

/// Cells on the longer side of a preview. That of very slow steps has as few as half.
const PREVIEW_CELLS: u32 = 256;
/// Steps that cost less than this, times their samples, are about as quick as their preview.
const LEAST_WORK: f32 = 5e6;

impl Land {
    /// The grid on which to preview `blueprint`, if that changes steps that take long on this land.
    pub fn preview_grid(&self, blueprint: &Blueprint) -> Option<Grid> {
        let (land, plan) = (self.original(), self.original().plan(blueprint).ok()?);
        let grid = land.shaped().grid();
        let unchanged =
            land.whole.iter().zip(plan.whole()).take_while(|(old, new)| old == new).count();
        let cost: f32 = plan.whole()[unchanged..].iter().map(|step| step.cost()).sum();
        let is_slow = cost * grid.sample_count() as f32 >= LEAST_WORK
            && grid.cells().max_element() > PREVIEW_CELLS;
        let is_same_ground = land.source_keys == blueprint.draft.keys.terrain.source_keys();
        let is_refined = land.is_refined() || blueprint.draft.keys.terrain.ground.is_refined();
        (is_slow && is_same_ground && !land.is_endless() && !is_refined).then_some(())?;
        let side = ((LEAST_WORK / cost).sqrt() as u32).clamp(PREVIEW_CELLS / 2, PREVIEW_CELLS);
        let cells =
            grid.cells().as_dvec2() * f64::from(side) / f64::from(grid.cells().max_element());
        grid.resampled(cells.round().as_uvec2().max(UVec2::ONE) + 1).ok()
    }

    /// The land of `work` on that `grid`, to which its brush work has been moved.
    pub fn preview(&self, work: BuildContext<'_>, grid: Grid) -> Result<Self> {
        let mut preview = Self::shape(work, self.coarse_start(work, grid)?)?;
        preview.take_steps(work, &preview.plan(work.blueprint)?)?;
        Ok(preview)
    }

    /// Its ground before any step, on that `grid`.
    pub fn coarse_start(&self, work: BuildContext<'_>, grid: Grid) -> Result<WholeGround> {
        let land = self.original();
        let field = if work.keys().ground.is_generated() {
            Heightfield::flat(grid)
        } else {
            let source = land.start(&[])?.field;
            let inside = 0.499_999 * grid.extent();
            Heightfield::from_fn(grid, |at| {
                source.height_at(at.clamp(-inside, inside)).unwrap_or(f64::NAN)
            })
        };
        Ok(WholeGround { field, facts: land.facts.regridded(land.shaped().grid(), grid) })
    }
}
