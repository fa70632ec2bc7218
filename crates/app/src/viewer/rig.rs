//! The fly, orbit and walk cameras.
//!
//! Each quantity closes on its goal exponentially, and that is integrated exactly, so the motion
//! eases in and out and is the same at any frame rate.

use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_render::Camera;
use tarnfall_scene::Stance;
use tarnfall_terrain::{Ray, Surface};

/// Seconds for motion, and for turning and zooming, to get within 1/e of the goal.
const MOVE_EASE: f64 = 0.22;
const TURN_EASE: f64 = 0.07;
const MAX_PITCH: f64 = 1.55;
/// Metres kept between the eye and the ground.
const CLEARANCE: f64 = 1.0;
/// The factor by which a notch of the wheel changes speed or distance.
const NOTCH: f64 = 1.15;

/// Metres a second, at a brisk pace.
const WALKING_SPEED: f64 = 2.5;

pub struct Rig {
    is_orbiting: bool,
    /// While it walks, the speed at which it flew.
    flying_speed: Option<f64>,
    /// The eye when flying, and the point circled when orbiting.
    anchor: DVec3,
    velocity: DVec3,
    /// Radians clockwise from north, radians above level, and the log of the orbit's radius.
    pose: DVec3,
    goal: DVec3,
    /// Metres a second.
    speed: f64,
    fov: f64,
    curvature: f64,
}

impl Rig {
    /// `width` is the metres across the land, which sets the speed.
    pub fn new(camera: Camera, width: f64) -> Self {
        let sight = camera.target - camera.eye;
        let pitch = sight.y.atan2(sight.xz().length()).clamp(-MAX_PITCH, MAX_PITCH);
        let pose = DVec3::new(sight.x.atan2(-sight.z + 0.0), pitch, sight.length().ln());
        Self {
            is_orbiting: false,
            flying_speed: None,
            anchor: camera.eye,
            velocity: DVec3::ZERO,
            pose,
            goal: pose,
            speed: width / 80.0,
            fov: camera.fov,
            curvature: camera.curvature,
        }
    }

    pub fn camera(&self, ground: &impl Surface) -> Camera {
        let reach = self.forward() * self.pose.z.exp();
        let mut camera = if self.is_orbiting {
            Camera::new(above(ground, self.anchor - reach), self.anchor, self.fov)
        } else {
            let eye = above(ground, self.anchor);
            Camera::new(eye, eye + reach, self.fov)
        };
        camera.curvature = self.curvature;
        camera
    }

    pub fn is_orbiting(&self) -> bool {
        self.is_orbiting
    }

    pub fn is_walking(&self) -> bool {
        self.flying_speed.is_some()
    }

    /// How it moves, in a word.
    pub fn gait(&self) -> &'static str {
        match (self.is_orbiting, self.is_walking()) {
            (true, _) => "orbit",
            (_, true) => "walk",
            _ => "fly",
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.velocity.length() < 1e-3 * self.speed && self.pose.abs_diff_eq(self.goal, 1e-4)
    }

    /// The picture does not move. The orbit is round the ground at its centre, if there is any.
    pub fn toggle_orbit(&mut self, ground: &impl Surface) {
        let (Camera { eye, mut target, .. }, speed) =
            (self.camera(ground), self.flying_speed.unwrap_or(self.speed));
        let hit = ground.cast_ray(Ray { origin: eye, direction: target - eye });
        target = hit.map_or(target, |hit| hit.position);
        let is_orbiting = !self.is_orbiting;
        let anchor = if is_orbiting { target } else { eye };
        *self = Self {
            is_orbiting,
            anchor,
            speed,
            curvature: self.curvature,
            ..Self::new(Camera::new(eye, target, self.fov), 0.0)
        };
    }

    /// Walking starts on the ground under the eye, or at the point that was circled, looking level.
    pub fn toggle_walk(&mut self, ground: &impl Surface) {
        if let Some(speed) = self.flying_speed.take() {
            self.speed = speed;
            return;
        }
        self.flying_speed = Some(std::mem::replace(&mut self.speed, WALKING_SPEED));
        (self.is_orbiting, self.velocity, self.goal.y) = (false, DVec3::ZERO, 0.0);
        self.anchor = standing(ground, self.anchor);
    }

    /// `drag` is in heights of the window.
    pub fn turn(&mut self, drag: DVec2) {
        let radians = drag * if self.is_orbiting { 2.5 } else { 1.5 * self.fov.to_radians() };
        self.goal.x += radians.x;
        self.goal.y = (self.goal.y - radians.y).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// Slides sideways so that the ground ahead follows a `drag`, which is in heights of the window.
    pub fn pan(&mut self, drag: DVec2, ground: &impl Surface) {
        let Camera { eye, target, .. } = self.camera(ground);
        let ahead = ground.cast_ray(Ray { origin: eye, direction: target - eye });
        let distance = ahead.map_or(target, |hit| hit.position).distance(eye);
        let right = self.forward().cross(DVec3::Y).normalize();
        let metres = 2.0 * distance * (self.fov.to_radians() / 2.0).tan();
        self.anchor += (DVec3::Y.cross(right) * drag.y - right * drag.x) * metres;
    }

    pub fn scroll(&mut self, notches: f64) {
        if self.is_orbiting {
            self.goal.z = (self.goal.z - notches * NOTCH.ln()).clamp(0.0, 20.0);
        } else {
            self.speed = (self.speed * NOTCH.powf(notches)).clamp(0.01, 1e7);
        }
    }

    /// `thrust` is right, up and forward.
    pub fn advance(&mut self, seconds: f64, thrust: DVec3, ground: &impl Surface) {
        self.pose = self.goal.lerp(self.pose, (-seconds / TURN_EASE).exp());
        let right = self.forward().cross(DVec3::Y).normalize();
        let is_walking = self.is_walking();
        let forward =
            if self.is_orbiting || is_walking { DVec3::Y.cross(right) } else { self.forward() };
        let wanted = (right * thrust.x + DVec3::Y * thrust.y + forward * thrust.z) * self.speed;
        let left = (-seconds / MOVE_EASE).exp();
        self.anchor += wanted * seconds + (self.velocity - wanted) * MOVE_EASE * (1.0 - left);
        self.velocity = wanted.lerp(self.velocity, left);
        if is_walking {
            self.anchor = standing(ground, self.anchor);
        } else if !self.is_orbiting {
            self.anchor = above(ground, self.anchor);
        }
    }

    fn forward(&self) -> DVec3 {
        let (yaw, pitch) = (self.pose.x, self.pose.y);
        DVec3::new(yaw.sin() * pitch.cos(), pitch.sin(), -yaw.cos() * pitch.cos())
    }
}

/// At eye height, and no further out than the land's edge.
fn standing(ground: &impl Surface, point: DVec3) -> DVec3 {
    let half = ground.grid().extent() / 2.0;
    let at = point.xz().clamp(-half, half);
    at.extend(ground.height_at(at).map_or(point.y, |height| height + Stance::EYE_HEIGHT)).xzy()
}

fn above(ground: &impl Surface, point: DVec3) -> DVec3 {
    let least = ground.height_near(point.xz()).map_or(f64::MIN, |height| height + CLEARANCE);
    point.with_y(point.y.max(least))
}

#[cfg(test)]
mod tests {
    use tarnfall_terrain::{Grid, Heightfield};

    use super::*;

    fn slope() -> Heightfield {
        Heightfield::from_fn(Grid::new(201, 201, DVec2::splat(4.0)).unwrap(), |at| -0.5 * at.y)
    }

    fn rig_at(height: f64) -> Rig {
        Rig::new(Camera::new(DVec3::Y * height, DVec3::new(0.0, height, -50.0), 50.0), 800.0)
    }

    #[test]
    fn flight_eases_and_does_not_depend_on_the_frame_rate() {
        let fly = |rate: u32, push: u32, coast: u32| {
            let (mut rig, ground) = (rig_at(500.0), slope());
            for frame in 0..(push + coast) * rate / 4 {
                let thrust = DVec3::Z * f64::from(frame < push * rate / 4);
                rig.advance(1.0 / f64::from(rate), thrust, &ground);
            }
            -rig.camera(&ground).eye.z
        };
        assert!((fly(4, 4, 2) - fly(240, 4, 2)).abs() < 1e-9);
        // At 10 m/s: slow to start, and after coasting it has covered the full second's worth.
        assert!(fly(60, 1, 0) < 1.25 && fly(60, 4, 0) < 8.0);
        assert!((fly(60, 4, 20) - 10.0).abs() < 1e-6);
    }

    #[test]
    fn a_walk_keeps_the_eye_at_its_height_up_hill_and_down() {
        let (mut rig, ground) = (rig_at(300.0), slope());
        rig.toggle_walk(&ground);
        for thrust in [DVec3::Z, DVec3::Y, DVec3::NEG_Z, DVec3::NEG_Z] {
            rig.advance(4.0, thrust, &ground);
            let eye = rig.camera(&ground).eye;
            assert!((eye.y + 0.5 * eye.z - 1.7).abs() < 1e-6 && eye.z.abs() > 0.1);
        }
    }

    #[test]
    fn both_cameras_stay_above_the_ground_and_swap_without_a_jump() {
        let (mut rig, ground) = (rig_at(10.0), slope());
        let before = rig.camera(&ground).eye;
        rig.toggle_orbit(&ground);
        assert!(rig.camera(&ground).eye.abs_diff_eq(before, 1e-9));
        assert!(rig.camera(&ground).target.abs_diff_eq(DVec3::new(0.0, 10.0, -20.0), 1e-9));
        for frame in 0..400 {
            if frame == 200 {
                rig.toggle_orbit(&ground);
            }
            rig.turn(DVec2::new(0.02, -0.002));
            rig.advance(0.05, DVec3::new(0.0, -0.7, 0.7), &ground);
            let eye = rig.camera(&ground).eye;
            assert!(eye.y >= ground.height_near(eye.xz()).unwrap() + CLEARANCE);
        }
    }
}
