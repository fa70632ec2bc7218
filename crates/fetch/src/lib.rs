//! Downloads the heights and land cover of a place, and writes them with a scene file.
//!
//! No other crate of Tarnfall can reach the network, and none that reads a file depends on this one.
//!
//! ```no_run
//! use tarnfall_fetch::{FetchOptions, fetch};
//! use tarnfall_scene::Silent;
//!
//! let scene = fetch(&"46.55,7.98".parse()?, "eiger".as_ref(), &FetchOptions::default(), &Silent)?;
//! # Ok::<(), tarnfall_fetch::Error>(())
//! ```

mod cache;
mod client;
mod download;
mod error;
mod folder;
mod layer;
mod mosaic;
mod options;
mod place;
mod remote;
mod sources;
mod tile;

use std::path::{Path, PathBuf};

use tarnfall_scene::{Reporter, Stage};

pub use error::Error;
pub use options::FetchOptions;
pub use place::Place;

use client::Client;
use folder::Folder;
use layer::{Kind, Layer};
use remote::Library;

type Result<T, E = Error> = std::result::Result<T, E>;

/// Fills `folder`, which is made if need be, and returns the path of the scene file in it.
///
/// Its files appear together or not at all. What was downloaded stays in the cache either way.
pub fn fetch(
    place: &Place,
    folder: &Path,
    options: &FetchOptions,
    reporter: &dyn Reporter,
) -> Result<PathBuf> {
    let region = place.region(options.radius)?;
    let folder = Folder::new(folder, place, options.force)?;
    let client = Client::new(options)?;
    Stage::Downloading.reach(reporter, 0.0)?;
    let library = Library::new(&client);
    let mut layers = Vec::new();
    for kind in Kind::ALL.into_iter().filter(|kind| options.imagery || *kind != Kind::Imagery) {
        let region =
            if kind == Kind::Backdrop { region.surroundings(options.horizon) } else { region };
        layers.push(Layer::find(kind, region, &library, reporter)?);
    }
    layer::judge_gaps(&layers, &client, reporter)?;
    let downloaded = download::all(&layers, &client, reporter);
    client.cache.trim();
    downloaded?;
    let scene = folder.write(&layers, reporter)?;
    layers.iter().for_each(|layer| layer.remember_gaps(&client));
    Ok(scene)
}
