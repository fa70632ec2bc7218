//! The `tiles` table.

use std::sync::{Arc, Mutex};

use rusqlite::{Connection, OptionalExtension, params};
use tarnfall_terrain::{Terrain, Tile, TileFault, TileId, TileLayout, TileSource};

use crate::database::{Database, lock};
use crate::packing::Packed;
use crate::{Problem, tile_codec};

/// Tiles that are compressed together, and so in memory at once.
pub(crate) const BATCH: usize = 64;
/// Of a generated or a sparse terrain, whose edited tiles are all loaded when it is opened: 4.5 GiB.
const MAX_EDITED_TILES: usize = 1 << 14;
/// A grid of about 2¹⁸ samples a side.
const MAX_TILES: usize = 1 << 21;

/// The tiles as they were when the file was opened, whatever has been saved since.
pub(crate) struct StoredTiles {
    database: Arc<Database>,
    layout: TileLayout,
    /// Those that a save has taken out of the file, in a temporary one.
    set_aside: Mutex<Connection>,
}

struct Row {
    packed: Packed,
    revision: i64,
}

impl StoredTiles {
    pub fn new(database: Arc<Database>, layout: TileLayout) -> Result<Self, Problem> {
        let set_aside = Connection::open("")?;
        set_aside.execute_batch(
            "CREATE TABLE tiles (level, x, z, revision, checksum, data, PRIMARY KEY (level, x, z))",
        )?;
        Ok(Self { database, layout, set_aside: Mutex::new(set_aside) })
    }

    /// Call before a save changes the tile, so that terrains which need it as it was still have it.
    pub fn set_aside(&self, id: TileId) -> Result<(), Problem> {
        let row = row(&self.database.connection(), id)?;
        let Some(row) = row.filter(|it| it.revision <= self.database.opened) else { return Ok(()) };
        write(&lock(&self.set_aside), id, row.revision, &row.packed)
    }

    pub fn read(&self, id: TileId) -> Result<Tile, TileFault> {
        let fault = |cause: &str| TileFault::new(id, cause);
        let find = |connection: &Connection| {
            row(connection, id).map_err(|error| fault(&format!("is unreadable: {error}")))
        };
        let in_file = find(&self.database.connection())?;
        let packed = match (in_file, find(&lock(&self.set_aside))?) {
            (_, Some(row)) => row.packed,
            (Some(row), _) if row.revision <= self.database.opened => row.packed,
            (Some(_), _) => {
                return Err(fault("was changed by another program; open the world again"));
            }
            (None, None) => return Err(fault("is missing")),
        };
        let bytes =
            packed.unpack(tile_codec::MAX_BYTES).ok_or_else(|| fault("fails its checksum"))?;
        tile_codec::decode(&bytes, &self.layout, id).ok_or_else(|| fault("is malformed"))
    }

    /// The tiles that the file of a generated or a sparse terrain has.
    pub fn edited(&self) -> Result<Vec<TileId>, Problem> {
        let connection = self.database.connection();
        let mut statement = connection.prepare("SELECT level, x, z FROM tiles LIMIT ?1")?;
        let ids = statement.query_map([MAX_EDITED_TILES as i64 + 1], |row| {
            Ok(TileId { level: row.get(0)?, column: row.get(1)?, row: row.get(2)? })
        })?;
        let ids: Vec<TileId> = ids.collect::<Result<_, _>>()?;
        (ids.len() <= MAX_EDITED_TILES)
            .then_some(ids)
            .ok_or(Problem::damaged("it has too many edits"))
    }
}

impl TileSource for StoredTiles {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        self.read(id).map(Arc::new)
    }
}

fn key(id: TileId) -> [u32; 3] {
    [id.level, id.column, id.row]
}

fn row(connection: &Connection, id: TileId) -> rusqlite::Result<Option<Row>> {
    let query = "SELECT checksum, data, revision FROM tiles WHERE (level, x, z) = (?1, ?2, ?3)";
    let read =
        |row: &rusqlite::Row| Ok(Row { packed: Packed::from_row(row)?, revision: row.get(2)? });
    connection.query_row(query, key(id), read).optional()
}

pub(crate) fn require_room(layout: &TileLayout) -> Result<(), Problem> {
    let too_many = || Problem::Unstorable(format!("more than {MAX_TILES} tiles"));
    (layout.tile_count() <= MAX_TILES).then_some(()).ok_or_else(too_many)
}

/// The tiles that a file of `terrain` has.
pub(crate) fn to_store(terrain: &Terrain) -> Result<Vec<TileId>, Problem> {
    if terrain.as_endless().is_none() && terrain.empty_floor().is_none() {
        return require_room(&terrain.layout()).map(|()| terrain.layout().tiles().collect());
    }
    let too_many = || Problem::Unstorable(format!("more than {MAX_EDITED_TILES} edited tiles"));
    Some(terrain.edited_tiles()).filter(|ids| ids.len() <= MAX_EDITED_TILES).ok_or_else(too_many)
}

pub(crate) fn checksum(connection: &Connection, id: TileId) -> Result<Option<i64>, Problem> {
    let query = "SELECT checksum FROM tiles WHERE (level, x, z) = (?1, ?2, ?3)";
    Ok(connection.query_row(query, key(id), |row| row.get(0)).optional()?)
}

pub(crate) fn write(
    connection: &Connection,
    id: TileId,
    revision: i64,
    packed: &Packed,
) -> Result<(), Problem> {
    let values = params![id.level, id.column, id.row, revision, packed.checksum, packed.data];
    connection.execute("INSERT OR REPLACE INTO tiles VALUES (?1, ?2, ?3, ?4, ?5, ?6)", values)?;
    Ok(())
}

/// Returns how many tiles that took out of the file.
pub(crate) fn remove(connection: &Connection, id: TileId) -> Result<usize, Problem> {
    Ok(connection.execute("DELETE FROM tiles WHERE (level, x, z) = (?1, ?2, ?3)", key(id))?)
}
