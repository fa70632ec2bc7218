//! The files that a world holds, written out where readers can open them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tarnfall_formats::Scratch;

use super::names::{PortableNames, endings, last_part, stem};
use crate::error::{Problem, Result};

/// Files' bytes, by their names.
pub type Attachments = BTreeMap<String, Arc<[u8]>>;

#[derive(Default)]
pub struct Unpacked {
    /// By the world's own name for each.
    paths: BTreeMap<String, PathBuf>,
    /// Those names as scene text gives them.
    pub portable: PortableNames,
    _folder: Option<Scratch>,
}

impl Unpacked {
    pub fn new(attachments: &Attachments) -> Result<Self> {
        if attachments.is_empty() {
            return Ok(Self::default());
        }
        let parent = std::env::temp_dir();
        let folder = Scratch::folder_in(&parent).map_err(|error| Problem::io(&parent, error))?;
        let mut numbers: BTreeMap<&str, usize> = BTreeMap::new();
        let mut paths = BTreeMap::new();
        for (name, bytes) in attachments {
            let next = numbers.len();
            let number = *numbers.entry(stem(name)).or_insert(next);
            let path = folder.path().join(format!("{number}-{}", harmless(name)));
            fs::write(&path, bytes).map_err(|error| Problem::io(&path, error))?;
            paths.insert(name.clone(), path);
        }
        let portable = PortableNames::of(attachments.keys().map(String::as_str));
        Ok(Self { paths, portable, _folder: Some(folder) })
    }

    /// Of the file that has this name, or this portable name.
    pub fn path_of(&self, name: &str) -> Option<&Path> {
        let renamed = || self.paths.iter().find(|(own, _)| self.portable.get(own) == name);
        self.paths.get(name).or_else(|| Some(renamed()?.1)).map(PathBuf::as_path)
    }

    /// The world's name for the file at `path`, if that is one of these.
    pub fn name_at(&self, path: &Path) -> Option<&str> {
        self.paths.iter().find(|(_, own)| *own == path).map(|(name, _)| name.as_str())
    }
}

/// A name may be any text, so none of it is trusted as a path.
fn harmless(name: &str) -> String {
    let letters = last_part(stem(name)).chars().filter(char::is_ascii_alphanumeric);
    let endings = String::from_iter(endings(name).bytes().map(|byte| match byte {
        b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("_{byte:02x}"),
    }));
    String::from_iter(letters.take(40)) + &endings[endings.len().saturating_sub(190)..]
}
