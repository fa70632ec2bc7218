use glam::{DVec2, DVec3};

use crate::Camera;

/// The picture all round a camera: bearing runs across it and elevation up it, at the same number
/// of pixels to a degree. The camera's target is at its centre, as near as the poles allow.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Equirectangular {
    size: DVec2,
    /// Radians clockwise from −Z and above level, at the picture's centre.
    middle: DVec2,
    /// Radians across a pixel and down one. They differ only if it is over half as high as wide.
    per_pixel: DVec2,
}

impl Equirectangular {
    /// For a picture of `size` pixels.
    pub fn new(camera: &Camera, size: DVec2) -> Self {
        use std::f64::consts::{PI, TAU};
        let span = DVec2::new(TAU, (TAU * size.y / size.x).min(PI));
        let (middle, room) = (angles_of(camera.target - camera.eye), (PI - span.y) / 2.0);
        Self { size, middle: middle.with_y(middle.y.clamp(-room, room)), per_pixel: span / size }
    }

    /// Radians across a pixel and down one.
    pub fn per_pixel(&self) -> DVec2 {
        self.per_pixel
    }

    /// The picture's pixels in one unit of a pen or a font. A long strip counts as taller than it is.
    pub fn unit(&self) -> f64 {
        self.size.y.max(self.size.x / 3.6) / 1000.0
    }

    /// The unit vector through a point, in pixels from the top left corner.
    pub fn direction(&self, pixel: DVec2) -> DVec3 {
        let turn = (pixel - self.size / 2.0) * self.per_pixel;
        let (bearing, (rise, run)) = (self.middle.x + turn.x, (self.middle.y - turn.y).sin_cos());
        DVec3::new(run * bearing.sin(), rise, -run * bearing.cos())
    }

    /// The reverse. The point may lie above or below the picture.
    pub fn pixel(&self, direction: DVec3) -> DVec2 {
        let at = (angles_of(direction) - self.middle) * DVec2::new(1.0, -1.0) / self.per_pixel
            + self.size / 2.0;
        at.with_x(at.x.rem_euclid(self.size.x))
    }
}

fn angles_of(direction: DVec3) -> DVec2 {
    DVec2::new(direction.x.atan2(-direction.z), direction.y.atan2(direction.x.hypot(direction.z)))
}
