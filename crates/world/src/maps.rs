//! The `derived_maps` table. It is only a cache, so a failure here is a miss and never an error.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use glam::{IVec2, UVec2};
use rusqlite::params;
use tarnfall_terrain::{DerivedMap, MapCache, MapKey, Window};

use crate::database::{Database, lock};
use crate::packing::{Fields, Packed};

const MAX_MAP_BYTES: u64 = 64 << 20;
/// Maps are written this many compressed bytes at a time, since each commit waits for the disk.
const FLUSH_BYTES: usize = 8 << 20;

pub(crate) struct StoredMaps {
    database: Arc<Database>,
    /// `None` if the world is only read.
    unwritten: Option<Mutex<BTreeMap<MapKey, Packed>>>,
}

impl StoredMaps {
    pub fn new(database: Arc<Database>, can_write: bool) -> Self {
        Self { database, unwritten: can_write.then(Mutex::default) }
    }

    pub fn flush(&self) {
        let maps = self.unwritten.as_ref().map(|maps| std::mem::take(&mut *lock(maps)));
        let Some(maps) = maps.filter(|maps| !maps.is_empty()) else { return };
        drop(self.database.transaction(|_| {
            let insert = "INSERT OR REPLACE INTO derived_maps VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
            for (MapKey { kind, tile }, Packed { checksum, data }) in maps {
                let values = params![kind, tile.level, tile.column, tile.row, checksum, data];
                self.database.connection().execute(insert, values)?;
            }
            Ok(())
        }));
    }

    fn stored(&self, MapKey { kind, tile }: &MapKey) -> Option<Packed> {
        let query =
            "SELECT checksum, data FROM derived_maps WHERE (kind, level, x, z) = (?1, ?2, ?3, ?4)";
        let values = params![kind, tile.level, tile.column, tile.row];
        self.database.connection().query_row(query, values, Packed::from_row).ok()
    }
}

impl MapCache for StoredMaps {
    fn get(&self, key: &MapKey) -> Option<DerivedMap> {
        let unwritten = self.unwritten.as_ref().and_then(|maps| lock(maps).get(key).cloned());
        decode(&unwritten.or_else(|| self.stored(key))?.unpack(MAX_MAP_BYTES)?)
    }

    fn put(&self, key: MapKey, map: DerivedMap) {
        let Some(unwritten) = &self.unwritten else { return };
        let bytes = Some(encode(&map)).filter(|bytes| bytes.len() as u64 <= MAX_MAP_BYTES);
        let Some(packed) = bytes.and_then(|bytes| Packed::new(&bytes).ok()) else { return };
        let mut maps = lock(unwritten);
        maps.insert(key, packed);
        if maps.values().map(|packed| packed.data.len()).sum::<usize>() > FLUSH_BYTES {
            drop(maps);
            self.flush();
        }
    }
}

fn encode(map: &DerivedMap) -> Vec<u8> {
    let mut bytes = map.made_from.to_le_bytes().to_vec();
    bytes.extend((map.windows.len() as u32).to_le_bytes());
    for Window { level, origin, size } in &map.windows {
        bytes.extend([*level, origin.x, origin.y].map(i32::to_le_bytes).as_flattened());
        bytes.extend([size.x, size.y].map(u32::to_le_bytes).as_flattened());
    }
    bytes.extend(&map.bytes);
    bytes
}

fn decode(bytes: &[u8]) -> Option<DerivedMap> {
    let mut fields = Fields(bytes);
    let (made_from, count) = (u64::from_le_bytes(fields.array()?), fields.u32()?);
    let window = |_| {
        let mut signed = || fields.array().map(i32::from_le_bytes);
        let (level, origin) = (signed()?, IVec2::new(signed()?, signed()?));
        Some(Window { level, origin, size: UVec2::new(fields.u32()?, fields.u32()?) })
    };
    let windows = (0..count).map(window).collect::<Option<_>>()?;
    Some(DerivedMap { windows, made_from, bytes: fields.0.to_vec() })
}
