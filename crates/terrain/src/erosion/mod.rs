//! Landforms that water, ice and gravity make.
//!
//! Work on several cores is always sample by sample, and sums run in a fixed order. So every thread
//! count gives the same bits.

mod alluvium;
mod bedrock;
mod cap_rock;
mod cones;
mod erode;
mod land;
mod maps;
mod overhang;
mod ponds;
mod progress;
mod range;
mod setting;
mod sills;
mod slide;
mod stream_power;
mod tableland;
mod talus;
mod uplift;

pub use erode::Erosion;
pub(crate) use land::{Land, Purpose, hillside_slope};
pub use maps::ErosionMaps;
pub(crate) use ponds::ponds;
pub(crate) use progress::Progress;
pub use talus::Talus;
pub use uplift::Uplift;
