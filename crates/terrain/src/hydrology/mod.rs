//! Where water goes over a raster of heights.

mod drainage;
mod flood;
mod network;

pub(crate) use drainage::Drainage;
pub(crate) use flood::Flood;
pub(crate) use network::{Branch, Network};
