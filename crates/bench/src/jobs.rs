//! Tarnfall's side of the rows that need no GPU.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tarnfall_terrain::glam::{DVec2, DVec3, IVec2, UVec2};
use tarnfall_terrain::{
    BatchSizes, Cover, DerivedMap, Erosion, Grid, Heightfield, LodRequest, MapKey, Mesh,
    MeshLimits, Noise, Survey, Terrain, Viewpoint, Window,
};
use tarnfall_world::{Access, Contents, Layer, World, WorldWriter};

use crate::clock::{Cost, time};
use crate::land::{Land, ridges};
use crate::maps::{self, Kind};

/// Metres that the adaptive mesh may be off.
pub const MESH_ERROR: f64 = 5.0;
/// Samples between the largest features of the fBm.
pub const NOISE_WAVELENGTH: f64 = 400.0;

fn time_alone<Output>(land: &Land, mut work: impl FnMut() -> Result<Output>) -> Result<Cost> {
    Ok(time(land.runs, || (), |()| work())?.0)
}

pub fn quadtree(land: &Land) -> Result<Cost> {
    // All are kept, so that each takes new memory, as a program's one terrain does at any size.
    let mut built = Vec::new();
    let build = |field: Heightfield| {
        built.push(Terrain::new(field, BatchSizes::default())?);
        Ok(())
    };
    Ok(time(land.runs, || land.field.clone(), build)?.0)
}

pub fn normals(land: &Land) -> Result<Cost> {
    time_alone(land, || Ok(maps::derive(&land.terrain, &[Kind::Normals], None)))
}

pub fn light(land: &Land) -> Result<Cost> {
    time_alone(land, || Ok(maps::derive(&land.terrain, &[Kind::Light], None)))
}

/// Raises the squares that Ogre's side does, one after another.
pub fn edit(land: &Land) -> Result<Cost> {
    let cover = maps::painted_cover(&land.terrain)?;
    let mut terrain = land.terrain.clone();
    let mut blocks = maps::derive(&terrain, &Kind::all(&cover), None);
    let mut count = 0;
    let next_square = || {
        count = (count + 2) % 10;
        let offset = IVec2::new(-200, 87) + IVec2::new(37, -29) * (count + 1);
        Window { level: 0, origin: offset + land.side() as i32 / 2, size: UVec2::splat(64) }
    };
    let raise = |square: Window| {
        let old = Survey::new(&terrain).heights(square);
        let raised: Vec<f32> = old.texels().iter().map(|height| height + 5.0).collect();
        terrain = terrain.with_heights(square, &raised)?;
        maps::refresh(&mut blocks, &terrain, square);
        Ok(())
    };
    Ok(time(land.runs, next_square, raise)?.0)
}

/// What Ogre's page holds besides heights and LOD errors.
struct Page {
    cover: Cover,
    contents: Contents,
    maps: Vec<(MapKey, DerivedMap)>,
}

impl Page {
    fn of(land: &Land) -> Result<Self> {
        let cover = maps::painted_cover(&land.terrain)?;
        let mut contents = Contents::default();
        for painted in &cover.layers {
            let mut layer = Layer::default();
            layer.blend_map.clone_from(&painted.blend_map);
            contents.layers.push(layer);
        }
        let world = World::create(&land.scratch("maps.tarn"), &land.terrain, &contents)?;
        let cache = world.map_cache();
        let maps = maps::derive(&land.terrain, &Kind::all(&cover), Some(&*cache))
            .iter()
            .map(|block| Ok((block.key(), cache.get(&block.key()).context("a map was lost")?)))
            .collect::<Result<_>>()?;
        Ok(Self { cover, contents, maps })
    }

    fn save(&self, terrain: &Terrain, path: &Path) -> Result<()> {
        let world = World::create(path, terrain, &self.contents)?;
        let cache = world.map_cache();
        self.maps.par_iter().cloned().for_each(|(key, map)| cache.put(key, map));
        Ok(())
    }
}

pub fn save(land: &Land) -> Result<Cost> {
    let page = Page::of(land)?;
    time_alone(land, || page.save(&land.terrain, &land.scratch("saved.tarn")))
}

/// Loads every tile and map, as Ogre must, though a first picture needs only a few of them.
pub fn open(land: &Land) -> Result<Cost> {
    let (page, path) = (Page::of(land)?, land.scratch("opened.tarn"));
    page.save(&land.terrain, &path)?;
    time_alone(land, || {
        let world = World::open(&path, Access::Read, u64::MAX)?;
        let (terrain, ids) = (world.terrain(), Vec::from_iter(world.terrain().layout().tiles()));
        let (contents, tiles) = rayon::join(
            || world.contents(),
            || ids.par_iter().map(|&id| terrain.tile(id)).collect::<Vec<_>>(),
        );
        let maps = maps::derive(terrain, &Kind::all(&page.cover), Some(&*world.map_cache()));
        Ok((contents?, tiles, maps))
    })
}

pub fn convert(land: &Land) -> Result<Cost> {
    time_alone(land, || {
        let mut writer = WorldWriter::new(&land.scratch("rows.tarn"), land.terrain.layout())?;
        land.rows().try_for_each(|row| writer.push(row))?;
        Ok(writer.finish(&Contents::default())?)
    })
}

pub fn select(land: &Land) -> Result<Cost> {
    let (eye, target) = (DVec3::new(-4500.0, 1500.0, 4500.0), DVec3::new(0.0, 700.0, 0.0));
    let view = Viewpoint::looking_at(eye, target, 60.0, DVec2::new(1920.0, 1080.0));
    time_alone(land, || Ok(land.terrain.select(&LodRequest::new(view, 2.0))))
}

pub fn noise(land: &Land) -> Result<Cost> {
    let grid = Grid::new(land.side() - 1, land.side() - 1, DVec2::ONE)?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    time_alone(land, || {
        let mut field = Heightfield::flat(grid);
        one_thread.install(|| Noise::new(1, 1.0, NOISE_WAVELENGTH).apply(&mut field))?;
        Ok(field)
    })
}

pub fn mesh(land: &Land) -> Result<Cost> {
    let mut limits = MeshLimits::default();
    limits.max_error = MESH_ERROR;
    let (cost, fit) =
        time(land.runs, || (), |()| Ok(Mesh::adaptive(&land.field, limits, &|_| {})?))?;
    Ok(Cost { triangles: Some(fit.mesh.indices.len() as u64 / 3), ..cost })
}

pub fn erosion(land: &Land) -> Result<Cost> {
    let field = ridges(land.side() / 2 + 1)?;
    let erode = |mut field: Heightfield| Ok(Erosion::new(1).apply(&mut field)?);
    Ok(time(land.runs, || field.clone(), erode)?.0)
}
