//! What a layer's texture shows.

use crate::{Texture, srgb};

/// A generated texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum GroundKind {
    Grass,
    Forest,
    Rock,
    Scree,
    Sand,
    Snow,
    /// The floor of a forest: needles, twigs and moss.
    Litter,
    /// Dry earth with pebbles.
    Soil,
    /// The cracked mud of a dry lake.
    Playa,
    Ash,
    Bog,
    /// A glacier's.
    Ice,
    /// Parcels of farmland.
    Fields,
    /// Streets and roofs.
    Built,
}

/// The images of a [`LayerTexture`](crate::LayerTexture). They may differ in size.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LayerImages {
    /// sRGB albedo, and specular in alpha.
    pub albedo_specular: Texture,
    /// A normal's rightward and upward parts in red and green, and height in blue.
    pub normal_height: Texture,
}

impl LayerImages {
    /// The texel of a level normal at half height.
    pub const LEVEL: [u8; 4] = [128, 128, 128, 255];

    /// Without `normal_height` the layer is level.
    pub fn new(albedo_specular: Texture, normal_height: Option<Texture>) -> Self {
        let normal_height = normal_height.unwrap_or_else(|| Texture::plain(Self::LEVEL));
        Self { albedo_specular, normal_height }
    }

    /// The mean albedo, and in W the mean specular.
    pub fn mean(&self) -> glam::Vec4 {
        let pixels = &self.albedo_specular.pixels;
        let linear = |&pixel: &[u8; 4]| srgb::decode(pixel).extend(f32::from(pixel[3]) / 255.0);
        (pixels.iter().map(|pixel| linear(pixel).as_dvec4()).sum::<glam::DVec4>()
            / pixels.len() as f64)
            .as_vec4()
    }
}
