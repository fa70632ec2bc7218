use glam::{DMat3, DVec2, DVec3};

/// A pinhole camera written independently of the engine's.
#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: DVec3,
    pub target: DVec3,
    pub fov: f64,
    pub size: DVec2,
}

impl Camera {
    pub fn new(eye: [f64; 3], target: [f64; 3], fov: f64) -> Self {
        Self { eye: eye.into(), target: target.into(), fov, size: DVec2::new(240.0, 160.0) }
    }

    pub fn flags(&self) -> String {
        let point = |at: DVec3| format!("{},{},{}", at.x, at.y, at.z);
        let Self { eye, target, fov, size } = *self;
        format!(
            "--eye {} --target {} --fov {fov} --size {}x{}",
            point(eye),
            point(target),
            size.x,
            size.y
        )
    }

    /// Takes (x, y, 1) in pixels to a ray that advances one metre along the axis.
    fn rays(&self) -> DMat3 {
        let forward = (self.target - self.eye).normalize();
        let per_pixel = 2.0 * (self.fov.to_radians() / 2.0).tan() / self.size.y;
        let right = forward.cross(DVec3::Y).normalize() * per_pixel;
        let down = forward.cross(right);
        DMat3::from_cols(right, down, forward - (right * self.size.x + down * self.size.y) / 2.0)
    }

    pub fn ray(&self, pixel: DVec2) -> DVec3 {
        self.rays() * pixel.extend(1.0)
    }

    pub fn project(&self, point: DVec3) -> DVec2 {
        let scaled = self.rays().inverse() * (point - self.eye);
        scaled.truncate() / scaled.z
    }

    /// Where a pixel's ray meets the level plane at `height`.
    pub fn on_level(&self, pixel: DVec2, height: f64) -> DVec3 {
        let ray = self.ray(pixel);
        self.eye + ray * (height - self.eye.y) / ray.y
    }
}
