//! The layers of Ogre pages as a material.

use std::path::Path;
use std::sync::Arc;

use glam::DAffine2;
use tarnfall_formats::{OgreElement, OgreMeaning, Picture, PictureChannels};
use tarnfall_landscape::{ColorMap, GroundKind, Layer, LayerImages, LayerTexture, Layers, Texture};
use tarnfall_terrain::Grid;
use tarnfall_world::Contents;

use crate::Result;

/// Words by which a missing texture's stand-in is chosen.
const STAND_INS: [(&str, GroundKind); 8] = [
    ("grass", GroundKind::Grass),
    ("rock", GroundKind::Rock),
    ("snow", GroundKind::Snow),
    ("sand", GroundKind::Sand),
    ("dirt", GroundKind::Scree),
    ("forest", GroundKind::Forest),
    ("stone", GroundKind::Rock),
    ("gravel", GroundKind::Scree),
];

/// The layers of `contents`, sized for `grid`. `warn` hears of each that cannot be drawn as it is.
pub fn layers(contents: &Contents, grid: &Grid, warn: &dyn Fn(&str)) -> Result<Layers> {
    let mut layers = Vec::new();
    if contents.layers.len() > Layers::MAX {
        warn(&format!("only its first {} layers are drawn", Layers::MAX));
    }
    for (index, stored) in contents.layers.iter().take(Layers::MAX).enumerate() {
        let pictures = Vec::from_iter(stored.textures.iter().map(|texture| picture(texture, warn)));
        let mut layer = layer(contents, &pictures, &stored.name, index, grid)?;
        if matches!(layer.texture, LayerTexture::Images(_)) {
            layer.size = stored.world_size.clamp(1e-6, 1e9) as f32;
        }
        (layer.cover.name, layer.cover.blend_map) = (stored.name.clone(), stored.blend_map.clone());
        layers.push(layer);
    }
    Ok(Layers::new(layers))
}

/// The tint of `contents`, stretched over the terrain.
pub fn color_map(contents: &Contents) -> Result<Option<Arc<ColorMap>>> {
    let Some(map) = &contents.color_map else { return Ok(None) };
    let texture = Texture::new(map.size, map.pixels.clone())?;
    Ok(Some(Arc::new(ColorMap::new(texture, DAffine2::IDENTITY, [u8::MAX; 4]))))
}

fn picture(texture: &tarnfall_world::LayerTexture, warn: &dyn Fn(&str)) -> Option<Arc<Picture>> {
    let name = Path::new(&texture.name);
    let problem =
        match texture.bytes.as_ref().map(|bytes| tarnfall_formats::decode_picture(name, bytes)) {
            Some(Ok(picture)) => return Some(Arc::new(picture)),
            None if texture.name.is_empty() => return None,
            None => format!("the texture {} is missing from beside the pages", name.display()),
            Some(Err(error)) => error.to_string(),
        };
    warn(&format!("{problem}; using a stand-in"));
    None
}

fn layer(
    contents: &Contents,
    pictures: &[Option<Arc<Picture>>],
    name: &str,
    index: usize,
    grid: &Grid,
) -> Result<Layer> {
    // Without elements, the textures are those of Ogre's standard material.
    let input = |meaning: OgreMeaning, sampler: u8, first_channel: u8, count: usize| {
        let usual = OgreElement { meaning, sampler, first_channel, channels: count as u8 };
        let declared = contents.elements.iter().copied().find(|element| element.meaning == meaning);
        let element = declared.or(contents.elements.is_empty().then_some(usual))?;
        let channel = |at: usize| {
            (usize::from(element.first_channel) + at.min(usize::from(element.channels.max(1)) - 1))
                .min(3)
        };
        let picture = pictures.get(usize::from(element.sampler))?.clone()?;
        Some(PictureChannels { picture, channels: (0..count).map(channel).collect() })
    };
    let Some(albedo) = input(OgreMeaning::Albedo, 0, 0, 3) else {
        let named = STAND_INS.iter().find(|(word, _)| name.to_lowercase().contains(word));
        let (_, kind) = named.unwrap_or(&STAND_INS[index % 6]);
        return Ok(Layer::new(LayerTexture::Generated(*kind), grid));
    };
    let colors = [(Some(albedo), 0), (input(OgreMeaning::Specular, 0, 3, 1), 3)];
    let relief =
        [(input(OgreMeaning::Normal, 1, 0, 2), 0), (input(OgreMeaning::Height, 1, 3, 1), 2)];
    let texture = |picture: Picture| Texture::new(picture.size(), picture.pixels);
    let colors = texture(Picture::packed(colors, [0; 4]))?;
    let relief = texture(Picture::packed(relief, LayerImages::LEVEL))?;
    let images = LayerImages::new(colors, Some(relief));
    let mut layer = Layer::new(LayerTexture::Images(Arc::new(images)), grid);
    // An image with no alpha would otherwise shine as if wet.
    layer.specular = 0.3;
    Ok(layer)
}
