//! Builds the lake or sea, and the falls.

use anyhow::Result;
use glam::IVec2;
use tarnfall_render::{ParticleMode, Water, WaterTexture, Waterfall};
use tarnfall_terrain::{Surface, Survey, Terrain, Window};

use super::SceneFile;
use super::material::read_texture;
use super::schema::{
    List, ParticleModeKey, StepKeys, WaterKeys, WaterTextureKeys, WaterfallKeys, apply_keys,
};
use super::steps::bezier;

/// How a terrain meets water.
#[derive(Clone, Copy)]
pub struct Coast {
    pub has_dry_edge: bool,
    has_wet_edge: bool,
    /// The one height, in metres, that stands for most of the bed, if the data has no soundings.
    flat_bed: Option<f64>,
}

impl Coast {
    pub fn survey(terrain: &Terrain, level: f64) -> Self {
        let mut window = Window::whole(&terrain.grid(), terrain.root_tile().level as i32);
        // The last texels may overhang the grid.
        window.size = (terrain.grid().cells() >> window.level) + 1;
        let (heights, last) = (Survey::new(terrain).heights(window), window.size.as_ivec2() - 1);
        let across = (0..=last.x).flat_map(|x| [IVec2::new(x, 0), last.with_x(x)]);
        let down = (0..=last.y).flat_map(|z| [IVec2::new(0, z), last.with_y(z)]);
        let is_dry = |height: f32| f64::from(height) > level;
        let edge = Vec::from_iter(across.chain(down).filter_map(|at| heights.get(at)).map(is_dry));
        let mut bed =
            Vec::from_iter(heights.texels().iter().copied().filter(|&it| f64::from(it) <= level));
        bed.sort_by(f32::total_cmp);
        let is_flat = bed.len() > 100 && bed[bed.len() / 8] == bed[bed.len() * 5 / 8];
        Self {
            has_dry_edge: edge.contains(&true),
            has_wet_edge: edge.contains(&false),
            flat_bed: is_flat.then(|| bed[bed.len() / 2].into()),
        }
    }
}

/// Water that reaches the edge of scenic ground is a sea, unless the keys say otherwise.
pub fn water(keys: &WaterKeys, terrain: &Terrain, coast: &Coast, is_scenic: bool) -> Water {
    let mut water = Water::new(keys.level.0);
    if keys.sea.unwrap_or(is_scenic && coast.has_wet_edge) {
        water = Water::sea(water.level, terrain);
        if let Some(bed) = coast.flat_bed {
            // Most DEMs put the sea itself at 0, where water at 0 would have no depth.
            water.level = water.level.max(bed + 1e-3 * (terrain.bounds().max.y - bed));
            (water.bottomless_at, water.shore) =
                (bed, (0.2 * (water.level - bed) as f32).min(water.shore));
            water.surf = water.surf.min(0.5 * (water.level - bed) as f32);
        }
        water.surf *= keys.waves.map_or(1.0, |waves| waves.0.min(1.0) as f32);
    }
    apply_keys!(keys => water;
        waves, wave_length, surf, reflectance, color, absorption, glints, shore, mist, mist_height);
    water
}

pub fn texture(keys: &WaterTextureKeys, terrain: &Terrain) -> Result<WaterTexture> {
    let size = keys.size.map_or(terrain.grid().extent().max_element() / 4.0, f64::from);
    let mut texture = WaterTexture::new(read_texture(&keys.image)?, size);
    apply_keys!(keys => texture; speed, opacity);
    Ok(texture)
}

pub fn waterfalls(file: &SceneFile) -> Result<Vec<Waterfall>> {
    let fall = |(index, keys)| waterfall(file, &format!("waterfalls.{index}"), keys);
    file.keys.waterfalls.iter().enumerate().map(fall).collect()
}

fn waterfall(file: &SceneFile, table: &str, keys: &WaterfallKeys) -> Result<Waterfall> {
    let mut carves =
        file.keys.terrain.steps.iter().enumerate().rev().filter_map(|step| match step {
            (index, StepKeys::Carve(carve)) => Some((index, carve)),
            _ => None,
        });
    let mut is_rescaled = false;
    let (points, width) = match (&keys.points, &keys.along) {
        (Some(_), Some(_)) => {
            return Err(file.error_at(table, "give `points` or `along`, not both"));
        }
        (Some(points), None) => (points, 6.0),
        (None, name) => {
            let problem = "expected the `name` of a carve step, or `points` of the fall's own";
            let carve = carves.find(|(_, carve)| name.is_none() || carve.name == *name);
            let (index, carve) =
                carve.ok_or_else(|| file.error_at(&format!("{table}.along"), problem))?;
            is_rescaled = file.keys.terrain.rescale_place().is_some_and(|place| index < place);
            (&carve.points, carve.radius() / 2.0)
        }
    };
    let (terrain, mut points) = (&file.keys.terrain, points.clone());
    if is_rescaled {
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
