use std::io::Write;

use anyhow::Result;
use tarnfall_export::Export;

use crate::cli::ExportArguments;
use crate::terminal::Terminal;

pub fn export(arguments: &ExportArguments) -> Result<()> {
    let (folder, terminal) = (&arguments.output, Terminal::default());
    let mut blueprint = arguments.input.open(arguments.load_options(), &terminal)?;
    arguments.captions.lay_over(&mut blueprint.draft.keys.page);
    let manifest = blueprint.export_level(folder, &arguments.options(), &terminal)?;
    drop(terminal);

    let mut out = std::io::stdout().lock();
    manifest.settings.iter().try_for_each(|it| writeln!(out, "{it}"))?;
    eprintln!("wrote {}; its README.txt has the steps", folder.display());
    Ok(())
}
