//! The files of one export, which appear together, and replace only what is as an export wrote it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use glam::UVec2;
use rayon::prelude::*;
use tarnfall_formats::{Pending, PlaneFormat, PlaneWriter};

use super::checksums::{self, State};
use super::manifest::{self, Manifest};
use crate::Result;
use tarnfall_scene::Blueprint;
use tarnfall_scene::Problem;
use tarnfall_scene::Reporter;
use tarnfall_scene::store::Outputs;

/// Of the changed files, besides the one that an error names.
const MOST_NAMED: usize = 20;

pub struct Folder<'a> {
    root: &'a Path,
    outputs: Outputs<'a>,
    /// Those of the export that was there, which nobody has changed.
    outdated: Vec<PathBuf>,
    staged: Vec<Pending>,
    /// Last, so that the staged files have gone before these do.
    made: NewFolders,
}

/// They are removed again unless they have been filled.
struct NewFolders(Vec<PathBuf>);

impl<'a> Folder<'a> {
    /// For all the files of `manifest`. With `force`, any file may be replaced.
    pub fn new(
        root: &'a Path,
        manifest: &Manifest,
        force: bool,
        blueprint: &Blueprint,
        reporter: &'a dyn Reporter,
    ) -> Result<Self> {
        let names = manifest.files.iter().map(String::as_str).chain([manifest::FILE]);
        let paths = BTreeSet::from_iter(names.map(|name| root.join(name)));
        let earlier = checksums::earlier_files(root);
        let mut made = NewFolders(Vec::new());
        for folder in paths.iter().filter_map(|path| path.parent()) {
            let missing = folder.ancestors().take_while(|it| *it != Path::new("") && !it.exists());
            made.0.splice(..0, missing.map(Path::to_owned));
            fs::create_dir_all(folder).map_err(|error| Problem::io(folder, error))?;
        }
        let outputs = blueprint.plan_outputs(paths.iter().cloned(), reporter)?;
        let is_taken =
            |path: &&PathBuf| path.exists() && earlier.get(*path) != Some(&State::AsWritten);
        let taken = Vec::from_iter(paths.iter().filter(|path| !force && is_taken(path)));
        if let [first, others @ ..] = &taken[..] {
            for other in others.iter().take(MOST_NAMED) {
                reporter.note(&format!("{} is not as an export wrote it either", other.display()));
            }
            let what = match earlier.contains_key(*first) {
                true => {
                    "this has changed since it was exported, or the manifest has no checksum for it"
                }
                false => "no export wrote this file",
            };
            return Err(Problem::ReplacesWork { path: first.to_path_buf(), what });
        }
        let mut outdated = Vec::new();
        for (path, state) in earlier.into_iter().filter(|(path, _)| !paths.contains(path)) {
            match state {
                State::AsWritten => outdated.push(path),
                State::Changed => reporter.note(&format!(
                    "{} is no part of the level now, but may hold your changes, so it stays",
                    path.display()
                )),
            }
        }
        Ok(Self { root, outputs, outdated, staged: Vec::new(), made })
    }

    pub fn stage<E: Into<Problem>>(
        &mut self,
        name: &str,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<()> {
        self.staged.push(self.outputs.stage(&self.root.join(name), write)?);
        Ok(())
    }

    pub fn put(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.stage(name, |path| fs::write(path, bytes).map_err(|error| Problem::io(path, error)))
    }

    /// Give it back to [`Folder::finish`].
    pub fn begin(&self, name: &str, format: PlaneFormat, size: UVec2) -> Result<PlaneWriter> {
        self.outputs.plane(&self.root.join(name), format, size)
    }

    pub fn finish(&mut self, plane: PlaneWriter) -> Result<()> {
        self.staged.push(plane.finish()?);
        Ok(())
    }

    /// Gives `manifest` its checksums.
    pub fn commit(mut self, manifest: &mut Manifest) -> Result<()> {
        let checksum = |file: &Pending| {
            let name = file.name().strip_prefix(self.root).unwrap_or(file.name());
            let sum =
                checksums::of_file(file.path()).map_err(|error| Problem::io(file.name(), error))?;
            Ok((name.to_string_lossy().replace('\\', "/"), sum))
        };
        manifest.checksums = self.staged.par_iter().map(checksum).collect::<Result<_>>()?;
        let text =
            checksums::sealed(manifest).map_err(|error| Problem::io(self.root, error.into()))?;
        self.put(manifest::FILE, text)?;
        self.outputs.commit(self.staged, &self.outdated)?;
        self.made.0.clear();
        Ok(())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
