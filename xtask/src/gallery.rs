//! Runs the commands of docs/gallery.md on real data, and keeps their pictures.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::{succeed, tarnfall, workspace_root};

/// `samples` holds the data, in `data`, `vector` and `earth`.
pub fn regenerate(samples: &Path, scratch: &Path) -> Result<()> {
    let root = workspace_root();
    let folders = [
        samples.join("data"),
        samples.join("vector"),
        samples.join("earth"),
        root.join("examples"),
    ];
    let page = fs::read_to_string(root.join("docs/gallery.md"))?.replace("\\\n", " ");
    let found =
        |name: &str| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    // A scene file is named in its first line.
    for block in page.split("```toml\n# ").skip(1).filter_map(|rest| rest.split("```").next()) {
        let (name, text) = block.split_once('\n').context("expected a scene under its name")?;
        for input in text.split('"').filter_map(|word| Some((word, found(word)?))) {
            fs::copy(input.1, scratch.join(input.0))?;
        }
        fs::write(scratch.join(name), text)?;
    }
    for line in page.lines().filter_map(|line| line.strip_prefix("tarnfall ")) {
        let mut words = words_of(line);
        let output = words.pop().context("expected the output last")?;
        let is_shown = page.contains(&format!("(pictures/{output})"));
        let mut command = tarnfall();
        for word in words {
            let scene = Some(scratch.join(word)).filter(|path| path.is_file());
            command.arg(found(word).or(scene).unwrap_or(word.into()));
        }
        let folder = if is_shown { &root.join("docs/pictures") } else { scratch };
        succeed(command.arg(folder.join(output)))?;
    }
    Ok(())
}

/// What is in double quotes is one word.
fn words_of(line: &str) -> Vec<&str> {
    let parts = line.split('"').zip([false, true].into_iter().cycle());
    parts
        .flat_map(
            |(part, is_quoted)| {
                if is_quoted { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}
