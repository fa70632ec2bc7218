use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec3};
use tarnfall_terrain::{Surface, Window};

use crate::{ColorMap, Error, Landscape, Layers, Shader, Shading};

/// How the ground is coloured.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Material {
    /// Textured layers, placed by rules and blend maps.
    Layers(Arc<Layers>),
    /// Any other kind; see [`Material::of`].
    Other(Arc<dyn MaterialKind>),
}

/// One kind of [`Material`]: what its shader is given, and the colour that this draws.
pub trait MaterialKind: Comparable + Debug + Send + Sync {
    /// Its shader, and all that this reads.
    fn shading(&self) -> Shading<'_>;

    /// The linear albedo that it draws at each texel of `window`, row by row from the north,
    /// without the detail that shows only from close by.
    fn albedo(&self, landscape: &Landscape, window: Window) -> Vec<Vec3>;

    /// The layers that its shader draws with `layered`, if any.
    fn layers(&self) -> Option<&Layers> {
        None
    }

    /// Fails, naming the field, if one is out of range.
    fn check(&self) -> Result<(), Error> {
        self.layers().map_or(Ok(()), Layers::check)
    }
}

/// `==` between values whose types are not known. Whatever is `PartialEq` has it.
pub trait Comparable: Any {
    /// Whether `other` is of this type, and equal.
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: PartialEq + Any> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Material {
    /// A material of any kind, such as [`Flat`](crate::Flat) or one of your own.
    pub fn of(kind: impl MaterialKind) -> Self {
        Self::Other(Arc::new(kind))
    }

    /// Whichever kind it is.
    pub fn kind(&self) -> &dyn MaterialKind {
        match self {
            Self::Layers(layers) => &**layers,
            Self::Other(kind) => &**kind,
        }
    }

    /// Its parameters, if it is of that kind.
    pub fn get<Kind: MaterialKind>(&self) -> Option<&Kind> {
        (self.kind() as &dyn Any).downcast_ref()
    }

    /// Its layers, if its shader tests their [bands](Layers::bands) and strata for each pixel. One that a
    /// user compiled reads all from maps, as it did when it was stored.
    pub fn layers_by_pixel(&self) -> Option<&Layers> {
        let is_built_in = matches!(self.kind().shading().shader, Shader::Named(_));
        self.kind().layers().filter(|_| is_built_in)
    }

    /// The layers that it is made of, if any. Those that only fill the gaps in an image do not count.
    pub fn layers(&self) -> Option<&Layers> {
        self.kind().layers().filter(|_| self.get::<ColorMap>().is_none())
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        self.kind().check()
    }
}

/// Quick for clones, whose images are not compared.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self.kind(), other.kind()) || self.kind().equals(other.kind())
    }
}

impl Landscape {
    /// The `uv` that a shader is given at each texel of `window`, row by row from the north: from
    /// (0, 0) at the terrain's north-west sample to (1, 1) at its south-east one.
    pub fn places(&self, window: Window) -> impl Iterator<Item = DVec2> + use<> {
        let per_texel = window.stride() / self.terrain.grid().cells().as_dvec2();
        let place =
            move |x, z| (window.origin + UVec2::new(x, z).as_ivec2()).as_dvec2() * per_texel;
        (0..window.size.y).flat_map(move |z| (0..window.size.x).map(move |x| place(x, z)))
    }
}

/// The parameters that every shader is given.
impl Landscape {
    /// Metres: the power of two nearest the cell size, in which patterns are measured.
    pub fn grain(&self) -> f32 {
        self.terrain.grid().cell_size().min_element().log2().round().exp2() as f32
    }

    /// Metres from the lowest ground to the highest, and at least 1.
    pub fn relief(&self) -> f32 {
        let bounds = self.terrain.bounds();
        (bounds.max.y - bounds.min.y).max(1.0) as f32
    }

    /// The water's height in metres; far below all ground if there is none.
    pub fn water_level(&self) -> f32 {
        self.water.map_or(-1e9, |water| water.level as f32)
    }
}
