use anyhow::Result;
use tarnfall_fetch::Error;

use crate::cli::FetchArguments;
use crate::failure::UsageError;
use crate::terminal::Terminal;

pub fn fetch(arguments: &FetchArguments) -> Result<()> {
    let FetchArguments { place, output, .. } = arguments;
    let fetched = tarnfall_fetch::fetch(place, output, &arguments.options(), &Terminal::default());
    let scene = fetched.map_err(|error| match error {
        Error::Request(why) => anyhow::Error::from(UsageError(why)),
        other => other.into(),
    })?;
    eprintln!(
        "wrote {0}; `tarnfall {0}` opens it, and render, map and export take it",
        scene.display()
    );
    Ok(())
}
