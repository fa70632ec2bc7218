//! The commands that need no window.

mod convert;
mod export;
mod fetch;
mod info;
mod map;
mod render;
mod stats;

pub use convert::convert;
pub use export::export;
pub use fetch::fetch;
pub use info::info;
pub use map::map;
pub use render::render;
