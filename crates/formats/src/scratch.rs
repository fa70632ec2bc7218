//! Temporary files that go when they are dropped, or when the program is interrupted.
//!
//! A process keeps all that it has in one folder inside a hidden folder of its own, and holds a lock
//! there. So what a killed process left is known by its free lock, and the next one sweeps it away.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".tarnfall-";
const LOCK: &str = "lock";

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { workspaces: BTreeMap::new(), swept: BTreeSet::new() });

/// A temporary file or folder. It is removed when this is dropped, or by [`Scratch::abandon_all`].
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    /// The folder in which its workspace lies.
    home: PathBuf,
    is_nested: bool,
}

struct Registry {
    /// By the folder in which each lies.
    workspaces: BTreeMap<PathBuf, Workspace>,
    swept: BTreeSet<PathBuf>,
}

/// This process's hidden folder in one place.
struct Workspace {
    path: PathBuf,
    lock: File,
    living: usize,
    /// How many were ever made, which names the next.
    made: u64,
}

impl Scratch {
    /// An empty folder inside `parent`.
    pub fn folder_in(parent: &Path) -> io::Result<Self> {
        let scratch = Self::name_in(parent)?;
        Self::uninterrupted(|| fs::create_dir(&scratch.path))?;
        Ok(scratch)
    }

    /// An empty file on the same disk as `parent`, with the permissions that one made there gets.
    pub(crate) fn file_in(parent: &Path) -> io::Result<Self> {
        let scratch = Self::name_in(parent)?;
        Self::uninterrupted(|| File::create_new(&scratch.path))?;
        Ok(scratch)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For a program that was told to stop: removes every one, and so every unfinished output.
    /// No file is begun or put in place until `end` returns, so that should end the process.
    pub fn abandon_all(end: impl FnOnce()) {
        let mut registry = registry();
        std::mem::take(&mut registry.workspaces).into_values().for_each(Workspace::close);
        end();
    }

    /// Whether the folder that it was made for is itself temporary.
    pub(crate) fn is_nested(&self) -> bool {
        self.is_nested
    }

    /// Runs `work` wholly before [`Scratch::abandon_all`] or wholly after it.
    pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
        let _registry = registry();
        work()
    }

    fn name_in(parent: &Path) -> io::Result<Self> {
        let mut registry = registry();
        let Registry { workspaces, swept } = &mut *registry;
        let outer = workspaces.iter().find(|(_, own)| parent.starts_with(&own.path));
        let is_nested = outer.is_some();
        let home = outer.map_or(parent, |(home, _)| home).to_owned();
        if swept.insert(home.clone()) {
            sweep(&home);
        }
        let mut workspace = workspaces.remove(&home).map_or_else(|| Workspace::open(&home), Ok)?;
        workspace.living += 1;
        workspace.made += 1;
        let path = workspace.path.join(workspace.made.to_string());
        workspaces.insert(home.clone(), workspace);
        Ok(Self { path, home, is_nested })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.path).or_else(|_| fs::remove_dir_all(&self.path)));
        let workspaces = &mut registry().workspaces;
        let Some(mut workspace) = workspaces.remove(&self.home) else { return };
        workspace.living -= 1;
        match workspace.living {
            0 => workspace.close(),
            _ => drop(workspaces.insert(self.home.clone(), workspace)),
        }
    }
}

impl Workspace {
    fn open(home: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(home)?;
        let mut lock = File::create_new(folder.path().join(LOCK))?;
        // The byte says that the lock was taken. Where none can be, the folder is never swept.
        if lock.try_lock().is_ok() {
            lock.write_all(b"\n")?;
        }
        Ok(Self { path: folder.keep(), lock, living: 0, made: 0 })
    }

    fn close(self) {
        // Windows removes no file that is open.
        drop(self.lock);
        drop(fs::remove_dir_all(self.path));
    }
}

/// Removes the workspaces in `home` whose processes have died.
fn sweep(home: &Path) {
    let is_dead = |workspace: &Path| {
        let lock = workspace.join(LOCK);
        lock.symlink_metadata().is_ok_and(|lock| lock.is_file() && lock.len() > 0)
            && File::options().write(true).open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
    };
    for entry in fs::read_dir(home).into_iter().flatten().flatten() {
        let is_workspace = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_workspace && is_dead(&entry.path()) {
            drop(fs::remove_dir_all(entry.path()));
        }
    }
}

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}
