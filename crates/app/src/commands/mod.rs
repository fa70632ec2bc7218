//! The commands that need no window.

mod convert;
mod info;
mod maps;
mod meshes;
mod ogre;
mod palette;
mod render;
mod stats;
mod world;

pub use convert::{Export, convert};
pub use info::info;
pub use render::{PictureFormat, render, save_still};
