//! Follows a scene file as it is saved in a text editor.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use toml::Table;

use super::Editor;
use super::merge::merged;
use crate::cli::InputArguments;
use crate::scene::{Kind, SceneFile};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct Watch {
    path: PathBuf,
    arguments: InputArguments,
    /// The keys of the last version that could be built.
    known: Table,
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
            known: file.draft.table.clone(),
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
                let table = merged(&watch.known, &file.draft.table, &self.draft.table);
                self.end_gesture();
                self.draft.table = table;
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
            self.watch.iter_mut().for_each(|watch| watch.known.clone_from(&draft.table));
            if self.saving.path.is_none() {
                self.saving.saved = draft;
            }
            self.news.push(format!("reloaded {}", self.file.name()));
        }
    }
}
