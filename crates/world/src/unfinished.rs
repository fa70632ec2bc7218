//! Makes a new world beside its path, and renames it into place when it is whole.

use std::borrow::Borrow;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use rayon::prelude::*;
use rusqlite::Connection;
use tarnfall_formats::Pending;
use tarnfall_terrain::{Terrain, Tile};

use crate::header::Header;
use crate::link::companion;
use crate::packing::Packed;
use crate::{Contents, Problem, database, manifest, tile_codec, tiles};

pub(crate) fn write_whole(
    path: &Path,
    terrain: &Terrain,
    contents: &Contents,
) -> Result<(), Problem> {
    let (header, ids) = (Header::of(terrain), tiles::to_store(terrain)?);
    let draft = UnfinishedFile::new(path)?;
    for ids in ids.chunks(tiles::BATCH) {
        draft.add(&ids.par_iter().filter_map(|&id| terrain.tile(id)).collect::<Vec<_>>())?;
    }
    draft.finish(path, &header, contents)
}

pub(crate) struct UnfinishedFile {
    /// It must close before the file is removed.
    connection: Connection,
    file: Pending,
}

impl UnfinishedFile {
    pub fn new(path: &Path) -> Result<Self, Problem> {
        database::keep_writers_out(path)?;
        let file = Pending::new(path).map_err(|error| error.problem)?;
        Ok(Self { connection: database::create(file.path())?, file })
    }

    pub fn add(&self, tiles: &[impl Borrow<Tile> + Sync]) -> Result<(), Problem> {
        for tiles in tiles.chunks(tiles::BATCH) {
            let packed =
                tiles.par_iter().map(|tile| Packed::new(&tile_codec::encode(tile.borrow())));
            for (tile, packed) in tiles.iter().zip(packed.collect::<Vec<_>>()) {
                tiles::write(&self.connection, tile.borrow().id(), 0, &packed?)?;
            }
        }
        Ok(())
    }

    pub fn finish(self, path: &Path, header: &Header, contents: &Contents) -> Result<(), Problem> {
        put_in_place(self.close(header, contents)?, path)
    }

    pub fn close(self, header: &Header, contents: &Contents) -> Result<Pending, Problem> {
        manifest::store(&self.connection, header, contents)?;
        self.connection.execute_batch("COMMIT")?;
        self.connection.close().map_err(|(_, error)| error)?;
        Ok(self.file)
    }
}

pub(crate) fn put_in_place(file: Pending, path: &Path) -> Result<(), Problem> {
    // Windows replaces no file that is open, and so none that has a writer.
    let _claim = database::keep_writers_out(path)?.filter(|_| cfg!(unix));
    // The log of a world that was deleted would be played back into this one.
    let place = Pending::place_of(path)?;
    for suffix in ["-journal", "-wal", "-shm"] {
        match fs::remove_file(companion(&place, suffix)) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
    }
    Ok(Pending::commit([file]).map_err(|error| error.problem)?)
}
