//! Surfaces of an `ArrayMesh`, in the layout that Godot has had since 4.2.

use std::sync::Arc;

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use tarnfall_landscape::{Finish, Shape, Sides, Vertex};

use super::text::{Document, bytes, numbers};
use super::textures::{mipmaps, texture};
use crate::Result;
use crate::maps::picture_of;

/// Positions, normals, colours, UVs and indices, and the flag of this layout.
const FORMAT: u64 = 1 | 1 << 1 | 1 << 3 | 1 << 4 | 1 << 12 | 1 << 35;

/// Triangles of one material, anticlockwise from their fronts.
#[derive(Default)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    /// From the finest down: the metres by which it is off, and its indices.
    pub levels: Vec<(f32, Vec<u32>)>,
}

impl Surface {
    /// An item of `_surfaces`.
    pub fn text(&self, material: Option<&str>) -> String {
        let positions = || self.vertices.iter().map(|vertex| vertex.position);
        let (min, max) =
            (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max));
        let mut geometry = Vec::from_iter(
            positions().flat_map(|position| position.to_array()).flat_map(f32::to_le_bytes),
        );
        let mut attributes = Vec::new();
        for vertex in &self.vertices {
            geometry.extend(
                (octahedral(vertex.normal) * 65535.0)
                    .to_array()
                    .map(|part| (part as u16).to_le_bytes())
                    .concat(),
            );
            attributes.extend((vertex.color * 255.0 + 0.5).to_array().map(|level| level as u8));
            attributes.extend(vertex.uv.to_array().map(f32::to_le_bytes).concat());
        }
        let width = if self.vertices.len() <= 1 << 16 { 2 } else { 4 };
        // Godot's fronts are clockwise.
        let indices = |own: &[u32]| {
            bytes(&Vec::from_iter(
                own.iter().rev().flat_map(|index| index.to_le_bytes().into_iter().take(width)),
            ))
        };
        let coarser =
            self.levels[1..].iter().map(|(error, own)| format!("{error:.5}, {}", indices(own)));
        let fields = [
            ("aabb", numbers("AABB", [min, max - min].map(|own| own.to_array()).concat())),
            ("attribute_data", bytes(&attributes)),
            ("format", FORMAT.to_string()),
            ("index_count", self.levels[0].1.len().to_string()),
            ("index_data", indices(&self.levels[0].1)),
            ("lods", format!("[{}]", Vec::from_iter(coarser).join(", "))),
            ("material", material.unwrap_or("null").into()),
            ("primitive", "3".into()),
            ("vertex_count", self.vertices.len().to_string()),
            ("vertex_data", bytes(&geometry)),
        ];
        format!(
            "{{\n{}\n}}",
            fields.map(|(name, value)| format!("\"{name}\": {value}")).join(",\n")
        )
    }
}

/// From 0 to 1, folded about Z.
fn octahedral(normal: Vec3) -> Vec2 {
    let on_faces = normal / normal.abs().element_sum().max(1e-9);
    let flat = on_faces.xy();
    0.5 + 0.5 * if on_faces.z >= 0.0 { flat } else { (1.0 - flat.yx().abs()) * flat.signum() }
}

/// The text of a mesh that holds all the levels of `shape`, among which Godot chooses by distance.
pub fn model(shape: &Shape) -> Result<String> {
    let mut surfaces: Vec<(&Arc<Finish>, Surface)> = Vec::new();
    for (rank, level) in shape.levels.iter().enumerate() {
        for part in level.parts.iter().filter(|part| !part.indices.is_empty()) {
            let known = surfaces.iter().position(|(finish, _)| Arc::ptr_eq(finish, &part.finish));
            let index = known.unwrap_or_else(|| {
                // A level must have a triangle, if only one with no area.
                let levels = shape.levels.iter().map(|level| (level.error, vec![0; 3])).collect();
                surfaces.push((&part.finish, Surface { vertices: Vec::new(), levels }));
                surfaces.len() - 1
            });
            let surface = &mut surfaces[index].1;
            let first = surface.vertices.len() as u32;
            surface.levels[rank].1.extend(part.indices.iter().map(|index| first + index));
            surface.vertices.extend(&part.vertices);
        }
    }
    let mut document = Document::default();
    let text = |(finish, surface): &(&Arc<Finish>, Surface)| {
        Ok(surface.text(Some(&material(&mut document, finish)?)))
    };
    let surfaces = surfaces.iter().map(text).collect::<Result<Vec<_>>>()?;
    Ok(document.into_resource("ArrayMesh", &[("_surfaces", &format!("[{}]", surfaces.join(", ")))]))
}

fn material(document: &mut Document, finish: &Finish) -> Result<String> {
    let mut image = |own: &Option<Arc<tarnfall_landscape::Mipmaps>>| match own {
        Some(own) => texture(document, &mipmaps(picture_of(&own.levels()[0]))),
        None => Ok("null".into()),
    };
    let (albedo, emission) = (image(&finish.texture)?, image(&finish.emission_texture)?);
    let shader = document.link("Shader", "../model.gdshader");
    let vector = |own: Vec4| numbers("Vector4", own.to_array());
    Ok(document.resource(
        "ShaderMaterial",
        &[
            ("shader", &shader),
            ("shader_parameter/color", &vector(finish.color)),
            ("shader_parameter/is_leaf", &(finish.sides == Sides::Leaf)),
            ("shader_parameter/albedo", &albedo),
            ("shader_parameter/cutoff", &format!("{:.4}", finish.cutoff)),
            ("shader_parameter/roughness", &format!("{:.4}", finish.roughness)),
            ("shader_parameter/emission", &numbers("Vector3", finish.emission.to_array())),
            ("shader_parameter/emission_map", &emission),
        ],
    ))
}
