//! What a model's surfaces are made of.

use std::io::Cursor;
use std::path::Path;

use glam::{Affine2, Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::{Info, WrappingMode};
use gltf::{Document, Material};

use super::accessors::bytes_of;
use super::container::Container;
use crate::{Picture, Problem, decode_picture};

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
    /// Whether it repeats, and does not stretch its edges.
    pub repeats: bool,
}

/// Which texture coordinates a material reads, and how it moves them.
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

impl Mapping {
    pub fn of(material: &Material<'_>) -> Self {
        let info = material.pbr_metallic_roughness().base_color_texture();
        let info = info.or_else(|| material.emissive_texture());
        let moved = info.as_ref().and_then(Info::texture_transform);
        let set = moved.as_ref().and_then(|it| it.tex_coord());
        Self {
            set: set.or(info.as_ref().map(Info::tex_coord)).unwrap_or(0),
            transform: moved.map_or(Affine2::IDENTITY, |it| {
                let (scale, offset) = (it.scale().into(), it.offset().into());
                Affine2::from_scale_angle_translation(scale, -it.rotation(), offset)
            }),
        }
    }
}

/// Decodes each image once, when a material first uses it.
pub struct Pictures<'a> {
    container: &'a Container,
    document: &'a Document,
    buffers: &'a [Vec<u8>],
    decoded: Vec<(usize, Picture)>,
    pixels: u64,
}

impl<'a> Pictures<'a> {
    pub fn new(container: &'a Container, document: &'a Document, buffers: &'a [Vec<u8>]) -> Self {
        Self { container, document, buffers, decoded: Vec::new(), pixels: 0 }
    }

    pub fn into_list(self) -> Vec<Picture> {
        self.decoded.into_iter().map(|(_, picture)| picture).collect()
    }

    pub fn material(&mut self, material: &Material<'_>) -> Result<ModelMaterial, Problem> {
        let (surface, strength) = (material.pbr_metallic_roughness(), material.emissive_strength());
        Ok(ModelMaterial {
            color: surface.base_color_factor().into(),
            texture: surface.base_color_texture().map(|it| self.texture(&it)).transpose()?,
            cutoff: match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask => material.alpha_cutoff().unwrap_or(0.5),
                AlphaMode::Blend => 0.5 * surface.base_color_factor()[3].max(1e-3),
            },
            emission: Vec3::from(material.emissive_factor()) * strength.unwrap_or(1.0),
            emission_texture: material
                .emissive_texture()
                .map(|it| self.texture(&it))
                .transpose()?,
            roughness: surface.roughness_factor(),
            is_two_sided: material.double_sided(),
        })
    }

    fn texture(&mut self, info: &Info<'_>) -> Result<ModelTexture, Problem> {
        let (image, sampler) = (info.texture().source().index(), info.texture().sampler());
        let known = self.decoded.iter().position(|(known, _)| *known == image);
        let picture = known.unwrap_or(self.decoded.len());
        if known.is_none() {
            let decoded = self.decode(image)?;
            self.decoded.push((image, decoded));
        }
        let repeats = [sampler.wrap_s(), sampler.wrap_t()] != [WrappingMode::ClampToEdge; 2];
        Ok(ModelTexture { picture, repeats })
    }

    fn decode(&mut self, index: usize) -> Result<Picture, Problem> {
        let image = &self.document.as_json().images[index];
        let view = image.buffer_view.and_then(|it| self.document.views().nth(it.value()));
        let bytes = match (view, &image.uri) {
            (Some(view), _) => bytes_of(&view, self.buffers)?.to_vec(),
            (None, Some(uri)) => self.container.fetch(uri)?,
            (None, None) => return Err(Problem::damaged(format!("image {index} has no data"))),
        };
        let refusal = |cause: Problem| Problem::Unsupported(format!("texture {index}: {cause}"));
        let header = image::ImageReader::new(Cursor::new(&bytes[..])).with_guessed_format()?;
        let (width, height) = header.into_dimensions().map_err(|it| refusal(it.into()))?;
        self.pixels += u64::from(width) * u64::from(height);
        if self.pixels > MOST_PIXELS {
            let cause = "the model's textures have over 134 million pixels; scale them down";
            return Err(Problem::Unsupported(cause.into()));
        }
        decode_picture(Path::new(""), &bytes).map_err(|error| refusal(error.problem))
    }
}
