//! A [`Material`] on the device: its shader, its settings and its images.

mod layers;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Bindings, Encoder, Image, Sampler};
use tarnfall_landscape::bake::PATTERN_PERIOD;

pub(crate) use layers::Tier;

use crate::shader::{MaterialModules, binding, shader_struct};
use crate::textures::upload;
use crate::{Coding, Error, Landscape, Shader, ShaderBlock, ShaderImage, Texture, srgb};
use layers::DeviceLayers;

/// Metres after which the patterns that are seen from a few paces repeat.
const CLOSE_PERIOD: f64 = 512.0;

shader_struct! {
    struct MaterialUniform as Material {
        color: Vec3,
        grain: f32,
        pattern_origin: Vec2,
        tree_line: f32,
        snow_line: f32,
        relief: f32,
        cliff_slope: f32,
        water_level: f32,
        finest_texel: f32,
        map_per_x: Vec2,
        map_per_z: Vec2,
        map_origin: Vec2,
        close_origin: Vec2,
        values: [f32; 16],
    }
}

pub(crate) struct DeviceMaterial {
    pub modules: MaterialModules,
    /// The specialization constants after the tier: a count of layer groups or of stops,
    /// whether there is a colour map, a count of bands, and whether there are strata, glow and ice.
    pub constants: [u32; 6],
    uniform: MaterialUniform,
    images: Vec<(&'static str, Image, Sampler)>,
    blocks: Vec<ShaderBlock>,
    layers: Option<DeviceLayers>,
}

impl DeviceMaterial {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        landscape.material.check()?;
        let (shading, layers) =
            (landscape.material.kind().shading(), landscape.material.kind().layers());
        let mut uniform = MaterialUniform {
            color: shading.color,
            values: shading.values,
            grain: landscape.grain(),
            relief: landscape.relief(),
            water_level: landscape.water_level(),
            ..bytemuck::Zeroable::zeroed()
        };
        let (map, coding) = (shading.color_map, shading.color_map_coding);
        if let Some(map) = map {
            let stored = srgb::encode(map.outside).map(|level| f32::from(level) / 255.0);
            uniform.color =
                if coding == Coding::Srgb { map.outside } else { Vec3::from_slice(&stored) };
            [uniform.map_per_x, uniform.map_per_z, uniform.map_origin] =
                map.to_texture.as_affine2().to_cols_array_2d().map(Vec2::from);
        }
        let white = Texture::plain([u8::MAX; 4]);
        let color_map = upload(encoder, map.map_or(&white, |map| &map.texture), coding)?;
        let mut images = vec![(binding::COLOR_MAP, color_map, Sampler::DRAPED)];
        for ShaderImage { name, texture, coding } in shading.images {
            images.push((name, upload(encoder, texture, coding)?, Sampler::REPEATING));
        }
        let layers =
            layers.map(|layers| DeviceLayers::new(encoder, layers, landscape)).transpose()?;
        let [bands, strata, glow, ice] = layers.as_ref().map_or([0; 4], |own| {
            [own.band_count, own.has_strata.into(), own.has_glow.into(), own.has_ice.into()]
        });
        Ok(Self {
            modules: match shading.shader {
                Shader::Named(name) => MaterialModules::named(name)?,
                Shader::Compiled(module) => {
                    MaterialModules { direct: module.to_vec().into(), resolving: None }
                }
            },
            layers,
            constants: [shading.count, map.is_some().into(), bands, strata, glow, ice],
            blocks: shading.blocks,
            uniform,
            images,
        })
    }

    /// The tier for ground on which a pixel is at least `pixel_size` metres across.
    pub fn tier(&self, pixel_size: f64) -> Tier {
        self.layers.as_ref().map_or(Tier::Textured, |layers| layers.tier(pixel_size))
    }

    /// Makes what it needs for ground on which a pixel is as little as `pixel_size` metres across.
    pub fn require(&mut self, encoder: &mut Encoder<'_>, pixel_size: f64) -> Result<(), Error> {
        self.layers.iter_mut().try_for_each(|layers| layers.require(encoder, pixel_size))
    }

    /// `refinement` is by how many levels the weight maps are finer than the heights.
    pub fn bind(
        &self,
        encoder: &mut Encoder<'_>,
        bindings: Bindings,
        origin: DVec3,
        refinement: u32,
    ) -> Result<Bindings, Error> {
        let in_grains = origin.xz() / f64::from(self.uniform.grain);
        let pattern_origin = in_grains.rem_euclid(DVec2::splat(PATTERN_PERIOD)).as_vec2();
        let finest_texel = 0.5_f32.powi(refinement as i32);
        let close_origin = origin.xz().rem_euclid(DVec2::splat(CLOSE_PERIOD)).as_vec2();
        let uniform =
            MaterialUniform { pattern_origin, close_origin, finest_texel, ..self.uniform };
        let mut bindings = bindings.slice(binding::MATERIAL, encoder.upload(&[uniform])?);
        for (name, image, sampler) in &self.images {
            bindings = bindings.image(name, image, *sampler);
        }
        for ShaderBlock { name, values } in &self.blocks {
            bindings = bindings.slice(name, encoder.upload(values)?);
        }
        match &self.layers {
            Some(layers) => Ok(layers.bind(bindings)),
            None => Ok(bindings),
        }
    }
}
