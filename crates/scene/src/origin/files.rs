//! Finds the files that keys name, and keeps account of which were read, and as what.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tarnfall_formats::{files_read, model_files, parts_of};
use toml::Value;

use super::unpacked::{Attachments, Unpacked};
use crate::error::{Problem, Result};
use crate::schema::values::FileName;

/// What a key takes its file for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// Heights or a picture.
    Raster,
    Shader,
    Vector,
    Model,
}

/// Whose text the keys come from.
#[derive(Clone, Default)]
pub enum Author {
    /// Tarnfall's, or nobody's. Names start from the working folder.
    #[default]
    None,
    /// A scene file's, whose names start from this folder.
    SceneFile(PathBuf),
    /// A world's, whose names mean only files that it holds.
    World,
}

#[derive(Clone, Default)]
pub struct Files {
    author: Author,
    /// Every string in the input's own text. Any other name is the user's.
    authored: Arc<BTreeSet<String>>,
    /// Those of the input's world.
    pub held: Arc<Unpacked>,
    /// Files that the user has pointed at, by the names that keys give them. They beat a world's.
    chosen: BTreeMap<String, PathBuf>,
    /// Clones share it.
    ledger: Arc<Mutex<BTreeMap<String, Entry>>>,
}

/// What is known of a file that has been read.
#[derive(Clone)]
pub struct Entry {
    pub kind: FileKind,
    pub last_stored: Option<StoredCopy>,
}

/// A file as a world was given it.
#[derive(Clone)]
pub struct StoredCopy {
    pub name: String,
    /// It and its sidecars, by their endings.
    pub parts: Attachments,
}

impl FileKind {
    /// The other files that reading the one at `path` takes anything from.
    pub fn parts_of(self, path: &Path) -> Result<Vec<PathBuf>> {
        let is_shapefile = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("shp"));
        let mut parts = match self {
            Self::Raster => parts_of(path)?,
            Self::Model => model_files(path),
            Self::Vector if is_shapefile => files_read(path),
            Self::Vector | Self::Shader => Vec::new(),
        };
        parts.retain(|part| part != path);
        Ok(parts)
    }
}

impl Files {
    /// For the keys in `text`.
    pub fn new(author: Author, text: &str, held: Arc<Unpacked>) -> Self {
        let table = Value::Table(text.parse().unwrap_or_default());
        Self { author, authored: strings_in(&table).into(), held, ..Self::default() }
    }

    /// A name that means the file at `path` from any folder.
    pub fn name(&mut self, path: &Path) -> FileName {
        let absolute = std::path::absolute(path).unwrap_or(path.into());
        let name = absolute.to_string_lossy().into_owned();
        self.chosen.insert(name.clone(), path.to_owned());
        name.into()
    }

    /// Has `name` mean the file at `path`, and not the world's copy.
    pub fn choose(&mut self, name: &FileName, path: &Path) {
        self.chosen.insert(name.as_str().into(), path.to_owned());
    }

    /// Has a name that the world has too mean the file on disk, if there is one. Says whether it did.
    pub fn prefer_disk(&mut self, name: &FileName) -> bool {
        let path = self.on_disk(name.as_str());
        let is_preferred = self.is_the_worlds(name.as_str()) && path.is_file();
        if is_preferred {
            self.choose(name, &path);
        }
        is_preferred
    }

    pub fn locate(&self, name: &FileName) -> Result<PathBuf> {
        let name = name.as_str();
        let known = self.chosen.get(name).map(PathBuf::as_path).or_else(|| self.held.path_of(name));
        match known {
            Some(path) => Ok(path.to_owned()),
            None if self.is_the_worlds(name) => Err(Problem::Unusable {
                path: name.into(),
                why: "the world holds no such file, and never looks outside itself; name the file \
                    again, as with --set"
                    .into(),
            }),
            None => Ok(self.on_disk(name)),
        }
    }

    /// What messages call it.
    pub fn shown(&self, name: &FileName) -> PathBuf {
        let on_disk = self.locate(name).ok().filter(|path| self.held.name_at(path).is_none());
        on_disk.unwrap_or(name.as_str().into())
    }

    /// Has `read` open the file called `name`. Only a file that has come through here can go into a
    /// world or an export.
    pub fn read<T, E: Into<Problem>>(
        &self,
        name: &FileName,
        kind: FileKind,
        read: impl FnOnce(&Path) -> Result<T, E>,
    ) -> Result<T> {
        let path = self.locate(name)?;
        let refusal = |why: &str| Problem::Unusable { path: name.as_str().into(), why: why.into() };
        // A pipe would never end, and a device is nobody's file.
        if fs::metadata(&path).is_ok_and(|own| !own.is_file() && !own.is_dir()) {
            return Err(refusal("this is not a regular file"));
        }
        let is_held = |path: &PathBuf| self.held.name_at(path).is_some();
        if is_held(&path) && !kind.parts_of(&path)?.iter().all(is_held) {
            return Err(refusal("it names files that the world does not hold"));
        }
        let contents = read(&path).map_err(Into::into)?;
        self.note_read(name, kind);
        Ok(contents)
    }

    pub fn note_read(&self, name: &FileName, kind: FileKind) {
        self.ledger().entry(name.as_str().into()).or_insert(Entry { kind, last_stored: None });
    }

    /// `None` if it has never been read.
    pub fn entry(&self, name: &FileName) -> Option<Entry> {
        self.ledger().get(name.as_str()).cloned()
    }

    pub fn note_stored(&self, name: &FileName, copy: StoredCopy) {
        if let Some(entry) = self.ledger().get_mut(name.as_str()) {
            entry.last_stored = Some(copy);
        }
    }

    /// Takes over what was read for an `earlier` opening of the same input.
    pub fn inherit(&self, earlier: &Self) {
        if !Arc::ptr_eq(&self.ledger, &earlier.ledger) {
            let entries = earlier.ledger().clone();
            for (name, entry) in entries {
                self.ledger().entry(name).or_insert(entry);
            }
        }
    }

    /// Whether a scene file, which may be a stranger's, names it outside that scene's own folder.
    pub fn is_far_flung(&self, name: &FileName) -> bool {
        let Author::SceneFile(folder) = &self.author else { return false };
        let Ok(path) = self.locate(name) else { return false };
        let [real, folder] = [&path, &folder.join(".")].map(fs::canonicalize);
        let is_inside = real.is_ok_and(|real| folder.is_ok_and(|folder| real.starts_with(folder)));
        self.authored.contains(name.as_str()) && self.held.name_at(&path).is_none() && !is_inside
    }

    fn is_the_worlds(&self, name: &str) -> bool {
        let is_sealed = matches!(self.author, Author::World) && self.authored.contains(name);
        is_sealed || self.held.path_of(name).is_some()
    }

    fn on_disk(&self, name: &str) -> PathBuf {
        match &self.author {
            // Scenes written on Windows separate folders with backslashes.
            Author::SceneFile(folder) => folder.join(name.replace('\\', "/")),
            Author::None | Author::World => name.into(),
        }
    }

    fn ledger(&self) -> MutexGuard<'_, BTreeMap<String, Entry>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// At any depth.
pub fn strings_in(value: &Value) -> BTreeSet<String> {
    match value {
        Value::String(text) => [text.clone()].into(),
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Table(table) => table.values().flat_map(strings_in).collect(),
        _ => BTreeSet::new(),
    }
}
