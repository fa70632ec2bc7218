//! What a format's reader is given, and what it gives back.

use glam::UVec2;
use tarnfall_terrain::Placement;

use super::description::{Description, Levels};
use super::entry::Entry;
use super::options::ReadOptions;
use super::source::Source;
use crate::sidecars::Sidecar;
use crate::window::Window;
use crate::{Picture, Problem, Progress};

/// All that the rest of the crate knows of a format.
pub(super) struct Reader {
    /// For the message that lists what can be read.
    pub name: &'static str,
    /// In lower case. In a folder or a zip, the files with these are the tiles.
    pub extensions: &'static [&'static str],
    pub role: Role,
    /// Those that it reads besides [`Sidecar::COMMON`].
    pub sidecars: &'static [Sidecar],
    pub recognise: fn(&Source, &ReadOptions) -> Option<Evidence>,
    pub open: fn(&Source, &Request<'_>) -> Result<Contents, Problem>,
    /// If the format holds colours too.
    pub picture: Option<ReadPicture>,
}

pub(super) type ReadPicture = fn(&Source, &Request<'_>) -> Result<(Picture, Description), Problem>;

/// Of the files in a folder or a zip, those with the first role that any has are its tiles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Grid,
    /// Read through another program.
    Foreign,
    /// Points. All the files make one grid together.
    Cloud,
    /// Often only a preview or a leftover.
    Bare,
}

/// Why a reader takes a file for its own. The strongest reason comes first, and wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    Signature,
    /// The user described it.
    Flags,
    /// A file beside it describes it.
    Header,
    /// Its extension, which outweighs any hint since bare samples can start in any way.
    Name,
    /// A start that may be chance.
    Hint,
    /// Its extension, unless it is plainly something else such as a failed download.
    Extension,
}

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub options: &'a ReadOptions,
    pub progress: Progress<'a>,
    /// What its `.aux.xml` says, which beats what it says itself.
    pub corrections: &'a Description,
    /// False while a folder is laid out. A reader that decodes at once may then leave that out.
    pub needs_samples: bool,
    /// The other files of a folder of point clouds.
    pub companions: &'a [Entry],
}

pub(super) struct Contents {
    pub size: UVec2,
    pub description: Description,
    pub samples: Box<dyn Samples>,
    /// Whether its type or tags suggest metres, though it states no unit.
    pub seems_metric: bool,
    pub placement: Option<Placement>,
}

impl Contents {
    pub fn new(size: UVec2, description: Description, samples: impl Samples + 'static) -> Self {
        Self { size, description, samples: Box::new(samples), seems_metric: false, placement: None }
    }

    /// For a format that cannot be read in part. `values` are as stored, and may be left empty if
    /// the request needs no samples.
    pub fn held(size: UVec2, description: Description, values: Vec<f32>) -> Self {
        Self::new(size, description, Held { size, values })
    }
}

/// One read of some samples, in the file's own order of rows and columns.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub window: Window,
    pub levels: Levels,
    pub progress: Progress<'a>,
    /// Whether no other will follow.
    pub is_last: bool,
}

pub(super) trait Samples: Send + Sync {
    fn read(&mut self, reading: Reading<'_>) -> Result<Vec<f32>, Problem>;

    /// Hears that no read will go outside `window`.
    fn focus(&mut self, _window: Window) {}
}

/// Samples that are all in memory.
pub(super) struct Held {
    pub size: UVec2,
    pub values: Vec<f32>,
}

impl Samples for Held {
    fn read(&mut self, reading: Reading<'_>) -> Result<Vec<f32>, Problem> {
        let Reading { window, levels, is_last, .. } = reading;
        let mut values = if is_last && window == Window::whole(self.size) {
            std::mem::take(&mut self.values)
        } else {
            let row = |row: usize| &self.values[row * self.size.x as usize..][window.columns()];
            Vec::from_iter(window.rows().map(row)).concat()
        };
        let convert = levels.converter(true);
        values.iter_mut().for_each(|value| *value = convert((*value).into()));
        Ok(values)
    }
}

pub(super) fn first_band_note(bands: usize) -> String {
    format!("it has {bands} bands, and heights are taken from the first")
}
