use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use tarnfall_terrain::{MapCache, Terrain};
use tarnfall_world::{Access, Contents, Problem, World};

use super::LoadOptions;
use super::unpacked::Unpacked;
use crate::error::Result;
use crate::report::Reporter;
use crate::scene_keys::SceneKeys;

/// A world as it was when it was opened.
pub struct Stored {
    pub terrain: Terrain,
    pub contents: Contents,
    pub maps: Arc<dyn MapCache>,
    pub unpacked: Arc<Unpacked>,
    /// If it was opened for writing, until an editor takes it.
    writer: Mutex<Option<World>>,
}

impl Stored {
    pub fn open(
        path: &Path,
        options: &LoadOptions,
        swap: &tarnfall_terrain::Swap,
        reporter: &dyn Reporter,
    ) -> Result<Self> {
        let open = |access: Access| World::open(path, access, options.tile_cache());
        let writer = match options.is_for_editing.then(|| open(Access::Write)) {
            Some(Err(error)) if matches!(error.problem, Problem::InUse | Problem::ReadOnly) => {
                reporter.note(&error.to_string());
                None
            }
            attempt => attempt.transpose()?,
        };
        let can_write = writer.is_some();
        let world = writer.map_or_else(|| open(Access::Read), Ok)?;
        world.terrain().page_to(swap);
        let contents = world.contents().unwrap_or_else(|error| {
            reporter.warn(&format!("{error}; only its ground is shown"));
            Contents::default()
        });
        for part in &contents.damaged {
            let name = path.display();
            reporter.warn(&format!("{name}: its part `{part}` is damaged, and is left out"));
        }
        Ok(Self {
            terrain: world.terrain().clone(),
            maps: world.map_cache(),
            writer: Mutex::new(can_write.then_some(world)),
            unpacked: Unpacked::new(&contents.attachments)?.into(),
            contents,
        })
    }

    /// That of its scene.
    pub fn text(&self) -> &str {
        self.contents.scene.as_deref().unwrap_or_default()
    }

    pub fn keys(&self) -> Result<SceneKeys> {
        Ok(self.text().parse::<SceneKeys>()?.carried_over_from(self.contents.edition))
    }

    pub fn take_writer(&self) -> Option<World> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
