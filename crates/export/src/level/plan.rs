//! Names every file of a level, before any is written.

use glam::UVec2;
use tarnfall_landscape::Layer;
use tarnfall_scene::Scene;

use super::ground::TileInputs;
use super::manifest::{Contents, LayerFiles, Plane, TileFiles, numbered_slug};
use super::{Engine, models, splines, waters};

pub fn contents(ground: &TileInputs<'_>, scene: &Scene) -> Contents {
    let landscape = ground.landscape;
    let tiles = Vec::from_iter(ground.heights.tiles().map(|tile| tile_files(ground, tile)));
    let models = models::of(landscape).into_iter().enumerate();
    Contents {
        first: tiles[0].clone(),
        cell_size: ground.heights.cell_size().into(),
        height_min: ground.quantisation.offset,
        height_max: ground.quantisation.top(),
        first_row: ground.engine.first_row(),
        refined: scene.is_refined(),
        tiles,
        sediment_max: ground.drainage.as_ref().map(|drainage| drainage.sediment.white),
        grass_max: ground.grass_max,
        instances: "instances.csv".into(),
        models: models.map(|(index, model)| models::files(index, model, &ground.names)).collect(),
        water: (!ground.water.is_empty()).then(|| "water.glb".into()),
        lakes: waters::lakes(landscape),
        rivers: splines::rivers(landscape),
        roads: splines::roads(landscape),
    }
}

pub fn files_of(contents: &Contents) -> Vec<String> {
    let mut files = Vec::new();
    for TileFiles { heightmap, layers, splat, maps, mesh, .. } in &contents.tiles {
        let own = [heightmap].into_iter().chain(layers.iter().map(|layer| &layer.file));
        files.extend(own.chain(splat).chain(maps.values()).chain(mesh));
    }
    for LayerFiles { albedo, normal, height, roughness, .. } in &contents.first.layers {
        files.extend([albedo, normal, height, roughness]);
    }
    for model in &contents.models {
        files.extend(model.shapes.iter().chain(model.levels.iter().map(|level| &level.file)));
    }
    files.into_iter().chain([&contents.instances]).chain(&contents.water).cloned().collect()
}

fn tile_files(ground: &TileInputs<'_>, tile: UVec2) -> TileFiles {
    let (engine, window) = (ground.engine, ground.heights.window_of(tile));
    let is_alone = ground.heights.tile_counts() == UVec2::ONE;
    let own = match engine {
        _ if is_alone => String::new(),
        // It would take files that are named by x and y for one image, and double their shared edges.
        Engine::Unreal => format!("_col{}_row{}", tile.x, tile.y),
        _ => format!("_x{}_y{}", tile.x, tile.y),
    };
    let is_padded = ground.heights.unpadded() != ground.heights.samples;
    let layer = |(index, layer): (usize, &Layer)| {
        let stem = numbered_slug(index, &layer.cover.name);
        LayerFiles {
            name: layer.cover.name.clone(),
            file: format!("weights/{stem}{own}.png"),
            albedo: format!("textures/{stem}-albedo.png"),
            normal: format!("textures/{stem}-normal.png"),
            height: format!("textures/{stem}-height.png"),
            roughness: format!("textures/{stem}-roughness.png"),
            repeat: layer.size,
        }
    };
    let layers = Vec::from_iter(ground.layers.shown.iter().enumerate().map(layer));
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
            is_padded || ground.landscape.terrain.has_holes() || ground.landscape.clip.is_some(),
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
        weights_size: ground.weights_lattice().window_of(tile).size.into(),
        heightmap: format!("heightmap{own}.{}", engine.heightmap_extension()),
        splat: (0..layers.len().div_ceil(4))
            .map(|it| format!("splat/splat{it}{own}.png"))
            .collect(),
        layers,
        maps: maps.chain(control).collect(),
        mesh: (engine == Engine::Gltf).then(|| format!("level{own}.glb")),
    }
}
