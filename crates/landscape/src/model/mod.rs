//! Things that stand on the ground: generated plants and rocks, and users' own.

mod generated;
mod impostor;
mod mipmaps;
mod simplify;
mod species;

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

pub(crate) use generated::bridge;
pub use impostor::Impostor;
pub use mipmaps::{Mipmaps, Wrap};
pub use species::Species;
pub(crate) use species::{Belt, Habit};

use crate::Error;
use crate::error::require;

/// The share of its height that a model stands on.
const SOLE: f32 = 0.03;

/// Something that can be placed many times. Its origin is where it stands; units are metres.
#[derive(Debug)]
pub struct Model {
    name: String,
    source: Source,
    /// Whether it is its species with no leaves, or no moss.
    pub(crate) is_bare: bool,
    /// A generated model's are made when they are first needed.
    shapes: OnceLock<Vec<Shape>>,
    measures: Measures,
    foot: f32,
}

/// Where a model's shapes come from.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Source {
    Species(Species),
    File,
    /// A program gave them, as a road does for its bridge.
    Parts,
}

/// A model's size and colour, over all its shapes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// Metres from its origin to its top, or across it if that is more.
    pub size: f32,
    /// Metres from its axis to its outline, seen from above.
    pub radius: f32,
    /// Its mean albedo, in linear RGB.
    pub color: Vec3,
}

/// One form of a [`Model`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Shape {
    /// From the finest to the coarsest.
    pub levels: Vec<Level>,
    /// Metres from its axis to its furthest vertex.
    pub radius: f32,
    /// The height of its lowest vertex, in metres.
    pub bottom: f32,
    /// The height of its highest.
    pub top: f32,
}

/// One level of detail.
#[derive(Debug, Clone)]
pub struct Level {
    /// Its triangles.
    pub parts: Vec<Part>,
    /// About the most metres by which it looks off.
    pub error: f32,
}

/// Triangles with one finish.
#[derive(Debug, Clone)]
pub struct Part {
    /// Their corners.
    pub vertices: Vec<Vertex>,
    /// Three for each, anticlockwise from the front.
    pub indices: Vec<u32>,
    /// What they are made of.
    pub finish: Arc<Finish>,
}

/// A corner of a [`Part`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// A unit vector.
    pub normal: Vec3,
    /// (0, 0) is a texture's top left corner.
    pub uv: Vec2,
    /// The same for the emission's texture.
    pub emission_uv: Vec2,
    /// The same for the normal map.
    pub normal_uv: Vec2,
    /// The same for the occlusion map.
    pub occlusion_uv: Vec2,
    /// Linear RGBA, from 0 to 1.
    pub color: Vec4,
    /// The share of the sky that the model itself leaves open there.
    pub open: f32,
    /// Metres by which a breeze moves it.
    pub sway: f32,
}

/// What a [`Part`] is made of. The default is matt white.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finish {
    /// Linear RGBA, which multiplies the texture and the vertices' colours.
    pub color: Vec4,
    /// In sRGB.
    pub texture: Option<Arc<Mipmaps>>,
    /// Of that texture: across, and down.
    pub wrap: [Wrap; 2],
    /// The alpha under which nothing is drawn.
    pub cutoff: f32,
    /// Linear radiance, which multiplies its texture.
    pub emission: Vec3,
    /// In sRGB.
    pub emission_texture: Option<Arc<Mipmaps>>,
    /// Of that texture.
    pub emission_wrap: [Wrap; 2],
    /// Normals in tangent space, with green up. Its strength multiplies their tilt.
    pub normal_map: Option<DetailMap>,
    /// Red is the share of the sky's light that arrives. Its strength is from 0 to 1.
    pub occlusion_map: Option<DetailMap>,
    /// From 0, a mirror, to 1, matt.
    pub roughness: f32,
    /// Which sides are drawn, and how they are lit.
    pub sides: Sides,
}

/// A texture of a [`Finish`] whose values are not colours.
#[derive(Debug, Clone)]
pub struct DetailMap {
    /// From [`Mipmaps::of_values`].
    pub texture: Arc<Mipmaps>,
    /// Across, and down.
    pub wrap: [Wrap; 2],
    /// 1 is as stored.
    pub strength: f32,
}

/// How the two sides of a triangle are treated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    /// Only its front is drawn.
    Front,
    /// Each is lit on its own.
    Both,
    /// Both share one normal, and light passes through.
    Leaf,
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            texture: None,
            wrap: [Wrap::Repeat; 2],
            emission_wrap: [Wrap::Repeat; 2],
            cutoff: 0.0,
            emission: Vec3::ZERO,
            emission_texture: None,
            normal_map: None,
            occlusion_map: None,
            roughness: 1.0,
            sides: Sides::Front,
        }
    }
}

impl Vertex {
    /// One that is open to the sky and holds still.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2, color: Vec4) -> Self {
        Self {
            position,
            normal,
            uv,
            emission_uv: uv,
            normal_uv: uv,
            occlusion_uv: uv,
            color,
            open: 1.0,
            sway: 0.0,
        }
    }
}

impl Model {
    /// A model of one shape, with coarser levels made from it. Paint knows it by its `name`.
    pub fn new(name: impl Into<String>, parts: Vec<Part>) -> Result<Self, Error> {
        let is_whole = |part: &Part| {
            !part.indices.is_empty()
                && part.indices.len().is_multiple_of(3)
                && part.indices.iter().all(|&index| (index as usize) < part.vertices.len())
                && part.vertices.iter().all(|vertex| vertex.position.is_finite())
        };
        require(!parts.is_empty() && parts.iter().all(is_whole), "model", "whole triangles")?;
        let mut shape = Shape::new(vec![Level { parts, error: 0.0 }]);
        let size = (shape.top - shape.bottom).max(2.0 * shape.radius);
        shape.levels.extend(simplify::coarser_levels(&shape.levels[0].parts, size));
        let color = Impostor::new(&shape, 8).mean_color();
        let size = size.max(shape.top).max(-shape.bottom);
        let measures = Measures { size, radius: shape.radius, color };
        Ok(Self {
            foot: shape.foot(),
            name: name.into(),
            source: Source::Parts,
            is_bare: false,
            shapes: vec![shape].into(),
            measures,
        })
    }

    /// The same for `parts` that were read from the file of this `name`.
    pub fn from_file(name: impl Into<String>, parts: Vec<Part>) -> Result<Self, Error> {
        Ok(Self { source: Source::File, ..Self::new(name, parts)? })
    }

    /// Whether its name is a file's. That of a species, or of a bridge, is not.
    pub fn is_from_file(&self) -> bool {
        self.source == Source::File
    }

    /// A species' name, a file's, or the one that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is, if it is generated.
    pub fn species(&self) -> Option<Species> {
        match self.source {
            Source::Species(species) => Some(species),
            Source::File | Source::Parts => None,
        }
    }

    /// Its size and colour.
    pub fn measures(&self) -> Measures {
        self.measures
    }

    /// Whether it is [a tuft](Species::is_tuft).
    pub fn is_tuft(&self) -> bool {
        self.species().is_some_and(Species::is_tuft)
    }

    /// Metres from its axis to where it must still meet the ground.
    pub fn foot(&self) -> f32 {
        self.foot
    }

    /// How many shapes it has. Unlike [`Model::shapes`], this does not make them.
    pub fn shape_count(&self) -> usize {
        if self.species().is_some() { Species::SHAPES } else { 1 }
    }

    /// Its forms. A generated model's take some tens of milliseconds, once.
    pub fn shapes(&self) -> &[Shape] {
        self.shapes
            .get_or_init(|| self.species().map(|own| own.shapes(self.is_bare)).unwrap_or_default())
    }
}

/// A model is equal only to itself, so that comparing landscapes stays quick.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Shape {
    fn new(levels: Vec<Level>) -> Self {
        let parts = levels.iter().flat_map(|level| &level.parts);
        let positions = parts.flat_map(|part| &part.vertices).map(|vertex| vertex.position);
        let radius = positions.clone().map(|it| it.xz().length()).fold(1e-3, f32::max);
        let bottom = positions.clone().map(|it| it.y).fold(f32::MAX, f32::min);
        let top = positions.map(|it| it.y).fold(bottom + 1e-3, f32::max);
        Self { levels, radius, bottom, top }
    }

    /// Metres from its axis to the furthest of the vertices that it stands on.
    fn foot(&self) -> f32 {
        let sole = self.bottom.max(0.0) + SOLE * (self.top - self.bottom);
        let vertices = self.levels[0].parts.iter().flat_map(|part| &part.vertices);
        let lowest = vertices.map(|vertex| vertex.position).filter(|position| position.y <= sole);
        lowest.map(|position| position.xz().length()).fold(0.0, f32::max)
    }

    /// Whether any part has a finish that passes `test`.
    pub fn has(&self, test: impl Fn(&Finish) -> bool) -> bool {
        self.levels[0].parts.iter().any(|part| test(&part.finish))
    }
}
