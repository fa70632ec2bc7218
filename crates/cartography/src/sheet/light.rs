//! The light on a map, as a share of that on open, level ground.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec3, vec3};
use rayon::prelude::*;
use tarnfall_landscape::{Flat, Landscape, Lighting, Material, Sky, Sun};
use tarnfall_terrain::{Grid, Surface, Terrain, Window};

use super::relief::blended;
use crate::hillshade::Lamp;

/// Cells on a side of the sky's light and the shadows, which are soft, and of each part of that.
const MOST_CELLS: u32 = 1024;
const BLOCK: u32 = 344;
const SKY: Vec3 = vec3(0.3, 0.33, 0.39);
const SUN: Vec3 = vec3(1.0, 0.97, 0.91);
/// The rise over run below which ground counts as level, and keeps its colour exactly.
const LEVEL: f64 = 0.02;
/// Gentler land is shaded as if it were this steep, within reason.
const TELLING_SLOPE: f64 = 0.55;

pub struct MapLight {
    grid: Grid,
    window: Window,
    /// The sun with its shadows, the sky, and what other ground gives back.
    all_light: Vec<Vec3>,
    lamps: [Box<dyn Fn(DVec2) -> f64 + Sync>; 2],
    on_level: f64,
    gain: f64,
}

impl MapLight {
    pub fn new(terrain: &Arc<Terrain>, lamp: Lamp, least_level: i32) -> Self {
        let grid = terrain.grid();
        let mut plain =
            Landscape::with_material(terrain.clone(), Material::of(Flat(Vec3::splat(0.4))));
        plain.sky = Sky::Color(SKY);
        let mut sun = Sun::DAY;
        (sun.azimuth, sun.elevation) = (lamp.azimuth, lamp.elevation.max(2.0));
        (sun.color, sun.intensity, sun.size) = (SUN, 3.0, 25.0);
        let lighting = Lighting::new(&plain, &sun, 0.0);
        let open = SKY + SUN * sun.intensity * sun.direction().y as f32 / std::f32::consts::PI;

        let window =
            Window::whole(&grid, Window::overview(grid.cells(), MOST_CELLS).level.max(least_level));
        let blocks = (window.size + BLOCK - 1) / BLOCK;
        let block = |index: u32| {
            let origin = UVec2::new(index % blocks.x, index / blocks.x) * BLOCK;
            let size = (window.size - origin).min(UVec2::splat(BLOCK));
            (
                size.x,
                lighting.on_ground(&plain, Window { origin: origin.as_ivec2(), size, ..window }),
            )
        };
        let parts: Vec<_> = (0..blocks.element_product()).into_par_iter().map(block).collect();
        let texel = |index: u32| {
            let at = UVec2::new(index % window.size.x, index / window.size.x);
            let (width, part) = &parts[(at.y / BLOCK * blocks.x + at.x / BLOCK) as usize];
            Some(part[(at.y % BLOCK * width + at.x % BLOCK) as usize] / open)
                .filter(|it| it.is_finite())
        };
        let lamp = |is_multidirectional| {
            Lamp { azimuth: sun.azimuth, elevation: sun.elevation, is_multidirectional }.shader()
        };
        Self {
            all_light: (0..window.size.element_product())
                .map(|index| texel(index).unwrap_or(Vec3::ONE))
                .collect(),
            lamps: [Box::new(lamp(false)), Box::new(lamp(true))],
            on_level: sun.direction().y,
            gain: (TELLING_SLOPE / usual_slope(terrain).max(1e-9)).clamp(1.0, 12.0),
            grid,
            window,
        }
    }

    /// The broad light gives the masses, and the lamps the detail that is finer than that.
    pub fn at(&self, place: DVec2, slope: DVec2) -> Vec3 {
        let broad = blended(
            &self.all_light,
            self.window,
            self.grid.sample_at(place) / self.window.stride(),
        );
        let slope = slope * self.gain;
        let fine = self.lamps.iter().map(|lamp| lamp(slope)).sum::<f64>() / 2.0 / self.on_level;
        let steepness = (slope.length() / (LEVEL * 4.0)).min(1.0) as f32;
        Vec3::ONE.lerp(
            broad.lerp(Vec3::splat(fine as f32), 0.55),
            steepness * steepness * (3.0 - 2.0 * steepness),
        )
    }
}

/// The root of the mean square, over ground that is not level.
fn usual_slope(terrain: &Terrain) -> f64 {
    let heights = terrain.overview(MOST_CELLS);
    let run = terrain.grid().cell_size().x * heights.window().stride();
    let rises =
        heights.texels().chunks(heights.window().size.x as usize).flat_map(|row| row.windows(2));
    let squares =
        rises.map(|pair| (f64::from(pair[1] - pair[0]) / run).powi(2)).filter(|it| *it > 0.0);
    let (sum, count) = squares.fold((0.0, 0.0), |(sum, count), square| (sum + square, count + 1.0));
    (2.0 * sum / f64::max(count, 1.0)).sqrt()
}
