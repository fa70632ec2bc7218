//! A terrain that is computed tile by tile, as far as anyone flies.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::DVec2;
use tarnfall_terrain::{
    BatchSizes, Endless, Grid, Heightfield, Noise, SharedStep, StepCache, Surface, Terrain,
};

use super::plan::Plan;
use super::work::BuildContext;
use crate::error::{Problem, Result, Within};

/// Samples on a side of the piece that the look is fitted to.
const SAMPLE_SIDE: u32 = 1025;
/// How many of the largest hills that piece should span.
const SAMPLE_WAVELENGTHS: f64 = 4.0;

pub fn terrain(work: BuildContext<'_>, plan: &Plan, batches: BatchSizes) -> Result<Terrain> {
    let keys = work.keys();
    if keys.rescale_place().is_some() {
        let problem = "an endless terrain cannot be scaled or shifted; add a `scale` step instead";
        return Err(Problem::key("terrain.endless", problem));
    }
    let cell = keys.scale.cell().unwrap_or(DVec2::ONE);
    let grid = Grid::paged(Endless::CELLS + 1, Endless::CELLS + 1, cell).within("terrain")?;
    Endless::check(plan.whole(), grid).map_err(|failure| plan.blame(failure))?;
    let land = Endless::new(cell, batches, plan.whole().to_vec()).within("terrain")?;
    Ok(Terrain::paged(Arc::new(land), work.blueprint.origin.options.tile_cache())?)
}

/// The land round the origin.
pub fn sample(plan: &Plan, endless: &Terrain) -> Result<Terrain> {
    let wavelength =
        |step: &SharedStep| step.unmasked().downcast_ref().map(|noise: &Noise| noise.wavelength);
    let span = SAMPLE_WAVELENGTHS * plan.whole().iter().filter_map(wavelength).fold(0.0, f64::max);
    let cell = endless.grid().cell_size().max(DVec2::splat(span / f64::from(SAMPLE_SIDE)));
    let mut field = Heightfield::flat(Grid::new(SAMPLE_SIDE, SAMPLE_SIDE, cell)?);
    plan.apply_whole(&mut StepCache::new(0), &mut field, |_| ControlFlow::Continue(()))?;
    Ok(Terrain::new(field, endless.batch_sizes())?)
}
