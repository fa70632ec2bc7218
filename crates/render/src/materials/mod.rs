//! A [`Material`] on the device: its shader, its settings and its images.

mod interface;
mod layers;

use std::borrow::Cow;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Bindings, Encoder, Image, Sampler};
use tarnfall_terrain::Surface;

pub(crate) use interface::check_interface;
pub(crate) use layers::Tier;

use crate::shader::{shader_struct, spirv};
use crate::textures::mips::{Coding, upload};
use crate::{ColorMap, Error, Landscape, Material, Texture, srgb};
use layers::DeviceLayers;

/// Grains after which the patterns of materials repeat.
pub(crate) const PATTERN_PERIOD: f64 = 8192.0;
pub(crate) const MAX_STOPS: usize = 64;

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
        spare: Vec2,
        values: [f32; 16],
    }
}

pub(crate) struct DeviceMaterial {
    pub module: Cow<'static, [u8]>,
    /// The specialization constants after the tier: a count of layer groups or of stops, and
    /// whether there is a colour map.
    pub constants: [u32; 2],
    uniform: MaterialUniform,
    color_map: Image,
    detail: Option<Image>,
    ramp: [[f32; 4]; MAX_STOPS],
    layers: Option<DeviceLayers>,
}

impl DeviceMaterial {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        landscape.material.check()?;
        let (bounds, grid) = (landscape.terrain.bounds(), landscape.terrain.grid());
        let mut uniform = MaterialUniform {
            grain: grid.cell_size().min_element().log2().round().exp2() as f32,
            relief: (bounds.max.y - bounds.min.y).max(1.0) as f32,
            water_level: landscape.water.map_or(-1e9, |water| water.level as f32),
            ..bytemuck::Zeroable::zeroed()
        };
        let layers = landscape.material.layers();
        let mut count = layers.map_or(1, |it| it.layers.len().div_ceil(4));
        let mut map: Option<&ColorMap> = layers.and_then(|it| it.color_map.as_deref());
        let (mut detail, mut ramp) = (None, [[0.0; 4]; MAX_STOPS]);
        let module: Cow<'static, [u8]> = match &landscape.material {
            Material::Flat(color) => {
                uniform.color = *color;
                spirv!("flat_terrain.frag").into()
            }
            Material::Layers(_) => spirv!("layers_terrain.frag").into(),
            Material::Alpine(zones) => {
                (uniform.tree_line, uniform.snow_line) =
                    (zones.tree_line as f32, zones.snow_line as f32);
                uniform.cliff_slope = zones.cliff_angle.clamp(1.0, 89.0).to_radians().tan() as f32;
                spirv!("alpine_terrain.frag").into()
            }
            Material::ColorMap(image) => {
                (map, uniform.values[0]) = (Some(&**image), image.roughening);
                spirv!("color_map_terrain.frag").into()
            }
            Material::MacroDetail(pair) => {
                (map, uniform.values[0]) = (Some(&pair.map), pair.repeats);
                detail = Some(upload(encoder, &pair.detail, Coding::Stored)?);
                spirv!("macro_detail_terrain.frag").into()
            }
            Material::Height(stops) => {
                for (texel, stop) in ramp.iter_mut().zip(stops) {
                    *texel = stop.color.extend(stop.height as f32).into();
                }
                count = stops.len();
                spirv!("height_terrain.frag").into()
            }
            Material::Custom(custom) => {
                (map, uniform.values) = (custom.layers.color_map.as_deref(), custom.values);
                custom.module.clone().into()
            }
        };
        let coding = if detail.is_some() { Coding::Stored } else { Coding::Srgb };
        if let Some(map) = map {
            let stored = srgb::encode(map.outside).map(|level| f32::from(level) / 255.0);
            uniform.color =
                if coding == Coding::Srgb { map.outside } else { Vec3::from_slice(&stored) };
            [uniform.map_per_x, uniform.map_per_z, uniform.map_origin] =
                map.to_texture.as_affine2().to_cols_array_2d().map(Vec2::from);
        }
        let white = Texture::plain([u8::MAX; 4]);
        Ok(Self {
            color_map: upload(encoder, map.map_or(&white, |map| &map.texture), coding)?,
            layers: layers
                .map(|it| DeviceLayers::new(encoder, it, &grid, uniform.grain))
                .transpose()?,
            constants: [count as u32, layers.is_some_and(|it| it.color_map.is_some()).into()],
            module,
            uniform,
            detail,
            ramp,
        })
    }

    /// Each layer's mean specular.
    pub fn speculars(&self) -> Vec<f32> {
        self.layers.as_ref().map(|layers| layers.speculars.clone()).unwrap_or_default()
    }

    /// The tier for ground on which a pixel is at least `pixel_size` metres across.
    pub fn tier(&self, pixel_size: f64) -> Tier {
        self.layers.as_ref().map_or(Tier::Textured, |layers| layers.tier(pixel_size))
    }

    /// `refinement` is by how many levels the weight maps are finer than the heights.
    pub fn bind(
        &mut self,
        encoder: &mut Encoder<'_>,
        bindings: Bindings,
        origin: DVec3,
        refinement: u32,
        nearest: Tier,
    ) -> Result<Bindings, Error> {
        let in_grains = origin.xz() / f64::from(self.uniform.grain);
        let pattern_origin = in_grains.rem_euclid(DVec2::splat(PATTERN_PERIOD)).as_vec2();
        let finest_texel = 0.5_f32.powi(refinement as i32);
        let bindings = bindings
            .slice(
                "Material",
                encoder.upload(&[MaterialUniform {
                    pattern_origin,
                    finest_texel,
                    ..self.uniform
                }])?,
            )
            .slice("Ramp", encoder.upload(&self.ramp)?)
            .image("color_map", &self.color_map, Sampler::Draped)
            .image(
                "detail_map",
                self.detail.as_ref().unwrap_or(&self.color_map),
                Sampler::Repeating,
            );
        match &mut self.layers {
            Some(layers) => layers.bind(encoder, bindings, nearest),
            None => Ok(bindings),
        }
    }
}
