//! Writes a scene file. What text cannot hold stays in the world that it came from.

use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::Path;

use crate::blueprint::Blueprint;
use crate::error::{Error, Problem, Result};
use crate::origin::{InputKind, names};
use crate::report::Reporter;
use crate::schema::values::FileName;

impl Blueprint {
    /// Its keys as a scene file. A file with an absolute name is named from the working folder.
    pub fn to_text(&self) -> Result<String, Error> {
        let rename = |name: &FileName| match Path::new(name.as_str()).is_absolute() {
            true => self.name_from(name, Path::new(".")),
            false => name.as_str().into(),
        };
        self.blaming(|| Ok(self.draft.keys.with_files_renamed(&rename)?.to_text()?))
    }

    /// How a scene file in `folder` calls one of its files.
    fn name_from(&self, name: &FileName, folder: &Path) -> String {
        let files = &self.origin.files;
        match files.locate(name) {
            Ok(path) if files.held.name_at(&path).is_some() => {
                files.held.portable.get(name.as_str())
            }
            Ok(path) => names::relative_name(&path, folder),
            // Its world lacks it, and the text must not lead to a file that the world could not reach.
            Err(_) => names::last_part(name.as_str()).into(),
        }
    }
}

/// Fails, unless it is forced, if a scene file at `path` is not as Tarnfall wrote it.
pub fn spare_edited(path: &Path, force: bool) -> Result<()> {
    let is_users = |old: Vec<u8>| !old.is_empty() && !is_as_written(&String::from_utf8_lossy(&old));
    if !force && std::fs::read(path).is_ok_and(is_users) {
        return Err(Problem::ReplacesWork {
            path: path.to_owned(),
            what: "this scene file holds changes made by hand",
        });
    }
    Ok(())
}

pub fn write(path: &Path, blueprint: &Blueprint, reporter: &dyn Reporter) -> Result<()> {
    if blueprint.origin.held.as_ref().is_some_and(|held| held.is_given) {
        let advice = "a .toml cannot hold an array's heights; save a .tarn world";
        return Err(Problem::Unsuited(advice.into()));
    }
    let input = blueprint.input();
    let mut blueprint = blueprint.clone();
    let input = blueprint.name_file(input);
    let (origin, mut keys) = (&blueprint.origin, blueprint.draft.keys.clone());
    let stored = origin.stored.as_ref().map(|stored| &stored.contents);
    match (origin.kind, stored) {
        (InputKind::Heights, _) => keys.terrain.ground.source = Some(input),
        (InputKind::World, Some(it))
            if !keys.terrain.ground.is_generated()
                || !it.brushwork.is_empty()
                || !it.attachments.is_empty() =>
        {
            keys.terrain.world = Some(input);
            reporter.note(&format!(
                "its ground, brush work and files stay in {}, which `terrain.world` names",
                origin.name()
            ));
        }
        _ => {}
    }
    let mut work = blueprint.draft.brushwork.clone();
    work.frame = stored.and_then(|stored| stored.brushwork.frame);
    if !work.is_empty() && stored.is_none_or(|stored| stored.brushwork != work) {
        reporter.note("a .toml cannot hold brush work; save a world, and convert that");
    }

    let folder = path.with_file_name(".");
    let text = keys.with_files_renamed(&|name| blueprint.name_from(name, &folder))?.to_text()?;
    tarnfall_formats::write_whole(path, |file| {
        write!(file, "{}\n{text}", heading(&text)).map_err(|error| Problem::io(path, error))
    })
}

/// By which a file that nobody has changed is known, and may be replaced.
fn heading(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    format!("# Written by Tarnfall ({:08x})", hasher.finish() as u32)
}

fn is_as_written(file: &str) -> bool {
    file.split_once('\n').is_some_and(|(first, text)| first == heading(text))
}
