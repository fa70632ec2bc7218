//! The built-in kinds of material. Each is one file here and one in `shaders/materials/`.

mod color_map;
mod flat;
mod height;
mod layered;
mod macro_detail;

pub use flat::Flat;
pub use height::{HeightRamp, RampStop};
pub use macro_detail::MacroDetail;
