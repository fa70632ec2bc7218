//! The steps that make and wear a range, each on a quarter of the land's side.

use std::ops::ControlFlow;

use anyhow::Result;
use tarnfall_terrain::glam::DVec2;
use tarnfall_terrain::{Glacier, Grid, Heightfield, Step, Streams, Talus, Uplift, apply_steps};

use crate::clock::{Cost, time};
use crate::land::Land;

/// In metres.
const CELL: f64 = 30.0;
const HEIGHT: f64 = 2000.0;

pub fn grid(land: &Land) -> Result<Grid> {
    let side = land.side() / 4 + 1;
    Ok(Grid::new(side, side, DVec2::splat(CELL))?)
}

pub fn uplift(land: &Land) -> Result<Cost> {
    time_step(land, &Heightfield::flat(grid(land)?), Uplift::new(HEIGHT))
}

pub fn glacier(land: &Land) -> Result<Cost> {
    time_step(land, &range(land)?, Glacier::default())
}

pub fn talus(land: &Land) -> Result<Cost> {
    time_step(land, &range(land)?, Talus::default())
}

pub fn streams(land: &Land) -> Result<Cost> {
    let mut streams = Streams::default();
    streams.catchment = Some(2e5);
    time_step(land, &range(land)?, streams)
}

fn range(land: &Land) -> Result<Heightfield> {
    let mut field = Heightfield::flat(grid(land)?);
    Uplift::new(HEIGHT).apply(&mut field)?;
    Ok(field)
}

fn time_step(land: &Land, ground: &Heightfield, step: impl Step) -> Result<Cost> {
    let steps = [step.shared()];
    let apply = |mut field: Heightfield| {
        Ok(apply_steps(&steps, &mut field, |_| ControlFlow::Continue(()))?)
    };
    Ok(time(land.runs, || ground.clone(), apply)?.0)
}
