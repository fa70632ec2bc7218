//! Tells a picture that Tarnfall wrote from one that a user has repainted.

use std::io::Cursor;
use std::path::Path;

use crate::write::{CHECKSUM, checksum};
use crate::{Picture, decode_picture};

/// Whether the file at `path` is as [`write_picture`](crate::write_picture) wrote it, or else has the pixels of `wanted`.
/// Either way, nothing is lost if that replaces it.
pub fn is_untouched_picture(path: &Path, wanted: &Picture) -> bool {
    let Ok(bytes) = std::fs::read(path) else { return false };
    let Ok(found) = decode_picture(path, &bytes) else { return false };
    let Ok(reader) = png::Decoder::new(Cursor::new(&bytes)).read_info() else { return false };
    let mut texts = reader.info().uncompressed_latin1_text.iter();
    found.pixels == wanted.pixels
        || texts.any(|chunk| chunk.keyword == CHECKSUM && chunk.text == checksum(&found))
}
