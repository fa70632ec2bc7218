//! What INPUT names, and where the files are that its scene refers to.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use tarnfall_terrain::{MapCache, Terrain};
use tarnfall_world::{Access, Contents, Problem, World};
use tempfile::TempDir;

use super::attachments;

const MAX_SCENE_BYTES: u64 = 16 << 20;

/// How a scene is to be used.
#[derive(Clone, Copy)]
pub struct Opening {
    /// Then a world is opened for writing, and nothing that is done each frame waits for a tile.
    pub is_for_editing: bool,
    /// Bytes of paged tiles to keep in memory.
    pub tile_cache: u64,
}

impl Default for Opening {
    fn default() -> Self {
        Self { is_for_editing: false, tile_cache: 128 << 20 }
    }
}

pub enum Kind {
    BuiltIn,
    SceneFile,
    Heights,
    World(Box<Stored>),
}

/// A world as it was when it was opened.
pub struct Stored {
    pub terrain: Terrain,
    pub contents: Contents,
    pub maps: Arc<dyn MapCache>,
    /// If it was opened for writing, until the editor takes it.
    pub writer: Mutex<Option<World>>,
    _attachments: Option<TempDir>,
}

pub struct Origin {
    pub path: PathBuf,
    pub kind: Kind,
    pub text: String,
    pub opening: Opening,
    /// Files that are not where their names say.
    pub files: BTreeMap<String, PathBuf>,
}

impl Origin {
    pub fn open(path: &Path, opening: Opening) -> Result<Self> {
        let name = || path.display().to_string();
        let mut files = BTreeMap::new();
        let (kind, text) = if let Some(text) = path.to_str().and_then(built_in) {
            (Kind::BuiltIn, text.into())
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            (Kind::SceneFile, read_text(path).with_context(name)?)
        } else {
            let hint =
                "give a height file, a scene .toml, a .tarn world, `lake`, `island` or `alps`";
            ensure!(path.exists(), "{}: there is no such file; {hint}", name());
            if names_world(path) || tarnfall_world::is_world(path) {
                let stored = open_world(path, opening, &mut files)?;
                let text = stored.contents.scene.clone().unwrap_or_default();
                (Kind::World(Box::new(stored)), text)
            } else {
                (Kind::Heights, String::new())
            }
        };
        Ok(Self { path: path.to_owned(), kind, text, opening, files })
    }

    pub fn stored(&self) -> Option<&Stored> {
        if let Kind::World(stored) = &self.kind { Some(stored) } else { None }
    }

    /// The file that the scene calls `name`.
    pub fn locate(&self, name: &str) -> PathBuf {
        match (self.files.get(name), &self.kind) {
            (Some(path), _) => path.clone(),
            // Scenes written on Windows separate folders with backslashes.
            (None, Kind::SceneFile) => self.path.with_file_name("").join(name.replace('\\', "/")),
            (None, _) => name.into(),
        }
    }
}

pub fn names_world(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tarn"))
}

fn built_in(name: &str) -> Option<&'static str> {
    match name {
        "lake" => Some(include_str!("../../../../assets/lake.toml")),
        "island" => Some(include_str!("../../../../assets/island.toml")),
        "alps" => Some(include_str!("../../../../assets/alps.toml")),
        "new" => Some(include_str!("../../../../assets/new.toml")),
        _ => None,
    }
}

fn read_text(path: &Path) -> Result<String> {
    ensure!(fs::metadata(path)?.len() <= MAX_SCENE_BYTES, "a scene file may be at most 16 MiB");
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

fn open_world(
    path: &Path,
    opening: Opening,
    files: &mut BTreeMap<String, PathBuf>,
) -> Result<Stored> {
    let open = |access: Access| World::open(path, access, opening.tile_cache);
    let writer = match opening.is_for_editing.then(|| open(Access::Write)) {
        Some(Err(error)) if matches!(error.problem, Problem::InUse | Problem::ReadOnly) => {
            eprintln!("note: {error}");
            None
        }
        attempt => attempt.transpose()?,
    };
    let can_write = writer.is_some();
    let world = writer.map_or_else(|| open(Access::Read), Ok)?;
    let contents = world.contents().unwrap_or_else(|error| {
        eprintln!("warning: {error}; only its ground is shown");
        Contents::default()
    });
    for part in &contents.damaged {
        eprintln!("warning: {}: its part `{part}` is damaged, and is left out", path.display());
    }
    Ok(Stored {
        terrain: world.terrain().clone(),
        maps: world.map_cache(),
        writer: Mutex::new(can_write.then_some(world)),
        _attachments: attachments::unpack(&contents, files)?,
        contents,
    })
}
