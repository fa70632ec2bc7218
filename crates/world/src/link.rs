//! The connection to a world's file, kept safe from whatever happens to the file's name.
//!
//! SQLite finds a journal by name. So once a new world has taken an open one's name, a connection
//! to the old file would take the new one's journal for its own, play it back and delete it. See
//! "How To Corrupt An SQLite Database File", 2.5. Two rules prevent that: readers cannot write, and
//! a file that has lost its name is read without looking for journals at all.

use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use crate::Problem;

/// How long a reader waits for another process's save, and a save for its readers.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// What an open world may do to its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Any number may read at once.
    Read,
    /// It may save too. A second writer is refused until this one is dropped.
    Write,
}

pub(crate) struct Link {
    pub connection: Connection,
    path: PathBuf,
    identity: Option<Identity>,
    /// Takes over if the file loses its name, after which it could not be opened.
    nameless: Option<Connection>,
}

#[derive(PartialEq)]
struct Identity {
    device: u64,
    inode: u64,
}

impl Identity {
    /// `None` on Windows too, where an open file keeps its name.
    #[cfg_attr(not(unix), allow(unused_variables))]
    fn of(path: &Path) -> Option<Self> {
        cfg_select! {
            unix => {
                use std::os::unix::fs::MetadataExt;
                path.metadata().ok().map(|it| Self { device: it.dev(), inode: it.ino() })
            }
            _ => None,
        }
    }
}

impl Link {
    pub fn open(path: &Path, access: Access) -> Result<Self, Problem> {
        // This says why in the system's own words, and a full path cannot be taken for a URI.
        let path = path.canonicalize()?;
        if path.is_dir() {
            return Err(Problem::NotAWorld);
        }
        let identity = Identity::of(&path);
        let nameless = identity.as_ref().map(|_| connect_unchanging(&path)).transpose()?;
        let mut link = Self { connection: connect(&path, access)?, path, identity, nameless };
        if link.has_lost_its_name() {
            return Err(Problem::InUse);
        }
        link.make_safe();
        Ok(link)
    }

    /// Call before each use of the connection.
    pub fn make_safe(&mut self) {
        if self.has_lost_its_name() {
            self.nameless.take().into_iter().for_each(|it| self.connection = it);
        } else if companion(&self.path, "-journal").exists()
            && matches!(pragma(&self.connection, "user_version"), Err(Problem::ReadOnly))
        {
            // A save was cut short, and only a writer can roll it back.
            drop(connect(&self.path, Access::Write).and_then(|it| pragma(&it, "user_version")));
        }
    }

    /// Gives up the right to write, and with it any open transaction.
    pub fn stop_writing(&mut self) {
        let reader = connect(&self.path, Access::Read).ok().filter(|_| !self.has_lost_its_name());
        reader.or_else(|| self.nameless.take()).into_iter().for_each(|it| self.connection = it);
    }

    fn has_lost_its_name(&self) -> bool {
        self.identity.is_some()
            && (self.nameless.is_none() || Identity::of(&self.path) != self.identity)
    }
}

/// The file that SQLite keeps beside `path` under `suffix`.
pub(crate) fn companion(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub(crate) fn pragma(connection: &Connection, name: &str) -> Result<i32, Problem> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

/// `path` is absolute.
pub(crate) fn connect(path: &Path, access: Access) -> Result<Connection, Problem> {
    let flags = match access {
        Access::Read => OpenFlags::SQLITE_OPEN_READ_ONLY,
        Access::Write => OpenFlags::SQLITE_OPEN_READ_WRITE,
    };
    connect_with(path, flags)
}

/// It takes no lock and reads no journal.
fn connect_unchanging(path: &Path) -> Result<Connection, Problem> {
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    connect_with(format!("file:{name}?immutable=1").as_ref(), flags)
}

fn connect_with(path: &Path, flags: OpenFlags) -> Result<Connection, Problem> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Nothing in a stranger's file gets to run.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    Ok(connection)
}
