//! Tells the files that an earlier export wrote from those that somebody has changed since.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use twox_hash::XxHash3_64;

use super::manifest::{self, Manifest};

/// Stands for the manifest's own checksum while that is worked out.
const BLANK: &str = "----------------";

/// What has become of a file that a manifest lists.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    AsWritten,
    Changed,
}

#[derive(Deserialize)]
struct Earlier {
    generator: String,
    files: Vec<String>,
    #[serde(default)]
    checksums: BTreeMap<String, String>,
}

pub fn of_file(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 18, File::open(path)?);
    let mut hasher = XxHash3_64::new();
    loop {
        let bytes = reader.fill_buf()?;
        if bytes.is_empty() {
            return Ok(format!("{:016x}", hasher.finish()));
        }
        hasher.write(bytes);
        let count = bytes.len();
        reader.consume(count);
    }
}

/// The text of `manifest`, which is given its own checksum.
pub fn sealed(manifest: &mut Manifest) -> serde_json::Result<String> {
    let mut text_with = |own: String| {
        manifest.checksums.insert(manifest::FILE.into(), own);
        serde_json::to_string_pretty(manifest).map(|text| text + "\n")
    };
    let own = of_text(&text_with(BLANK.into())?);
    text_with(own)
}

/// Each file that the manifest in `root` lists and that is still there, if that manifest is ours. No
/// name may lead out of the folder.
pub fn earlier_files(root: &Path) -> BTreeMap<PathBuf, State> {
    let text = fs::read_to_string(root.join(manifest::FILE)).unwrap_or_default();
    let earlier = serde_json::from_str(&text).ok();
    let Some(earlier) = earlier.filter(|own: &Earlier| own.generator == manifest::GENERATOR) else {
        return BTreeMap::new();
    };
    let real_root = root.canonicalize().unwrap_or_default();
    let state = |name: &str| {
        let path = root.join(name);
        let is_plain =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let is_inside = path.canonicalize().is_ok_and(|real| real.starts_with(&real_root));
        (is_plain && is_inside && path.is_file()).then_some(())?;
        let is_same = earlier.checksums.get(name).is_some_and(|listed| match name {
            manifest::FILE => of_text(&text.replace(listed, BLANK)) == *listed,
            _ => of_file(&path).is_ok_and(|found| found == *listed),
        });
        Some((path, if is_same { State::AsWritten } else { State::Changed }))
    };
    earlier.files.par_iter().map(String::as_str).chain([manifest::FILE]).filter_map(state).collect()
}

fn of_text(text: &str) -> String {
    format!("{:016x}", XxHash3_64::oneshot(text.as_bytes()))
}
