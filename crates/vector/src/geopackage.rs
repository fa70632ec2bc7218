//! The feature tables of a GeoPackage, which is an SQLite database.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};
use tempfile::TempDir;

use crate::oddities::Oddities;
use crate::{Error, Feature, Layer, System, wkb};

const LAYERS: &str = "SELECT table_name, column_name, organization, organization_coordsys_id, \
    definition FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id)";
/// The byte of SQLite's header that is 2 if the database keeps a write-ahead log.
const WRITE_VERSION: usize = 18;

/// A database that is open for reading.
struct Database {
    connection: Connection,
    /// Holds the copy that is read, if the file itself could not be.
    _copy: Option<TempDir>,
}

pub fn read(path: &Path, oddities: &mut Oddities) -> Result<Vec<Layer>, Error> {
    let database = Database::open(path)?;
    let connection = &database.connection;
    if !connection.table_exists(None, "gpkg_contents")? {
        return Err(Error::Unsupported);
    }
    if !connection.table_exists(None, "gpkg_geometry_columns")? {
        return Err(Error::NoCoordinates);
    }
    let mut query = connection.prepare(LAYERS)?;
    let mut rows = query.query([])?;
    let mut layers = Vec::new();
    while let Some(row) = rows.next()? {
        let name: String = row.get(0)?;
        let column: String = row.get(1)?;
        match features(connection, &name, &column, oddities) {
            Ok(features) => layers.push(Layer { name, system: system_of(row), features }),
            Err(cause) => oddities.skip_layer(&name, cause),
        }
    }
    Ok(layers)
}

pub fn read_bytes(bytes: &[u8], oddities: &mut Oddities) -> Result<Vec<Layer>, Error> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("unpacked");
    fs::write(&path, bytes)?;
    read(&path, oddities)
}

/// The database as a reader sees it now, in one file.
pub fn snapshot(path: &Path) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("snapshot");
    Database::open(path)?.connection.execute("VACUUM INTO ?", [uri_of(&copy, "mode=rwc")?])?;
    Ok(fs::read(copy)?)
}

impl Database {
    /// To read a database that keeps a log, SQLite makes files beside it, which a read-only folder
    /// refuses and any other would keep.
    fn open(path: &Path) -> Result<Self, Error> {
        let mut header = [0; WRITE_VERSION + 1];
        fs::File::open(path)?.read_exact(&mut header).map_err(Error::damaged)?;
        let log = log_of(&path.canonicalize()?);
        let has_log = log.metadata().is_ok_and(|log| log.len() > 0);
        let is_settled = header[WRITE_VERSION] == 2 && !has_log;
        match connect(path, if is_settled { "mode=ro&immutable=1" } else { "mode=ro" }) {
            Err(_) if has_log => {
                let folder = tempfile::tempdir()?;
                let copy = folder.path().join("copy");
                fs::copy(path, &copy)?;
                fs::copy(log, log_of(&copy))?;
                Ok(Self { connection: connect(&copy, "mode=ro")?, _copy: Some(folder) })
            }
            opened => Ok(Self { connection: opened?, _copy: None }),
        }
    }
}

fn log_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

fn connect(path: &Path, parameter: &str) -> Result<Connection, Error> {
    // A connection's flags bound those of the file that `VACUUM INTO` makes, so the URI says that
    // this one is only read.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE
        | OpenFlags::SQLITE_OPEN_CREATE
        | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri_of(path, parameter)?, flags)?;
    // SQLite touches the file only at the first query.
    connection.query_row("PRAGMA schema_version", [], |_| Ok(()))?;
    Ok(connection)
}

fn uri_of(path: &Path, parameter: &str) -> Result<String, Error> {
    let path = std::path::absolute(path)?;
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    Ok(format!("file:{name}?{parameter}"))
}

/// From a row of [`LAYERS`].
fn system_of(row: &Row<'_>) -> System {
    let authority: String = row.get(2).unwrap_or_default();
    let definition: String = row.get(4).unwrap_or_default();
    match row.get::<_, i64>(3) {
        Ok(code) if authority.eq_ignore_ascii_case("EPSG") => System::Named(format!("EPSG:{code}")),
        _ if definition.contains('[') => System::Named(definition),
        _ => System::Unstated,
    }
}

fn features(
    connection: &Connection,
    table: &str,
    geometry_column: &str,
    oddities: &mut Oddities,
) -> Result<Vec<Feature>, Error> {
    let mut query =
        connection.prepare(&format!("SELECT * FROM \"{}\"", table.replace('"', "\"\"")))?;
    let names = Vec::from_iter(query.column_names().into_iter().map(String::from));
    let mut rows = query.query([])?;
    let mut features = Vec::new();
    while let Some(row) = rows.next()? {
        let mut feature = Feature::default();
        for (index, name) in names.iter().enumerate() {
            let text = match row.get_ref(index)? {
                ValueRef::Blob(blob) if name.eq_ignore_ascii_case(geometry_column) => {
                    if let Err(cause) = wkb::add_geometry(&mut feature, blob) {
                        feature.geometries.clear();
                        oddities.skip_feature(cause);
                    }
                    continue;
                }
                ValueRef::Integer(number) => number.to_string(),
                ValueRef::Real(number) => number.to_string(),
                ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
                ValueRef::Null | ValueRef::Blob(_) => continue,
            };
            feature.properties.insert(name.clone(), text);
        }
        features.push(feature);
    }
    Ok(features)
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, ReadOnly, SystemIoFailure};
        match error.sqlite_error_code() {
            Some(CannotOpen | DatabaseBusy | DiskFull | ReadOnly | SystemIoFailure) => {
                Self::Io(std::io::Error::other(error))
            }
            _ => Self::damaged(error),
        }
    }
}
