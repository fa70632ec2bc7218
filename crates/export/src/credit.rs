//! Keeps the credit for a terrain's data with files that have no room for it.

use std::io::Write;
use std::path::{Path, PathBuf};

use tarnfall_scene::Problem;
use tarnfall_scene::store::ExportSource;

use crate::Result;

/// Writes any credit to a text file that is named after `export`.
pub fn write_beside(export: &Path, source: &ExportSource<'_>) -> Result<()> {
    let blueprint = source.blueprint();
    let Some(credit) = blueprint.draft.keys.terrain.stated_credit() else { return Ok(()) };
    let mut name = export.as_os_str().to_owned();
    name.push(".credit.txt");
    let path = PathBuf::from(name);
    blueprint.plan_outputs([path.clone()], source.reporter())?.write(&path, |path| {
        tarnfall_formats::write_whole(path, |file| {
            writeln!(file, "{credit}").map_err(|error| Problem::io(path, error))
        })
    })?;
    source.reporter().note(&format!("the credit for its data is in {}", path.display()));
    Ok(())
}
