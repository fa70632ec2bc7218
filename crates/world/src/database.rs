//! The SQLite file: its tables, its version and its one writer.
//!
//! A writer stays in an immediate transaction between saves. That keeps other writers out, lets
//! readers in, and leaves no lock behind when the process dies.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use crate::Problem;

/// The version of the worlds that are written, and the latest that can be read.
pub const FORMAT_VERSION: u32 = 1;

const APPLICATION_ID: [u8; 4] = *b"TARN";
/// How long a reader waits for another process's save, and a save for its readers.
const PATIENCE: Duration = Duration::from_secs(30);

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

/// Tiles as they were when the file was opened, for the terrain versions that still need them.
const REPLACED_TILES: &str = "
    CREATE TEMP TABLE replaced_tiles (
        level, x, z, revision, checksum, data, PRIMARY KEY (level, x, z)
    )";

/// What an open world may do to its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Any number may read at once.
    Read,
    /// It may save too. A second writer is refused until this one is dropped.
    Write,
}

/// Whether the file at `path` is a world, of any version.
pub fn is_world(path: &Path) -> bool {
    // Reading it other than through SQLite would, on Unix, drop this process's locks on it.
    connect(path).and_then(|connection| require_world(&connection)).is_ok()
}

fn pragma(connection: &Connection, name: &str) -> Result<i32, Problem> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

fn require_world(connection: &Connection) -> Result<(), Problem> {
    let is_ours = pragma(connection, "application_id")?.to_be_bytes() == APPLICATION_ID;
    is_ours.then_some(()).ok_or(Problem::NotAWorld)
}

pub(crate) struct Database {
    connection: Mutex<Connection>,
    /// The file's revision, while this is its writer. Locked for the length of a transaction.
    writer: Mutex<Option<i64>>,
    /// The revision at which it was opened.
    pub opened: i64,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn connect(path: &Path) -> Result<Connection, Problem> {
    // This says why in the system's own words, and a full path cannot be taken for a URI.
    let path = std::fs::metadata(path).and_then(|_| std::path::absolute(path))?;
    if path.is_dir() {
        return Err(Problem::NotAWorld);
    }
    // Even a reader may have to roll back a save that was cut short.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(PATIENCE)?;
    // Nothing in a stranger's file gets to run.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    Ok(connection)
}

/// Lays out an empty file, which nobody else may know of yet, and begins a transaction.
pub(crate) fn create(path: &Path) -> Result<Connection, Problem> {
    let connection = connect(path)?;
    connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")?;
    connection.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
    connection.execute_batch(TABLES)?;
    Ok(connection)
}

/// Fails if a world at `path` has a writer. Finishes rolling back any save that was cut short.
pub(crate) fn require_unclaimed(path: &Path) -> Result<(), Problem> {
    match connect(path).and_then(|connection| claim(&connection)) {
        Err(problem @ (Problem::InUse | Problem::ReadOnly)) => Err(problem),
        _ => Ok(()),
    }
}

fn claim(connection: &Connection) -> Result<(), Problem> {
    connection.busy_timeout(Duration::ZERO)?;
    let claimed = connection.execute_batch("BEGIN IMMEDIATE");
    connection.busy_timeout(PATIENCE)?;
    Ok(claimed?)
}

fn revision(connection: &Connection) -> Result<i64, Problem> {
    Ok(connection.query_row("SELECT revision FROM world", [], |row| row.get(0))?)
}

impl Database {
    pub fn open(path: &Path, access: Access) -> Result<Self, Problem> {
        let connection = connect(path)?;
        require_world(&connection)?;
        match pragma(&connection, "user_version")?.cast_unsigned() {
            0 => return Err(Problem::damaged("it has no version")),
            version if version > FORMAT_VERSION => return Err(Problem::Newer { version }),
            _ => connection.execute_batch(REPLACED_TILES)?,
        }
        match access {
            Access::Read => connection.pragma_update(None, "query_only", true)?,
            Access::Write if connection.is_readonly(rusqlite::MAIN_DB)? => {
                return Err(Problem::ReadOnly);
            }
            Access::Write => claim(&connection)?,
        }
        let opened = revision(&connection)?;
        let writer = Mutex::new((access == Access::Write).then_some(opened));
        Ok(Self { connection: Mutex::new(connection), writer, opened })
    }

    /// Tile loads wait while this is held, so compress and decompress without it.
    pub fn connection(&self) -> MutexGuard<'_, Connection> {
        lock(&self.connection)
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
