//! Square pictures from Mitsuba's path tracer, and ours to hold against them.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use tarnfall_terrain::glam::Vec3;

use crate::clock::Cost;
use crate::process::{json_from, number};

pub struct Traced {
    /// Linear light, row by row.
    pub pixels: Vec<Vec3>,
    pub wall: Duration,
    /// All that the script printed.
    pub figures: Value,
}

impl Traced {
    /// Runs the Python `script` on a `job`, to which the path of its output is added.
    pub fn by(python: &Path, script: &str, mut job: Value) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let output = scratch.path().join("traced.f32");
        job["output"] = serde_json::to_value(&output)?;
        let figures = json_from(Command::new(python).args(["-c", script, &job.to_string()]))
            .context("this table needs `pip install mitsuba numpy`")?;
        let wall = Cost::of_milliseconds(number(&figures, "wall_ms")?)?.wall;
        Ok(Self { pixels: bytemuck::pod_collect_to_vec(&fs::read(output)?), wall, figures })
    }
}

/// The sums of squares that are `block` pixels a side, which take out the tracer's noise.
pub fn blocks(pixels: &[Vec3], block: usize) -> Vec<Vec3> {
    let side = pixels.len().isqrt();
    let mut sums = vec![Vec3::ZERO; (side / block).pow(2)];
    for (index, pixel) in pixels.iter().enumerate() {
        sums[index / side / block * (side / block) + index % side / block] += pixel;
    }
    sums
}

pub fn read_exr(path: &Path) -> Result<Vec<Vec3>> {
    let image = exr::prelude::read_first_rgba_layer_from_file(
        path,
        |size, _| vec![vec![Vec3::ZERO; size.width()]; size.height()],
        |rows: &mut Vec<Vec<Vec3>>, at, (red, green, blue, _): (f32, f32, f32, f32)| {
            rows[at.y()][at.x()] = Vec3::new(red, green, blue)
        },
    )?;
    Ok(image.layer_data.channel_data.pixels.concat())
}
