//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use crate::Scratch;
use crate::{Error, Problem};

/// Linux follows no more.
const MOST_LINKS: usize = 40;
/// Files that are synced at once. A disk takes hardly longer over many than over one.
const MOST_SYNCS: usize = 32;

/// A file that is being written beside its place. Dropped before it is put there, it leaves nothing.
///
/// It takes the owner and permissions of the file that it will replace. Where its name is a
/// symbolic link, it replaces the link's target.
#[derive(Debug)]
pub struct Pending {
    scratch: Scratch,
    name: PathBuf,
    /// `None` for a pipe or a device, which is written to and never replaced.
    place: Option<PathBuf>,
}

impl Pending {
    /// Fails if `path` is a folder or is write-protected, or if nothing can be made beside it.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let begin = || {
            let old = fs::metadata(path).ok();
            let place = match &old {
                Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Some(old) if old.permissions().readonly() => {
                    return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
                }
                Some(old) if !old.is_file() => None,
                _ => Some(Self::place_of(path)?),
            };
            let folder = place.as_ref().map_or_else(std::env::temp_dir, |it| it.with_file_name(""));
            let scratch = Scratch::file_in(&folder)?;
            if let Some(old) = old.filter(Metadata::is_file) {
                inherit(scratch.path(), &old)?;
            }
            Ok(Self { scratch, name: path.to_owned(), place })
        };
        begin().map_err(|error| Problem::Io(error).in_file(path))
    }

    /// The one name of the file that writing to `path` would make or replace.
    pub fn place_of(path: &Path) -> io::Result<PathBuf> {
        let mut path = path::absolute(path)?;
        // A link's target need not exist yet.
        for _ in 0..MOST_LINKS {
            let Ok(target) = fs::read_link(&path) else {
                let name = path.file_name().ok_or(ErrorKind::IsADirectory)?;
                let in_folder = || Ok(path.with_file_name("").canonicalize()?.join(name));
                return path.canonicalize().or_else(|_| in_folder());
            };
            path = path.with_file_name(target);
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    /// What it will be called.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Where to write its bytes.
    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    /// Puts `files` in their places, once all are on the disk.
    pub fn commit(files: impl IntoIterator<Item = Self>) -> Result<(), Error> {
        let files = Vec::from_iter(files);
        let each = |work: fn(&Self) -> io::Result<()>| {
            files
                .iter()
                .try_for_each(|file| work(file).map_err(|e| Problem::Io(e).in_file(&file.name)))
        };
        Self::flush_all(&files)?;
        #[cfg(windows)]
        each(|it| it.place.iter().try_for_each(|place| wait_until_closed(place)))?;
        Scratch::uninterrupted(|| {
            each(|it| it.place.iter().try_for_each(|place| fs::rename(it.path(), place)))
        })?;
        // Makes the new names last through a power cut, where folders can be opened at all.
        let lasting = files.iter().filter(|file| !file.scratch.is_nested());
        for folder in BTreeSet::from_iter(lasting.filter_map(|file| file.place.as_ref()?.parent()))
        {
            drop(File::open(folder).and_then(|folder| folder.sync_all()));
        }
        Ok(())
    }

    fn flush_all(files: &[Self]) -> Result<(), Error> {
        let flush = |batch: &[Self]| {
            let each =
                |file: &Self| file.flush().map_err(|error| Problem::Io(error).in_file(&file.name));
            batch.iter().try_for_each(each)
        };
        if files.len() <= MOST_SYNCS {
            return flush(files);
        }
        std::thread::scope(|scope| {
            let batches = files.chunks(files.len().div_ceil(MOST_SYNCS));
            let started = |batch| {
                (std::thread::Builder::new().spawn_scoped(scope, move || flush(batch)), batch)
            };
            Vec::from_iter(batches.map(started)).into_iter().try_for_each(|(thread, batch)| {
                thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| flush(batch))
            })
        })
    }

    fn flush(&self) -> io::Result<()> {
        let mut file = File::options().read(true).write(true).open(self.path())?;
        match self.place {
            // It is synced with the file whose bytes it becomes.
            Some(_) if self.scratch.is_nested() => Ok(()),
            Some(_) => file.sync_all(),
            None => {
                io::copy(&mut file, &mut File::options().write(true).open(&self.name)?).map(drop)
            }
        }
    }
}

/// Windows replaces no file that a program holds open. A virus scanner soon lets go, and a viewer
/// does not. Asking first keeps a set of files from being half replaced.
#[cfg(windows)]
fn wait_until_closed(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE: u32 = 0x0001_0000;
    const SHARING_VIOLATION: i32 = 32;
    for _ in 0..40 {
        match File::options().access_mode(DELETE).open(path) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
            _ => return Ok(()),
        }
    }
    let advice = "a program has it open; close it there, or choose another name";
    Err(io::Error::new(ErrorKind::ResourceBusy, advice))
}

fn inherit(path: &Path, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        // Only root may give a file away, but anyone may keep it in a group of theirs.
        drop(chown(path, None, Some(old.gid())));
        drop(chown(path, Some(old.uid()), None));
    }
    fs::set_permissions(path, old.permissions())
}

/// Has `write` fill a [`Pending`] file, and puts that at `path` only if all went well.
pub fn write_whole<E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), E>,
) -> Result<(), E> {
    let failed = |error: io::Error| Problem::Io(error).in_file(path);
    let pending = Pending::new(path)?;
    {
        let file = File::options().write(true).open(pending.path()).map_err(failed)?;
        let mut writer = BufWriter::with_capacity(1 << 18, &file);
        write(&mut writer)?;
        writer.flush().map_err(failed)?;
    }
    Ok(Pending::commit([pending])?)
}

/// [`write_whole`] for a writer that fails only in its output.
pub(crate) fn write_encoded(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Error> {
    write_whole(path, |file| write(file).map_err(|error| Problem::Io(error).in_file(path)))
}

/// Names `path` in an error from an encoder.
pub(crate) fn write_failed(path: &Path, cause: impl ToString) -> Error {
    Problem::Io(io::Error::other(cause.to_string())).in_file(path)
}
