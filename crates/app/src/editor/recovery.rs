//! Keeps unsaved work on disk, so that it outlives a crash.
//!
//! The ground follows from the input and the draft, so only the draft is kept: in a world with no
//! ground to speak of. That is written atomically, and its lock tells a live editor from a dead one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use directories::ProjectDirs;
use glam::DVec2;
use tarnfall_scene::keys::SceneKeys;
use tarnfall_scene::{Blueprint, Draft, InputKind};
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Terrain};
use tarnfall_world::{Access, Contents, World};

use super::{Editor, Task};

/// The attachment that names the input.
const INPUT: &str = "input";
/// The attachment with the input's own scene as it was then, by which later changes to it show.
const BASE: &str = "base";

pub(super) struct Recovery {
    input: String,
    folder: Option<PathBuf>,
    /// Then the input is the world that this editor saved.
    has_saved: bool,
    world: Option<World>,
    /// The draft last kept, or tried.
    kept: Option<Draft>,
    writing: Option<Task<Result<World>>>,
    left_behind: Option<LeftBehind>,
    superseded: Option<World>,
}

/// The work of an editor that died.
struct LeftBehind {
    world: World,
    draft: Draft,
    base: SceneKeys,
}

impl Recovery {
    pub fn of(blueprint: &Blueprint, folder: Option<PathBuf>) -> Self {
        let input = match blueprint.kind() {
            InputKind::BuiltIn => blueprint.input().display().to_string(),
            _ => name_of(blueprint.input()),
        };
        let files = folder.iter().flat_map(fs::read_dir).flatten();
        let mut paths = Vec::from_iter(files.flatten().map(|entry| entry.path()));
        paths.sort();
        let left_behind = paths.iter().rev().find_map(|path| LeftBehind::read(path, &input));
        Self {
            input,
            folder,
            has_saved: false,
            world: None,
            kept: None,
            writing: None,
            left_behind,
            superseded: None,
        }
    }

    pub fn follow_world(&mut self, path: &Path) {
        (self.input, self.has_saved, self.kept) = (name_of(path), true, None);
    }

    /// The recovered draft will not be built, so it must stay on offer.
    pub fn spare_the_old_file(&mut self) {
        self.superseded = None;
    }

    fn collect(&mut self) -> Result<()> {
        self.writing.take().map_or(Ok(()), |task| task.wait().map(|world| self.world = Some(world)))
    }

    fn clear(&mut self) {
        self.world.take().into_iter().for_each(delete);
        self.kept = None;
    }
}

impl LeftBehind {
    fn read(path: &Path, input: &str) -> Option<Self> {
        let world = World::open(path, Access::Write, 0).ok()?;
        let contents = world.contents().ok()?;
        (**contents.attachments.get(INPUT)? == *input.as_bytes()).then_some(())?;
        let draft = Draft { keys: contents.scene?.parse().ok()?, brushwork: contents.brushwork };
        let base =
            str::from_utf8(contents.attachments.get(BASE)?).ok()?.parse().unwrap_or_default();
        Some(Self { world, draft, base })
    }
}

impl Editor {
    /// How old the unsaved work is, if an earlier editor of this input left any.
    pub fn age_of_recoverable_work(&self) -> Option<Duration> {
        let written = fs::metadata(self.recovery.left_behind.as_ref()?.world.path())
            .and_then(|it| it.modified());
        Some(written.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default())
    }

    pub fn recover(&mut self) {
        let Some(LeftBehind { world, draft, base }) = self.recovery.left_behind.take() else {
            return;
        };
        // The old file stays until the draft is known to build and has been kept anew.
        self.recovery.superseded = Some(world);
        let now = self.blueprint.own_keys().unwrap_or_else(|| base.clone());
        // Where the two cannot be joined, the work that exists nowhere else comes first.
        let keys = draft.keys.merged(&base, &now).unwrap_or(draft.keys);
        self.draft = Draft { keys, ..draft };
        self.end_gesture();
    }

    /// Leaves it for another time, unless `is_unwanted`.
    pub fn decline_recovery(&mut self, is_unwanted: bool) {
        let left = self.recovery.left_behind.take().filter(|_| is_unwanted);
        left.into_iter().for_each(|it| delete(it.world));
    }

    /// Ends in good order: the work was saved, or the user let it go.
    pub fn close(mut self) {
        self.cancel_rebuild();
        self.finish_saving();
        drop(self.recovery.collect());
        self.recovery.clear();
    }

    /// Ends after a failure, and says whether there is work to recover.
    pub fn rescue(mut self) -> Result<bool> {
        self.finish_saving();
        self.end_gesture();
        drop(self.recovery.collect());
        self.recovery.kept = None;
        self.keep_unsaved_work();
        self.recovery.collect().map(|()| self.has_unsaved_work())
    }

    pub(super) fn attend_to_recovery(&mut self) {
        if self.recovery.writing.as_ref().is_some_and(|task| !task.is_finished()) {
            return;
        }
        if let Err(error) = self.recovery.collect() {
            self.news.push(format!("unsaved work is not protected from a crash: {error:#}"));
        }
        let is_safe = self.recovery.world.is_some()
            && self.is_caught_up()
            && self.recovery.kept.as_ref() == Some(self.scene.draft());
        self.recovery.superseded.take_if(|_| is_safe).into_iter().for_each(delete);
        self.keep_unsaved_work();
    }

    fn keep_unsaved_work(&mut self) {
        let recovery = &mut self.recovery;
        if self.committed == self.saving.saved {
            return recovery.clear();
        }
        if recovery.kept.as_ref() == Some(&self.committed) {
            return;
        }
        let mut draft = recovery.kept.insert(self.committed.clone()).clone();
        let mut base = self.blueprint.own_keys().unwrap_or_default();
        if recovery.has_saved {
            let stored = |draft: Draft| self.blueprint.with_draft(draft).stored_draft();
            (draft, base) = (stored(draft), stored(self.saving.saved.clone()).keys);
        }
        let world = recovery.world.take();
        let input = recovery.input.clone();
        let folder = recovery.folder.clone();
        recovery.writing = Some(Task::start(&self.news, move |_| {
            let mut contents = Contents::default();
            (contents.scene, contents.brushwork) = (Some(draft.keys.to_text()?), draft.brushwork);
            contents.attachments.insert(INPUT.into(), input.as_bytes().into());
            contents.attachments.insert(BASE.into(), base.to_text()?.as_bytes().into());
            keep(world, folder, &contents)
        }));
    }
}

fn keep(world: Option<World>, folder: Option<PathBuf>, contents: &Contents) -> Result<World> {
    if let Some(mut world) = world {
        world.save(&world.terrain().clone(), contents)?;
        return Ok(world);
    }
    let folder = folder.context("there is no home folder")?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    let path = folder.join(format!("{}-{}.tarn", now.as_micros(), std::process::id()));
    let speck =
        Terrain::new(Heightfield::flat(Grid::new(2, 2, DVec2::ONE)?), BatchSizes::default())?;
    Ok(World::create(&path, &speck, contents)?)
}

fn delete(world: World) {
    let path = world.path().to_owned();
    drop(world);
    drop(fs::remove_file(path));
}

pub fn usual_folder() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "Tarnfall")?.data_local_dir().join("recovery"))
}

fn name_of(path: &Path) -> String {
    path.canonicalize().as_deref().unwrap_or(path).display().to_string()
}
