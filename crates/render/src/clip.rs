//! The landscape's clip on the device.

use tarnfall_gpu::{Buffer, Encoder};

use crate::cache::Derived;
use crate::change::Change;
use crate::{Error, Landscape};

/// What `lib/areas.glsl` reads. Without a clip it is bound, and never read.
pub(crate) struct ClipIndex(pub Buffer);

impl Derived for ClipIndex {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let words = landscape.clip.as_ref().map_or(&[0; 8][..], |clip| clip.index().words());
        Ok(Self(encoder.create_buffer(words)?))
    }

    fn is_outdated_by(change: &Change<'_>) -> bool {
        change.old.clip != change.new.clip
    }
}
