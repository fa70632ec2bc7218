use std::sync::Arc;

use glam::{DAffine2, Vec3};
use tarnfall_gpu::Extent;

use crate::error::require;
use crate::{Error, Layers, Zones, srgb};

/// How the ground is coloured.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Material {
    /// Plain diffuse, with this albedo.
    Flat(Vec3),
    /// Textured layers, placed by rules and blend maps.
    Layers(Arc<Layers>),
    /// Meadow, forest, rock and snow from noise alone, with no maps to derive or keep.
    Alpine(Zones),
    /// An image.
    ColorMap(Arc<ColorMap>),
    /// An image, with a repeating one added to it.
    MacroDetail(Arc<MacroDetail>),
    /// A colour for each height. The stops ascend, and the ends hold beyond them.
    Height(Vec<RampStop>),
    /// A user's compiled GLSL.
    Custom(Arc<CustomMaterial>),
}

impl Material {
    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        if let Self::Height(stops) = self {
            require(
                (1..=crate::materials::MAX_STOPS).contains(&stops.len()),
                "ramp",
                "from 1 to 64 stops",
            )?;
            require(stops.is_sorted_by_key(|stop| stop.height), "ramp", "in order of height")?;
        }
        self.layers().map_or(Ok(()), Layers::check)
    }

    /// Like `==`, but quick for clones.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let is_clone = match (self, other) {
            (Self::Layers(own), Self::Layers(theirs)) => Arc::ptr_eq(own, theirs),
            (Self::ColorMap(own), Self::ColorMap(theirs)) => Arc::ptr_eq(own, theirs),
            (Self::MacroDetail(own), Self::MacroDetail(theirs)) => Arc::ptr_eq(own, theirs),
            (Self::Custom(own), Self::Custom(theirs)) => Arc::ptr_eq(own, theirs),
            _ => false,
        };
        is_clone || self == other
    }

    /// The layers that it is made of, if any.
    pub fn layers(&self) -> Option<&Layers> {
        match self {
            Self::Layers(layers) => Some(layers),
            Self::Custom(custom) => custom.uses_layers.then_some(&custom.layers),
            _ => None,
        }
    }
}

/// An image with 8 bits a channel.
#[derive(Debug, Clone, PartialEq)]
pub struct Texture {
    pub(crate) extent: Extent,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Texture {
    /// Takes `pixels` row by row from the top.
    pub fn new(extent: Extent, pixels: Vec<[u8; 4]>) -> Result<Self, Error> {
        let fits = !pixels.is_empty() && pixels.len() == extent.area();
        require(fits, "pixels", "as many as the extent has")?;
        Ok(Self { extent, pixels })
    }

    /// Its size.
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// Row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    pub(crate) fn plain(pixel: [u8; 4]) -> Self {
        Self { extent: Extent::new(1, 1), pixels: vec![pixel] }
    }
}

/// An sRGB image, and where it lies on the terrain.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColorMap {
    /// The image.
    pub texture: Texture,
    /// From the terrain, (0, 0) at its north-west sample to (1, 1) at its south-east one, to the
    /// image, (0, 0) at its top left corner to (1, 1).
    pub to_texture: DAffine2,
    /// The linear RGB of ground beyond the image.
    pub outside: Vec3,
    /// How rough a [`Material::ColorMap`] looks from close by. It changes the light that the ground
    /// catches, never its albedo. 1 by default.
    pub roughening: f32,
}

impl ColorMap {
    /// Ground beyond the image has the sRGB `outside`.
    pub fn new(texture: Texture, to_texture: DAffine2, outside: [u8; 4]) -> Self {
        Self { texture, to_texture, outside: srgb::decode(outside), roughening: 1.0 }
    }
}

/// The albedo is `map + detail − 0.5`, summed on the stored sRGB values.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MacroDetail {
    /// Covers the terrain once.
    pub map: ColorMap,
    /// Repeats from the north-west corner.
    pub detail: Texture,
    /// How many times it does so from west to east, and from north to south.
    pub repeats: f32,
}

impl MacroDetail {
    /// With 16 repeats.
    pub fn new(map: ColorMap, detail: Texture) -> Self {
        Self { map, detail, repeats: 16.0 }
    }
}

/// One colour of a [`Material::Height`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RampStop {
    /// In metres.
    pub height: f64,
    /// Linear RGB.
    pub color: Vec3,
}

/// A material function compiled by `cargo xtask compile-material`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CustomMaterial {
    pub(crate) module: Vec<u8>,
    uses_layers: bool,
    /// What the function reads as `parameters.values`.
    pub values: [f32; 16],
    /// What `layered` draws, and the image that `map_color` reads.
    pub layers: Layers,
}

impl CustomMaterial {
    /// Fails, saying why, if `module` was not compiled against this version's interface.
    pub fn new(module: Vec<u8>, layers: Layers) -> Result<Self, Error> {
        let uses_layers = crate::materials::check_interface(&module)?.has_layers;
        Ok(Self { module, uses_layers, values: [0.0; 16], layers })
    }
}
