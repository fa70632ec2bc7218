//! What a model's surfaces are made of.

use std::io::Cursor;
use std::path::Path;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::Material;
use gltf::material::AlphaMode;
use gltf::texture::{Info, WrappingMode};

use super::container::Container;
use crate::{Picture, Problem, Wrap, decode_picture};

/// Of all the pictures that are used: two of 8192 × 8192.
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
    /// That of its colour, and that of its emission.
    pub fn of(material: &Material<'_>) -> [Self; 2] {
        [Base::of(material).texture, material.emissive_texture()].map(|info| {
            let moved = info.as_ref().and_then(Info::texture_transform);
            let set = moved.as_ref().and_then(|moved| moved.tex_coord());
            Self {
                set: set.or(info.as_ref().map(Info::tex_coord)).unwrap_or(0),
                transform: moved.map_or(Affine2::IDENTITY, |moved| {
                    let (scale, offset) = (moved.scale().into(), moved.offset().into());
                    Affine2::from_scale_angle_translation(scale, -moved.rotation(), offset)
                }),
            }
        })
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
    pixels: u64,
}

impl<'a> Pictures<'a> {
    pub fn new(container: &'a Container) -> Self {
        Self { container, decoded: Vec::new(), pixels: 0 }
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
            roughness: base.roughness,
            is_two_sided: material.double_sided(),
        })
    }

    fn texture(&mut self, info: Option<Info<'_>>) -> Result<Option<ModelTexture>, Problem> {
        let Some(texture) = info.map(|info| info.texture()) else { return Ok(None) };
        let image = texture.source().index();
        let known = self.decoded.iter().position(|(known, _)| *known == image);
        let picture = known.unwrap_or(self.decoded.len());
        if known.is_none() {
            let decoded = self.decode(image)?;
            self.decoded.push((image, decoded));
        }
        let sampler = texture.sampler();
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        });
        Ok(Some(ModelTexture { picture, wrap }))
    }

    fn decode(&mut self, index: usize) -> Result<Picture, Problem> {
        let bytes = self.container.image(index)?;
        let refusal = |cause: Problem| Problem::Unsupported(format!("texture {index}: {cause}"));
        let header = image::ImageReader::new(Cursor::new(&bytes[..])).with_guessed_format()?;
        let (width, height) = header.into_dimensions().map_err(|error| refusal(error.into()))?;
        self.pixels += u64::from(width) * u64::from(height);
        if self.pixels > MOST_PIXELS {
            let cause = "the model's textures have over 134 million pixels; scale them down";
            return Err(Problem::Unsupported(cause.into()));
        }
        decode_picture(Path::new(""), &bytes).map_err(|error| refusal(error.problem))
    }
}
