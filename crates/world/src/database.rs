//! The SQLite file: its tables, its version and its one writer.
//!
//! A writer stays in an immediate transaction between saves. That keeps other writers out, lets
//! readers in, and leaves no lock behind when the process dies.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::Connection;

use crate::FORMAT_VERSION;
use crate::Problem;
use crate::link::{Access, BUSY_TIMEOUT, Link, connect, pragma};

const APPLICATION_ID: [u8; 4] = *b"TARN";

const TABLES: &str = "
    CREATE TABLE world (revision INTEGER NOT NULL) STRICT;
    INSERT INTO world VALUES (0);
    CREATE TABLE tiles (
        level INTEGER, x INTEGER, z INTEGER,
        revision INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (level, x, z)
    ) STRICT;
    CREATE TABLE parts (
        name TEXT PRIMARY KEY, size INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL
    ) STRICT;
    CREATE TABLE derived_maps (
        kind TEXT, level INTEGER, x INTEGER, z INTEGER, checksum INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (kind, level, x, z)
    ) STRICT;";

/// A commit deletes the journal, so it lasts through a power cut only once the folder is synced too.
/// On macOS a plain sync leaves data in the drive's cache.
const DURABLE: &str = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON";

/// Whether the file at `path` is a world, of any version.
pub fn is_world(path: &Path) -> bool {
    // Reading it other than through SQLite would, on Unix, drop this process's locks on it.
    Link::open(path, Access::Read).and_then(|link| require_world(&link.connection)).is_ok()
}

fn require_world(connection: &Connection) -> Result<(), Problem> {
    let is_ours = pragma(connection, "application_id")?.to_be_bytes() == APPLICATION_ID;
    is_ours.then_some(()).ok_or(Problem::NotAWorld)
}

pub(crate) struct Database {
    link: Mutex<Link>,
    /// The file's revision, while this is its writer. Locked for the length of a transaction.
    writer: Mutex<Option<i64>>,
    /// The revision at which it was opened.
    pub opened: i64,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The connection, for one thread at a time.
pub(crate) struct Connected<'a>(MutexGuard<'a, Link>);

impl Deref for Connected<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0.connection
    }
}

impl DerefMut for Connected<'_> {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.0.connection
    }
}

/// Lays out an empty file, which nobody else may know of yet, and begins a transaction.
pub(crate) fn create(path: &Path) -> Result<Connection, Problem> {
    let connection = connect(path, Access::Write)?;
    connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")?;
    connection.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
    connection.execute_batch(TABLES)?;
    Ok(connection)
}

/// Keeps writers from any world at `path` for as long as the result lives, and fails if it has one.
/// Finishes rolling back any save that was cut short.
pub(crate) fn keep_writers_out(path: &Path) -> Result<Option<Link>, Problem> {
    let claimed = |link: Link| claim(&link.connection).map(|()| link);
    match Link::open(path, Access::Write).and_then(claimed) {
        Err(problem @ (Problem::InUse | Problem::ReadOnly)) => Err(problem),
        link => Ok(link.ok()),
    }
}

fn claim(connection: &Connection) -> Result<(), Problem> {
    connection.busy_timeout(Duration::ZERO)?;
    let claimed = connection.execute_batch("BEGIN IMMEDIATE");
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(claimed?)
}

fn revision(connection: &Connection) -> Result<i64, Problem> {
    Ok(connection.query_row("SELECT revision FROM world", [], |row| row.get(0))?)
}

impl Database {
    pub fn open(path: &Path, access: Access) -> Result<Self, Problem> {
        let link = Link::open(path, access)?;
        let connection = &link.connection;
        require_world(connection)?;
        match pragma(connection, "user_version")?.cast_unsigned() {
            0 => return Err(Problem::damaged("it has no version")),
            version if version > FORMAT_VERSION => return Err(Problem::Newer { version }),
            _ => {}
        }
        if access == Access::Write {
            if connection.is_readonly(rusqlite::MAIN_DB)? {
                return Err(Problem::ReadOnly);
            }
            connection.execute_batch(DURABLE)?;
            claim(connection)?;
        }
        let opened = revision(connection)?;
        let writer = Mutex::new((access == Access::Write).then_some(opened));
        Ok(Self { link: Mutex::new(link), writer, opened })
    }

    /// Tile loads wait while this is held, so compress and decompress without it.
    pub fn connection(&self) -> Connected<'_> {
        let mut link = lock(&self.link);
        link.make_safe();
        Connected(link)
    }

    /// Commits all that `write` does, or none of it. `write` is given the revision, and may set it.
    pub fn transaction<T>(
        &self,
        write: impl FnOnce(&mut i64) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let mut writer = lock(&self.writer);
        let known = writer.ok_or(Problem::ReadOnly)?;
        let mut next = known;
        let outcome = self.hold_claim(known).and_then(|()| write(&mut next)).and_then(|value| {
            let connection = self.connection();
            connection.execute("UPDATE world SET revision = ?1 WHERE revision != ?1", [next])?;
            connection.execute_batch("COMMIT")?;
            Ok(value)
        });
        match outcome {
            Ok(_) => *writer = Some(next),
            Err(_) => self.roll_back(),
        }
        // If this fails, the next transaction tries again and reports it.
        drop(claim(&self.connection()));
        outcome
    }

    /// Lets another writer in, though terrains may still read.
    pub fn stop_writing(&self) {
        let mut writer = lock(&self.writer);
        if writer.take().is_some() {
            self.roll_back();
            lock(&self.link).stop_writing();
        }
    }

    /// The claim lapses for an instant at each commit, so make sure that nobody took it.
    fn hold_claim(&self, known: i64) -> Result<(), Problem> {
        let connection = self.connection();
        if connection.is_autocommit() {
            claim(&connection)?;
        }
        if revision(&connection)? == known { Ok(()) } else { Err(Problem::InUse) }
    }

    /// SQLite may have done so already, and what it cannot undo now its journal undoes later.
    fn roll_back(&self) {
        drop(self.connection().execute_batch("ROLLBACK"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_syncs_fully_and_a_reader_cannot_write() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("empty.tarn");
        std::fs::write(&path, "").unwrap();
        create(&path).unwrap().execute_batch("COMMIT").unwrap();
        let is_read_only = |it: &Database| it.connection().is_readonly(rusqlite::MAIN_DB).unwrap();
        assert!(is_read_only(&Database::open(&path, Access::Read).unwrap()));

        let writer = Database::open(&path, Access::Write).unwrap();
        let setting = |name| pragma(&writer.connection(), name).unwrap();
        assert_eq!(["synchronous", "fullfsync", "mmap_size"].map(setting), [3, 1, 0]);
        assert!(!is_read_only(&writer));
        writer.stop_writing();
        assert!(is_read_only(&writer));
    }
}
