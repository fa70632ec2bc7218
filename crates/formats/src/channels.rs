//! Packs channels of several pictures into one.

use std::sync::Arc;

use glam::UVec2;

use crate::Picture;

/// Some channels of a picture.
#[derive(Debug, Clone)]
pub struct PictureChannels {
    /// The picture.
    pub picture: Arc<Picture>,
    /// From 0 for red to 3 for alpha, in the order in which they are taken. Others count as alpha.
    pub channels: Vec<usize>,
}

impl Picture {
    /// One as large as the larger of `parts`. Each part's channels go in from the channel given
    /// beside it, and the rest are those of `blank`.
    pub fn packed(parts: [(Option<PictureChannels>, usize); 2], blank: [u8; 4]) -> Self {
        let parts =
            Vec::from_iter(parts.into_iter().filter_map(|(part, first)| Some((part?, first))));
        let size = parts.iter().map(|(part, _)| part.picture.size()).fold(UVec2::ONE, UVec2::max);
        Self::from_fn(size, |at| {
            let mut pixel = blank;
            for (PictureChannels { picture, channels }, first) in &parts {
                let at = at.as_u64vec2() * picture.size().as_u64vec2() / size.as_u64vec2();
                let index = at.y as usize * picture.width as usize + at.x as usize;
                let source = picture.pixels.get(index).unwrap_or(&blank);
                for (level, &channel) in pixel.iter_mut().skip(*first).zip(channels) {
                    *level = source[channel.min(3)];
                }
            }
            pixel
        })
    }
}
