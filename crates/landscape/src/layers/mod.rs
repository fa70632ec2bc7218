mod bands;
mod color_map;
mod strata;

use std::sync::Arc;

use glam::{IVec2, Vec3};
use tarnfall_terrain::{ClimateMap, Cover, CoverLayer, Grid, Mixing, Strata};

pub use color_map::ColorMap;
pub use strata::bed_color;

use crate::error::require;
use crate::{Error, GroundKind, LayerImages, Texture};

/// Textured layers of ground, from the lowest up.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Layers {
    /// From 1 to [`Layers::MAX`].
    pub layers: Vec<Layer>,
    /// How their shares become weights.
    pub mixing: Mixing,
    /// Chooses the noise in their rules.
    pub seed: u64,
    /// See [`Cover::noise_level`].
    pub noise_level: u8,
    /// See [`Cover::noise_origin`].
    pub noise_origin: IVec2,
    /// See [`Cover::climate`].
    pub climate: Option<Arc<ClimateMap>>,
    /// From 0, where layers that meet fade evenly, to 1, where they interlock in patches.
    pub breakup: f32,
    /// From 0 to 1: how far the higher texels of one layer show through the next.
    pub height_blend: f32,
    /// An image that colours them all, if any.
    pub color_map: Option<Arc<ColorMap>>,
    /// How it does.
    pub tint: Tint,
    /// How far it does, from 0 to 1.
    pub tint_strength: f32,
    /// The beds that colour their rock, if any.
    pub strata: Option<Strata>,
}

/// How a colour map changes [`Layers`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Tint {
    /// White leaves them as they are.
    #[default]
    Multiply,
    /// From afar the ground is the image, and the layers add only their detail.
    Match,
}

/// One of [`Layers`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Where it lies, and its mean colour, to which its texture is scaled.
    pub cover: CoverLayer,
    /// What it looks like from close by.
    pub texture: LayerTexture,
    /// Metres across one repeat of the texture.
    pub size: f32,
    /// From 0, matt, to 1, wet. It multiplies an image's specular channel.
    pub specular: f32,
    /// Multiplies the tilt of its normal map.
    pub bumps: f32,
    /// The depth of its height map, as a share of its size; 0 turns parallax off.
    pub parallax: f32,
    /// From 0 to 1: how much it breaks into crags far larger than its texture.
    pub crags: f32,
    /// The radiance that it gives off, in linear RGB. It lights nothing.
    pub glow: Vec3,
    /// What takes the place of its texture at one's feet, if anything.
    pub close_up: Option<CloseUp>,
    /// Whether its repeats are shifted at random, so that no tiling shows.
    pub shuffles: bool,
}

/// A generated texture at its true size, in its [`Layer`]'s colour.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CloseUp {
    /// Which.
    pub kind: GroundKind,
    /// Metres across one repeat.
    pub size: f32,
}

/// The texture of a [`Layer`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum LayerTexture {
    /// One colour.
    Plain,
    /// One that is built in.
    Generated(GroundKind),
    /// A user's.
    Images(Arc<LayerImages>),
}

impl LayerTexture {
    /// What it shows. A generated one takes some tens of milliseconds to make.
    pub fn images(&self) -> Arc<LayerImages> {
        match self {
            Self::Plain => Arc::new(LayerImages::new(Texture::plain([u8::MAX; 4]), None)),
            Self::Generated(kind) => Arc::new(crate::patterns::ground_images(*kind)),
            Self::Images(images) => images.clone(),
        }
    }
}

impl Layer {
    /// Its specular from afar, from 0 to 1.
    pub fn mean_specular(&self) -> f32 {
        match &self.texture {
            LayerTexture::Images(images) => self.specular * images.mean().w,
            _ => self.specular,
        }
    }

    /// A layer that covers everything, with the colour and size that suit `texture` on `grid`.
    pub fn new(texture: LayerTexture, grid: &Grid) -> Self {
        use GroundKind::*;
        // On a coarse grid nobody stands close enough to see things at their true size.
        let enlarged = (grid.cell_size().min_element() as f32 / 6.0).max(1.0);
        let (color, size, specular, crags) = match &texture {
            LayerTexture::Plain => ([0.5; 3], 4.0, 0.0, 0.0),
            LayerTexture::Images(images) => (images.mean().truncate().into(), 4.0, 1.0, 0.0),
            LayerTexture::Generated(Grass) => ([0.088, 0.135, 0.045], 4.0, 0.0, 0.08),
            LayerTexture::Generated(Forest) => ([0.03, 0.064, 0.026], 22.0, 0.0, 0.15),
            LayerTexture::Generated(Litter) => ([0.066, 0.077, 0.033], 5.5, 0.0, 0.1),
            LayerTexture::Generated(Rock) => ([0.17, 0.162, 0.155], 12.0, 0.25, 1.0),
            LayerTexture::Generated(Scree) => ([0.23, 0.215, 0.195], 5.0, 0.1, 0.25),
            LayerTexture::Generated(Sand) => ([0.58, 0.48, 0.31], 5.0, 0.1, 0.0),
            LayerTexture::Generated(Snow) => ([0.8, 0.82, 0.86], 10.0, 0.4, 0.06),
            LayerTexture::Generated(Soil) => ([0.3, 0.23, 0.145], 6.0, 0.0, 0.12),
            LayerTexture::Generated(Playa) => ([0.56, 0.49, 0.39], 7.0, 0.1, 0.0),
            LayerTexture::Generated(Ash) => ([0.075, 0.066, 0.062], 5.0, 0.05, 0.15),
            LayerTexture::Generated(Bog) => ([0.095, 0.078, 0.035], 16.0, 0.1, 0.0),
            LayerTexture::Generated(Ice) => ([0.46, 0.54, 0.6], 14.0, 0.55, 0.1),
            LayerTexture::Generated(Fields) => ([0.16, 0.16, 0.06], 1300.0, 0.0, 0.0),
            LayerTexture::Generated(Built) => ([0.2, 0.18, 0.165], 420.0, 0.1, 0.0),
        };
        let cover = CoverLayer::new(Vec3::from(color));
        // Parcels and streets are seen from afar, and keep their true size and their straight lines.
        let is_laid_out = matches!(texture, LayerTexture::Generated(Fields | Built));
        let size = if is_laid_out { size } else { size * enlarged };
        let close_up = match texture {
            LayerTexture::Generated(Forest | Litter) => Some(CloseUp { kind: Litter, size: 2.0 }),
            LayerTexture::Generated(kind @ (Grass | Scree | Sand | Soil | Playa | Ash)) => {
                Some(CloseUp { kind, size: 2.0 })
            }
            LayerTexture::Generated(kind @ (Rock | Snow | Ice)) => {
                Some(CloseUp { kind, size: 3.2 })
            }
            LayerTexture::Generated(Bog | Fields) => Some(CloseUp { kind: Grass, size: 2.0 }),
            LayerTexture::Generated(Built) => Some(CloseUp { kind: Soil, size: 2.0 }),
            _ => None,
        };
        Self {
            cover,
            texture,
            close_up,
            size,
            specular,
            bumps: 1.0,
            parallax: if is_laid_out { 0.0 } else { 0.02 },
            crags,
            glow: Vec3::ZERO,
            shuffles: !is_laid_out,
        }
    }
}

impl Layers {
    /// The most layers.
    pub const MAX: usize = 32;

    /// `layers` painted over one another, with even fades and no colour map.
    pub fn new(layers: Vec<Layer>) -> Self {
        Self {
            layers,
            mixing: Mixing::Over,
            seed: 1,
            noise_level: 0,
            noise_origin: IVec2::ZERO,
            climate: None,
            breakup: 0.0,
            height_blend: 0.7,
            color_map: None,
            tint: Tint::Multiply,
            tint_strength: 1.0,
            strata: None,
        }
    }

    /// What the terrain crate derives weights and the composite map from.
    pub fn cover(&self) -> Cover {
        let mut cover = Cover::default();
        cover.layers = self.layers.iter().map(|layer| layer.cover.clone()).collect();
        (cover.mixing, cover.seed) = (self.mixing, self.seed);
        (cover.noise_level, cover.noise_origin) = (self.noise_level, self.noise_origin);
        cover.climate = self.climate.clone();
        cover
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require((1..=Self::MAX).contains(&self.layers.len()), "layers", "from 1 to 32 in number")?;
        let is_sized = |layer: &Layer| (1e-6..=1e9).contains(&layer.size);
        require(self.layers.iter().all(is_sized), "size", "from 1e-6 to 1e9 m")
    }
}
