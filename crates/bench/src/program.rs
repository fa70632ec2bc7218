//! Runs the `tarnfall` that was built beside this program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::clock::Cost;
use crate::process::{number, output_of};

pub fn path() -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(format!("tarnfall{}", env::consts::EXE_SUFFIX)))
}

pub fn tarnfall(verb: &str, input: impl AsRef<OsStr>, output: &Path) -> Result<Command> {
    let mut command = Command::new(path()?);
    command.arg(verb).arg(input).arg("-o").arg(output);
    Ok(command)
}

/// A command that draws `input` at 1280×720 into the folder `scratch`.
pub fn render(input: impl AsRef<OsStr>, scratch: &Path) -> Result<Command> {
    let mut command = tarnfall("render", input, &scratch.join("picture.png"))?;
    command.args(["--size", "1280x720"]);
    Ok(command)
}

/// The `--stats` of eight frames of a [`render`] command.
pub fn stats(render: &mut Command, quality: &str, scratch: &Path) -> Result<serde_json::Value> {
    let stats = scratch.join("stats.json");
    output_of(render.args(["--quality", quality, "--frames", "8", "--stats"]).arg(&stats))?;
    Ok(serde_json::from_slice(&fs::read(&stats)?)?)
}

/// The median frame of a [`render`] command, without the first.
pub fn frame(render: &mut Command, quality: &str, scratch: &Path) -> Result<Cost> {
    let figures = stats(render, quality, scratch)?;
    let triangles = Some(number(&figures, "triangles")? as u64);
    Ok(Cost { triangles, ..Cost::of_milliseconds(number(&figures, "frame_ms")?)? })
}
