//! A camera for a scene that has none.

use glam::{DVec2, DVec3, UVec2};
use tarnfall_render::Camera;
use tarnfall_terrain::{Surface, Terrain, Viewpoint};

const PROBES: u32 = 33;
/// Degrees above the ground's plane.
const ELEVATION: f64 = 24.0;

/// Looks north over the land, from as near as shows all of it.
pub fn frame(terrain: &Terrain, viewport: DVec2, fov: f64) -> Camera {
    let grid = terrain.grid();
    let points: Vec<DVec3> = (0..PROBES * PROBES)
        .map(|index| UVec2::new(index % PROBES, index / PROBES) * grid.cells() / (PROBES - 1))
        .filter_map(|at| {
            let xz = grid.position_of(at.as_dvec2());
            Some(DVec3::new(xz.x, terrain.sample(at)?.into(), xz.y))
        })
        .collect();
    let target = points.iter().sum::<DVec3>() / points.len().max(1) as f64;
    let back = DVec3::new(0.0, ELEVATION.to_radians().sin(), ELEVATION.to_radians().cos());
    let view = Viewpoint::looking_at(target + back, target, fov, viewport);
    let half = viewport / 2.0 / view.focal_length;
    let distance_to_show = |point: &DVec3| {
        let offset = point - target;
        (DVec2::new(offset.dot(view.right), offset.dot(view.up)).abs() / half).max_element()
            + offset.dot(back)
    };
    let distance = points.iter().map(distance_to_show).fold(1.0, f64::max);
    Camera::new(target + back * distance, target, fov)
}
