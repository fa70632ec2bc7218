//! `level.tscn`: the level as plain data that a stock Godot opens, with no script and no import.

mod chunk;
mod meshes;
mod text;
mod textures;

use glam::{Affine3A, DVec3, Mat3, UVec2, Vec3, Vec4};
use rayon::prelude::*;
use tarnfall_formats::Picture;
use tarnfall_landscape::{Frame, Model, Vertex};
use tarnfall_scene::{Reporter, Scene, Stage};
use tarnfall_terrain::{Surface as _, Window};

use super::folder::Folder;
use super::ground::TileInputs;
use super::manifest::{Contents, Spline, numbered_slug};
use super::{Engine, layers, models};
use crate::Result;
use meshes::Surface;
use text::{Document, numbers, transform};

/// That the ground's shader blends.
const MOST_LAYERS: usize = 20;
/// Texels on a side of each layer's textures.
const LAYER_SIDE: u32 = 512;
/// Chunks that are made at once, and held until they are written.
const CHUNKS_AT_ONCE: usize = 16;

const LEVEL: &str = "level.tscn";
const GRID: &str = "scene/grid.tres";
const LAYERS: &str = "scene/layers.tres";
const FIXED: [(&str, &str); 4] = [
    ("scene/ground.gdshader", include_str!("ground.gdshader")),
    ("scene/model.gdshader", include_str!("model.gdshader")),
    ("scene/water.gdshader", include_str!("water.gdshader")),
    // The editor would take the list for a table of translations.
    ("instances.csv.import", "[remap]\n\nimporter=\"keep\"\n"),
];

pub fn files(ground: &TileInputs<'_>) -> Vec<String> {
    let own =
        [LEVEL, GRID, LAYERS].into_iter().chain(FIXED.map(|(name, _)| name)).map(String::from);
    let shapes = shapes(ground).into_iter().map(|(name, ..)| name);
    own.chain(shapes).chain(chunks(ground).into_iter().map(|(name, _)| chunk_path(&name))).collect()
}

pub fn write(
    folder: &mut Folder<'_>,
    ground: &TileInputs<'_>,
    contents: &Contents,
    scene: &Scene,
    reporter: &dyn Reporter,
) -> Result<()> {
    FIXED.into_iter().try_for_each(|(name, text)| folder.put(name, text))?;
    let grid = format!("[{}]", chunk::grid().text(None));
    folder.put(GRID, Document::default().into_resource("ArrayMesh", &[("_surfaces", &grid)]))?;
    folder.put(LAYERS, layer_array(ground))?;
    for (name, model, shape) in shapes(ground) {
        folder.put(&name, meshes::model(&model.shapes()[shape])?)?;
    }
    let mut level = Document::default();
    level.node("Level", "Node3D", None, &[]);
    add_view(&mut level, &scene.frame_at(0.0), ground.filled.grid().extent().length());
    level.node("Chunks", "Node3D", Some("."), &[]);
    let chunks = chunks(ground);
    for (index, batch) in chunks.chunks(CHUNKS_AT_ONCE).enumerate() {
        Stage::Meshing.reach(reporter, (index * CHUNKS_AT_ONCE) as f64 / chunks.len() as f64)?;
        let texts: Vec<_> =
            batch.par_iter().map(|(_, window)| chunk::scene(ground, *window)).collect();
        for ((name, _), text) in batch.iter().zip(texts) {
            folder.put(&chunk_path(name), text?)?;
            level.instance(name, "Chunks", &chunk_path(name));
        }
    }
    add_water(&mut level, ground);
    add_paths(&mut level, "Rivers", &contents.rivers);
    add_paths(&mut level, "Roads", &contents.roads);
    folder.put(LEVEL, level.into_scene())
}

/// Each with its name. Neighbours share an edge.
fn chunks(ground: &TileInputs<'_>) -> Vec<(String, Window)> {
    let samples = ground.heights.unpadded().max(UVec2::splat(2));
    let counts = (samples + chunk::CELLS - 2) / chunk::CELLS;
    let chunk = |index: u32| {
        let at = UVec2::new(index % counts.x, index / counts.x);
        let origin = at * chunk::CELLS;
        let size = (samples - origin).min(UVec2::splat(chunk::CELLS + 1));
        (format!("x{}_y{}", at.x, at.y), Window { level: 0, origin: origin.as_ivec2(), size })
    };
    (0..counts.element_product()).map(chunk).collect()
}

fn chunk_path(name: &str) -> String {
    format!("scene/chunks/{name}.tscn")
}

/// Each that may stand anywhere, with its file. Grass is a map, and not instances.
fn shapes<'a>(ground: &TileInputs<'a>) -> Vec<(String, &'a Model, usize)> {
    let is_placed = |model: &Model| {
        let mut objects = ground.landscape.planting.objects.iter();
        !model.is_tuft() || objects.any(|object| object.model.name() == model.name())
    };
    let mut shapes = Vec::new();
    for model in models::of(ground.landscape).into_iter().filter(|model| is_placed(model)) {
        let file = |shape: usize| format!("scene/models/{}.tres", model_file(ground, model, shape));
        shapes.extend((0..model.shape_count()).map(|shape| (file(shape), &**model, shape)));
    }
    shapes
}

/// With no folder or extension. It has only letters, digits and hyphens.
fn model_file(ground: &TileInputs<'_>, model: &Model, shape: usize) -> String {
    let index = models::of(ground.landscape).iter().position(|own| own.name() == model.name());
    format!(
        "{}-{}",
        numbered_slug(index.unwrap_or_default(), &ground.names.get(model.name())),
        shape + 1
    )
}

fn layer_array(ground: &TileInputs<'_>) -> String {
    let pair = |layer| {
        let [albedo, mut normal]: [Picture; 2] =
            layers::textures(layer, Some(LAYER_SIDE), Engine::Godot);
        normal.pixels.iter_mut().for_each(|pixel| pixel[2] = pixel[3]);
        [albedo, normal]
    };
    textures::array(ground.layers.shown.par_iter().take(MOST_LAYERS).flat_map_iter(pair).collect())
}

/// The sun, a sky and a camera. The land is `across` metres.
fn add_view(level: &mut Document, frame: &Frame, across: f64) {
    let looking = |eye: DVec3, way: DVec3| {
        let back = -way.as_vec3().normalize_or(Vec3::NEG_Y);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        transform(Affine3A::from_mat3_translation(
            Mat3::from_cols(right, back.cross(right), back),
            eye.as_vec3(),
        ))
    };
    let (sun, camera) = (&frame.sun, &frame.camera);
    let color = (sun.color / sun.color.max_element().max(1e-6)).powf(1.0 / 2.2);
    level.node(
        "Sun",
        "DirectionalLight3D",
        Some("."),
        &[
            ("transform", &looking(DVec3::ZERO, -sun.direction())),
            ("light_color", &numbers("Color", color.extend(1.0).to_array())),
            ("light_energy", &1.35),
            ("shadow_enabled", &sun.shadows),
            ("directional_shadow_max_distance", &1200.5),
        ],
    );
    let material = level.resource(
        "ProceduralSkyMaterial",
        &[
            ("sky_top_color", &"Color(0.3, 0.48, 0.75, 1)"),
            ("sky_horizon_color", &"Color(0.7, 0.77, 0.85, 1)"),
            ("ground_bottom_color", &"Color(0.35, 0.37, 0.35, 1)"),
            ("ground_horizon_color", &"Color(0.7, 0.77, 0.85, 1)"),
        ],
    );
    let sky = level.resource("Sky", &[("sky_material", &material)]);
    // The sky is the background and gives part of the ambient light. Tones are filmic.
    let environment = level.resource(
        "Environment",
        &[
            ("background_mode", &2),
            ("sky", &sky),
            ("ambient_light_source", &3),
            ("ambient_light_color", &"Color(0.42, 0.41, 0.38, 1)"),
            ("ambient_light_sky_contribution", &0.4),
            ("tonemap_mode", &2),
        ],
    );
    level.node("Sky", "WorldEnvironment", Some("."), &[("environment", &environment)]);
    level.node(
        "Camera",
        "Camera3D",
        Some("."),
        &[
            ("transform", &looking(camera.eye, camera.target - camera.eye)),
            ("fov", &camera.fov),
            ("near", &(across * 2e-5).max(0.2)),
            ("far", &(2.0 * across + camera.eye.length())),
        ],
    );
}

fn add_water(level: &mut Document, ground: &TileInputs<'_>) {
    level.node("Water", "Node3D", Some("."), &[]);
    let noise = level.resource("FastNoiseLite", &[("frequency", &0.02)]);
    let ripples = level.resource(
        "NoiseTexture2D",
        &[("seamless", &true), ("as_normal_map", &true), ("noise", &noise)],
    );
    let shader = level.link("Shader", "scene/water.gdshader");
    let material = level
        .resource("ShaderMaterial", &[("shader", &shader), ("shader_parameter/ripples", &ripples)]);
    for (index, own) in ground.water.iter().enumerate() {
        let vertex =
            |(position, flow): (&Vec3, &_)| Vertex::new(*position, Vec3::Y, *flow, Vec4::ONE);
        let vertices = own.positions.iter().zip(&own.flows).map(vertex).collect();
        let surface =
            Surface { vertices, levels: vec![(0.0, own.indices.clone())] }.text(Some(&material));
        let mesh = level.resource("ArrayMesh", &[("_surfaces", &format!("[{surface}]"))]);
        let name = format!("{}{index}", own.name);
        level.node(&name, "MeshInstance3D", Some("Water"), &[("cast_shadow", &0), ("mesh", &mesh)]);
    }
}

fn add_paths(level: &mut Document, group: &str, splines: &[Spline]) {
    level.node(group, "Node3D", Some("."), &[]);
    for (index, spline) in splines.iter().enumerate() {
        let count = spline.points.len();
        let point = |at: usize| Vec3::from(spline.points[at.min(count - 1)]);
        // Each has a handle towards the point before it, one towards the next, and its own place.
        let with_handles = |at: usize| {
            let [before, here, after] = [at.saturating_sub(1), at, at + 1].map(point);
            let way =
                ((here - before).normalize_or_zero() + (after - here).normalize_or_zero()) / 6.0;
            let reach = here.distance(before).min(here.distance(after));
            [-way * reach, way * reach, here].map(|own| own.to_array()).concat()
        };
        let points = numbers("PackedVector3Array", (0..count).flat_map(with_handles));
        let data = format!(
            r#"{{"points": {points}, "tilts": {}}}"#,
            numbers("PackedFloat32Array", vec![0.0; count])
        );
        let curve = level.resource("Curve3D", &[("_data", &data), ("point_count", &count)]);
        let widths = numbers("PackedFloat32Array", spline.widths.iter().copied());
        level.node(
            &format!("Path{index}"),
            "Path3D",
            Some(group),
            &[("curve", &curve), ("metadata/widths", &widths)],
        );
    }
}
