//! [`Layers`] on the device.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use tarnfall_gpu::{Bindings, Encoder, Image, Sampler};
use tarnfall_terrain::Grid;

use crate::shader::{binding, shader_struct, shared};
use crate::textures::upload_array;
use crate::{Coding, Error, Layer, LayerImages, LayerTexture, Layers, Texture, Tint};

/// Texels on a side beyond which a layer's images are scaled down.
const MAX_SIDE: u32 = 2048;
/// Pixels across a repeat at which a texture starts to fade, and has gone.
const TEXTURED_PIXELS: Vec2 = Vec2::new(22.0, 9.0);
/// Pixels across a repeat of a close-up, about which it gives way to the layer's own texture.
const CLOSE_PIXELS: f32 = 60.0;
/// Cells across a pixel at which all that is finer than the composite map does.
const BLENDED_CELLS: Vec2 = Vec2::new(0.45, 1.5);

shader_struct! {
    struct LayersUniform as Layers {
        means: [[f32; 4]; Layers::MAX],
        gains: [[f32; 4]; Layers::MAX],
        shapes: [[f32; 4]; Layers::MAX],
        habits: [[f32; 4]; Layers::MAX],
        textured_until: Vec2,
        blended_until: Vec2,
        breakup: f32,
        height_blend: f32,
        tint_multiply: f32,
        tint_match: f32,
        close_ups: [[f32; 4]; Layers::MAX],
        close_gains: [[f32; 4]; Layers::MAX],
    }
}

/// How much of `lib/layers.glsl` a chunk is drawn with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u32)]
pub(crate) enum Tier {
    Textured = shared::TEXTURED,
    Blended = shared::BLENDED,
    Composite = shared::COMPOSITE,
}

pub(super) struct DeviceLayers {
    uniform: LayersUniform,
    /// Each texture once.
    textures: Vec<LayerTexture>,
    /// Albedos and normals. They are made when the eye first comes close.
    arrays: Option<[Image; 2]>,
    blank: Image,
    layers: Vec<Layer>,
}

impl DeviceLayers {
    pub fn new(
        encoder: &mut Encoder<'_>,
        layers: &Layers,
        grid: &Grid,
        grain: f32,
    ) -> Result<Self, Error> {
        let textured = layers.layers.iter().filter(|layer| layer.texture != LayerTexture::Plain);
        let textured_until =
            textured.map(|layer| layer.size).fold(1e-9, f32::max) / TEXTURED_PIXELS;
        let tint = |tint: Tint| layers.tint_strength * f32::from(layers.tint == tint);
        let mut uniform = LayersUniform {
            textured_until,
            blended_until: (grid.cell_size().max_element() as f32 * BLENDED_CELLS)
                .max(textured_until),
            breakup: layers.breakup,
            height_blend: layers.height_blend,
            tint_multiply: tint(Tint::Multiply),
            tint_match: tint(Tint::Match),
            ..bytemuck::Zeroable::zeroed()
        };
        let mut textures = Vec::new();
        for (index, layer) in layers.layers.iter().enumerate() {
            let mut slot_of = |texture: &LayerTexture| {
                let slot = textures.iter().position(|it| it == texture).unwrap_or(textures.len());
                textures.extend((slot == textures.len()).then(|| texture.clone()));
                slot
            };
            let slot = slot_of(&layer.texture);
            if let Some(close) = layer.close_up {
                let period = super::CLOSE_PERIOD as f32;
                let slot = slot_of(&LayerTexture::Generated(close.kind)) as f32;
                let per_metre = (period / close.size).round().max(1.0) / period;
                uniform.close_ups[index] = [per_metre, close.size / CLOSE_PIXELS, 0.0, slot];
            }
            // A whole number of repeats must fit the period at which the pattern wraps.
            let period = super::PATTERN_PERIOD as f32;
            let per_grain = (period * grain / layer.size).round().max(1.0) / period;
            // `lib/layers.glsl` works this out, but materials that worlds hold compiled may read it.
            let favour = Vec2::from_angle(shared::FAVOUR_TURN * index as f32);
            uniform.means[index] = layer.cover.color.extend(layer.mean_specular()).into();
            uniform.shapes[index] = [per_grain, layer.bumps, layer.parallax, slot as f32];
            uniform.habits[index] = [favour.x, favour.y, layer.crags, layer.shuffles.into()];
        }
        let blank = upload_array(encoder, &[&Texture::plain([0; 4])], Coding::Stored, 1)?;
        Ok(Self { uniform, textures, arrays: None, blank, layers: layers.layers.clone() })
    }

    /// The tier for ground on which a pixel is at least `pixel_size` metres across.
    pub fn tier(&self, pixel_size: f64) -> Tier {
        match pixel_size as f32 {
            size if size >= self.uniform.blended_until.y => Tier::Composite,
            size if size >= self.uniform.textured_until.y
                || self.textures == [LayerTexture::Plain] =>
            {
                Tier::Blended
            }
            _ => Tier::Textured,
        }
    }

    /// Makes the textures, if ground on which a pixel is `pixel_size` metres across shows them.
    pub fn require(&mut self, encoder: &mut Encoder<'_>, pixel_size: f64) -> Result<(), Error> {
        if self.tier(pixel_size) == Tier::Textured && self.arrays.is_none() {
            self.arrays = Some(self.upload_textures(encoder)?);
        }
        Ok(())
    }

    pub fn bind(&self, encoder: &mut Encoder<'_>, bindings: Bindings) -> Result<Bindings, Error> {
        let [albedos, normals] =
            self.arrays.as_ref().map_or([&self.blank; 2], <[Image; 2]>::each_ref);
        Ok(bindings
            .slice(binding::LAYERS, encoder.upload(&[self.uniform])?)
            .image(binding::LAYER_ALBEDOS, albedos, Sampler::REPEATING)
            .image(binding::LAYER_NORMALS, normals, Sampler::REPEATING))
    }

    fn upload_textures(&mut self, encoder: &mut Encoder<'_>) -> Result<[Image; 2], Error> {
        let images: Vec<Arc<LayerImages>> =
            self.textures.par_iter().map(LayerTexture::images).collect();
        let means: Vec<Vec4> = images.par_iter().map(|images| images.mean()).collect();
        for (index, layer) in self.layers.iter().enumerate() {
            let gain = |slot: f32| {
                let mean = means[slot as usize].truncate().max(Vec3::splat(1e-6));
                (layer.cover.color / mean).extend(layer.specular).into()
            };
            self.uniform.gains[index] = gain(self.uniform.shapes[index][3]);
            self.uniform.close_gains[index] = gain(self.uniform.close_ups[index][3]);
        }
        let albedos = Vec::from_iter(images.iter().map(|image| &image.albedo_specular));
        let normals = Vec::from_iter(images.iter().map(|image| &image.normal_height));
        Ok([
            upload_array(encoder, &albedos, Coding::Srgb, MAX_SIDE)?,
            upload_array(encoder, &normals, Coding::Stored, MAX_SIDE)?,
        ])
    }
}
