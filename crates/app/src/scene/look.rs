//! Builds the landscape round a terrain: sky, sun, air, water and falls.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::Vec3;
use tarnfall_render::{
    CubeFaces, Haze, Landscape, Night, ParticleMode, Sky, Sun, Water, Waterfall,
};
use tarnfall_terrain::Terrain;

use super::SceneFile;
use super::ground::bezier;
use super::schema::{
    List, ParticleModeKey, SkyKeys, StepKeys, WaterKeys, WaterfallKeys, apply_keys,
};

pub fn landscape(file: &SceneFile, terrain: Arc<Terrain>) -> Result<Landscape> {
    let keys = &file.keys;
    let mut landscape = Landscape::new(terrain);
    match &keys.sky {
        Some(SkyKeys::Color { color }) => {
            landscape.sky = Sky::Color(color.map_or(Vec3::ZERO, Vec3::from));
        }
        Some(SkyKeys::Night(keys)) => {
            let mut night = Night::default();
            apply_keys!(keys => night; seed, stars, twinkle, milky_way, moon_size, moon_phase);
            (landscape.sky, landscape.sun) = (Sky::Night(night), Sun::MOON);
        }
        Some(SkyKeys::Faces { faces }) => {
            landscape.sky = Sky::Faces(Arc::new(read_faces(&faces.0)?))
        }
        Some(SkyKeys::Day {}) | None => {}
    }
    apply_keys!(keys.sun => landscape.sun; azimuth, elevation, color, intensity, shadows);
    apply_keys!(keys.air => landscape.haze; density, height, edge_fade);
    if matches!(landscape.sky, Sky::Color(_)) {
        landscape.haze = Haze::NONE;
    }
    apply_keys!(keys.air => landscape; ambient);
    landscape.water = keys.water.as_ref().map(water);
    for (index, keys) in keys.waterfalls.iter().enumerate() {
        landscape.waterfalls.push(waterfall(file, &format!("waterfalls.{index}"), keys)?);
    }
    Ok(landscape)
}

fn read_faces(paths: &[PathBuf; 6]) -> Result<CubeFaces> {
    let (mut faces, mut side) = (<[Vec<[u8; 4]>; 6]>::default(), None);
    for (path, face) in paths.iter().zip(&mut faces) {
        let picture = tarnfall_formats::read_picture(path)?;
        let (width, height, side) =
            (picture.width, picture.height, *side.get_or_insert(picture.width));
        ensure!(
            width == side && height == side,
            "{}: it is {width} × {height}; all six faces must be {side} × {side}",
            path.display()
        );
        *face = picture.pixels;
    }
    Ok(CubeFaces::new(side.unwrap_or_default(), faces)?)
}

fn water(keys: &WaterKeys) -> Water {
    let mut water = Water::new(keys.level.0);
    apply_keys!(keys => water; waves, reflectance, color, absorption, glints, shore, mist, mist_height);
    water
}

fn waterfall(file: &SceneFile, table: &str, keys: &WaterfallKeys) -> Result<Waterfall> {
    let mut carves = file.keys.terrain.steps.iter().rev().filter_map(|step| match step {
        StepKeys::Carve(carve) => Some(carve),
        _ => None,
    });
    let (points, width) = match (&keys.points, &keys.along) {
        (Some(_), Some(_)) => {
            return Err(file.error_at(table, "give `points` or `along`, not both"));
        }
        (Some(points), None) => (points, 6.0),
        (None, name) => {
            let problem = "expected the `name` of a carve step, or `points` of the fall's own";
            let carve = carves.find(|carve| name.is_none() || carve.name == *name);
            let carve = carve.ok_or_else(|| file.error_at(&format!("{table}.along"), problem))?;
            (&carve.points, carve.radius() / 2.0)
        }
    };
    let (terrain, mut points) = (&file.keys.terrain, points.clone());
    if keys.points.is_none() && terrain.source.is_none() {
        // The carve's bed moved with the rest of the generated ground.
        for List([_, height, _]) in &mut points {
            height.0 = height.0 * terrain.scale_of_generated() + terrain.height_offset.0;
        }
    }
    let path = file.within(table, bezier(&points))?;
    let mut fall = Waterfall::new(path, keys.width.map_or(width as f32, f32::from));
    apply_keys!(keys => fall; speed, particles, particle_size, seed, ribbon, wet_rock, spray, mist, foam);
    fall.mode = match keys.mode {
        ParticleModeKey::Soft => ParticleMode::Soft,
        ParticleModeKey::CutOut => ParticleMode::CutOut,
    };
    file.within(table, fall.check())?;
    Ok(fall)
}
