use glam::{DVec2, DVec3};

use crate::Bounds;

/// A pinhole camera and its viewport.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewpoint {
    /// The pinhole, in metres.
    pub eye: DVec3,
    /// Unit vector towards the picture's right.
    pub right: DVec3,
    /// Unit vector towards the picture's top.
    pub up: DVec3,
    /// Unit vector through the picture's centre.
    pub forward: DVec3,
    /// The picture's width and height, in pixels.
    pub viewport: DVec2,
    /// Pixels from the pinhole to the picture.
    pub focal_length: f64,
}

impl Viewpoint {
    /// An upright camera with a vertical field of view of `fov` degrees. Looking straight down,
    /// it has north at the top.
    pub fn looking_at(eye: DVec3, target: DVec3, fov: f64, viewport: DVec2) -> Self {
        let forward = (target - eye).normalize_or(DVec3::NEG_Z);
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        Self {
            eye,
            right,
            up: right.cross(forward),
            forward,
            viewport,
            focal_length: viewport.y / 2.0 / (fov.to_radians() / 2.0).tan(),
        }
    }

    /// The ray through a point of the picture, in pixels from its top left corner. The ray
    /// advances one metre along `forward`.
    pub fn ray_through(&self, pixel: DVec2) -> DVec3 {
        let offset = (pixel - self.viewport / 2.0) / self.focal_length;
        self.forward + self.right * offset.x - self.up * offset.y
    }

    /// Where `point` appears, in pixels from the top left corner; `None` behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let across = DVec2::new(offset.dot(self.right), -offset.dot(self.up));
        (depth > 0.0).then(|| self.viewport / 2.0 + across * self.focal_length / depth)
    }

    /// The volume seen through the rectangle between two corners, in pixels.
    pub fn frustum_through(&self, min: DVec2, max: DVec2) -> Frustum {
        let centre = self.viewport / 2.0;
        let (min, max) = ((min - centre) / self.focal_length, (max - centre) / self.focal_length);
        let normals = [
            self.right - self.forward * min.x,
            self.forward * max.x - self.right,
            -self.up - self.forward * min.y,
            self.forward * max.y + self.up,
        ];
        let planes = normals.map(|normal| Plane { normal: normal.normalize(), point: self.eye });
        Frustum { planes: planes.to_vec() }
    }
}

/// The boundary of a half-space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plane {
    /// Unit vector towards the side that is kept.
    pub normal: DVec3,
    /// Any point on the plane, in metres.
    pub point: DVec3,
}

/// A convex volume. The default has no planes and culls nothing.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Frustum {
    /// The half-spaces that it is the intersection of.
    pub planes: Vec<Plane>,
}

impl Frustum {
    /// False only if all of `bounds` is outside.
    pub fn may_contain(&self, bounds: &Bounds) -> bool {
        let reaches = |plane: &Plane| {
            (bounds.corner_towards(plane.normal) - plane.point).dot(plane.normal) >= 0.0
        };
        self.planes.iter().all(reaches)
    }

    /// False only if all of a sphere of `radius` metres is outside.
    pub fn may_contain_sphere(&self, centre: DVec3, radius: f64) -> bool {
        let reaches = |plane: &Plane| (centre - plane.point).dot(plane.normal) >= -radius;
        self.planes.iter().all(reaches)
    }
}
