//! The images and shaders of a scene, kept inside its world so that it stands alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tarnfall_world::Contents;
use tempfile::TempDir;

type Attachments = BTreeMap<String, Arc<[u8]>>;

/// Reads each file, and the world file beside it that places it on a map. For one that has gone it
/// takes what is `known`.
pub fn pack(files: &BTreeMap<String, PathBuf>, known: &Attachments) -> Result<Attachments> {
    let mut attachments = BTreeMap::new();
    for (name, path) in files {
        let (stem, extension) = split(name);
        if !path.exists() && known.contains_key(name) {
            let kept = known.iter().filter(|(other, _)| split(other).0 == stem);
            attachments.extend(kept.map(|(name, bytes)| (name.clone(), bytes.clone())));
            continue;
        }
        let advice = || format!("the world needs a copy of {}; put it back", path.display());
        attachments.insert(name.clone(), fs::read(path).with_context(advice)?.into());
        let ends: String = extension.chars().take(1).chain(extension.chars().last()).collect();
        for beside in [format!("{ends}w"), format!("{extension}w"), "wld".into(), "prj".into()] {
            let spellings = [beside.to_lowercase(), beside.to_uppercase()];
            let bytes = spellings.iter().find_map(|it| fs::read(path.with_extension(it)).ok());
            attachments.extend(bytes.map(|it| (format!("{stem}.{}", spellings[0]), it.into())));
        }
    }
    Ok(attachments)
}

/// Writes them to a folder of their own, and notes in `files` where each is.
pub fn unpack(
    contents: &Contents,
    files: &mut BTreeMap<String, PathBuf>,
) -> Result<Option<TempDir>> {
    if contents.attachments.is_empty() {
        return Ok(None);
    }
    let folder = TempDir::new().context("there is nowhere to unpack the world's images")?;
    let mut numbers: BTreeMap<&str, usize> = BTreeMap::new();
    for (name, bytes) in &contents.attachments {
        // A name may be any text, so none of it is trusted as a path.
        let ((stem, extension), next) = (split(name), numbers.len());
        let plain = |text: &str| {
            String::from_iter(text.chars().filter(char::is_ascii_alphanumeric).take(40))
        };
        let shown = plain(stem.rsplit(['/', '\\']).next().unwrap_or_default());
        let number = numbers.entry(stem).or_insert(next);
        let path = folder.path().join(Path::new(&format!("{number}-{shown}.{}", plain(extension))));
        fs::write(&path, bytes).with_context(|| path.display().to_string())?;
        files.insert(name.clone(), path);
    }
    Ok(Some(folder))
}

fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(_, end)| !end.contains(['/', '\\'])).unwrap_or((name, ""))
}
