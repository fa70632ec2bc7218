//! [`Layers`] on the device.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use tarnfall_gpu::{Bindings, Buffer, Encoder, Image, Sampler};
use tarnfall_landscape::{GroundKind, bed_color};
use tarnfall_terrain::{Band, Strata, Surface};

use crate::shader::{binding, shader_struct, shared};
use crate::textures::upload_array;
use crate::{Coding, Error, Landscape, Layer, LayerImages, LayerTexture, Layers, Texture, Tint};

/// Texels on a side beyond which a layer's images are scaled down.
const MAX_SIDE: u32 = 2048;
/// Pixels across a repeat at which a texture starts to fade, and has gone.
const TEXTURED_PIXELS: Vec2 = Vec2::new(22.0, 9.0);
/// Pixels across a repeat of a close-up, about which it gives way to the layer's own texture.
const CLOSE_PIXELS: f32 = 60.0;
const BED_SLICES: usize = shared::BED_SLICES as usize;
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
        band_altitudes: [[f32; 4]; Layers::MAX_BANDS],
        band_slopes: [[f32; 4]; Layers::MAX_BANDS],
        bed_fall: Vec2,
        slices_a_metre: f32,
        unexaggerate: f32,
        bed_colors: [[u32; 4]; BED_SLICES / 4],
        glows: [[f32; 4]; Layers::MAX],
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
    /// Holds `uniform`.
    buffer: Buffer,
    /// Each texture once.
    textures: Vec<LayerTexture>,
    /// Albedos and normals. They are made when the eye first comes close.
    arrays: Option<[Image; 2]>,
    blank: Image,
    layers: Vec<Layer>,
    /// How many are tested for each pixel.
    pub band_count: u32,
    pub has_strata: bool,
    pub has_glow: bool,
    pub has_ice: bool,
}

fn is_ice(layer: &Layer) -> bool {
    layer.texture == LayerTexture::Generated(GroundKind::Ice)
}

impl LayersUniform {
    fn lay(&mut self, strata: &Strata) {
        self.bed_fall = strata.fall().as_vec2();
        self.slices_a_metre = (BED_SLICES as f64 / strata.period()) as f32;
        let slices = self.bed_colors.as_flattened_mut().iter_mut();
        for (slice, hardness) in slices.zip(strata.column(BED_SLICES)) {
            let parts = (bed_color(hardness) / shared::BRIGHTEST_BED).extend(hardness) * 255.0;
            *slice = u32::from_le_bytes(parts.to_array().map(|part| part as u8));
        }
    }
}

impl DeviceLayers {
    pub fn new(
        encoder: &mut Encoder<'_>,
        layers: &Layers,
        landscape: &Landscape,
    ) -> Result<Self, Error> {
        let (grid, grain) = (landscape.terrain.grid(), landscape.grain());
        let by_pixel = landscape.material.layers_by_pixel();
        let (bands, strata) =
            (by_pixel.map(Layers::bands).unwrap_or_default(), by_pixel.and_then(|own| own.strata));
        let mut layers = layers.clone();
        for layer in layers.layers.iter_mut() {
            layer.cover.color =
                by_pixel.map_or(layer.cover.color, |own| own.color_before_beds(layer));
        }
        let textured = layers.layers.iter().filter(|layer| layer.texture != LayerTexture::Plain);
        let textured_until =
            textured.map(|layer| layer.size).fold(1e-9, f32::max) / TEXTURED_PIXELS;
        let tint = |tint: Tint| layers.tint_strength * f32::from(layers.tint == tint);
        let mut uniform = LayersUniform {
            textured_until,
            blended_until: (grid.cell_size().max_element() as f32 * BLENDED_CELLS)
                .max(textured_until),
            unexaggerate: 1.0 / landscape.terrain.exaggeration() as f32,
            breakup: layers.breakup,
            height_blend: layers.height_blend,
            tint_multiply: tint(Tint::Multiply),
            tint_match: tint(Tint::Match),
            ..bytemuck::Zeroable::zeroed()
        };
        for (index, &place) in bands.iter().enumerate() {
            let pack =
                |band: Band| [band.from.max(-1e9), band.to.min(1e9), band.fade, place as f32];
            let mask = &layers.layers[place].cover;
            (uniform.band_altitudes[index], uniform.band_slopes[index]) =
                (pack(mask.altitude), pack(mask.slope));
        }
        strata.iter().for_each(|strata| uniform.lay(strata));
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
            uniform.glows[index] = layer.glow.extend(is_ice(layer).into()).into();
            uniform.habits[index] = [favour.x, favour.y, layer.crags, layer.shuffles.into()];
        }
        let has_glow = layers.layers.iter().any(|layer| layer.glow != Vec3::ZERO);
        let has_ice = layers.layers.iter().any(is_ice);
        let blank = upload_array(encoder, &[&Texture::plain([0; 4])], Coding::Stored, 1)?;
        Ok(Self {
            buffer: encoder.create_buffer(&[uniform])?,
            uniform,
            textures,
            arrays: None,
            blank,
            layers: layers.layers,
            band_count: bands.len() as u32,
            has_glow,
            has_ice,
            has_strata: strata.is_some(),
        })
    }

    /// The tier for ground on which a pixel is at least `pixel_size` metres across.
    pub fn tier(&self, pixel_size: f64) -> Tier {
        match pixel_size as f32 {
            // The composite map would smear bands and beds down a cliff, and holds no glow.
            size if size >= self.uniform.blended_until.y
                && self.band_count == 0
                && !self.has_strata
                && !self.has_glow =>
            {
                Tier::Composite
            }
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
            self.buffer = encoder.create_buffer(&[self.uniform])?;
        }
        Ok(())
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let [albedos, normals] =
            self.arrays.as_ref().map_or([&self.blank; 2], <[Image; 2]>::each_ref);
        bindings
            .buffer(binding::LAYERS, &self.buffer)
            .image(binding::LAYER_ALBEDOS, albedos, Sampler::REPEATING)
            .image(binding::LAYER_NORMALS, normals, Sampler::REPEATING)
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
