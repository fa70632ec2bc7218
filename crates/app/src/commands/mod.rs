//! The commands that need no window.

mod info;
mod render;
mod stats;

pub use info::info;
pub use render::{PictureFormat, render, save_still};
