//! One square of the ground as a scene: its mesh, its collision, and all that stands on it.

use std::collections::BTreeMap;
use std::fmt::Display;

use glam::{Affine3A, DVec2, IVec2, Mat4, UVec2, Vec3, Vec3Swizzles, Vec4};
use tarnfall_formats::Picture;
use tarnfall_landscape::{Instance, Vertex};
use tarnfall_terrain::Window;

use super::super::gltf::pose;
use super::super::ground::TileInputs;
use super::meshes::Surface;
use super::text::{Document, numbers, transform};
use super::textures::{mipmaps, texture};
use super::{MOST_LAYERS, model_file};
use crate::Result;
use crate::formats::instances::standing;

/// Cells on its side.
pub const CELLS: u32 = 256;
/// Cells by which a skirt hangs, to hide the cracks beside a coarser chunk.
const SKIRT: f32 = 6.0;
/// The share of its stride by which a coarser mesh is taken to be off.
const ROUGHNESS: f32 = 0.25;
/// Metres on a side of the squares whose instances are drawn together, at least.
const BATCH: f64 = 160.0;
/// A model shows as far as this many times its size, where it is about two pixels.
const SIGHT: f32 = 500.0;

/// The flat mesh that every chunk shares.
pub fn grid() -> Surface {
    let side = CELLS + 1;
    let vertex = |at: UVec2, y: f32| {
        Vertex::new(Vec3::new(at.x as f32, y, at.y as f32), Vec3::Y, at.as_vec2(), Vec4::ONE)
    };
    let mut vertices = Vec::from_iter(
        (0..side * side).map(|index| vertex(UVec2::new(index % side, index / side), 0.0)),
    );
    // Anticlockwise from above, round to its start.
    let on_rim = |step: u32| match (step / CELLS % 4, step % CELLS) {
        (0, along) => UVec2::new(0, along),
        (1, along) => UVec2::new(along, CELLS),
        (2, along) => UVec2::new(CELLS, CELLS - along),
        (_, along) => UVec2::new(CELLS - along, 0),
    };
    vertices.extend((0..=4 * CELLS).map(|step| vertex(on_rim(step), -SKIRT)));
    let index = |at: UVec2| at.y * side + at.x;
    let level = |stride: u32| {
        let mut indices = Vec::new();
        for corner in (0..(CELLS / stride).pow(2))
            .map(|cell| UVec2::new(cell % (CELLS / stride), cell / (CELLS / stride)) * stride)
        {
            let [a, b, c, d] = [UVec2::ZERO, UVec2::Y, UVec2::X, UVec2::ONE]
                .map(|own| index(corner + own * stride));
            indices.extend([a, b, c, c, b, d]);
        }
        for step in (0..4 * CELLS).step_by(stride as usize) {
            let [a, c] = [step, step + stride].map(|step| index(on_rim(step)));
            let [b, d] = [step, step + stride].map(|step| side * side + step);
            indices.extend([a, b, c, c, b, d]);
        }
        (ROUGHNESS * stride as f32, indices)
    };
    Surface { vertices, levels: [1, 2, 4, 8].map(level).into() }
}

/// The text of the scene for a `window` of the heights.
pub fn scene(ground: &TileInputs<'_>, window: Window) -> Result<String> {
    let mut document = Document::default();
    document.node("Chunk", "Node3D", None, &[]);
    let (filled, shown) = (ground.heights_of(&ground.filled, window), ground.shown_heights(window));
    let spacing = ground.heights.cell_size().x as f32;
    let [min, max] = [window.origin, window.origin + window.size.as_ivec2() - 1]
        .map(|at| ground.heights.position_of(at));
    let placed = |at: DVec2| {
        transform(
            Affine3A::from_translation(at.as_vec2().extend(0.0).xzy())
                * Affine3A::from_scale(Vec3::splat(spacing)),
        )
    };
    let in_cells = || filled.iter().map(|height| height / spacing);
    let (low, high) =
        (in_cells().fold(f32::MAX, f32::min) - SKIRT, in_cells().fold(f32::MIN, f32::max));
    let cells = (window.size - 1).as_vec2();
    let (mesh, material) = (
        document.link("ArrayMesh", "../grid.tres"),
        material(&mut document, ground, window, [&filled, &shown])?,
    );
    document.node(
        "Ground",
        "MeshInstance3D",
        Some("."),
        &[
            ("transform", &placed(min)),
            ("material_override", &material),
            ("custom_aabb", &numbers("AABB", [0.0, low, 0.0, cells.x, high - low, cells.y])),
            ("mesh", &mesh),
        ],
    );
    // Rounding to a millimetre or less keeps the text short. NaN is a hole.
    let grain = 10_f32.powi(3 + spacing.log10().ceil() as i32);
    let heights = numbers(
        "PackedFloat32Array",
        shown.iter().map(|height| (height / spacing * grain).round() / grain),
    );
    let shape = document.resource(
        "HeightMapShape3D",
        &[("map_width", &window.size.x), ("map_depth", &window.size.y), ("map_data", &heights)],
    );
    document.node("Body", "StaticBody3D", Some("."), &[]);
    document.node(
        "Shape",
        "CollisionShape3D",
        Some("Body"),
        &[("transform", &placed(min.midpoint(max))), ("shape", &shape)],
    );

    // The last chunks take in any ground past their last samples.
    let is_last = (window.origin.as_uvec2() + window.size).cmpeq(ground.heights.unpadded());
    let edge = tarnfall_terrain::Surface::grid(&*ground.filled).extent() / 2.0;
    plant(&mut document, ground, [min, DVec2::select(is_last, edge, max)]);
    Ok(document.into_scene())
}

/// `heights` are those with no holes, and those with NaN in them.
fn material(
    document: &mut Document,
    ground: &TileInputs<'_>,
    window: Window,
    heights: [&[f32]; 2],
) -> Result<String> {
    let picture = |pixel: &(dyn Fn(usize) -> [u8; 4] + Sync)| {
        Picture::from_fn(window.size, |at| pixel((at.y * window.size.x + at.x) as usize))
    };
    let (lattice, layers) = (&ground.heights, &ground.layers.shown);
    let (colors, normals) = (ground.colors(lattice, window), ground.normals(lattice, window));
    let weights = ground.layers.weights(ground.landscape, lattice, window);
    let stored = picture(&|at| {
        let [high, low] = ground.quantisation.level(heights[0][at]).to_be_bytes();
        [high, low, u8::MAX * u8::from(heights[1][at].is_finite()), u8::MAX]
    });
    let normals = picture(&|at| (normals[at] * 127.5 + 128.0).as_u8vec3().extend(u8::MAX).into());
    let means = layers.iter().flat_map(|layer| layer.cover.color.extend(layer.size).to_array());
    let range = [ground.quantisation.offset, ground.quantisation.top()];
    let mut values = vec![
        ("spacing".into(), format!("{:.4}", lattice.cell_size().x)),
        ("height_range".into(), numbers("Vector2", range.map(|metres| metres as f32))),
        ("layers".into(), document.link("Texture2DArray", "../layers.tres")),
        ("means_and_repeats".into(), numbers("PackedVector4Array", means.take(4 * MOST_LAYERS))),
        ("layer_count".into(), layers.len().min(MOST_LAYERS).to_string()),
        ("heights".into(), texture(document, &[stored])?),
        ("colors".into(), texture(document, &mipmaps(picture(&|at| colors[at])))?),
        ("normals".into(), texture(document, &mipmaps(normals))?),
    ];
    for first in (0..layers.len().min(MOST_LAYERS)).step_by(4) {
        let weight = |at: usize, layer: usize| {
            if layer < layers.len() { weights[at * layers.len() + layer] } else { 0 }
        };
        let splat = picture(&|at| [0, 1, 2, 3].map(|channel| weight(at, first + channel)));
        values.push((format!("splat{}", first / 4), texture(document, &[splat])?));
    }
    let mut all = vec![("shader".to_owned(), document.link("Shader", "../ground.gdshader"))];
    all.extend(
        values
            .into_iter()
            .map(|(name, value): (String, _)| (format!("shader_parameter/{name}"), value)),
    );
    let properties =
        Vec::from_iter(all.iter().map(|(name, value)| (name.as_str(), value as &dyn Display)));
    Ok(document.resource("ShaderMaterial", &properties))
}

/// Godot culls a `MultiMesh`, and chooses its level of detail, as a whole. So each covers little ground.
fn plant(document: &mut Document, ground: &TileInputs<'_>, corners: [DVec2; 2]) {
    let size = corners[1] - corners[0];
    let batch = size / (size / BATCH).floor().clamp(DVec2::ONE, DVec2::splat(16.0));
    for group in standing(ground.landscape, corners) {
        let file = model_file(ground, group.model, group.shape);
        let mesh = document.link("ArrayMesh", &format!("../models/{file}.tres"));
        let shape = &group.model.shapes()[group.shape];
        let mut batches = BTreeMap::<[i32; 2], Vec<&Instance>>::new();
        for instance in &group.instances {
            let square =
                ((instance.position.xz() - corners[0]) / batch).as_ivec2().max(IVec2::ZERO);
            batches.entry(square.into()).or_default().push(instance);
        }
        for ([x, z], instances) in batches {
            let values = instances.iter().flat_map(|instance| {
                let own = pose(instance);
                let mut rows = Mat4::from_scale_rotation_translation(
                    Vec3::splat(own.scale),
                    own.rotation,
                    own.position,
                )
                .transpose();
                rows.w_axis = instance.tint.extend(1.0);
                rows.to_cols_array().map(|value| (value * 1e3).round() / 1e3)
            });
            let multimesh = document.resource(
                "MultiMesh",
                &[
                    ("transform_format", &1),
                    ("use_colors", &true),
                    ("instance_count", &instances.len()),
                    ("mesh", &mesh),
                    ("buffer", &numbers("PackedFloat32Array", values)),
                ],
            );
            let scale = instances.iter().map(|instance| instance.scale).fold(0.0, f32::max);
            let sight =
                SIGHT * scale * shape.top.max(2.0 * shape.radius) + batch.length() as f32 / 2.0;
            let properties: &[(_, &dyn Display)] =
                &[("visibility_range_end", &format!("{sight:.1}")), ("multimesh", &multimesh)];
            document.node(&format!("{file}_{x}_{z}"), "MultiMeshInstance3D", Some("."), properties);
        }
    }
}
