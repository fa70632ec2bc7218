use std::path::PathBuf;

/// Why a place could not be fetched. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The place or an option makes no sense, or is past a limit.
    #[error("{0}")]
    Request(String),
    /// A server could not be reached, or gave no sound reply however often it was asked.
    #[error("{address}: {cause}; check the connection and try again, which goes on from here")]
    Download {
        /// Without any password.
        address: String,
        /// The last thing that went wrong.
        cause: String,
    },
    /// The server has no heights for the place, and yet there is land.
    #[error(
        "{address}: the server denies or lacks this tile, though there is land there; check --mirror and any proxy"
    )]
    NoTiles {
        /// Of one of them.
        address: String,
    },
    /// More would be downloaded than [`FetchOptions::max_download`](crate::FetchOptions::max_download) allows.
    #[error("this needs at least {:.1} MB, over the limit of {} MB; ask for less land, or raise --max-download", *needed as f64 / 1e6, *limit as f64 / 1e6)]
    TooLarge {
        /// In bytes.
        needed: u64,
        /// In bytes.
        limit: u64,
    },
    /// A file in the folder differs from the one that would take its place.
    #[error("{}: another file has this name; choose another folder, or replace it with --force", .0.display())]
    Replaces(PathBuf),
    /// A file could not be read or written, or the work was cancelled.
    #[error(transparent)]
    Scene(#[from] tarnfall_scene::Problem),
}

impl From<tarnfall_formats::Error> for Error {
    fn from(error: tarnfall_formats::Error) -> Self {
        Self::Scene(error.into())
    }
}

impl From<tarnfall_terrain::Error> for Error {
    fn from(error: tarnfall_terrain::Error) -> Self {
        Self::Scene(error.into())
    }
}
