//! Names every file of a level, before any is written.

use std::path::Path;

use glam::UVec2;
use tarnfall_landscape::Layer;
use tarnfall_scene::Scene;

use super::ground::TileInputs;
use super::manifest::{self, LayerFiles, Manifest, Plane, TileFiles, numbered_slug};
use super::{Engine, guide, layers, models, waters};

pub fn plan(ground: &TileInputs<'_>, root: &Path, scene: &Scene) -> Manifest {
    let (landscape, engine) = (ground.landscape, ground.engine);
    let tiles = Vec::from_iter(ground.heights.tiles().map(|tile| tile_files(ground, tile)));
    let models = models::of(landscape).into_iter().enumerate();
    let mut manifest = Manifest {
        generator: manifest::GENERATOR,
        engine,
        first: tiles[0].clone(),
        cell_size: ground.heights.cell_size().into(),
        height_min: ground.quantisation.offset,
        height_max: ground.quantisation.top(),
        first_row: engine.first_row(),
        refined: scene.is_refined(),
        credit: scene.draft().keys.terrain.stated_credit().map(String::from),
        tiles,
        sediment_max: ground.drainage.as_ref().map(|drainage| drainage.sediment.white),
        grass_max: ground.grass_max,
        instances: "instances.csv".into(),
        models: models.map(|(index, model)| models::files(index, model, &ground.names)).collect(),
        lakes: waters::lakes(landscape),
        rivers: waters::rivers(landscape),
        roads: waters::roads(landscape),
        settings: Vec::new(),
        files: vec![guide::FILE.into()],
        checksums: Default::default(),
    };
    manifest.settings = guide::settings(&manifest);
    let Manifest { tiles, first, models, instances, files, .. } = &mut manifest;
    for TileFiles { heightmap, layers, splat, maps, mesh, .. } in &*tiles {
        let own = [heightmap].into_iter().chain(layers.iter().map(|layer| &layer.file));
        files.extend(own.chain(splat).chain(maps.values()).chain(mesh).cloned());
    }
    files
        .extend(first.layers.iter().flat_map(|layer| [layer.albedo.clone(), layer.normal.clone()]));
    files.extend(models.iter().flat_map(|model| model.shapes.clone()).chain([instances.clone()]));
    let root = std::path::absolute(root).unwrap_or_default();
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    files.extend((engine == Engine::Unity).then(|| guide::unity_script_name(&name)));
    manifest
}

fn tile_files(ground: &TileInputs<'_>, tile: UVec2) -> TileFiles {
    let (engine, window) = (ground.engine, ground.heights.window_of(tile));
    let is_alone = ground.heights.tile_counts() == UVec2::ONE;
    let own = if is_alone { String::new() } else { format!("_x{}_y{}", tile.x, tile.y) };
    let layer = |(index, layer): (usize, &Layer)| {
        let stem = numbered_slug(index, &layer.cover.name);
        LayerFiles {
            name: layer.cover.name.clone(),
            file: format!("weights/{stem}{own}.png"),
            albedo: format!("textures/{stem}-albedo.png"),
            normal: format!("textures/{stem}-normal.png"),
            repeat: layer.size,
        }
    };
    let layers = Vec::from_iter(layers::of(ground.landscape).iter().enumerate().map(layer));
    let maps = [
        (Plane::Color, "color", true),
        (Plane::Normal, "normal", true),
        (Plane::Occlusion, "occlusion", true),
        (Plane::Grass, "grass", ground.grass_max > 0.0),
        (Plane::Flow, "flow", ground.drainage.is_some()),
        (Plane::Sediment, "sediment", ground.drainage.is_some()),
        (
            Plane::Holes,
            "holes",
            ground.landscape.terrain.has_holes() || ground.landscape.clip.is_some(),
        ),
    ];
    let maps = maps
        .into_iter()
        .filter(|map| map.2)
        .map(|(it, name, _)| (it, format!("maps/{name}{own}.png")));
    let control = (engine == Engine::Godot).then(|| (Plane::Control, format!("control{own}.exr")));
    TileFiles {
        tile: tile.into(),
        origin: ground.heights.position_of(window.origin).into(),
        size: window.size.into(),
        map_size: ground.maps.window_of(tile).size.into(),
        heightmap: format!("heightmap{own}.{}", engine.heightmap_extension()),
        splat: (0..layers.len().div_ceil(4))
            .map(|it| format!("splat/splat{it}{own}.png"))
            .collect(),
        layers,
        maps: maps.chain(control).collect(),
        mesh: (engine == Engine::Gltf).then(|| format!("level{own}.glb")),
    }
}
