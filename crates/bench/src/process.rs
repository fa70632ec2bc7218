//! Runs another program and reads its figures.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Its standard output, if it succeeds.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("could not start {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {errors}");
    Ok(output.stdout)
}

pub fn json_from(command: &mut Command) -> Result<Value> {
    serde_json::from_slice(&output_of(command)?).with_context(|| format!("{command:?}"))
}

pub fn number(object: &Value, key: &str) -> Result<f64> {
    object[key].as_f64().with_context(|| format!("`{key}` is missing from {object}"))
}
