//! Builds the `layers` material: which image and channels feed each input, and where layers lie.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;
use tarnfall_formats::Picture;
use tarnfall_render::{GroundKind, Layer, LayerImages, LayerTexture, Layers, Texture, Tint};
use tarnfall_terrain::{Band, BlendMap, Mixing, Surface};

use super::material::{color_map, fitted_zones, texture_of};
use super::schema::{
    BandKeys, ErosionMapKey, GroundKey, InputKeys, LayerKeys, LayersKeys, MixingKey, TintKey,
    apply_keys,
};
use super::{Land, SceneFile, ogre_layers};

pub fn layers(file: &SceneFile, land: &Land, keys: &LayersKeys) -> Result<Layers> {
    if keys.layers.len() > Layers::MAX {
        return Err(
            file.error_at("material.layers", format!("expected at most {} layers", Layers::MAX))
        );
    }
    let mut layers = if keys.layers.is_empty() && !land.facts.contents.layers.is_empty() {
        ogre_layers::layers(file, land)?
    } else if keys.layers.is_empty() {
        let mut zones = fitted_zones(file, land);
        apply_keys!(keys => zones; tree_line, snow_line, beach_line, cliff_angle, dryness);
        Layers::natural(&zones, &land.terrain.grid())
    } else {
        let mut builder = Builder { file, land, table: String::new(), pictures: HashMap::new() };
        let layers = keys.layers.iter().enumerate().map(|(index, keys)| builder.layer(index, keys));
        Layers::new(layers.collect::<Result<_>>()?)
    };
    apply_keys!(keys => layers; mixing, seed, breakup, height_blend, tint, tint_strength);
    layers.color_map = match &keys.color_map {
        Some(path) => Some(Arc::new(color_map(path, land)?)),
        None => ogre_layers::color_map(&land.facts.contents)?,
    };
    Ok(layers)
}

struct Builder<'a> {
    file: &'a SceneFile,
    land: &'a Land,
    /// The key of the layer in hand.
    table: String,
    /// One file often feeds several inputs.
    pictures: HashMap<&'a Path, Arc<Picture>>,
}

/// The channels of an image that feed one input.
pub(super) struct Input {
    pub picture: Arc<Picture>,
    pub channels: Vec<usize>,
}

impl<'a> Builder<'a> {
    fn layer(&mut self, index: usize, keys: &'a LayerKeys) -> Result<Layer> {
        self.table = format!("material.layers.{index}");
        let mut layer = Layer::new(self.texture(keys)?, &self.land.terrain.grid());
        if matches!(layer.texture, LayerTexture::Images(_)) && keys.specular.is_none() {
            layer.specular = 0.0;
        }
        layer.specular = keys.gloss.map_or(layer.specular, f32::from);
        apply_keys!(keys => layer; size, bumps, parallax, crags, shuffles);
        apply_keys!(keys => layer.cover; color, opacity, ragged, patchy);
        let bounds = self.land.terrain.bounds();
        layer.cover.altitude =
            self.band("altitude", keys.altitude, 0.02 * (bounds.max.y - bounds.min.y) as f32)?;
        layer.cover.slope = self.band("slope", keys.slope, 6.0)?;
        layer.cover.curvature = self.band("curvature", keys.curvature, 3.0)?;
        layer.cover.shelter = self.band("shelter", keys.shelter, 0.05)?;
        if let Some(blend) = self.input("blend", &keys.blend, "r")? {
            let weights = blend.picture.pixels.iter().map(|pixel| pixel[blend.channels[0]]);
            layer.cover.blend_map = Some(Arc::new(BlendMap::new(blend.size(), weights.collect())?));
        }
        if let Some(key) = keys.erosion {
            if keys.blend.is_some() {
                return Err(self.refusal("erosion", "give `blend` or `erosion`, not both"));
            }
            let maps = self.land.erosion_maps(self.file)?;
            layer.cover.blend_map = Some(Arc::new(match key {
                ErosionMapKey::Flow => maps.flow_weights()?,
                ErosionMapKey::Sediment => maps.sediment_weights()?,
                ErosionMapKey::Scree => maps.scree_weights()?,
            }));
        }
        layer.cover.name = keys.name.clone().unwrap_or_else(|| format!("layer {index}"));
        Ok(layer)
    }

    fn texture(&mut self, keys: &'a LayerKeys) -> Result<LayerTexture> {
        let (albedo, specular) = (
            self.input("albedo", &keys.albedo, "rgb")?,
            self.input("specular", &keys.specular, "r")?,
        );
        let (mut normal, height) =
            (self.input("normal", &keys.normal, "rg")?, self.input("height", &keys.height, "r")?);
        // A normal's third part follows from the other two.
        normal.iter_mut().for_each(|normal| normal.channels.truncate(2));
        let has_images = [&albedo, &specular, &normal, &height].iter().any(|input| input.is_some());
        Ok(match keys.texture {
            Some(_) if has_images => {
                return Err(
                    self.refusal("texture", "give a generated `texture` or images, not both")
                );
            }
            Some(kind) => LayerTexture::Generated(kind.into()),
            None if !has_images => LayerTexture::Plain,
            None => {
                let green = if keys.green_is_down && normal.is_some() { u8::MAX } else { 0 };
                let relief = packed([(normal, 0), (height, 2)], LayerImages::LEVEL, green)?;
                let colors = packed([(albedo, 0), (specular, 3)], [188, 188, 188, 255], 0)?;
                LayerTexture::Images(Arc::new(LayerImages::new(colors, Some(relief))))
            }
        })
    }

    /// `usual` are the channels of a file that is given without any.
    fn input(
        &mut self,
        key: &str,
        keys: &'a Option<InputKeys>,
        usual: &str,
    ) -> Result<Option<Input>> {
        let (path, letters) = match keys {
            None => return Ok(None),
            Some(InputKeys::File(file)) => (file, usual),
            Some(InputKeys::Channels { file, channels }) => {
                (file, channels.as_deref().unwrap_or(usual))
            }
        };
        let channels: Option<Vec<usize>> =
            letters.chars().map(|letter| "rgba".find(letter.to_ascii_lowercase())).collect();
        let channels = match (channels, usual.len()) {
            (Some(grey), 3) if grey.len() == 1 => grey.repeat(3),
            (Some(channels), count)
                if channels.len() == count || (count, channels.len()) == (2, 3) =>
            {
                channels
            }
            _ => return Err(self.refusal(
                key,
                &format!(
                    "expected channels like \"{usual}\", from r, g, b and a; found \"{letters}\""
                ),
            )),
        };
        if !self.pictures.contains_key(path.as_path()) {
            self.pictures.insert(path, Arc::new(tarnfall_formats::read_picture(path)?));
        }
        Ok(Some(Input { picture: self.pictures[path.as_path()].clone(), channels }))
    }

    fn band(&self, key: &str, keys: Option<BandKeys>, usual_fade: f32) -> Result<Band> {
        let Some(BandKeys { above, below, fade }) = keys else { return Ok(Band::ALL) };
        let (from, to) =
            (above.map_or(f32::NEG_INFINITY, f32::from), below.map_or(f32::INFINITY, f32::from));
        if from > to {
            return Err(self.refusal(key, "expected `above` to be less than `below`"));
        }
        Ok(Band { from, to, fade: fade.map_or(usual_fade, f32::from) })
    }

    fn refusal(&self, key: &str, problem: &str) -> anyhow::Error {
        self.file.error_at(&format!("{}.{key}", self.table), problem)
    }
}

impl Input {
    fn size(&self) -> UVec2 {
        UVec2::new(self.picture.width, self.picture.height)
    }
}

/// One image as large as the larger input, with each input's channels from the place beside it.
/// Green is flipped where `green` is 255.
pub(super) fn packed(
    inputs: [(Option<Input>, usize); 2],
    blank: [u8; 4],
    green: u8,
) -> Result<Texture> {
    let inputs =
        Vec::from_iter(inputs.into_iter().filter_map(|(input, first)| Some((input?, first))));
    let size = inputs.iter().map(|(input, _)| input.size()).fold(UVec2::ONE, UVec2::max);
    texture_of(Picture::from_fn(size, |at| {
        let mut pixel = blank;
        for (input, first) in &inputs {
            let at = at.as_u64vec2() * input.size().as_u64vec2() / size.as_u64vec2();
            let source =
                input.picture.pixels[at.y as usize * input.picture.width as usize + at.x as usize];
            pixel[*first..]
                .iter_mut()
                .zip(&input.channels)
                .for_each(|(level, &channel)| *level = source[channel]);
        }
        pixel[1] ^= green;
        pixel
    }))
}

impl From<GroundKey> for GroundKind {
    fn from(key: GroundKey) -> Self {
        match key {
            GroundKey::Grass => Self::Grass,
            GroundKey::Forest => Self::Forest,
            GroundKey::Rock => Self::Rock,
            GroundKey::Scree => Self::Scree,
            GroundKey::Sand => Self::Sand,
            GroundKey::Snow => Self::Snow,
        }
    }
}

impl From<MixingKey> for Mixing {
    fn from(key: MixingKey) -> Self {
        match key {
            MixingKey::Over => Self::Over,
            MixingKey::Sum => Self::Sum,
        }
    }
}

impl From<TintKey> for Tint {
    fn from(key: TintKey) -> Self {
        match key {
            TintKey::Multiply => Self::Multiply,
            TintKey::Match => Self::Match,
        }
    }
}
