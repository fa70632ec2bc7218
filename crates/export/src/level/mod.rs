//! A level as one folder that drops into a game engine.

mod checksums;
mod folder;
mod gltf;
mod godot;
mod ground;
mod guide;
mod lattice;
mod layers;
mod manifest;
mod models;
mod plan;
mod scripts;
mod splines;
mod waters;
mod web;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use tarnfall_formats::{Glb, Quantisation};
use tarnfall_landscape::{Landscape, Species};
use tarnfall_terrain::Surface;

use super::maps::whole_grid;
use crate::Result;
use crate::formats::instances::{self, List};
use crate::{HeightRange, MeshOptions};
use folder::Folder;
use ground::{Drainage, TileInputs};
use lattice::Lattice;
use layers::LevelLayers;
use manifest::FirstRow;
pub use manifest::{Manifest, Setting};
use tarnfall_scene::Scene;
use tarnfall_scene::choices;
use tarnfall_scene::{Feature, Problem};
use tarnfall_scene::{Reporter, Stage};

/// Texels on a side of a tile's maps. Every glTF viewer loads the first, and engines the second.
const MOST_GLTF_TEXELS: u32 = 4096;
const MOST_TEXELS: u32 = 8192;
/// Bytes for each sample that mapping the flow over all the ground takes.
const DRAINAGE_BYTES: u64 = 64;
/// What that may take for a paged world with no budget of its own.
const USUAL_BUDGET: u64 = 2 << 30;

const HOLDS: &[Feature] = {
    use Feature::*;
    &[
        Water, Lakes, Rivers, Roads, Farmland, Plants, Objects, ColorMap, Material, Paint, Title,
        Credit,
    ]
};

choices! {
    /// What a level is exported for.
    pub enum Engine {
        /// Its Landscape.
        Unreal = "unreal",
        /// Its Terrain.
        Unity = "unity",
        /// A scene for Godot 4, and the files of the Terrain3D add-on.
        Godot = "godot",
        /// Blender, and whatever else reads glTF.
        Gltf = "gltf",
        /// A static site, with tiles for MapLibre.
        Web = "web",
    }
}

/// How to export a level.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EngineOptions {
    /// What it is for.
    pub engine: Engine,
    /// Heights on the side of a tile. By default there are tiles only if the engine needs them.
    pub tile_size: Option<u32>,
    /// Texels on the longer side of a tile's weights and maps; by default one for each height.
    pub map_size: Option<u32>,
    /// By default the ground's own.
    pub height_range: Option<HeightRange>,
    /// For glTF in one piece. With no limit, it has at most a million triangles.
    pub mesh: MeshOptions,
    /// Replaces even files that no export wrote, or that were changed since.
    pub force: bool,
}

impl EngineOptions {
    /// The defaults for `engine`.
    pub fn new(engine: Engine) -> Self {
        let mesh = MeshOptions::default();
        Self { engine, tile_size: None, map_size: None, height_range: None, mesh, force: false }
    }
}

impl Engine {
    fn heightmap_extension(self) -> &'static str {
        match self {
            Self::Unreal | Self::Gltf | Self::Web => "png",
            Self::Unity => "raw",
            Self::Godot => "r16",
        }
    }

    /// Unity's rows run along +Z, which is north in its left-handed axes.
    fn first_row(self) -> FirstRow {
        if self == Self::Unity { FirstRow::South } else { FirstRow::North }
    }

    /// `normal` is to an image's right, to its top and out of it. Unreal's green points down.
    fn normal_bytes(self, normal: Vec3) -> [u8; 3] {
        let normal = if self == Self::Unreal { normal.with_y(-normal.y) } else { normal };
        (normal.normalize_or(Vec3::Z) * 127.5 + 128.0).as_u8vec3().into()
    }
}

pub fn write(
    scene: &Scene,
    root: &Path,
    options: &EngineOptions,
    reporter: &dyn Reporter,
) -> Result<Manifest> {
    scene.admitted_files(reporter)?;
    let engine = options.engine;
    if engine == Engine::Web {
        return web::write(scene, root, options, reporter);
    }
    let landscape = &exported_landscape(scene, reporter)?;
    let ground = survey(scene, landscape, options, reporter)?;
    let contents = plan::contents(&ground, scene);
    let script = scripts::of(engine, root);
    let mut files = plan::files_of(&contents);
    files.extend(script.iter().map(|script| script.name.clone()));
    if engine == Engine::Godot {
        guide::report_regions(&contents, reporter);
        files.extend(godot::files(&ground));
    }
    let mut manifest = Manifest::new(engine, scene, files);
    manifest.settings = guide::settings(engine, &contents);
    let mut folder = Folder::new(root, &manifest, options.force, scene.blueprint(), reporter)?;
    let mut done = 0.0;
    let mut tally = |more: f64| {
        done += more;
        Stage::Deriving.reach(reporter, done / contents.tiles.len() as f64)
    };
    for files in &contents.tiles {
        ground.write_heights(&mut folder, files)?;
        ground.write_masks(&mut folder, files)?;
        ground.write_maps(&mut folder, files, &mut tally)?;
        gltf::write(
            &mut folder,
            &ground,
            files,
            options.mesh,
            manifest.credit.as_deref(),
            reporter,
        )?;
    }
    for (layer, files) in ground.layers.shown.iter().zip(&contents.first.layers) {
        layers::write_textures(&mut folder, layer, files, engine)?;
    }
    for (model, files) in models::of(landscape).into_iter().zip(&contents.models) {
        models::write(&mut folder, model, files, scene)?;
    }
    // The first column of an Unreal Data Table must be unique.
    let is_numbered = engine == Engine::Unreal;
    let list =
        List { within: ground.heights.crop(), has_looks: true, is_numbered, ..List::default() };
    folder.stage(&contents.instances, |path| {
        instances::write(path, landscape, list, &ground.names, reporter).map(drop)
    })?;
    if let Some(name) = &contents.water {
        let mut glb = Glb::default();
        waters::place(&mut glb, &ground.water);
        folder.stage(name, |path| glb.write(path))?;
    }
    if engine == Engine::Godot {
        godot::write(&mut folder, &ground, &contents, scene, reporter)?;
    }
    if let Some(script) = script {
        folder.put(&script.name, script.text)?;
    }
    folder.put(manifest::GUIDE, guide::text(&manifest))?;
    manifest.contents = Some(contents);
    Stage::Writing.run(reporter, |_| folder.commit(&mut manifest))?;
    scene.draft().report_omissions("a level", HOLDS, reporter);
    Ok(manifest)
}

/// With the no-data that was filled only for drawing. Its scatters go, but for grass, if they are
/// more than a list can hold.
fn exported_landscape(scene: &Scene, reporter: &dyn Reporter) -> Result<Landscape> {
    let mut landscape = scene.landscape().clone();
    landscape.terrain = scene.terrain_with_voids()?;
    let is_finite = landscape.terrain.as_endless().is_none();
    if let Some(cause) = instances::require_few(&landscape).err().filter(|_| is_finite) {
        reporter.note(&format!("the plants and rocks are left out: {cause}"));
        let scatters = &mut landscape.planting.scatters;
        scatters.retain(|scatter| scatter.model.species() == Some(Species::Grass));
    }
    Ok(landscape)
}

/// Chooses the sizes, and gathers what every tile reads.
fn survey<'a>(
    scene: &Scene,
    landscape: &'a Landscape,
    options: &EngineOptions,
    reporter: &dyn Reporter,
) -> Result<TileInputs<'a>> {
    let engine = options.engine;
    let heights = Lattice::fitted(whole_grid(scene)?, engine, options.tile_size)?;
    let most = if engine == Engine::Gltf { MOST_GLTF_TEXELS } else { MOST_TEXELS };
    let maps = match options.map_size {
        Some(side) if (16..=most).contains(&side) => heights.resized(side),
        Some(_) => return Err(Problem::Unsuited(format!("--map-size must be from 16 to {most}"))),
        None if heights.tile.max_element() > most => heights.resized(most),
        None => heights,
    };
    let bounds = scene.landscape().terrain.bounds();
    let (lowest, highest) = (bounds.min.y, bounds.max.y);
    let quantisation = match options.height_range {
        Some(range) => range.holding(lowest, highest)?,
        None => {
            Quantisation::spanning(lowest, if highest > lowest { highest } else { lowest + 1.0 })
        }
    };
    let cache = scene.blueprint().options().tile_cache();
    let drawn = &scene.landscape().terrain;
    let filled =
        if drawn.has_holes() { Arc::new(drawn.with_voids_filled(cache)?) } else { drawn.clone() };
    let grass = landscape
        .planting
        .scatters
        .iter()
        .filter(|scatter| scatter.model.species() == Some(Species::Grass));
    let grass_max = grass.fold(0.0, |sum, it| sum + it.density);
    let drainage = drainage(scene, reporter)?;
    let names = scene.portable_names()?;
    if let Some([min, max]) = heights.crop() {
        let size = max - min;
        reporter.note(&format!(
            "the level keeps the middle {:.0} × {:.0} m of the ground, which is a size that the engine takes", size.x, size.y
        ));
    }
    Ok(TileInputs {
        layers: LevelLayers::of(landscape, &heights),
        water: waters::meshes(landscape),
        landscape,
        filled,
        engine,
        heights,
        maps,
        quantisation,
        drainage,
        grass_max,
        names,
    })
}

/// `None` if the ground cannot be held whole, as tracing its water needs.
fn drainage(scene: &Scene, reporter: &dyn Reporter) -> Result<Option<Drainage>> {
    let usual = (!scene.ground().is_held_whole()).then_some(USUAL_BUDGET);
    let budget = scene.blueprint().options().memory_budget.or(usual).unwrap_or(u64::MAX);
    let maps = match scene.ground().grid().sample_count() as u64 * DRAINAGE_BYTES {
        needed if needed > budget => {
            Err(Problem::Unsuited(format!("they need a --memory-budget of {}", (needed >> 20) + 1)))
        }
        _ => scene.erosion_maps(reporter),
    };
    match maps {
        Err(cause @ (Problem::Unsuited(_) | Problem::Memory { .. })) => {
            reporter.note(&format!("the flow and sediment maps are left out: {cause}"));
            Ok(None)
        }
        other => Drainage::new(other?).map(Some),
    }
}
