mod pictures;
mod whole;

pub use pictures::{PictureSize, write_exr_rows, write_png_rows};
pub use whole::write_whole;
