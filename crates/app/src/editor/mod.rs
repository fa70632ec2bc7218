//! A scene being edited. It knows nothing of windows.
//!
//! Tools and panels change only the [`Draft`]. The scene follows it: at once for curves and brush
//! work, and in the background for the rest.

mod handles;
mod keys;
mod painting;
mod placing;
mod planting;
mod recovery;
mod reload;
mod saving;
mod sketch;
mod task;
#[cfg(test)]
pub mod tests;
mod tool;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tarnfall_scene::{Blueprint, Draft, InputKind, Reporter, Revision, Scene};
use tarnfall_terrain::Window;
use tarnfall_world::History;

pub use handles::{OwnedHandle, Owner};
pub use keys::KeyChange;
pub use task::{Messages, Task};
pub use tool::{Outline, Tool};
pub use tools::{Press, Tools};

use crate::cli::{InputArguments, PictureArguments};
use crate::failure;
use recovery::Recovery;
use reload::Watch;
use saving::Saving;

const HISTORY_BYTES: usize = 256 << 20;
/// About what a parsed scene takes for each byte of its text.
const BYTES_PER_CHARACTER: usize = 12;
/// A rebuild that is younger may finish though it is outdated, so that a slider shows its effect.
const GRACE_PERIOD: Duration = Duration::from_millis(600);

pub struct Editor {
    /// What the user wants.
    pub draft: Draft,
    /// The last draft that could be built.
    pub scene: Arc<Scene>,
    /// Why the last change was refused. It stays until the next one works.
    pub problem: Option<String>,
    /// Things to tell the user once.
    pub news: Messages,
    /// The draft at the end of the last gesture.
    committed: Draft,
    history: History<Draft>,
    /// Knows the scene's text as it is now, to place errors in.
    blueprint: Blueprint,
    rebuild: Option<Rebuild>,
    update: Option<Update>,
    saving: Saving,
    recovery: Recovery,
    watch: Option<Watch>,
    /// The file's own draft, while the scene catches up with it.
    reloading: Option<Draft>,
}

struct Rebuild {
    draft: Draft,
    task: Task<Result<Revision>>,
}

/// The scene has changed since it was last drawn.
pub struct Update {
    pub heights: Option<Window>,
}

impl Editor {
    pub fn open(
        input: &InputArguments,
        picture: &PictureArguments,
        reporter: &dyn Reporter,
    ) -> Result<Self> {
        Self::open_with(input, picture, recovery::usual_folder(), reporter)
    }

    /// Unsaved work is kept in `recovery_folder`.
    fn open_with(
        input: &InputArguments,
        picture: &PictureArguments,
        recovery_folder: Option<PathBuf>,
        reporter: &dyn Reporter,
    ) -> Result<Self> {
        let options = picture.load_options(true);
        let scene = Scene::build(input.open(options.clone(), reporter)?, reporter)?;
        let blueprint = scene.blueprint().clone();
        let (saving, news) = (Saving::of(&blueprint), Messages::default());
        if blueprint.kind() == InputKind::World && saving.path.is_none() {
            news.push("opened read-only; Save will ask for another name");
        }
        Ok(Self {
            draft: blueprint.draft.clone(),
            committed: blueprint.draft.clone(),
            history: History::new(HISTORY_BYTES),
            recovery: Recovery::of(&blueprint, recovery_folder),
            watch: Watch::of(&blueprint, input, options),
            problem: None,
            rebuild: None,
            reloading: None,
            update: None,
            scene: Arc::new(scene),
            blueprint,
            saving,
            news,
        })
    }

    /// Brings the scene up to the draft, and collects background work. It does not wait.
    pub fn catch_up(&mut self) {
        self.reload_if_changed();
        if let Some(Rebuild { draft, task }) = self.rebuild.take_if(|it| it.task.is_finished()) {
            let is_wanted = draft == self.draft && !task.is_cancelled();
            match task.wait() {
                Err(_) if !is_wanted => {}
                revision => self.take(revision),
            }
        }
        match &self.rebuild {
            Some(it) if it.draft != self.draft && it.task.age() > GRACE_PERIOD => it.task.cancel(),
            None if self.draft != *self.scene.draft() => self.revise(),
            _ => {}
        }
        self.finish_reload();
        self.scene.report_faults(&self.news);
        self.attend_to_saving();
        self.attend_to_recovery();
    }

    pub fn is_caught_up(&self) -> bool {
        self.rebuild.is_none() && self.draft == *self.scene.draft()
    }

    /// The share done of a rebuild in the background, if there is one.
    pub fn rebuild_share(&self) -> Option<f32> {
        self.rebuild.as_ref().map(|rebuild| rebuild.task.share_done())
    }

    /// Goes back to the scene that is on screen.
    pub fn cancel_rebuild(&mut self) {
        self.rebuild.iter().for_each(|rebuild| rebuild.task.cancel());
        self.withdraw();
    }

    pub fn has_update(&self) -> bool {
        self.update.is_some() || !self.news.is_empty()
    }

    pub fn take_update(&mut self) -> Option<Update> {
        self.update.take()
    }

    /// Makes all that has changed since the last call one step to undo.
    pub fn end_gesture(&mut self) {
        if self.draft == self.committed {
            return;
        }
        let before = std::mem::replace(&mut self.committed, self.draft.clone());
        let [old, new] = [&before.brushwork, &self.draft.brushwork];
        let keys = BYTES_PER_CHARACTER * before.keys.to_text().map_or(0, |text| text.len());
        let bytes = keys + old.bytes_beyond(new).max(new.bytes_beyond(old));
        self.history.record(before, bytes);
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    fn travel(&mut self, way: fn(&mut History<Draft>, &mut Draft) -> bool) {
        self.end_gesture();
        way(&mut self.history, &mut self.committed);
        self.draft = self.committed.clone();
        self.catch_up();
    }

    fn revise(&mut self) {
        let (scene, blueprint) =
            (self.scene.clone(), self.blueprint.with_draft(self.draft.clone()));
        if scene.is_quick_to_become(&self.draft) {
            return self.take(scene.revised(&blueprint, &self.news).map_err(Into::into));
        }
        let task =
            Task::start(&self.news, move |reporter| Ok(scene.revised(&blueprint, reporter)?));
        self.rebuild = Some(Rebuild { draft: self.draft.clone(), task });
    }

    fn take(&mut self, revision: Result<Revision>) {
        match revision {
            Ok(Revision { scene, changed }) => {
                let earlier = self.update.take().and_then(|update| update.heights);
                let heights = earlier.into_iter().chain(changed).reduce(Window::union);
                (self.scene, self.update, self.problem) =
                    (Arc::new(scene), Some(Update { heights }), None);
            }
            Err(error) => {
                self.complain(&error);
                self.withdraw();
            }
        }
    }

    /// Takes back a draft that will not be built.
    fn withdraw(&mut self) {
        if self.committed == self.draft && self.draft != *self.scene.draft() {
            self.history.undo(&mut self.committed);
        }
        self.recovery.spare_the_old_file();
        (self.draft, self.reloading) = (self.scene.draft().clone(), None);
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        let text = failure::message(error);
        if self.problem.as_ref() != Some(&text) {
            eprintln!("error: {text}");
        }
        self.problem = Some(text);
    }
}
