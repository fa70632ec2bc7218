//! The licences of the crates inside a program, with their texts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::dist::output_of;
use crate::{cargo, target_folder, workspace_root};

/// Parts of the names of files that hold licences, those of bundled fonts and C code too.
const NAMES: [&str; 7] =
    ["licen", "copying", "copyright", "notice", "ofl", "ufl", "hack-regular.txt"];

pub fn of(package: &str) -> Result<String> {
    let sources = target_folder().join("dist/sources");
    output_of(cargo().args(["vendor", "--locked", "--quiet", "--versioned-dirs"]).arg(&sources))?;
    let mut command = cargo();
    command.args(["tree", "--locked", "--package", package, "--edges", "normal,no-proc-macro"]);
    let tree = output_of(command.args(["--prefix", "none", "--format", "{p}: {l}; {r}"]))?;
    let others = tree.lines().filter(|line| !line.starts_with("tarnfall"));
    let lines: BTreeSet<&str> = others.map(|line| line.trim_end_matches(" (*)")).collect();

    let mut users_by_text: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for line in &lines {
        let name = line.split(':').next().unwrap_or_default().replace(" v", "-");
        for path in licence_files(&sources.join(&name))? {
            let text = String::from_utf8_lossy(&fs::read(path)?).trim().to_owned();
            users_by_text.entry(text).or_default().insert(name.clone());
        }
    }
    let mut notices = format!(
        "Tarnfall contains these crates. The licence texts that they ship follow; for a crate that\n\
         ships none, the standard text of its licence applies.\n\n{}\n",
        Vec::from_iter(lines).join("\n")
    );
    let epsg = fs::read_to_string(workspace_root().join("crates/formats/data/NOTICE-EPSG.txt"))?;
    users_by_text.entry(epsg.trim().into()).or_default().insert("tarnfall-formats".into());
    for (text, users) in users_by_text {
        write!(notices, "\n{:=<79}\n{}\n\n{text}\n", "", Vec::from_iter(users).join(", "))?;
    }
    Ok(notices)
}

fn licence_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_text = path
            .extension()
            .is_none_or(|it| !["rs", "c", "h", "toml"].map(AsRef::as_ref).contains(&it));
        if path.is_dir() {
            found.extend(licence_files(&path)?);
        } else if is_text
            && NAMES.iter().any(|part| name.starts_with(part) || name.contains("-licen"))
        {
            found.push(path);
        }
    }
    Ok(found)
}
