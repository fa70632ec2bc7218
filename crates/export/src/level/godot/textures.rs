//! Textures that lie within a scene, so that no importer compresses or alters their values.

use std::iter::successors;

use glam::UVec2;
use tarnfall_formats::{Picture, encode_png};
use tarnfall_scene::Problem;

use super::text::{Document, bytes};
use crate::Result;

/// In `Image.Format`.
const RGBA8: u32 = 5;

/// `picture`, and each half of it down to one pixel.
pub fn mipmaps(picture: Picture) -> Vec<Picture> {
    let halved = |own: &Picture| {
        let size = UVec2::new(own.width, own.height);
        let mean = |at: UVec2| {
            let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
                .map(|corner| (2 * at + corner).min(size - 1));
            let pixels = corners.map(|corner| own.pixels[(corner.y * size.x + corner.x) as usize]);
            [0, 1, 2, 3].map(|channel| {
                ((pixels.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8
            })
        };
        (size != UVec2::ONE).then(|| Picture::from_fn((size / 2).max(UVec2::ONE), mean))
    };
    successors(Some(picture), halved).collect()
}

/// `levels` are one picture, or all its [`mipmaps`].
pub fn texture(document: &mut Document, levels: &[Picture]) -> Result<String> {
    // The first word says that they are lossless, and that each is a whole image file.
    let header = [0, RGBA8, levels.len() as u32, levels[0].width, levels[0].height];
    let mut data = header.map(u32::to_le_bytes).concat();
    for level in levels {
        let png = encode_png(level, true).map_err(|error| Problem::Unsuited(error.to_string()))?;
        data.extend((png.len() as u32).to_le_bytes());
        data.extend(png);
    }
    Ok(document.resource("PortableCompressedTexture2D", &[("_data", &bytes(&data))]))
}

/// The text of a `Texture2DArray` of the RGB of `pictures`, which have one size.
pub fn array(pictures: Vec<Picture>) -> String {
    let mut document = Document::default();
    let image = |picture: Picture| {
        let (width, height) = (picture.width, picture.height);
        let pixels = mipmaps(picture).into_iter().flat_map(|level| level.pixels);
        let data =
            bytes(&Vec::from_iter(pixels.flat_map(|[red, green, blue, _]| [red, green, blue])));
        let data = format!(
            r#"{{"data": {data}, "format": "RGB8", "height": {height}, "mipmaps": true, "width": {width}}}"#
        );
        document.resource("Image", &[("data", &data)])
    };
    let images = Vec::from_iter(pictures.into_iter().map(image)).join(", ");
    document.into_resource("Texture2DArray", &[("_images", &format!("Array[Image]([{images}])"))])
}
