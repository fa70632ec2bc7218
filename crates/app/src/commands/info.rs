use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use tarnfall_terrain::Surface;

use crate::cli::{InfoArguments, UsageError};
use crate::scene::{Ground, SceneFile};

#[derive(Serialize)]
struct Report {
    width: u32,
    height: u32,
    cell_size: [f64; 2],
    min: f64,
    max: f64,
    mean: f64,
    nodata_count: usize,
    height_scale: f64,
    height_offset: f64,
    epsg: Option<u16>,
    samples: Vec<Option<f64>>,
}

pub fn info(arguments: &InfoArguments) -> Result<()> {
    let ground = Ground::load(&SceneFile::open(&arguments.input)?)?;
    let (grid, statistics) = (ground.field.grid(), ground.field.statistics()?);
    if let Some(at) = arguments.at.iter().find(|at| at.cmpgt(grid.cells()).any()) {
        let last = grid.cells();
        let advice = format!("columns run from 0 to {} and rows from 0 to {}", last.x, last.y);
        return Err(UsageError(format!("--at {},{} is off the grid: {advice}", at.x, at.y)).into());
    }
    let report = Report {
        width: grid.columns(),
        height: grid.rows(),
        cell_size: grid.cell_size().into(),
        min: statistics.min.into(),
        max: statistics.max.into(),
        mean: statistics.mean,
        nodata_count: statistics.nodata_count,
        height_scale: ground.height_scale,
        height_offset: ground.height_offset,
        epsg: ground.metadata.georeference.as_ref().and_then(|place| place.epsg()),
        samples: arguments.at.iter().map(|&at| ground.field.sample(at).map(f64::from)).collect(),
    };
    let mut out = std::io::stdout().lock();
    if arguments.json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?);
    }
    let (cell, extent) = (grid.cell_size().as_vec2(), grid.extent().as_vec2());
    writeln!(out, "samples    {} × {}", report.width, report.height)?;
    writeln!(out, "cell size  {} × {} m", cell.x, cell.y)?;
    writeln!(out, "extent     {} × {} m", extent.x, extent.y)?;
    writeln!(
        out,
        "heights    {} to {} m, mean {}",
        statistics.min, statistics.max, report.mean as f32
    )?;
    writeln!(out, "no data    {} samples", report.nodata_count)?;
    if let Some(code) = report.epsg {
        writeln!(out, "map        EPSG:{code}")?;
    }
    for (at, height) in arguments.at.iter().zip(report.samples) {
        let height = height.map_or("no data".into(), |metres| format!("{} m", metres as f32));
        writeln!(out, "at {},{}: {height}", at.x, at.y)?;
    }
    Ok(())
}
