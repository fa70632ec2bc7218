//! Reads terrain files and pictures, and writes them. Nothing here touches a GPU.
//!
//! Readers refuse a file that is past a limit before taking memory for it. Written files appear
//! whole or not at all.

mod error;
mod read;
mod write;

pub use error::{Error, Problem};
pub use read::{Picture, Raster, read_heights, read_picture};
pub use write::{PictureSize, write_exr_rows, write_png_rows, write_whole};
