//! Terrain tiles and their derived maps: made in the background, and kept on the device.

mod edits;
mod images;
mod pages;
mod pool;
mod resident;
mod worker;

pub(crate) use edits::repainted;
pub(crate) use pages::{Need, lit_tiles, page_level, tiles_under};
pub(crate) use pool::{StreamingMode, TilePool};
