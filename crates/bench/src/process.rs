//! Runs another program and reads its figures.

use std::fs;
use std::io::{Seek, read_to_string};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::clock::{Cost, time};

/// Between two looks at a process's memory.
const POLL: Duration = Duration::from_millis(2);

/// Its standard output, if it succeeds.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("could not start {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {errors}");
    Ok(output.stdout)
}

/// The wall time and peak memory of one run.
pub fn watch(command: &mut Command) -> Result<Cost> {
    let mut errors = tempfile::tempfile()?;
    let (start, mut peak_bytes) = (Instant::now(), None);
    let child = command.stdout(Stdio::null()).stderr(errors.try_clone()?).spawn();
    let mut child = child.with_context(|| format!("could not start {command:?}"))?;
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None => peak_bytes = peak_of(child.id()).or(peak_bytes),
        }
        sleep(POLL);
    };
    let wall = start.elapsed();
    errors.rewind()?;
    ensure!(status.success(), "{command:?} failed: {}", read_to_string(errors)?);
    Ok(Cost { wall, peak_bytes, ..Cost::default() })
}

/// The median of `runs`, after one that fills the system's and the driver's caches.
pub fn time_warm(command: &mut Command, runs: usize) -> Result<Cost> {
    watch(command)?;
    let (Cost { wall, .. }, last) = time(runs, || (), |()| watch(command))?;
    Ok(Cost { wall, ..last })
}

/// The median of `runs`, each with an empty folder for the driver's cache and the program's.
pub fn time_cold(command: &mut Command, runs: usize) -> Result<Cost> {
    let run = |folder: std::io::Result<TempDir>| {
        let folder = folder?;
        watch(command.env("XDG_CACHE_HOME", folder.path()).env_remove("MESA_SHADER_CACHE_DIR"))
    };
    let (Cost { wall, .. }, last) = time(runs, tempfile::tempdir, run)?;
    Ok(Cost { wall, ..last })
}

fn peak_of(process: u32) -> Option<u64> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let figure = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(figure.trim_end_matches("kB").trim().parse::<u64>().ok()? << 10)
}

pub fn json_from(command: &mut Command) -> Result<Value> {
    serde_json::from_slice(&output_of(command)?).with_context(|| format!("{command:?}"))
}

pub fn number(object: &Value, key: &str) -> Result<f64> {
    object[key].as_f64().with_context(|| format!("`{key}` is missing from {object}"))
}
