//! Builds the `layers` material: which image and channels feed each input, and where layers lie.

mod keys;
mod mask;
mod zones;

use std::collections::HashMap;
use std::sync::Arc;

use tarnfall_formats::{Picture, PictureChannels};
use tarnfall_landscape::{Layer, LayerImages, LayerTexture, Layers, Material};
use tarnfall_terrain::{ClimateRule, Surface};

pub use keys::*;
pub use mask::*;

use super::compiled::CompiledMaterial;
use super::kind::MakesMaterial;
use crate::error::{Problem, Result};
use crate::origin::{FileKind, read_small};
use crate::site::{Site, texture_of};

impl MakesMaterial for LayersKeys {
    fn material(&self, site: &Site<'_>) -> Result<Material> {
        let layers = self.layers(site)?;
        let Some(name) = &self.shader else { return Ok(Material::Layers(Arc::new(layers))) };
        let mut custom = site.origin.files.read(name, FileKind::Shader, |path| {
            CompiledMaterial::new(read_small(path, "a material")?, layers)
                .map_err(|error| Problem::Unusable { path: path.into(), why: error.to_string() })
        })?;
        if self.values.len() > custom.values.len() {
            return Err(Problem::key("material.values", "expected at most 16 numbers"));
        }
        custom
            .values
            .iter_mut()
            .zip(&self.values)
            .for_each(|(value, &given)| *value = given.into());
        Ok(Material::of(custom))
    }
}

impl LayersKeys {
    fn layers(&self, site: &Site<'_>) -> Result<Layers> {
        if self.layers.len() > Layers::MAX {
            let problem = format!("expected at most {} layers", Layers::MAX);
            return Err(Problem::key("material.layers", problem));
        }
        let mut layers = if !self.layers.is_empty() {
            let mut builder = Builder { site, table: String::new(), pictures: HashMap::new() };
            let layers = self.layers.iter().enumerate().map(|(at, keys)| builder.layer(at, keys));
            let mut own = Layers::new(layers.collect::<Result<_>>()?);
            // Only a layer that asks for it follows the climate, so the rest lie where their rules say.
            let reads_climate =
                own.layers.iter().any(|layer| layer.cover.climate != ClimateRule::default());
            own.climate = self
                .zones
                .nature(site)
                .climate
                .filter(|_| reads_climate)
                .map(|climate| climate.map.into());
            own
        } else if !site.contents.layers.is_empty() {
            tarnfall_ogre::layers(site.contents, &site.terrain.grid(), &|text| site.warn(text))?
        } else {
            site.with_beds(self.zones.natural_layers(site)?)?
        };
        layers = self.applied_to(site.suited(layers));
        layers.color_map = match &self.color_map {
            Some(name) => Some(Arc::new(site.color_map(name)?)),
            None => tarnfall_ogre::color_map(site.contents)?,
        };
        Ok(layers)
    }
}

struct Builder<'a> {
    site: &'a Site<'a>,
    /// The key of the layer in hand.
    table: String,
    /// One file often feeds several inputs.
    pictures: HashMap<String, Arc<Picture>>,
}

impl Builder<'_> {
    fn layer(&mut self, index: usize, keys: &LayerKeys) -> Result<Layer> {
        self.table = format!("material.layers.{index}");
        let mut layer = Layer::new(self.texture(keys)?, &self.site.terrain.grid());
        if matches!(layer.texture, LayerTexture::Images(_)) && keys.specular.is_none() {
            layer.specular = 0.0;
        }
        layer.close_up.take_if(|_| keys.size.is_some());
        layer = keys.applied_to(layer);
        layer.cover.mask = self.mask(&keys.mask)?;
        layer.cover.climate = keys.climate_rule();
        layer.cover.name = keys.name.clone().unwrap_or_else(|| format!("layer {index}"));
        Ok(layer)
    }

    fn texture(&mut self, keys: &LayerKeys) -> Result<LayerTexture> {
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
                let flips_green = keys.green_is_down && normal.is_some();
                let mut relief = Picture::packed([(normal, 0), (height, 2)], LayerImages::LEVEL);
                if flips_green {
                    relief.pixels.iter_mut().for_each(|pixel| pixel[1] = u8::MAX - pixel[1]);
                }
                let colors = Picture::packed([(albedo, 0), (specular, 3)], [188, 188, 188, 255]);
                let images = LayerImages::new(texture_of(colors)?, Some(texture_of(relief)?));
                LayerTexture::Images(Arc::new(images))
            }
        })
    }

    /// `usual` are the channels of a file that is given without any.
    fn input(
        &mut self,
        key: &str,
        keys: &Option<InputKeys>,
        usual: &str,
    ) -> Result<Option<PictureChannels>> {
        let Some((file, letters)) = keys.as_ref().map(|keys| keys.parts(usual)) else {
            return Ok(None);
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
        if !self.pictures.contains_key(file.as_str()) {
            self.pictures.insert(file.as_str().into(), Arc::new(self.site.picture(file)?));
        }
        Ok(Some(PictureChannels { picture: self.pictures[file.as_str()].clone(), channels }))
    }

    fn refusal(&self, key: &str, problem: &str) -> Problem {
        Problem::key(&format!("{}.{key}", self.table), problem)
    }
}
