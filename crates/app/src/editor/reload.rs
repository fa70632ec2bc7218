//! Follows a scene file as it is saved in a text editor.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use toml::{Table, Value};

use super::Editor;
use super::steps::{STEPS, name_of};
use crate::cli::InputArguments;
use crate::scene::{Draft, Kind, SceneFile};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct Watch {
    path: PathBuf,
    arguments: InputArguments,
    stamp: Option<Stamp>,
    polled: Instant,
}

#[derive(PartialEq)]
struct Stamp {
    modified: SystemTime,
    bytes: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self { modified: metadata.modified().ok()?, bytes: metadata.len() })
    }
}

impl Watch {
    pub fn of(file: &SceneFile, arguments: &InputArguments) -> Option<Self> {
        let path = file.origin.path.clone();
        let watch = Self {
            stamp: Stamp::of(&path),
            path,
            arguments: arguments.clone(),
            polled: Instant::now(),
        };
        matches!(file.origin.kind, Kind::SceneFile).then_some(watch)
    }

    fn has_changed(&mut self) -> bool {
        if self.polled.elapsed() < POLL_INTERVAL {
            return false;
        }
        self.polled = Instant::now();
        // Some editors take the file away, or empty it, for a moment.
        let stamp = Stamp::of(&self.path)
            .filter(|stamp| stamp.bytes > 0 && Some(stamp) != self.stamp.as_ref());
        stamp.map(|stamp| self.stamp = Some(stamp)).is_some()
    }
}

impl Editor {
    pub(super) fn reload_if_changed(&mut self) {
        let Some(watch) = &mut self.watch else { return };
        if !watch.has_changed() {
            return;
        }
        match SceneFile::open(&watch.arguments, self.file.origin.opening) {
            Ok(file) => {
                self.end_gesture();
                self.draft = merged(&self.saving.saved, &file.draft, &self.draft);
                self.reloading = Some(file.draft.clone());
                self.file = file;
                self.problem = None;
                self.end_gesture();
            }
            Err(error) => self.complain(&error),
        }
    }

    /// Once a reloaded draft has built, the file is what edits are measured from.
    pub(super) fn finish_reload(&mut self) {
        let is_built = self.is_caught_up();
        if let Some(draft) = self.reloading.take_if(|_| is_built) {
            self.saving.saved = draft;
            self.news.push(format!("reloaded {}", self.file.name()));
        }
    }
}

/// `edited`, with each change that turned the file from `old` to `new`. Where both changed the
/// steps, the file's are followed by those that were added in the window.
fn merged(old: &Draft, new: &Draft, edited: &Draft) -> Draft {
    let mut draft =
        Draft { table: merged_table(&old.table, &new.table, &edited.table), ..edited.clone() };
    let is_added = |step: &&Value| {
        let mut known = [old.list(STEPS), draft.list(STEPS)].into_iter().flatten();
        name_of(step).is_some() && known.all(|it| name_of(it) != name_of(step))
    };
    let added = Vec::from_iter(edited.list(STEPS).iter().filter(is_added).cloned());
    if !added.is_empty() {
        draft.set(STEPS, [draft.list(STEPS), &added].concat());
    }
    draft
}

fn merged_table(old: &Table, new: &Table, edited: &Table) -> Table {
    let value = |key: &String| match (old.get(key), new.get(key), edited.get(key)) {
        (old, new, edited) if old == new => edited.cloned(),
        (Some(Value::Table(old)), Some(Value::Table(new)), Some(Value::Table(edited)))
            if old.get("kind") == new.get("kind") && old.get("kind") == edited.get("kind") =>
        {
            Some(merged_table(old, new, edited).into())
        }
        (_, new, _) => new.cloned(),
    };
    new.keys().chain(edited.keys()).filter_map(|key| Some((key.clone(), value(key)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reload_keeps_what_was_done_in_the_window() {
        let draft = |text: &str| Draft { table: text.parse().unwrap(), ..Draft::default() };
        let old = draft(
            "sun = { azimuth = 1, elevation = 2 }\nwater = {}\nterrain.steps = [{ seed = 1 }]",
        );
        let new = draft("sun = { azimuth = 5, elevation = 2 }\nterrain.steps = [{ seed = 2 }]");
        let edited = draft(
            "sun = { azimuth = 1, elevation = 9 }\nwater = {}\nterrain.steps = [{ seed = 1 }, { name = 'sculpt 1' }]",
        );
        let expected = draft(
            "sun = { azimuth = 5, elevation = 9 }\nterrain.steps = [{ seed = 2 }, { name = 'sculpt 1' }]",
        );
        assert_eq!(merged(&old, &new, &edited).table, expected.table);
    }
}
