use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use rayon::prelude::*;
use tarnfall_terrain::{MapCache, Terrain, TileId};

use crate::database::Database;
use crate::header::{self, Header};
use crate::maps::StoredMaps;
use crate::packing::{Packed, checksum};
use crate::tiles::{self, StoredTiles};
use crate::{Access, Contents, Error, Problem, manifest, tile_codec, unfinished};

/// An open `.tarn` file. Its terrains stay usable after it is dropped.
pub struct World {
    path: PathBuf,
    database: Arc<Database>,
    maps: Arc<StoredMaps>,
    /// What the file holds now.
    saved: Terrain,
    /// Alive while any terrain is paged from the file.
    source: Weak<StoredTiles>,
}

/// What a save wrote or removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Saved {
    /// Tiles, on all levels.
    pub tiles: usize,
    /// Parts of the [`Contents`]: the scene, a texture, a blend map.
    pub parts: usize,
}

impl World {
    /// Reads the header and the root tile. Other tiles are read as they are asked for, and
    /// `budget` bytes of them are kept. Of a generated or a sparse terrain it reads all that are stored.
    pub fn open(path: &Path, access: Access, budget: u64) -> Result<Self, Error> {
        let open = || {
            let database = Arc::new(Database::open(path, access)?);
            let header: Header = manifest::read_json(&database.connection(), header::PART)?;
            let stored = Arc::new(StoredTiles::new(database.clone(), header.layout()?)?);
            let source = Arc::downgrade(&stored);
            let terrain = match header.base(budget)? {
                None => Terrain::paged(stored, budget),
                Some(base) => {
                    let edits = stored.edited()?.into_par_iter().map(|id| stored.read(id));
                    base.with_tiles(edits.collect())
                }
            };
            Ok(Self::new(path, database, access, terrain.map_err(Problem::damaged)?, source))
        };
        open().map_err(|problem: Problem| problem.in_file(path))
    }

    /// Writes a whole new world, which replaces any file at `path` only once it is complete, and
    /// keeps it open for saving later versions of `terrain`. A tile that cannot be loaded is
    /// written as its stand-in, so this also mends a damaged world. Whoever has the old file open
    /// for reading goes on reading that.
    pub fn create(path: &Path, terrain: &Terrain, contents: &Contents) -> Result<Self, Error> {
        let written = unfinished::write_whole(path, terrain, contents);
        let database = written.and_then(|()| Database::open(path, Access::Write));
        let database = Arc::new(database.map_err(|problem| problem.in_file(path))?);
        Ok(Self::new(path, database, Access::Write, terrain.clone(), Weak::new()))
    }

    fn new(
        path: &Path,
        database: Arc<Database>,
        access: Access,
        saved: Terrain,
        source: Weak<StoredTiles>,
    ) -> Self {
        let maps = Arc::new(StoredMaps::new(database.clone(), access == Access::Write));
        Self { path: path.to_owned(), database, maps, saved, source }
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The terrain as it was opened or last saved.
    pub fn terrain(&self) -> &Terrain {
        &self.saved
    }

    /// Reads the rest: layers, maps, scene and attachments. Its sheets are paged as the
    /// [terrain](Terrain::page_to) is.
    pub fn contents(&self) -> Result<Contents, Error> {
        let read = || {
            let mut connection = self.database.connection();
            // Within a savepoint another process's save cannot come between two parts.
            let unchanging = connection.savepoint()?;
            manifest::read(&unchanging, self.saved.swap())
        };
        read().map_err(|problem| problem.in_file(&self.path))
    }

    /// Its derived maps. New ones are kept only if the world is open for writing.
    pub fn map_cache(&self) -> Arc<dyn MapCache> {
        self.maps.clone()
    }

    /// Makes the file hold `terrain` and `contents`, writing only what differs. Whatever happens
    /// meanwhile, the file is the old world or the new one, and after an error it can be tried again.
    ///
    /// Any version of the terrain that was opened or last saved, earlier ones included, costs only
    /// its edits. Another terrain is compared tile by tile. Terrains can be used meanwhile.
    pub fn save(&mut self, terrain: &Terrain, contents: &Contents) -> Result<Saved, Error> {
        let saved = self.database.transaction(|revision| {
            let header = Header::of(terrain);
            let tiles = self.save_tiles(terrain, revision.wrapping_add(1))?;
            *revision = revision.wrapping_add((tiles > 0).into());
            Ok(Saved {
                tiles,
                parts: manifest::store(&self.database.connection(), &header, contents)?,
            })
        });
        let saved = saved.map_err(|problem| problem.in_file(&self.path))?;
        self.saved = terrain.clone();
        self.maps.flush();
        Ok(saved)
    }

    fn save_tiles(&self, terrain: &Terrain, revision: i64) -> Result<usize, Problem> {
        let kept = BTreeSet::from_iter(tiles::to_store(terrain)?);
        let doubtful = match terrain.changes_from(&self.saved) {
            Some(changed) => changed,
            None => {
                BTreeSet::from_iter(tiles::to_store(&self.saved)?).union(&kept).copied().collect()
            }
        };
        let (wanted, unwanted): (Vec<_>, Vec<_>) =
            doubtful.into_iter().partition(|id| kept.contains(id));
        let set_aside = |id| self.source.upgrade().map_or(Ok(()), |source| source.set_aside(id));
        let mut changes = 0;
        for id in unwanted {
            set_aside(id)?;
            changes += tiles::remove(&self.database.connection(), id)?;
        }
        for ids in wanted.chunks(tiles::BATCH) {
            let packed: Vec<_> =
                ids.par_iter().map(|&id| self.pack_if_changed(terrain, id)).collect();
            for (&id, packed) in ids.iter().zip(packed) {
                let Some(packed) = packed? else { continue };
                set_aside(id)?;
                tiles::write(&self.database.connection(), id, revision, &packed)?;
                changes += 1;
            }
        }
        Ok(changes)
    }

    fn pack_if_changed(&self, terrain: &Terrain, id: TileId) -> Result<Option<Packed>, Problem> {
        let Some(tile) = terrain.tile(id) else { return Ok(None) };
        if let Some(fault) = tile.fault() {
            return Err(Problem::Terrain(fault.clone().into()));
        }
        let bytes = tile_codec::encode(&tile);
        let stored = tiles::checksum(&self.database.connection(), id)?;
        (stored != Some(checksum(&bytes))).then(|| Packed::new(&bytes)).transpose()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.maps.flush();
        self.database.stop_writing();
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, UVec2};
    use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Surface, Window};

    use super::*;

    #[test]
    fn a_save_that_finds_no_room_changes_nothing_and_can_be_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let (path, contents) = (folder.path().join("full.tarn"), Contents::default());
        let grid = Grid::new(300, 300, DVec2::ONE).unwrap();
        let flat = Terrain::new(Heightfield::flat(grid), BatchSizes::default()).unwrap();
        drop(World::create(&path, &flat, &contents).unwrap());
        let before = std::fs::read(&path).unwrap();

        let mut world = World::open(&path, Access::Write, 0).unwrap();
        let (old, rough) =
            (world.terrain().clone(), Heightfield::from_fn(grid, |at| at.length().cos()));
        let new = old.with_heights(Window::whole(&grid, 0), rough.heights()).unwrap();
        let limit = |world: &World, pages: u32| {
            world.database.connection().pragma_update(None, "max_page_count", pages).unwrap();
        };
        limit(&world, 60);
        assert!(matches!(world.save(&new, &contents).unwrap_err().problem, Problem::DiskFull));
        assert!(matches!(
            World::open(&path, Access::Write, 0).err().unwrap().problem,
            Problem::InUse
        ));
        assert!(std::fs::read(&path).unwrap() == before);
        limit(&world, 1 << 20);
        assert_eq!(world.save(&new, &contents).unwrap().tiles, 5);
        assert_eq!(
            World::open(&path, Access::Read, 0).unwrap().terrain().to_heightfield().unwrap(),
            rough
        );
        assert_eq!(old.sample(UVec2::ONE), Some(0.0));
    }
}
