//! The `tiles` table.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};
use tarnfall_terrain::{Terrain, Tile, TileFault, TileId, TileLayout, TileSource};

use crate::database::Database;
use crate::packing::Packed;
use crate::{Problem, tile_codec};

/// Tiles that are compressed together, and so in memory at once.
pub(crate) const BATCH: usize = 64;
/// Of a generated terrain, whose edited tiles are all loaded when it is opened: 4.5 GiB.
const MAX_EDITED_TILES: usize = 1 << 14;
/// A grid of about 2¹⁸ samples a side.
const MAX_TILES: usize = 1 << 21;

/// The tiles as they were when the file was opened, whatever has been saved since.
pub(crate) struct StoredTiles {
    pub database: Arc<Database>,
    pub layout: TileLayout,
}

impl StoredTiles {
    pub fn read(&self, id: TileId) -> Result<Tile, TileFault> {
        let fault = |cause: &str| TileFault::new(id, cause);
        let query = "
            SELECT checksum, data, revision FROM replaced_tiles WHERE (level, x, z) = (?1, ?2, ?3)
            UNION ALL
            SELECT checksum, data, revision FROM tiles WHERE (level, x, z) = (?1, ?2, ?3)";
        let stored = self
            .database
            .connection()
            .query_row(query, key(id), |row| Ok((Packed::from_row(row)?, row.get::<_, i64>(2)?)));
        let stored =
            stored.optional().map_err(|error| fault(&format!("is unreadable: {error}")))?;
        let (packed, revision) = stored.ok_or_else(|| fault("is missing"))?;
        if revision > self.database.opened {
            return Err(fault("was changed by another program; open the world again"));
        }
        let bytes =
            packed.unpack(tile_codec::MAX_BYTES).ok_or_else(|| fault("fails its checksum"))?;
        tile_codec::decode(&bytes, &self.layout, id).ok_or_else(|| fault("is malformed"))
    }

    /// The tiles that a generated terrain's file has.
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

pub(crate) fn require_room(layout: &TileLayout) -> Result<(), Problem> {
    let too_many = || Problem::Unstorable(format!("more than {MAX_TILES} tiles"));
    (layout.tile_count() <= MAX_TILES).then_some(()).ok_or_else(too_many)
}

/// The tiles that a file of `terrain` has.
pub(crate) fn to_store(terrain: &Terrain) -> Result<Vec<TileId>, Problem> {
    if terrain.as_endless().is_none() {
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

/// Takes a tile out of the file. If the file had it when opened, it is set aside for [`StoredTiles`].
pub(crate) fn retire(
    connection: &Connection,
    id: TileId,
    opened: Option<i64>,
) -> Result<usize, Problem> {
    let keep = "
        INSERT INTO replaced_tiles
        SELECT * FROM tiles WHERE (level, x, z) = (?1, ?2, ?3) AND revision <= ?4";
    connection.execute(keep, params![id.level, id.column, id.row, opened])?;
    Ok(connection.execute("DELETE FROM tiles WHERE (level, x, z) = (?1, ?2, ?3)", key(id))?)
}
