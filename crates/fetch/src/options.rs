use std::path::PathBuf;
use std::time::Duration;

use directories::ProjectDirs;

/// What to fetch, and how.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FetchOptions {
    /// Kilometres from the middle of the place to each side. By default a point has 5, and a box or a
    /// file its own size.
    pub radius: Option<f64>,
    /// Takes coarse ground as far as a summit's view reaches, and not just round the place.
    pub horizon: bool,
    /// Takes a satellite picture too, and drapes it.
    pub imagery: bool,
    /// Asks for `MIRROR/BUCKET/KEY` in place of the sources' own addresses. By default it is the value of
    /// `TARNFALL_MIRROR`, if that is set.
    pub mirror: Option<String>,
    /// The most bytes that may be downloaded: 500 MB by default.
    pub max_download: u64,
    /// How long a server may be silent before it is asked again: 20 seconds by default.
    pub timeout: Duration,
    /// Where downloads are kept: in the user's cache folder by default.
    pub cache: Option<PathBuf>,
    /// The most bytes that are kept there: 2 GB by default.
    pub max_cache: u64,
    /// Replaces files in the folder that differ from the new ones.
    pub force: bool,
}

impl Default for FetchOptions {
    fn default() -> Self {
        Self {
            radius: None,
            horizon: false,
            imagery: false,
            mirror: std::env::var("TARNFALL_MIRROR").ok().filter(|mirror| !mirror.is_empty()),
            max_download: 500_000_000,
            timeout: Duration::from_secs(20),
            cache: ProjectDirs::from("", "", "Tarnfall").map(|own| own.cache_dir().join("fetch")),
            max_cache: 2_000_000_000,
            force: false,
        }
    }
}
