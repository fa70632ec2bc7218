//! Reads a glTF model as still triangles, in its rest pose.

mod accessors;
mod container;
mod document;
mod materials;
mod pack;
mod paths;
mod placement;

use std::path::Path;

use glam::{Mat3, Vec2, Vec3, Vec4};
use gltf::Primitive;
use gltf::mesh::{Mode, Semantic};

use crate::{Error, Picture, Problem};
use container::Container;
pub use container::{is_model, model_files};
use materials::{Mapping, Pictures};
pub use materials::{ModelMap, ModelMaterial, ModelTexture};
pub use pack::pack_model;
use placement::{Hierarchy, Placed};

/// Of triangles, and of vertices, counting each use of a mesh.
const MOST_ELEMENTS: usize = 2_000_000;

/// A model's default scene, at rest. Units are metres, and Y is up.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct ModelFile {
    /// One for each material that is used.
    pub meshes: Vec<ModelMesh>,
    /// Those that the materials use.
    pub pictures: Vec<Picture>,
    /// The index of each of those among the file's images.
    images: Vec<usize>,
}

/// All the triangles of one material. The first seven lists are equally long.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct ModelMesh {
    /// In metres.
    pub positions: Vec<Vec3>,
    /// Unit vectors. Where the file has none, each triangle is flat.
    pub normals: Vec<Vec3>,
    /// (0, 0) is a texture's top left corner.
    pub uvs: Vec<Vec2>,
    /// The same for the emission's texture.
    pub emission_uvs: Vec<Vec2>,
    /// The same for the normal map.
    pub normal_uvs: Vec<Vec2>,
    /// The same for the occlusion map.
    pub occlusion_uvs: Vec<Vec2>,
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Three for each triangle, anticlockwise from the front.
    pub indices: Vec<u32>,
    /// What they are made of.
    pub material: ModelMaterial,
}

/// Reads a `.glb` or a `.gltf`, with the files that it names. Animations and lamps are not read.
///
/// It refuses over 2,000,000 triangles or vertices before taking memory for them.
pub fn read_model(path: &Path) -> Result<ModelFile, Error> {
    Container::open(path).and_then(|it| read(&it)).map_err(|problem| problem.in_file(path))
}

fn read(container: &Container) -> Result<ModelFile, Problem> {
    let document = document::of(&container.json)?;
    let hierarchy = Hierarchy::of(&document, container)?;
    let count = |Placed { primitive, .. }: &Placed<'_>| {
        let vertices = vertex_count(primitive);
        let corners = primitive.indices().map_or(vertices, |indices| indices.count());
        vertices.max(if primitive.mode() == Mode::Triangles { corners / 3 } else { corners })
    };
    let elements = hierarchy.parts.iter().map(count).fold(0, usize::saturating_add);
    if elements > MOST_ELEMENTS {
        return Err(Problem::Unsupported(format!(
            "the model has {elements} triangles or vertices, and the most is 2,000,000; simplify it"
        )));
    }
    let mut meshes: Vec<ModelMesh> = Vec::new();
    let mut materials = Vec::new();
    let mut pictures = Pictures::new(container);
    for part in &hierarchy.parts {
        let material = part.primitive.material();
        let known = materials.iter().position(|index| *index == material.index());
        let place = known.unwrap_or(meshes.len());
        if known.is_none() {
            materials.push(material.index());
            meshes
                .push(ModelMesh { material: pictures.material(&material)?, ..Default::default() });
        }
        meshes[place].add(part, &hierarchy, container)?;
    }
    meshes.retain(|mesh| !mesh.indices.is_empty());
    if meshes.is_empty() {
        let cause = "the model has no triangles; export its meshes, and not only points or lines";
        return Err(Problem::Unsupported(cause.into()));
    }
    let (images, pictures) = pictures.decoded.into_iter().unzip();
    Ok(ModelFile { meshes, pictures, images })
}

fn vertex_count(primitive: &Primitive<'_>) -> usize {
    primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count())
}

impl ModelMesh {
    fn add(
        &mut self,
        part: &Placed<'_>,
        hierarchy: &Hierarchy<'_>,
        container: &Container,
    ) -> Result<(), Problem> {
        let primitive = &part.primitive;
        let count = vertex_count(primitive);
        let attribute = |semantic| accessors::attribute(primitive.get(&semantic), count, container);
        let transforms = hierarchy.vertex_transforms(part, count, container)?;
        let stored = morphed(part, Semantic::Positions, container)?.unwrap_or_default();
        let placed = stored.iter().zip(&transforms);
        let positions = Vec::from_iter(placed.map(|(at, own)| own.transform_point3(at.truncate())));
        if !positions.iter().all(|at| at.abs().cmple(Vec3::splat(1e6)).all()) {
            return Err(Problem::damaged("a vertex is not a number, or over 1,000 km out"));
        }
        let [uvs, emission_uvs, normal_uvs, occlusion_uvs] =
            Mapping::of(&primitive.material(), container).map(|mapping| {
                let stored = attribute(Semantic::TexCoords(mapping.set))?;
                let stored = stored.unwrap_or_else(|| vec![Vec4::ZERO; count]);
                Ok::<_, Problem>(Vec::from_iter(stored.into_iter().map(|uv| mapping.apply(uv))))
            });
        let (uvs, emission_uvs) = (uvs?, emission_uvs?);
        let (normal_uvs, occlusion_uvs) = (normal_uvs?, occlusion_uvs?);
        let colors = attribute(Semantic::Colors(0))?;
        let mut triangles = triangles_of(primitive, count, container)?;
        for corners in triangles.iter_mut().filter(|own| transforms[own[0]].determinant() < 0.0) {
            corners.swap(1, 2);
        }

        let first = self.positions.len() as u32;
        let mut push = |index: usize, normal: Vec3| {
            self.positions.push(positions[index]);
            self.normals.push(normal.normalize_or(Vec3::Y));
            self.uvs.push(uvs[index]);
            self.emission_uvs.push(emission_uvs[index]);
            self.normal_uvs.push(normal_uvs[index]);
            self.occlusion_uvs.push(occlusion_uvs[index]);
            self.colors.push(colors.as_ref().map_or(Vec4::ONE, |colors| colors[index]));
        };
        if let Some(normals) = morphed(part, Semantic::Normals, container)? {
            for (index, (normal, transform)) in normals.iter().zip(&transforms).enumerate() {
                let turn = Mat3::from_mat4(*transform).inverse_or_zero().transpose();
                push(index, turn * normal.truncate());
            }
            self.indices.extend(triangles.as_flattened().iter().map(|&index| first + index as u32));
        } else {
            for corners in &triangles {
                let [a, b, c] = corners.map(|index| positions[index]);
                corners.iter().for_each(|&index| push(index, (b - a).cross(c - a)));
            }
            self.indices.extend(first..first + 3 * triangles.len() as u32);
        }
        Ok(())
    }
}

/// The positions or the normals of `part`, with its morph targets at their default weights.
fn morphed(
    part: &Placed<'_>,
    semantic: Semantic,
    container: &Container,
) -> Result<Option<Vec<Vec4>>, Problem> {
    let read = |accessor| accessors::attribute(accessor, vertex_count(&part.primitive), container);
    let Some(mut values) = read(part.primitive.get(&semantic))? else { return Ok(None) };
    let targets = part.primitive.morph_targets().zip(&part.weights);
    for (target, weight) in targets.filter(|(_, weight)| **weight != 0.0) {
        let own = if semantic == Semantic::Normals { target.normals() } else { target.positions() };
        for (value, change) in values.iter_mut().zip(read(own)?.unwrap_or_default()) {
            *value += *weight * change;
        }
    }
    Ok(Some(values))
}

fn triangles_of(
    primitive: &Primitive<'_>,
    vertices: usize,
    container: &Container,
) -> Result<Vec<[usize; 3]>, Problem> {
    let order: Vec<usize> = match primitive.indices() {
        Some(it) => accessors::read(&it, container)?.iter().map(|index| index.x as usize).collect(),
        None => (0..vertices).collect(),
    };
    if order.iter().any(|&index| index >= vertices) {
        return Err(Problem::damaged("a triangle names a vertex that is not there"));
    }
    let runs = order.windows(3);
    Ok(match primitive.mode() {
        Mode::TriangleStrip => {
            runs.enumerate().map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|it| [it[1], it[2], order[0]]).collect(),
        _ => order.as_chunks().0.to_vec(),
    })
}
