use std::io::Write;

use anyhow::Result;
use tarnfall_export::{Export, Exported, Format, Samples};
use tarnfall_scene::LoadOptions;

use crate::cli::ConvertArguments;
use crate::exported::report;
use crate::failure::UsageError;
use crate::terminal::Terminal;

pub fn convert(arguments: &ConvertArguments) -> Result<()> {
    let (output, options) = (&arguments.output, arguments.options());
    let format = Format::of(output);
    if options.mesh != Default::default()
        && format.is_some_and(|format| format.samples != Samples::Mesh)
    {
        let why =
            "--print-width, --max-error, --max-triangles and --solid are for .obj, .glb and .stl";
        return Err(UsageError(format!("{}: {why}", output.display())).into());
    }
    if options.height_range.is_some()
        && format.is_some_and(|format| format.samples != Samples::Levels)
    {
        let why = "--height-range is for heights of 16 bits: .png, .r16 and .raw";
        return Err(UsageError(format!("{}: {why}", output.display())).into());
    }
    let terminal = Terminal::default();
    let blueprint = arguments.input.open(LoadOptions::default(), &terminal)?;
    let exported = blueprint.export(output, &options, &terminal)?;
    drop(terminal);

    let mut out = std::io::stdout().lock();
    report(&exported, output).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    if !matches!(&exported, Exported::Pages(pages) if !pages.contains(output)) {
        eprintln!("wrote {}", output.display());
    }
    Ok(())
}
