//! Terrain tiles and their derived maps: made in the background, and kept on the device.

mod edits;
mod images;
mod needs;
mod pages;
mod pool;
mod resident;
mod worker;

pub(crate) use edits::repainted;
pub(crate) use needs::Needs;
pub(crate) use pages::{page_level, tiles_under};
pub(crate) use pool::{StreamingMode, TilePool};
