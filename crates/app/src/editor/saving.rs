//! Saves, in the background.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tarnfall_export::Format;
use tarnfall_render::Camera;
use tarnfall_scene::{Blueprint, Draft};
use tarnfall_world::World;

use super::{Editor, Task};

pub(super) struct Saving {
    /// The world that a plain save goes to.
    pub path: Option<PathBuf>,
    /// What the user's file holds.
    pub saved: Draft,
    /// Away while a save runs.
    world: Option<World>,
    waiting: Option<Request>,
    running: Option<Task<Outcome>>,
}

struct Request {
    path: PathBuf,
    camera: Camera,
}

struct Outcome {
    world: Option<World>,
    saved: Result<Draft>,
}

impl Saving {
    pub fn of(blueprint: &Blueprint) -> Self {
        let world = blueprint.take_world();
        let path = world.as_ref().map(|world| world.path().to_owned());
        Self { path, saved: blueprint.draft.clone(), world, waiting: None, running: None }
    }
}

impl Editor {
    pub fn has_unsaved_work(&self) -> bool {
        self.draft != self.saving.saved || !self.sculpting.is_empty()
    }

    pub fn is_saving(&self) -> bool {
        self.saving.waiting.is_some() || self.saving.running.is_some()
    }

    /// Saving or exporting.
    pub fn is_writing(&self) -> bool {
        self.is_saving() || self.is_exporting()
    }

    pub fn save_path(&self) -> Option<&Path> {
        self.saving.path.as_deref()
    }

    /// Saves as soon as the scene has caught up. The world will open at `camera`.
    pub fn save_as(&mut self, mut path: PathBuf, camera: Camera) -> Result<()> {
        // Only a world is ever written, so no name can make it replace a DEM.
        if Format::extension_of(&path) != Some("tarn") {
            path.add_extension("tarn");
            ensure!(
                !path.exists(),
                "{}: this exists; pick it by its whole name to replace it",
                path.display()
            );
        }
        self.saving.waiting = Some(Request { path, camera });
        self.catch_up();
        Ok(())
    }

    /// Lets another editor write the world at `path`, if this one holds it. A later save from this
    /// one must ask for a name.
    pub fn release_world(&mut self, path: &Path) {
        if self.saving.path.take_if(|own| is_same_file(own, path)).is_some() {
            self.saving.world = None;
        }
    }

    /// Waits for what is being written.
    pub(super) fn finish_saving(&mut self) {
        if let Some(task) = self.saving.running.take() {
            self.note_saved(task.wait());
        }
        self.finish_exports();
    }

    pub(super) fn attend_to_saving(&mut self) {
        if let Some(task) = self.saving.running.take_if(|task| task.is_finished()) {
            self.note_saved(task.wait());
        }
        let is_ready = self.is_caught_up() && self.saving.running.is_none();
        if let Some(request) = self.saving.waiting.take_if(|_| is_ready) {
            let (scene, mut world) = (self.scene.clone(), self.saving.world.take());
            self.saving.running = Some(Task::start(&self.news, move |reporter| {
                let saved = scene.save(&request.path, request.camera, &mut world, reporter);
                Outcome { world, saved: saved.map(|()| scene.draft().clone()).map_err(Into::into) }
            }));
        }
    }

    fn note_saved(&mut self, Outcome { world, saved }: Outcome) {
        match saved {
            Ok(draft) => {
                let path = world.as_ref().map(|world| world.path().to_owned()).unwrap_or_default();
                self.news.push(format!("saved {}", path.display()));
                self.recovery.follow_world(&path);
                (self.saving.saved, self.saving.path, self.problem) = (draft, Some(path), None);
            }
            Err(error) => self.complain(&error.context("not saved")),
        }
        self.saving.world = world;
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first
        .canonicalize()
        .is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}
