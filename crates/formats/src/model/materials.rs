//! What a model's surfaces are made of.

use std::io::Cursor;
use std::path::Path;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::Material;
use gltf::material::AlphaMode;
use gltf::texture::{Info, Texture, WrappingMode};
use serde_json::Value;

use super::container::Container;
use crate::{Picture, Problem, Wrap, decode_picture};

/// Of all the colour textures that are used, and again of the maps: two of 8192 × 8192.
const MOST_PIXELS: u64 = 1 << 27;

/// The parts of a glTF material that are drawn.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct ModelMaterial {
    /// Linear RGBA, which multiplies the texture and the vertices' colours.
    pub color: Vec4,
    /// In sRGB, with alpha.
    pub texture: Option<ModelTexture>,
    /// The alpha under which nothing is drawn; 0 if it is opaque. Blending becomes a cut at a half.
    pub cutoff: f32,
    /// Linear radiance, which multiplies its texture.
    pub emission: Vec3,
    /// In sRGB.
    pub emission_texture: Option<ModelTexture>,
    /// Normals in tangent space, with green up. Its strength multiplies their tilt.
    pub normal_map: Option<ModelMap>,
    /// Red is the share of the sky's light that arrives. Its strength is from 0 to 1.
    pub occlusion_map: Option<ModelMap>,
    /// From 0 to 1.
    pub roughness: f32,
    /// Whether the backs of its triangles show.
    pub is_two_sided: bool,
}

/// A use of one of [`ModelFile::pictures`](crate::ModelFile).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ModelTexture {
    /// Which.
    pub picture: usize,
    /// Across, and down.
    pub wrap: [Wrap; 2],
}

/// A texture whose values are not colours.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ModelMap {
    /// Its picture.
    pub texture: ModelTexture,
    /// 1 is as stored.
    pub strength: f32,
}

/// Which texture coordinates a texture reads, and how it moves them.
pub struct Mapping {
    pub set: u32,
    transform: Affine2,
}

/// What both of glTF's ways of describing a surface come to.
struct Base<'a> {
    color: Vec4,
    texture: Option<Info<'a>>,
    roughness: f32,
}

impl<'a> Base<'a> {
    /// Where a material has both, the metallic one is only a stand-in for readers that lack the other.
    fn of(material: &Material<'a>) -> Self {
        if let Some(glossy) = material.pbr_specular_glossiness() {
            return Self {
                color: glossy.diffuse_factor().into(),
                texture: glossy.diffuse_texture(),
                roughness: 1.0 - glossy.glossiness_factor(),
            };
        }
        let metallic = material.pbr_metallic_roughness();
        Self {
            color: metallic.base_color_factor().into(),
            texture: metallic.base_color_texture(),
            roughness: metallic.roughness_factor(),
        }
    }
}

impl Mapping {
    /// Those of its colour, its emission, its normal map and its occlusion map.
    pub fn of(material: &Material<'_>, container: &Container) -> [Self; 4] {
        let json =
            material.index().map_or(&Value::Null, |index| &container.json["materials"][index]);
        let glossy = &json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        let color = match glossy {
            Value::Null => &json["pbrMetallicRoughness"]["baseColorTexture"],
            _ => &glossy["diffuseTexture"],
        };
        [color, &json["emissiveTexture"], &json["normalTexture"], &json["occlusionTexture"]]
            .map(Self::read)
    }

    fn read(texture: &Value) -> Self {
        let moved = &texture["extensions"]["KHR_texture_transform"];
        let number = |value: &Value, usual: f32| value.as_f64().map_or(usual, |own| own as f32);
        let pair = |name: &str, usual: f32| {
            Vec2::from([0, 1].map(|axis| number(&moved[name][axis], usual)))
        };
        let angle = -number(&moved["rotation"], 0.0);
        Self {
            set: number(&moved["texCoord"], number(&texture["texCoord"], 0.0)) as u32,
            transform: Affine2::from_scale_angle_translation(
                pair("scale", 1.0),
                angle,
                pair("offset", 0.0),
            ),
        }
    }

    pub fn apply(&self, stored: Vec4) -> Vec2 {
        self.transform.transform_point2(Vec2::new(stored.x, stored.y))
    }
}

/// Decodes each image once, when a material first uses it.
pub struct Pictures<'a> {
    container: &'a Container,
    /// Each with its index among the file's images.
    pub decoded: Vec<(usize, Picture)>,
    /// Of those that hold colours, and of the maps.
    pixels: [u64; 2],
}

impl<'a> Pictures<'a> {
    pub fn new(container: &'a Container) -> Self {
        Self { container, decoded: Vec::new(), pixels: [0; 2] }
    }

    pub fn material(&mut self, material: &Material<'_>) -> Result<ModelMaterial, Problem> {
        let base = Base::of(material);
        let strength = material.emissive_strength().unwrap_or(1.0);
        Ok(ModelMaterial {
            color: base.color,
            texture: self.texture(base.texture)?,
            cutoff: match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask => material.alpha_cutoff().unwrap_or(0.5),
                AlphaMode::Blend => 0.5 * base.color.w.max(1e-3),
            },
            emission: Vec3::from(material.emissive_factor()) * strength,
            emission_texture: self.texture(material.emissive_texture())?,
            normal_map: material
                .normal_texture()
                .and_then(|map| self.map(&map.texture(), map.scale())),
            occlusion_map: material
                .occlusion_texture()
                .and_then(|map| self.map(&map.texture(), map.strength())),
            roughness: base.roughness,
            is_two_sided: material.double_sided(),
        })
    }

    fn texture(&mut self, info: Option<Info<'_>>) -> Result<Option<ModelTexture>, Problem> {
        info.map(|info| self.picture(&info.texture(), false)).transpose()
    }

    /// A model does without one that cannot be read, or that a world would not take in.
    fn map(&mut self, texture: &Texture<'_>, strength: f32) -> Option<ModelMap> {
        let uri = self.container.json["images"][texture.source().index()]["uri"].as_str();
        uri.map_or(Ok(()), |uri| self.container.require_own(uri)).ok()?;
        Some(ModelMap { texture: self.picture(texture, true).ok()?, strength })
    }

    fn picture(&mut self, texture: &Texture<'_>, is_map: bool) -> Result<ModelTexture, Problem> {
        let image = texture.source().index();
        let known = self.decoded.iter().position(|(known, _)| *known == image);
        let picture = known.unwrap_or(self.decoded.len());
        if known.is_none() {
            let decoded = self.decode(image, is_map)?;
            self.decoded.push((image, decoded));
        }
        let sampler = texture.sampler();
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        });
        Ok(ModelTexture { picture, wrap })
    }

    fn decode(&mut self, index: usize, is_map: bool) -> Result<Picture, Problem> {
        let bytes = self.container.image(index)?;
        let refusal = |cause: Problem| Problem::Unsupported(format!("texture {index}: {cause}"));
        let header = image::ImageReader::new(Cursor::new(&bytes[..])).with_guessed_format()?;
        let (width, height) = header.into_dimensions().map_err(|error| refusal(error.into()))?;
        let pixels = &mut self.pixels[usize::from(is_map)];
        *pixels += u64::from(width) * u64::from(height);
        if *pixels > MOST_PIXELS {
            let cause = "the model's textures have over 134 million pixels; scale them down";
            return Err(Problem::Unsupported(cause.into()));
        }
        decode_picture(Path::new(""), &bytes).map_err(|error| refusal(error.problem))
    }
}
