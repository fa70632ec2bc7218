//! Ogre Terrain, through a program that drives it and prints JSON.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::clock::Cost;
use crate::land::Land;
use crate::pictures::PIXEL_ERRORS;
use crate::process::{json_from, number};

pub struct Ogre {
    program: PathBuf,
    /// One run times all stages.
    stages: Option<Value>,
}

impl Ogre {
    pub fn new(program: &Path) -> Result<Self> {
        ensure!(program.is_file(), "--ogre: there is no program at {}", program.display());
        Ok(Self { program: std::path::absolute(program)?, stages: None })
    }

    pub fn stages(&mut self, land: &Land, names: &[&str]) -> Result<Cost> {
        let known = self.stages.take().map_or_else(|| self.run("bench", land), Ok)?;
        let stages = self.stages.insert(known);
        let times =
            names.iter().map(|&name| number(&stages[name], "wall_ms").context(name.to_owned()));
        Cost::of_milliseconds(times.sum::<Result<f64>>()?)
    }

    pub fn frames(&self, land: &Land) -> Result<Cost> {
        let (mut milliseconds, mut triangles) = (0.0, 0.0);
        for frame in self.run("frame", land)?["frames"].as_array().context("no frames")? {
            if PIXEL_ERRORS.contains(&number(frame, "pixel_error")?) {
                milliseconds += number(frame, "wall_ms")?;
                triangles += number(frame, "triangles")?;
            }
        }
        Ok(Cost { triangles: Some(triangles as u64), ..Cost::of_milliseconds(milliseconds)? })
    }

    fn run(&self, mode: &str, land: &Land) -> Result<Value> {
        eprintln!("running Ogre's `{mode}`, which takes a minute or two");
        let heights = format!("heights={}", land.write_from_south()?.display());
        // It leaves logs and pictures in its folder.
        json_from(Command::new(&self.program).current_dir(land.scratch("")).args([mode, &heights]))
    }
}
