use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::schema::{KeyError, KeyPath};

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// A [`Problem`], and where in the input it lies.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// What the user should look at.
    pub blame: Blame,
    /// What is wrong.
    pub problem: Problem,
}

/// The part of the input that caused an [`Error`].
#[derive(Debug, Clone, PartialEq)]
pub enum Blame {
    /// The input, or a line of its scene.
    Input {
        /// As it was given.
        name: String,
        /// From 1.
        line: Option<usize>,
    },
    /// The override of this key.
    Override(KeyPath),
    /// A file that the problem itself names.
    File,
}

/// Why a scene could not be opened, built or exported. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The input is neither a file nor a built-in scene.
    #[error(
        "there is no such file; give a height file, a scene .toml, a .tarn world, `lake`, \
         `island`, `alps`, `forest`, `tarn`, `canyon`, `fjord` or `desert`"
    )]
    NoSuchInput,
    /// The scene is not TOML.
    #[error("{0}")]
    Syntax(String),
    /// A key is unknown, or its value cannot be used.
    #[error(transparent)]
    Key(#[from] KeyError),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] tarnfall_formats::Error),
    /// A file was read, but cannot serve.
    #[error("{}: {why}", path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// The cause.
        why: String,
    },
    /// A world could not be opened or saved.
    #[error(transparent)]
    World(#[from] tarnfall_world::Error),
    /// The ground could not be made.
    #[error(transparent)]
    Terrain(tarnfall_terrain::Error),
    /// The look could not be made.
    #[error(transparent)]
    Landscape(#[from] tarnfall_landscape::Error),
    /// The work cannot be done on this terrain, or with these options.
    #[error("{0}")]
    Unsuited(String),
    /// The work would run out of memory, and was not begun.
    #[error(
        "{work} needs about {} MiB of memory, and {limit} leaves {} MiB; use fewer samples, or \
         make room", needed >> 20, available >> 20
    )]
    Memory {
        /// What was to be done.
        work: String,
        /// In bytes.
        needed: u64,
        /// In bytes.
        available: u64,
        /// What sets the bytes available.
        limit: &'static str,
    },
    /// An output's name asks for no format that can hold it.
    #[error("{}: {expected}", path.display())]
    Format {
        /// The output.
        path: PathBuf,
        /// The names that would do.
        expected: String,
    },
    /// An output is one of the scene's inputs.
    #[error("{}: this is an input; choose another name", .0.display())]
    ReplacesInput(PathBuf),
    /// An output would become a tile of the folder that is the scene's input.
    #[error("{}: this would be read as one of the input's tiles; choose another folder", .0.display())]
    JoinsInput(PathBuf),
    /// Two outputs are one file.
    #[error("{}: two outputs would have this name; choose another for one", .0.display())]
    WrittenTwice(PathBuf),
    /// An output would destroy something that cannot be made again.
    #[error("{}: {what}; choose another name, or replace it with --force", path.display())]
    ReplacesWork {
        /// The file that would go.
        path: PathBuf,
        /// What would be lost.
        what: &'static str,
    },
    /// The [`Reporter`](crate::Reporter) stopped the work.
    #[error("the work was cancelled")]
    Cancelled,
}

impl Problem {
    pub(crate) fn key(key: &str, problem: impl ToString) -> Self {
        KeyError::new(key, problem).into()
    }

    /// For a file that could not be read or written.
    pub fn io(path: &Path, error: io::Error) -> Self {
        tarnfall_formats::Problem::Io(error).in_file(path).into()
    }

    /// Places an engine's error at its key. `table` holds keys named as the engine's parameters are.
    pub(crate) fn within(self, table: &str) -> Self {
        use {tarnfall_landscape::Error as Look, tarnfall_terrain::Error as GroundError};
        let key = match self {
            Self::Terrain(GroundError::Parameter { name: "step", .. }) => "",
            Self::Terrain(GroundError::Parameter { name, .. })
            | Self::Landscape(Look::Parameter { name, .. }) => name,
            Self::Terrain(GroundError::GridSize { .. }) => "size",
            Self::Terrain(_) | Self::Landscape(_) => "",
            other => return other,
        };
        Self::key(&format!("{table}.{key}"), self)
    }

    /// Whether the ground is only too large to be held at once.
    pub(crate) fn is_of_size(&self) -> bool {
        use tarnfall_formats::Problem::{NoRoom, TooLarge};
        match self {
            Self::Memory { .. } => true,
            Self::File(error) => matches!(error.problem, TooLarge { .. } | NoRoom { .. }),
            Self::Key(error) => error.key == KeyPath::from("terrain.size"),
            _ => false,
        }
    }

    fn names_its_file(&self) -> bool {
        matches!(
            self,
            Self::File(_)
                | Self::Unusable { .. }
                | Self::World(_)
                | Self::Format { .. }
                | Self::ReplacesInput(_)
                | Self::JoinsInput(_)
                | Self::WrittenTwice(_)
                | Self::ReplacesWork { .. }
        )
    }
}

impl From<tarnfall_terrain::Error> for Problem {
    fn from(error: tarnfall_terrain::Error) -> Self {
        match error {
            tarnfall_terrain::Error::Cancelled => Self::Cancelled,
            other => Self::Terrain(other),
        }
    }
}

impl Error {
    pub(crate) fn in_input(input: &Path, problem: Problem) -> Self {
        let name = input.display().to_string();
        let blame =
            if problem.names_its_file() { Blame::File } else { Blame::Input { name, line: None } };
        Self { blame, problem }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.blame, &self.problem) {
            (Blame::Input { name, line: None }, problem) => write!(formatter, "{name}: {problem}"),
            (Blame::Input { name, line: Some(line) }, problem) => {
                write!(formatter, "{name}, line {line}: {problem}")
            }
            (Blame::Override(key), Problem::Key(error)) => {
                write!(formatter, "{key}: {}", error.problem)
            }
            (_, problem) => problem.fmt(formatter),
        }
    }
}

/// [`Problem::within`] for a result.
pub(crate) trait Within<T> {
    fn within(self, table: &str) -> Result<T>;
}

impl<T, E: Into<Problem>> Within<T> for Result<T, E> {
    fn within(self, table: &str) -> Result<T> {
        self.map_err(|error| error.into().within(table))
    }
}

impl From<tarnfall_ogre::Error> for Problem {
    fn from(error: tarnfall_ogre::Error) -> Self {
        match error {
            tarnfall_ogre::Error::File(error) => error.into(),
            tarnfall_ogre::Error::Terrain(error) => error.into(),
            tarnfall_ogre::Error::Landscape(error) => error.into(),
        }
    }
}
