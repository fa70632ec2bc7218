//! Makes a new world beside its path, and renames it into place when it is whole.

use std::borrow::Borrow;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rusqlite::Connection;
use tarnfall_formats::Pending;
use tarnfall_terrain::{PyramidBuilder, Terrain, Tile, TileLayout};

use crate::header::Header;
use crate::link::companion;
use crate::packing::Packed;
use crate::{Access, World};
use crate::{Contents, Error, Problem, database, manifest, tile_codec, tiles};

/// Makes a world from rows of heights that pass once, north to south, in bounded memory.
///
/// The file appears, or replaces the one that was there, only at [`WorldWriter::finish`].
pub struct WorldWriter {
    path: PathBuf,
    header: Header,
    builder: PyramidBuilder,
    /// `None` after a failure, since tiles were lost with it.
    draft: Option<UnfinishedFile>,
}

impl WorldWriter {
    /// Fails if the grid is too large to stream, or the world at `path` has a writer.
    pub fn new(path: &Path, layout: TileLayout) -> Result<Self, Error> {
        let start = || {
            tiles::require_room(&layout)?;
            let (header, builder) = (Header::of_layout(layout), PyramidBuilder::new(layout)?);
            Ok(Self {
                path: path.to_owned(),
                header,
                builder,
                draft: Some(UnfinishedFile::new(path)?),
            })
        };
        start().map_err(|problem: Problem| problem.in_file(path))
    }

    /// Takes any number of the next heights, in metres. What is not finite becomes a hole.
    pub fn push(&mut self, heights: &[f32]) -> Result<(), Error> {
        let pushed = self.draft.take().ok_or_else(abandoned).and_then(|draft| {
            self.builder.push(heights, |tiles| draft.add(&tiles)).map(|()| draft)
        });
        self.draft = Some(pushed.map_err(|problem| problem.in_file(&self.path))?);
        Ok(())
    }

    /// Fails, leaving no file, unless the grid is full and has some data.
    pub fn finish(self, contents: &Contents) -> Result<(), Error> {
        let finished = self.draft.ok_or_else(abandoned).and_then(|draft| {
            self.builder.finish()?;
            draft.finish(&self.path, &self.header, contents)
        });
        finished.map_err(|problem| problem.in_file(&self.path))
    }

    /// The same, but `complete` is first given the world, out of sight, to read and to save its
    /// contents in. `budget` bytes of its tiles are kept meanwhile. If that fails, no file is left.
    pub fn finish_with<E: From<Error>>(
        self,
        budget: u64,
        complete: impl FnOnce(&mut World) -> Result<(), E>,
    ) -> Result<(), E> {
        let in_file = |problem: Problem| problem.in_file(&self.path);
        let closed = self.draft.ok_or_else(abandoned).and_then(|draft| {
            self.builder.finish()?;
            draft.close(&self.header, &Contents::default())
        });
        let file = closed.map_err(in_file)?;
        complete(&mut World::open(file.path(), Access::Write, budget)?)?;
        Ok(put_in_place(file, &self.path).map_err(in_file)?)
    }
}

fn abandoned() -> Problem {
    std::io::Error::other("writing it has already failed").into()
}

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

struct UnfinishedFile {
    /// It must close before the file is removed.
    connection: Connection,
    file: Pending,
}

impl UnfinishedFile {
    fn new(path: &Path) -> Result<Self, Problem> {
        database::keep_writers_out(path)?;
        let file = Pending::new(path).map_err(|error| error.problem)?;
        Ok(Self { connection: database::create(file.path())?, file })
    }

    fn add(&self, tiles: &[impl Borrow<Tile> + Sync]) -> Result<(), Problem> {
        for tiles in tiles.chunks(tiles::BATCH) {
            let packed =
                tiles.par_iter().map(|tile| Packed::new(&tile_codec::encode(tile.borrow())));
            for (tile, packed) in tiles.iter().zip(packed.collect::<Vec<_>>()) {
                tiles::write(&self.connection, tile.borrow().id(), 0, &packed?)?;
            }
        }
        Ok(())
    }

    fn finish(self, path: &Path, header: &Header, contents: &Contents) -> Result<(), Problem> {
        put_in_place(self.close(header, contents)?, path)
    }

    fn close(self, header: &Header, contents: &Contents) -> Result<Pending, Problem> {
        manifest::store(&self.connection, header, contents)?;
        self.connection.execute_batch("COMMIT")?;
        self.connection.close().map_err(|(_, error)| error)?;
        Ok(self.file)
    }
}

fn put_in_place(file: Pending, path: &Path) -> Result<(), Problem> {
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
