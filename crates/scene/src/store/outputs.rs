//! The one door for every write. It knows all the inputs and all the outputs before any is written.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use glam::UVec2;
use tarnfall_formats::{
    Pending, PictureSize, PlaneFormat, PlaneWriter, stale_sidecars, would_join_tiles,
};

use crate::blueprint::Blueprint;
use crate::error::{Error, Problem, Result};
use crate::origin::has_extension;
use crate::report::Reporter;

/// Files that are safe to write: none is an input, no two are one file, and each can be made.
pub struct Outputs<'a> {
    reporter: &'a dyn Reporter,
    /// These two are by [`Pending::place_of`], so that no link or spelling hides a file.
    inputs: BTreeSet<PathBuf>,
    places: BTreeSet<PathBuf>,
    /// By name, each with the old files that would mislead beside the new one.
    outdated_by: BTreeMap<PathBuf, Vec<PathBuf>>,
}

impl Blueprint {
    /// Plans to write the files at `names`, such as pictures of this scene.
    pub fn outputs<'a>(
        &self,
        names: impl IntoIterator<Item = PathBuf>,
        reporter: &'a dyn Reporter,
    ) -> Result<Outputs<'a>, Error> {
        self.blaming(|| self.plan_outputs(names, reporter))
    }

    /// The same within [`Blueprint::blaming`].
    pub fn plan_outputs<'a>(
        &self,
        names: impl IntoIterator<Item = PathBuf>,
        reporter: &'a dyn Reporter,
    ) -> Result<Outputs<'a>> {
        Outputs::new(self.inputs()?, reporter).and(names)
    }
}

impl<'a> Outputs<'a> {
    /// Has `write`, which must make a whole file or none, write one of the planned `name`s.
    pub fn write<T, E: From<Problem>>(
        &self,
        name: &Path,
        write: impl FnOnce(&Path) -> Result<T, E>,
    ) -> Result<T, E> {
        let outdated = self.outdated_by(name)?;
        let written = write(name)?;
        self.remove(outdated)?;
        Ok(written)
    }

    pub(super) fn new(inputs: Vec<PathBuf>, reporter: &'a dyn Reporter) -> Self {
        let inputs = inputs.iter().flat_map(|input| Pending::place_of(input)).collect();
        Self { reporter, inputs, places: BTreeSet::new(), outdated_by: BTreeMap::new() }
    }

    /// With `names` planned too.
    pub(super) fn and(mut self, names: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let mut tried_folders = BTreeSet::new();
        let mut tried_kinds = BTreeSet::new();
        for name in names {
            let place = Pending::place_of(&name).map_err(|error| Problem::io(&name, error))?;
            if self.inputs.contains(&place) {
                return Err(Problem::ReplacesInput(name));
            }
            let folder = place.with_file_name("");
            let is_new_kind =
                tried_kinds.insert((folder.clone(), place.extension().map(OsStr::to_owned)));
            if is_new_kind && self.inputs.contains(&folder) && would_join_tiles(&folder, &place) {
                return Err(Problem::JoinsInput(name));
            }
            if tried_folders.insert(folder) || place.exists() {
                Pending::new(&name)?;
            }
            if !self.places.insert(place) {
                return Err(Problem::WrittenTwice(name));
            }
            let is_tiff = has_extension(&name, "tif") || has_extension(&name, "tiff");
            let outdated = if is_tiff { stale_sidecars(&name) } else { Vec::new() };
            self.outdated_by.insert(name, outdated);
        }
        Ok(self)
    }

    /// Whether the scene is made from the file at `path`, under any name.
    pub fn is_input(&self, path: &Path) -> bool {
        Pending::place_of(path).is_ok_and(|place| self.inputs.contains(&place))
    }

    /// Has `write` make the file for `name` out of sight, to appear with others in [`Outputs::commit`].
    pub fn stage<E: Into<Problem>>(
        &self,
        name: &Path,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<Pending> {
        self.outdated_by(name)?;
        let pending = Pending::new(name)?;
        write(pending.path()).map_err(|error| match error.into() {
            Problem::File(error) if error.path == pending.path() => {
                error.problem.in_file(name).into()
            }
            other => other,
        })?;
        Ok(pending)
    }

    /// Begins the image at `name`, which will appear with others in [`Outputs::commit`].
    pub fn plane(&self, name: &Path, format: PlaneFormat, size: UVec2) -> Result<PlaneWriter> {
        self.outdated_by(name)?;
        Ok(PlaneWriter::new(name, format, PictureSize { width: size.x, height: size.y })?)
    }

    /// Puts `staged` files in place, and takes away those that they make `outdated`.
    pub fn commit(&self, staged: Vec<Pending>, outdated: &[PathBuf]) -> Result<()> {
        Pending::commit(staged)?;
        self.remove(outdated)
    }

    fn outdated_by(&self, name: &Path) -> Result<&[PathBuf]> {
        let unplanned = || Problem::Unsuited(format!("{} is no planned output", name.display()));
        self.outdated_by.get(name).map(Vec::as_slice).ok_or_else(unplanned)
    }

    fn remove(&self, outdated: &[PathBuf]) -> Result<()> {
        let is_output = |path| Pending::place_of(path).is_ok_and(|it| self.places.contains(&it));
        for path in outdated.iter().filter(|path| !self.is_input(path) && !is_output(path)) {
            fs::remove_file(path).map_err(|error| Problem::io(path, error))?;
            let note = format!("removed {}, which belonged to what was replaced", path.display());
            self.reporter.note(&note);
        }
        Ok(())
    }
}
