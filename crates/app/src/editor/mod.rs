//! A scene being edited. It knows nothing of windows.
//!
//! Tools and panels change only the [`Draft`]. The scene follows it on another thread, which may
//! have to read tiles. A quick change still shows in the same frame.

mod exporting;
mod handles;
mod keys;
mod latest;
mod objects;
mod painting;
mod placing;
mod presets;
mod recovery;
mod reload;
mod saving;
mod selection;
mod shore;
mod sketch;
mod task;
#[cfg(test)]
pub mod tests;
mod tool;
mod tools;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use tarnfall_scene::{Blueprint, Draft, InputKind, Reporter, Revision, Scene};
use tarnfall_terrain::{Dab, Sculpt, Window};
use tarnfall_world::History;

pub use exporting::{Job, Output};
pub use handles::{OwnedHandle, Owner};
pub use keys::KeyChange;
pub use latest::{Latest, Same};
pub use presets::Presets;
pub use selection::Selection;
pub use task::{Messages, Task};
pub use tool::{Outline, Settings, Tool};
pub use tools::{Press, Tools};

use crate::cli::{InputArguments, PictureArguments};
use crate::failure;
use exporting::Photographer;
use recovery::Recovery;
use reload::Watch;
use saving::Saving;

const HISTORY_BYTES: usize = 256 << 20;
/// About what a parsed scene takes for each byte of its text.
const BYTES_PER_CHARACTER: usize = 12;
/// A rebuild that is younger may finish though it is outdated, so that a slider shows its effect.
const GRACE_PERIOD: Duration = Duration::from_millis(600);
/// How long a frame waits for a rebuild that it has started.
const FRAME_WAIT: Duration = Duration::from_millis(15);
/// A rebuild that is younger shows no progress, which would only flicker.
const UNSEEN_AGE: Duration = Duration::from_millis(200);

pub struct Editor {
    /// What the user wants.
    pub draft: Draft,
    /// The last draft that could be built.
    pub scene: Arc<Scene>,
    /// A coarse scene that is shown in its place while a slow one is built.
    preview: Option<Arc<Scene>>,
    /// Why the last change was refused. It stays until the next one works.
    pub problem: Option<String>,
    /// Things to tell the user once.
    pub news: Messages,
    /// What the scene's build said. It waits for the gesture's end, since a half-drawn shape is often amiss.
    remarks: Messages,
    /// What has been exported since it was opened, from the oldest.
    pub outputs: Vec<Output>,
    photographer: Photographer,
    /// The draft at the end of the last gesture.
    committed: Draft,
    history: History<Draft>,
    /// Knows the scene's text as it is now, to place errors in.
    blueprint: Blueprint,
    rebuild: Option<Rebuild>,
    /// Dabs that are not yet in the draft, since they must read the ground first.
    sculpting: Vec<(Vec<Dab>, Sculpt)>,
    /// Whether a gesture ends as soon as they are.
    is_gesture_ending: bool,
    update: Option<Update>,
    saving: Saving,
    recovery: Recovery,
    watch: Option<Watch>,
    /// The file's own draft, while the scene catches up with it.
    reloading: Option<Draft>,
}

struct Rebuild {
    draft: Draft,
    /// How many entries of the editor's `sculpting` it adds to that.
    sculpted: usize,
    task: Task<Result<Revision>>,
    remarks: Messages,
    /// Whether its draft ended a gesture, so that its remarks hold whatever has followed.
    is_committed: bool,
    preview: Arc<OnceLock<Arc<Scene>>>,
}

impl Rebuild {
    fn has_had_its_turn(&self) -> bool {
        self.preview.get().is_some() || self.task.age() > GRACE_PERIOD
    }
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
            outputs: Vec::new(),
            photographer: Photographer::new(picture.device_options()),
            preview: None,
            problem: None,
            remarks: Messages::quiet(),
            rebuild: None,
            sculpting: Vec::new(),
            is_gesture_ending: false,
            reloading: None,
            update: None,
            scene: Arc::new(scene),
            blueprint,
            saving,
            news,
        })
    }

    /// Brings the scene up to the draft, and collects background work. It waits a moment at most.
    pub fn catch_up(&mut self) {
        self.reload_if_changed();
        self.collect_rebuild();
        match &self.rebuild {
            Some(rebuild) if rebuild.draft != self.draft && rebuild.has_had_its_turn() => {
                rebuild.task.cancel()
            }
            None if !self.is_caught_up() => self.revise(),
            None => self.show_preview(None),
            _ => {}
        }
        self.finish_reload();
        self.tell_remarks();
        self.scene.report_faults(&self.news);
        self.attend_to_saving();
        self.attend_to_exports();
        self.attend_to_recovery();
    }

    pub fn is_caught_up(&self) -> bool {
        self.rebuild.is_none() && self.sculpting.is_empty() && self.draft == *self.scene.draft()
    }

    /// Has `dabs` shape the ground, unless that is about to be replaced.
    fn sculpt(&mut self, dabs: Vec<Dab>, tool: Sculpt) {
        if self.draft == *self.scene.draft() {
            self.sculpting.push((dabs, tool));
        }
    }

    /// The share done of a rebuild in the background, if there is one.
    pub fn rebuild_share(&self) -> Option<f32> {
        let task = &self.rebuild.as_ref()?.task;
        (task.age() > UNSEEN_AGE).then(|| task.share_done())
    }

    /// Goes back to the scene that is on screen.
    pub fn cancel_rebuild(&mut self) {
        self.rebuild.iter().for_each(|rebuild| rebuild.task.cancel());
        self.withdraw();
    }

    /// The scene, or its preview while that is newer.
    pub fn shown(&self) -> &Arc<Scene> {
        self.preview.as_ref().unwrap_or(&self.scene)
    }

    pub fn has_update(&self) -> bool {
        self.update.is_some() || !self.news.is_empty()
    }

    pub fn take_update(&mut self) -> Option<Update> {
        self.update.take()
    }

    /// Makes all that has changed since the last call one step to undo.
    pub fn end_gesture(&mut self) {
        self.is_gesture_ending = !self.sculpting.is_empty();
        if self.is_gesture_ending || self.draft == self.committed {
            return;
        }
        let before = std::mem::replace(&mut self.committed, self.draft.clone());
        let [old, new] = [&before.brushwork, &self.draft.brushwork];
        let keys = BYTES_PER_CHARACTER * before.keys.to_text().map_or(0, |text| text.len());
        let bytes = keys + old.bytes_beyond(new).max(new.bytes_beyond(old));
        self.history.record(before, bytes);
        if let Some(rebuild) = &mut self.rebuild {
            rebuild.is_committed |= rebuild.draft == self.draft;
        }
        self.tell_remarks();
    }

    fn tell_remarks(&self) {
        if !self.remarks.is_empty() && self.committed == *self.scene.draft() {
            self.remarks.take().into_iter().for_each(|text| self.news.push(text));
        }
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
        self.drop_sculpting();
        self.end_gesture();
        way(&mut self.history, &mut self.committed);
        self.draft = self.committed.clone();
        self.catch_up();
    }

    fn revise(&mut self) {
        let scene = self.scene.clone();
        let mut blueprint = self.blueprint.with_draft(self.draft.clone());
        // Dabs act on the ground of the scene's own draft, so any other change goes first.
        let is_own = self.draft == *scene.draft();
        let sculpting = if is_own { self.sculpting.clone() } else { Vec::new() };
        let sculpted = sculpting.len();
        let preview = Arc::new(OnceLock::new());
        let slot = preview.clone();
        let remarks = Messages::quiet();
        let task = Task::start(&remarks, move |reporter| {
            if let Some(coarse) = scene.preview(&blueprint) {
                slot.get_or_init(|| Arc::new(coarse));
            }
            for (dabs, tool) in &sculpting {
                scene.sculpt(&mut blueprint.draft, dabs, *tool)?;
            }
            Ok(scene.revised(&blueprint, reporter)?)
        });
        task.finishes_within(FRAME_WAIT);
        let (draft, is_committed) = (self.draft.clone(), self.draft == self.committed);
        self.rebuild = Some(Rebuild { draft, sculpted, task, remarks, is_committed, preview });
        self.collect_rebuild();
    }

    fn collect_rebuild(&mut self) {
        if let Some(preview) = self.rebuild.as_ref().and_then(|rebuild| rebuild.preview.get()) {
            self.show_preview(Some(preview.clone()));
        }
        let finished = self.rebuild.take_if(|rebuild| rebuild.task.is_finished());
        let Some(Rebuild { draft, sculpted, task, remarks, is_committed, .. }) = finished else {
            return;
        };
        let is_wanted = draft == self.draft && !task.is_cancelled();
        let revision = task.wait();
        if !is_wanted && (revision.is_err() || sculpted > 0) {
            return;
        }
        if revision.is_ok() {
            if is_committed {
                remarks.take().into_iter().for_each(|text| self.news.push(text));
            }
            self.remarks = remarks;
        }
        self.take(revision);
        self.tell_remarks();
        if sculpted > 0 {
            self.sculpting.drain(..sculpted.min(self.sculpting.len()));
            self.draft = self.scene.draft().clone();
            if self.is_gesture_ending {
                self.end_gesture();
            }
        }
    }

    fn show_preview(&mut self, preview: Option<Arc<Scene>>) {
        if self.preview.as_ref().map(Arc::as_ptr) != preview.as_ref().map(Arc::as_ptr) {
            self.preview = preview;
            self.update = Some(Update { heights: None });
        }
    }

    /// Gives up the dabs that are not yet in the draft.
    fn drop_sculpting(&mut self) {
        self.sculpting.clear();
        if let Some(rebuild) = self.rebuild.as_ref().filter(|rebuild| rebuild.sculpted > 0) {
            rebuild.task.cancel();
        }
    }

    fn take(&mut self, revision: Result<Revision>) {
        match revision {
            Ok(Revision { scene, changed }) => {
                let earlier = self.update.take().and_then(|update| update.heights);
                let heights = earlier.into_iter().chain(changed).reduce(Window::union);
                self.scene = Arc::new(scene);
                self.update = Some(Update { heights });
                (self.problem, self.preview) = (None, None);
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
        self.drop_sculpting();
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
