//! Textures and materials.

use glam::{Vec3, Vec4};
use gltf_json::extensions::material::{EmissiveStrength, EmissiveStrengthFactor};
use gltf_json::material::{
    AlphaCutoff, AlphaMode, EmissiveFactor, NormalTexture, PbrBaseColorFactor,
    PbrMetallicRoughness, StrengthFactor,
};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Image, Index, Material, Texture};

use super::Glb;
use crate::{Picture, Problem, Wrap, encode_png};

/// A texture of one [`Glb`].
#[derive(Debug, Clone, Copy)]
pub struct GlbTexture(Index<Texture>);

/// What a part of a mesh is made of. The default is matt white.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GlbMaterial {
    /// What an editor lists it as.
    pub name: Option<String>,
    /// Linear RGBA. With an alpha under 1 and no `cutoff`, it is blended.
    pub color: Vec4,
    /// In sRGB; it multiplies `color`.
    pub texture: Option<GlbTexture>,
    /// In tangent space, with green towards its top.
    pub normal_map: Option<GlbTexture>,
    /// Linear radiance.
    pub emission: Vec3,
    /// In sRGB; it multiplies `emission`.
    pub emission_texture: Option<GlbTexture>,
    /// The alpha under which nothing is drawn, or 0.
    pub cutoff: f32,
    /// From 0, a mirror, to 1, matt.
    pub roughness: f32,
    /// Whether its back is drawn too.
    pub is_two_sided: bool,
}

impl Default for GlbMaterial {
    fn default() -> Self {
        Self {
            name: None,
            color: Vec4::ONE,
            texture: None,
            normal_map: None,
            emission: Vec3::ZERO,
            emission_texture: None,
            cutoff: 0.0,
            roughness: 1.0,
            is_two_sided: false,
        }
    }
}

impl Glb<'_> {
    /// Adds `picture` as a PNG, with its alpha if it `is_cut_out`. `wrap` is across, and down.
    pub fn texture(
        &mut self,
        picture: &Picture,
        wrap: [Wrap; 2],
        is_cut_out: bool,
    ) -> Result<GlbTexture, Problem> {
        let png = encode_png(picture, is_cut_out).map_err(Problem::Io)?;
        let buffer_view = Some(self.document.view(png.into(), None));
        let root = &mut self.document.root;
        let source = root.push(Image {
            buffer_view,
            mime_type: Some(gltf_json::image::MimeType("image/png".into())),
            uri: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        });
        let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => Valid(WrappingMode::Repeat),
            Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
            Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
        });
        let sampler = Some(root.push(Sampler {
            mag_filter: Some(Valid(MagFilter::Linear)),
            min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
            wrap_s,
            wrap_t,
            ..Sampler::default()
        }));
        let texture =
            Texture { source, sampler, name: None, extensions: None, extras: Default::default() };
        Ok(GlbTexture(root.push(texture)))
    }

    /// `emission_set` is that of the texture coordinates which its emission reads.
    pub(super) fn material(&mut self, own: GlbMaterial, emission_set: u32) -> Index<Material> {
        let info = |GlbTexture(index)| Info {
            index,
            tex_coord: 0,
            extensions: None,
            extras: Default::default(),
        };
        let normals = |GlbTexture(index)| NormalTexture {
            index,
            scale: 1.0,
            tex_coord: 0,
            extensions: None,
            extras: Default::default(),
        };
        let alpha_mode = match () {
            _ if own.cutoff > 0.0 => AlphaMode::Mask,
            _ if own.color.w < 1.0 => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        let strength = own.emission.max_element().max(1.0);
        let extensions = (strength > 1.0).then(|| {
            self.uses("KHR_materials_emissive_strength");
            let emissive_strength =
                Some(EmissiveStrength { emissive_strength: EmissiveStrengthFactor(strength) });
            gltf_json::extensions::material::Material { emissive_strength, ..Default::default() }
        });
        self.document.root.push(Material {
            name: own.name,
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(own.color.saturate().into()),
                base_color_texture: own.texture.map(info),
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(own.roughness.clamp(0.0, 1.0)),
                ..PbrMetallicRoughness::default()
            },
            normal_texture: own.normal_map.map(normals),
            emissive_factor: EmissiveFactor((own.emission / strength).saturate().into()),
            emissive_texture: own
                .emission_texture
                .map(|own| Info { tex_coord: emission_set, ..info(own) }),
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff: (own.cutoff > 0.0).then_some(AlphaCutoff(own.cutoff)),
            double_sided: own.is_two_sided,
            extensions,
            ..Material::default()
        })
    }
}
