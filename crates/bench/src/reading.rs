//! Tarnfall's side of the row that reads a file.

use std::path::PathBuf;

use anyhow::Result;

use crate::clock::Cost;
use crate::land::Land;
use crate::{process, program};

pub fn write_geotiff(land: &Land) -> Result<PathBuf> {
    let path = land.scratch("heights.tif");
    let mut command = program::tarnfall("convert", land.write_from_north()?, &path)?;
    process::output_of(command.args(["--height-scale", "1"]))?;
    Ok(path)
}

pub fn geotiff(land: &Land) -> Result<Cost> {
    let mut command =
        program::tarnfall("convert", write_geotiff(land)?, &land.scratch("read.r32"))?;
    process::time_warm(&mut command, land.runs)
}
