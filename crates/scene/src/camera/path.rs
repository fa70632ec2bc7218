use std::f64::consts::TAU;

use glam::{DVec3, FloatExt};
use tarnfall_landscape::Camera;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Waypoint {
    pub time: f64,
    pub camera: Camera,
}

/// One or more waypoints in order of time, measured from the terrain's centre.
#[derive(Debug, Clone, PartialEq)]
pub struct CameraPath {
    pub(super) waypoints: Vec<Waypoint>,
    /// Seconds in which the eye goes once round the target, if it does.
    pub(super) turn: Option<f64>,
    /// Whether it is the target that goes round the eye.
    pub(super) is_standing: bool,
    pub(super) curvature: f64,
}

impl CameraPath {
    pub(super) fn through(waypoints: Vec<Waypoint>) -> Self {
        Self { waypoints, turn: None, is_standing: false, curvature: 0.0 }
    }

    pub(crate) fn has_eye_at_target(&self) -> bool {
        self.waypoints.iter().any(|waypoint| waypoint.camera.eye == waypoint.camera.target)
    }

    /// The seconds of one turn, if it is a turntable.
    pub fn turn(&self) -> Option<f64> {
        self.turn
    }

    /// At `time` seconds along a smooth curve through the waypoints, which starts and ends at rest.
    pub fn at(&self, time: f64) -> Camera {
        let (eye, target) =
            (self.blend(time, |camera| camera.eye), self.blend(time, |camera| camera.target));
        let angle = self.turn.map_or(0.0, |seconds| TAU * (time / seconds).fract());
        let mut camera =
            Camera::new(eye, target, self.blend(time, |camera| DVec3::splat(camera.fov)).x);
        match self.turn {
            Some(_) if self.is_standing => camera.target = eye + (target - eye).rotate_y(-angle),
            Some(_) => camera.eye = target + (eye - target).rotate_y(angle),
            None => {}
        }
        camera.curvature = self.curvature;
        camera
    }

    /// Cubic Hermite interpolation with Catmull-Rom tangents, limited as in Fritsch and Carlson
    /// (1980), so that no part leaves the range of the two waypoints that it is between.
    fn blend(&self, time: f64, part: impl Fn(&Camera) -> DVec3) -> DVec3 {
        let (points, last) = (&self.waypoints, self.waypoints.len() - 1);
        let value = |index: usize| part(&points[index].camera);
        let next = points.partition_point(|point| point.time <= time);
        if next == 0 || next > last {
            return value(next.min(last));
        }
        let pace = |from: usize, to: usize| {
            (value(to) - value(from)) / (points[to].time - points[from].time)
        };
        let velocity = |index: usize| {
            if index == 0 || index == last {
                return DVec3::ZERO;
            }
            let (before, after) = (3.0 * pace(index - 1, index), 3.0 * pace(index, index + 1));
            pace(index - 1, index + 1)
                .clamp(before.max(after).min(DVec3::ZERO), before.min(after).max(DVec3::ZERO))
        };
        let span = points[next].time - points[next - 1].time;
        let t = (time - points[next - 1].time) / span;
        value(next - 1)
            + (value(next) - value(next - 1)) * t.smoothstep(0.0, 1.0)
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
        let path =
            CameraPath::through(vec![waypoint(1.0, 0.0), waypoint(2.0, 10.0), waypoint(5.0, 40.0)]);
        let x = |time| path.at(time).eye.x;
        assert_eq!([-3.0, 1.0, 2.0, 5.0, 9.0].map(x), [0.0, 0.0, 10.0, 40.0, 40.0]);
        let speed = |time| (x(time + 1e-6) - x(time)) / 1e-6;
        assert!((speed(2.0 - 2e-6) - 10.0).abs() < 1e-3 && (speed(2.0) - 10.0).abs() < 1e-3);
        assert!(speed(1.0).abs() < 1e-3);

        let hold = [(0.0, 300.0), (1.0, 30.0), (10.0, 30.0), (11.0, 300.0)];
        let path = CameraPath::through(hold.map(|(time, x)| waypoint(time, x)).into());
        assert_eq!([1.5, 5.0, 9.9].map(|time| path.at(time).eye.x), [30.0; 3]);
    }
}
