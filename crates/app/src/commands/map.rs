use std::path::Path;

use anyhow::Result;
use tarnfall_scene::{LoadOptions, Reporter, Scene};
use tarnfall_studio::{Format, write_map};

use super::stats;
use crate::cli::MapArguments;
use crate::terminal::Terminal;

pub fn map(arguments: &MapArguments) -> Result<()> {
    draw_and_write(arguments, &Terminal::default())?;
    eprintln!("wrote {}", arguments.output.display());
    Ok(())
}

fn draw_and_write(arguments: &MapArguments, reporter: &dyn Reporter) -> Result<()> {
    let MapArguments { output, size, .. } = arguments;
    Format::of_map(output)?;
    let mut blueprint = arguments.input.open(LoadOptions::default(), reporter)?;
    arguments.lay_over(&mut blueprint.draft.keys);
    let outputs =
        blueprint.outputs([output.clone()].into_iter().chain(arguments.stats.clone()), reporter)?;
    let scene = Scene::build(blueprint.as_measured().into_owned(), reporter)?;
    let labels = write_map(&scene, *size, output, &outputs, reporter)?;
    let write_stats = |path: &Path| stats::write(path, &stats::of_map(&labels));
    arguments.stats.iter().try_for_each(|name| outputs.write(name, write_stats))
}
