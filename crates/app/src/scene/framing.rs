//! A camera for a scene that has none.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use tarnfall_render::Camera;
use tarnfall_terrain::{Surface, Terrain, Viewpoint};

const PROBES: u32 = 65;
/// Metres of relief from which a wide terrain counts as a mountain range.
const RANGE_RELIEF: f64 = 1000.0;
/// A range this many times wider than it is high looks flat when all of it is in view.
const RANGE_WIDTH: f64 = 20.0;

/// Looks north: among the peaks of a mountain range, and otherwise at the whole terrain.
pub fn frame(terrain: &Terrain, viewport: DVec2, fov: f64) -> Camera {
    let (grid, bounds) = (terrain.grid(), terrain.bounds());
    let mut points: Vec<DVec3> = (0..PROBES * PROBES)
        .map(|index| UVec2::new(index % PROBES, index / PROBES) * grid.cells() / (PROBES - 1))
        .filter_map(|at| Some(grid.point_of(at, terrain.sample(at)?)))
        .collect();
    // The probes may all have fallen in holes.
    if points.len() < 16 {
        points.extend([bounds.min, bounds.max]);
    }
    let relief = bounds.max.y - bounds.min.y;
    if relief >= RANGE_RELIEF && grid.extent().min_element() >= RANGE_WIDTH * relief {
        among_peaks(points, grid.extent(), relief, fov)
    } else {
        whole(&points, viewport, fov)
    }
}

/// The unit vector from the target to an eye in the south, `elevation` degrees up.
fn from_south(elevation: f64) -> DVec3 {
    DVec3::new(0.0, elevation.to_radians().sin(), elevation.to_radians().cos())
}

fn among_peaks(mut points: Vec<DVec3>, extent: DVec2, relief: f64, fov: f64) -> Camera {
    // The middle one of the highest points, since their mean may lie in a valley between two.
    points.sort_by(|a, b| b.y.total_cmp(&a.y));
    points.truncate(points.len().div_ceil(40));
    let spread = |from: &DVec3| points.iter().map(|to| from.xz().distance(to.xz())).sum::<f64>();
    let massif = points.iter().min_by(|a, b| spread(a).total_cmp(&spread(b))).copied();
    let massif = massif.unwrap_or_default();
    let inland = massif.xz().clamp(-0.25 * extent, 0.25 * extent);
    let target = DVec3::new(inland.x, massif.y - 0.4 * relief, inland.y);
    Camera::new(target + from_south(18.0) * 10.0 * relief, target, fov)
}

fn whole(points: &[DVec3], viewport: DVec2, fov: f64) -> Camera {
    let back = from_south(42.0);
    let view = Viewpoint::looking_at(back, DVec3::ZERO, fov, viewport);
    let half = viewport / 2.0 / view.focal_length;
    // Each side of the view is pushed in until it touches the land; the eye is where they meet.
    let fit = |axis: DVec3, half: f64| {
        let reach = |sign: f64| {
            let normal = axis * sign + back * half;
            points.iter().map(|point| point.dot(normal)).fold(f64::MIN, f64::max)
        };
        DVec2::new(reach(1.0) - reach(-1.0), (reach(1.0) + reach(-1.0)) / half) / 2.0
    };
    let centre = points.iter().sum::<DVec3>() / points.len() as f64;
    let (across, upward) = (fit(view.right, half.x), fit(view.up, half.y));
    let mut eye = view.right * across.x + view.up * upward.x + back * across.y.max(upward.y);
    // If the sides set the distance, there is room above and below: share it evenly.
    for _ in 0..4 {
        let rises = points.iter().map(|point| (point - eye).dot(view.up) / (eye - point).dot(back));
        let middle =
            (rises.clone().fold(f64::MAX, f64::min) + rises.fold(f64::MIN, f64::max)) / 2.0;
        eye += view.up * middle * (eye - centre).dot(back);
    }
    Camera::new(eye, eye - back * (eye - centre).dot(back), fov)
}
