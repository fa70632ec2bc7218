//! The texture inside a .glb, made without a GPU.

use anyhow::Result;
use glam::{UVec2, Vec3};
use tarnfall_formats::{Drape, Picture};
use tarnfall_render::{Alpine, srgb};
use tarnfall_terrain::{Heightfield, Surface};

use crate::scene::Paint;

/// Every glTF viewer can load a texture this wide.
const MAX_SIDE: u32 = 4096;

pub fn bake(paint: Paint, field: &Heightfield) -> Result<Drape> {
    let samples = field.grid().cells() + 1;
    let picture = match paint {
        Paint::Image(drape) => return Ok(*drape),
        Paint::Flat(color) => Picture::from_fn(UVec2::splat(4), |_| srgb::encode(color)),
        Paint::Alpine(zones) => {
            // Filtering reaches a little way into no-data, which therefore needs a colour too.
            let mut field = field.clone();
            field.fill_voids()?;
            let (size, statistics) = (samples.min(UVec2::splat(MAX_SIDE)), field.statistics()?);
            let relief = f64::from(statistics.max - statistics.min).max(1.0);
            Picture::from_fn(size, |pixel| {
                let at =
                    ((pixel.as_dvec2() + 0.5) / size.as_dvec2() * samples.as_dvec2()).as_uvec2();
                srgb::encode(zone_color(&zones, &field, at, relief).unwrap_or_default())
            })
        }
    };
    Ok(Drape::new(picture, samples, None)?)
}

/// The zones of `materials/alpine.glsl`, without its noise.
fn zone_color(zones: &Alpine, field: &Heightfield, at: UVec2, relief: f64) -> Option<Vec3> {
    const MEADOW: Vec3 = Vec3::new(0.13, 0.17, 0.06);
    const FOREST: Vec3 = Vec3::new(0.055, 0.09, 0.045);
    const HEATH: Vec3 = Vec3::new(0.17, 0.155, 0.075);
    const ROCK: Vec3 = Vec3::new(0.2, 0.19, 0.18);
    const SNOW: Vec3 = Vec3::new(0.8, 0.83, 0.88);
    let ramp =
        |from: f64, to: f64, value: f64| ((value - from) / (to - from)).clamp(0.0, 1.0) as f32;
    let height = f64::from(field.sample(at)?);
    let steepness = field.sample_normal(at)?.y.acos().tan()
        / zones.cliff_angle.clamp(1.0, 89.0).to_radians().tan();
    let (over_trees, over_snow) =
        ((height - zones.tree_line) / relief, (height - zones.snow_line) / relief);
    let color =
        MEADOW.lerp(FOREST, ramp(0.2, 0.45, steepness)).lerp(HEATH, ramp(-0.06, 0.1, over_trees));
    let color = color.lerp(ROCK, ramp(0.8, 1.05, steepness + 0.8 * over_trees.clamp(-0.12, 0.5)));
    Some(color.lerp(SNOW, ramp(-0.01, 0.035, over_snow - 0.3 * (steepness - 0.85).max(0.0))))
}
