//! Cameras that are kept by name, and films that pass through them.

use glam::{DVec3, Vec3Swizzles};
use tarnfall_landscape::Landscape;
use tarnfall_terrain::Surface;

use super::path::{CameraPath, Waypoint};
use super::{CameraKeys, WaypointKeys};
use crate::schema::macros::keys;
use crate::schema::values::{FieldOfView, Number, Point};

/// The moments at which a flight's height is fitted to the ground.
const MOMENTS: usize = 400;
/// The moments to either side over which a flight foresees the ground, and smooths its climb.
const FORESIGHT: usize = 12;

keys! {
    /// A camera that is kept by name.
    pub struct KeptCameraKeys {
        /// What `view` and the editor call it.
        #[key(required = true)]
        pub name: String,
        /// Where it is.
        #[key(unit = "m", required = true)]
        pub eye: Point,
        /// What it looks at.
        #[key(unit = "m", required = true)]
        pub target: Point,
        /// From the top of the picture to the bottom.
        #[key(unit = "°", default = super::DEFAULT_FOV)]
        pub fov: Option<FieldOfView>,
    }
}

impl CameraKeys {
    /// Replaces its path with one through its kept cameras, in their order, that lasts `seconds`.
    pub fn join_kept(&mut self, seconds: f64) {
        let leg = |pair: &[KeptCameraKeys]| DVec3::from(pair[0].eye).distance(pair[1].eye.into());
        let length: f64 = self.kept.windows(2).map(leg).sum();
        // Each leg has some time besides its share by length, so that one that only turns is not instant.
        let weight =
            |pair: &[KeptCameraKeys]| leg(pair) + 0.25 * length / self.kept.len() as f64 + 1.0;
        let total: f64 = self.kept.windows(2).map(weight).sum();
        let waypoint = |(place, kept): (usize, &KeptCameraKeys)| {
            let before: f64 = self.kept[..=place].windows(2).map(weight).sum();
            let time =
                Number::nearest((1e3 * seconds * before / total.max(1.0)).round().abs() / 1e3);
            WaypointKeys { time, eye: Some(kept.eye), target: Some(kept.target), fov: kept.fov }
        };
        self.path = self.kept.iter().enumerate().map(waypoint).collect();
        (self.stand, self.orbit, self.follow, self.turntable, self.view) = Default::default();
    }
}

/// The same flight with the eye `height` drawn metres over the ground or the water, or a little more where
/// that smooths it. The line of sight keeps its direction.
pub(super) fn over_ground(path: &CameraPath, landscape: &Landscape, height: f64) -> Vec<Waypoint> {
    let (start, end) = (path.waypoints[0].time, path.waypoints[path.waypoints.len() - 1].time);
    let count = if end > start { MOMENTS } else { 0 };
    let moment = |index: usize| {
        let time = start + (end - start) * index as f64 / MOMENTS as f64;
        Waypoint { time, camera: path.at(time) }
    };
    let mut waypoints = Vec::from_iter((0..=count).map(moment));
    let floor = |waypoint: &Waypoint| {
        let eye = waypoint.camera.eye;
        let ground = landscape.terrain.height_near(eye.xz()).unwrap_or(eye.y - height);
        ground.max(landscape.water_level_at(eye.xz()).unwrap_or(ground))
    };
    let round = |index: usize| index.saturating_sub(FORESIGHT)..=(index + FORESIGHT).min(count);
    let floors = Vec::from_iter(waypoints.iter().map(floor));
    let highest = |index: usize| floors[round(index)].iter().copied().fold(f64::MIN, f64::max);
    let crests = Vec::from_iter((0..=count).map(highest));
    for (index, Waypoint { camera, .. }) in waypoints.iter_mut().enumerate() {
        let near = &crests[round(index)];
        let lift = near.iter().sum::<f64>() / near.len() as f64 + height - camera.eye.y;
        camera.eye.y += lift;
        camera.target.y += lift;
    }
    waypoints
}
