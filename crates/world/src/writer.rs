//! Streams rows of heights into a new world.

use std::path::{Path, PathBuf};

use tarnfall_terrain::{PyramidBuilder, TileLayout};

use crate::header::Header;
use crate::unfinished::{UnfinishedFile, put_in_place};
use crate::{Access, Contents, Error, Problem, World, tiles};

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
