//! Where the camera is at each time.

use std::ops::{Add, Mul, Sub};

use anyhow::Result;
use glam::{DVec2, DVec3};
use tarnfall_render::{Camera, Landscape};

use super::schema::apply_keys;
use super::{SceneFile, framing};
use crate::cli::{PictureArguments, UsageError};

const DEFAULT_FOV: f64 = 45.0;
/// A longer lens shrinks the far side less, so the land fills more of the picture.
const FRAMING_FOV: f64 = 30.0;

struct Waypoint {
    time: f64,
    camera: Camera,
}

/// One or more waypoints, in order of time.
pub struct CameraPath(Vec<Waypoint>);

impl CameraPath {
    /// A flag holds its part of the camera still along the whole path.
    pub fn new(file: &SceneFile, flags: &PictureArguments, landscape: &Landscape) -> Result<Self> {
        let keys = &file.keys.camera;
        let is_placed = flags.eye.is_some() || keys.eye.is_some() || !keys.path.is_empty();
        let usual_fov = if is_placed { DEFAULT_FOV } else { FRAMING_FOV };
        let fov = flags.fov.or(keys.fov.map(f64::from)).unwrap_or(usual_fov);
        let viewport = DVec2::new(flags.size.width.into(), flags.size.height.into());
        let mut camera = framing::frame(landscape, viewport, fov);
        apply_keys!(keys => camera; eye, target);

        let mut waypoints: Vec<Waypoint> = Vec::new();
        for (index, keys) in keys.path.iter().enumerate() {
            if waypoints.last().is_some_and(|last| last.time >= keys.time.0) {
                let key = format!("camera.path.{index}.time");
                return Err(file.error_at(&key, "expected a later time than the waypoint before"));
            }
            apply_keys!(keys => camera; eye, target, fov);
            waypoints.push(Waypoint { time: keys.time.0, camera });
        }
        if waypoints.is_empty() {
            waypoints.push(Waypoint { time: 0.0, camera });
        }
        for Waypoint { camera, .. } in &mut waypoints {
            apply_keys!(flags => camera; eye, target, fov);
            if camera.eye == camera.target {
                let problem = "the eye and the target are the same point; move one";
                return Err(match flags.eye.or(flags.target) {
                    Some(_) => UsageError(format!("--eye, --target: {problem}")).into(),
                    None => file.error_at("camera", problem),
                });
            }
        }
        Ok(Self(waypoints))
    }

    /// A smooth curve through the waypoints that starts and ends at rest.
    pub fn at(&self, time: f64) -> Camera {
        let eye: DVec3 = self.blend(time, |camera| camera.eye);
        let fov = self.blend(time, |camera| camera.fov).clamp(0.01, 179.0);
        Camera::new(eye, self.blend(time, |camera| camera.target), fov)
    }

    /// Cubic Hermite interpolation with Catmull-Rom tangents.
    fn blend<T>(&self, time: f64, part: impl Fn(&Camera) -> T) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
    {
        let (points, last) = (&self.0, self.0.len() - 1);
        let value = |index: usize| part(&points[index].camera);
        let next = points.partition_point(|point| point.time <= time);
        if next == 0 || next > last {
            return value(next.min(last));
        }
        let velocity = |index: usize| match index {
            _ if index == 0 || index == last => value(index) * 0.0,
            _ => {
                (value(index + 1) - value(index - 1))
                    * (points[index + 1].time - points[index - 1].time).recip()
            }
        };
        let span = points[next].time - points[next - 1].time;
        let t = (time - points[next - 1].time) / span;
        value(next - 1)
            + (value(next) - value(next - 1)) * (t * t * (3.0 - 2.0 * t))
            + (velocity(next - 1) * (1.0 - t) - velocity(next) * t) * (span * t * (1.0 - t))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_meets_its_waypoints_smoothly_and_rests_at_its_ends() {
        let waypoint =
            |time, x| Waypoint { time, camera: Camera::new(DVec3::X * x, DVec3::Z, 40.0) };
        let path = CameraPath(vec![waypoint(1.0, 0.0), waypoint(2.0, 10.0), waypoint(5.0, 40.0)]);
        let x = |time| path.at(time).eye.x;
        assert_eq!([-3.0, 1.0, 2.0, 5.0, 9.0].map(x), [0.0, 0.0, 10.0, 40.0, 40.0]);
        let speed = |time| (x(time + 1e-6) - x(time)) / 1e-6;
        assert!((speed(2.0 - 2e-6) - 10.0).abs() < 1e-3 && (speed(2.0) - 10.0).abs() < 1e-3);
        assert!(speed(1.0).abs() < 1e-3);
    }
}
