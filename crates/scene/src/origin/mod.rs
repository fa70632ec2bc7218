//! What an input names, and where the files are that its scene refers to.

mod blame;
mod files;
pub mod names;
mod stored;
mod unpacked;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::Author;
pub use files::{FileKind, Files, StoredCopy, strings_in};
pub use stored::Stored;
pub use unpacked::Attachments;

use tarnfall_terrain::Swap;

use crate::error::{Problem, Result};
use crate::memo::Memo;
use crate::report::Reporter;
use crate::scene_keys::SceneKeys;
use crate::schema::Override;
use crate::schema::values::FileName;

/// Of a scene file, or of a compiled material.
const MOST_BYTES: u64 = 16 << 20;
/// Bytes of paged tiles that stay in memory when there is no budget.
const USUAL_TILE_CACHE: u64 = 128 << 20;
const USUAL_EDITS: u64 = 512 << 20;
const USUAL_STEP_RESULTS: u64 = 256 << 20;

/// How to open an input.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Keys that beat the scene's own.
    pub overrides: Vec<Override>,
    /// Vector files to draw, after the scene's own. The overrides can style them.
    pub overlays: Vec<PathBuf>,
    /// Bytes for terrain tiles and their maps. A paged terrain keeps a quarter for its heights,
    /// and an eighth for edits.
    pub memory_budget: Option<u64>,
    /// Opens a world for writing if it can, and keeps frames from waiting for tiles.
    pub is_for_editing: bool,
    /// Promises that its scene will not be revised, so that no step's result is kept for that.
    pub is_built_once: bool,
}

impl LoadOptions {
    /// Bytes of paged tiles to keep in memory.
    pub fn tile_cache(&self) -> u64 {
        self.memory_budget.map_or(USUAL_TILE_CACHE, |bytes| bytes / 4)
    }

    /// The same for refined ground, which keeps its octaves too.
    pub(crate) fn refining_cache(&self) -> u64 {
        self.memory_budget.map_or(3 * USUAL_TILE_CACHE, |_| self.tile_cache())
    }

    /// An empty one, within its share of the budget.
    pub(crate) fn step_cache(&self) -> tarnfall_terrain::StepCache {
        let budget = self.memory_budget.map_or(USUAL_STEP_RESULTS, |bytes| bytes / 8);
        tarnfall_terrain::StepCache::new(if self.is_built_once { 0 } else { budget })
    }

    /// A new one for edits, with their share of the budget.
    fn swap(&self) -> Swap {
        Swap::new(self.edits(), || Ok(Box::new(tempfile::tempfile()?)))
    }

    /// Bytes of edited tiles and brush work to keep in memory.
    pub(crate) fn edits(&self) -> u64 {
        self.memory_budget.map_or(USUAL_EDITS, |bytes| bytes / 8)
    }
}

/// What an input is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// `lake`, `island`, `alps`, `forest`, `tarn`, `canyon`, `fjord`, `desert` or `new`.
    BuiltIn,
    /// A `.toml`.
    SceneFile,
    /// A height file or an Ogre page, or a folder of either.
    Heights,
    /// A `.tarn`.
    World,
}

#[derive(Clone)]
pub struct Origin {
    pub path: PathBuf,
    pub kind: InputKind,
    /// Its scene.
    pub text: String,
    pub options: LoadOptions,
    pub stored: Option<Arc<Stored>>,
    pub files: Files,
    pub memo: Memo,
    /// Pages the edits of every scene that is made of it.
    pub swap: Swap,
    /// Its height file's samples, if they are in memory already.
    pub held: Option<Held>,
}

#[derive(Clone)]
pub struct Held {
    pub raster: Arc<tarnfall_formats::Raster>,
    /// Whether a program gave them as metres, so that nothing is guessed of their scale.
    pub is_given: bool,
}

impl Origin {
    pub fn open(path: &Path, options: &LoadOptions, reporter: &dyn Reporter) -> Result<Self> {
        let (mut stored, swap) = (None, options.swap());
        let (kind, author, text) = if let Some(text) = path.to_str().and_then(built_in) {
            (InputKind::BuiltIn, Author::None, text.into())
        } else if has_extension(path, "toml") {
            let bytes = read_small(path, "a scene file")?;
            let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
            let author = Author::SceneFile(path.with_file_name(""));
            if let Some(world) = world_named_in(&text) {
                let world = Files::new(author.clone(), "", Arc::default()).locate(&world.into())?;
                let options = LoadOptions { is_for_editing: false, ..options.clone() };
                stored = Some(Stored::open(&world, &options, &swap, reporter)?);
            }
            (InputKind::SceneFile, author, text)
        } else if !path.exists() {
            return Err(Problem::NoSuchInput);
        } else if has_extension(path, "tarn") || tarnfall_world::is_world(path) {
            let world = stored.insert(Stored::open(path, options, &swap, reporter)?);
            (InputKind::World, Author::World, world.text().into())
        } else {
            (InputKind::Heights, Author::None, String::new())
        };
        let held = stored.as_ref().map(|world| world.unpacked.clone()).unwrap_or_default();
        let files = Files::new(author, &text, held);
        Ok(Self {
            text,
            stored: stored.map(Arc::new),
            files,
            swap,
            ..Self::bare(path, kind, options)
        })
    }

    /// As its world was stored, with none of the files that the user has named since.
    pub fn as_stored(&self, stored: &Stored) -> Self {
        let files = Files::new(Author::World, stored.text(), stored.unpacked.clone());
        Self { files, ..self.clone() }
    }

    /// With no scene, and no file opened.
    pub fn bare(path: &Path, kind: InputKind, options: &LoadOptions) -> Self {
        let (text, stored, files, memo, held) = Default::default();
        Self {
            path: path.to_owned(),
            kind,
            text,
            options: options.clone(),
            stored,
            files,
            memo,
            swap: options.swap(),
            held,
        }
    }

    /// `keys` with what its world's edition meant by them, if it has a world.
    pub fn carried_over(&self, keys: SceneKeys) -> SceneKeys {
        match &self.stored {
            Some(stored) => keys.carried_over_from(stored.contents.edition),
            None => keys,
        }
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// What `make` last gave for the file called `name`, with the same `purpose` and `input`. It
    /// is read as a raster.
    pub fn remembered<I, T>(
        &self,
        purpose: &str,
        name: &FileName,
        input: I,
        make: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<T>
    where
        I: PartialEq + Send + Sync + 'static,
        T: Clone + Send + Sync + 'static,
    {
        let key = format!("{purpose} {}", self.files.locate(name)?.display());
        let made = self.memo.get(&key, input, |_| self.files.read(name, FileKind::Raster, make))?;
        self.files.note_read(name, FileKind::Raster);
        Ok(made)
    }
}

/// A mistake in the text is left for the reading of its keys to find.
fn world_named_in(text: &str) -> Option<String> {
    let table: toml::Table = text.contains("world").then(|| text.parse().ok())??;
    table.get("terrain")?.get("world")?.as_str().map(String::from)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// `what` is such as "a scene file".
pub fn read_small(path: &Path, what: &str) -> Result<Vec<u8>> {
    if fs::metadata(path).is_ok_and(|own| own.len() > MOST_BYTES) {
        let why = format!("{what} may be at most {} MiB", MOST_BYTES >> 20);
        return Err(Problem::Unusable { path: path.to_owned(), why });
    }
    fs::read(path).map_err(|error| Problem::io(path, error))
}

fn built_in(name: &str) -> Option<&'static str> {
    match name {
        "lake" => Some(include_str!("../../assets/lake.toml")),
        "island" => Some(include_str!("../../assets/island.toml")),
        "alps" => Some(include_str!("../../assets/alps.toml")),
        "forest" => Some(include_str!("../../assets/forest.toml")),
        "tarn" => Some(include_str!("../../assets/tarn.toml")),
        "canyon" => Some(include_str!("../../assets/canyon.toml")),
        "desert" => Some(include_str!("../../assets/desert.toml")),
        "fjord" => Some(include_str!("../../assets/fjord.toml")),
        "new" => Some(include_str!("../../assets/new.toml")),
        _ => None,
    }
}
