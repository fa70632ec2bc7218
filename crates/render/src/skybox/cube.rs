//! The layout of a cube map, as Vulkan defines it.

use glam::{Vec2, Vec3};

use crate::CubeFaces;

#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
}

pub(crate) const FACES: [Face; 6] = [
    Face { forward: Vec3::X, right: Vec3::NEG_Z, up: Vec3::Y },
    Face { forward: Vec3::NEG_X, right: Vec3::Z, up: Vec3::Y },
    Face { forward: Vec3::Y, right: Vec3::X, up: Vec3::NEG_Z },
    Face { forward: Vec3::NEG_Y, right: Vec3::X, up: Vec3::Z },
    Face { forward: Vec3::Z, right: Vec3::X, up: Vec3::Y },
    Face { forward: Vec3::NEG_Z, right: Vec3::NEG_X, up: Vec3::Y },
];

impl Face {
    /// The point of the unit cube at a texel's centre.
    pub(super) fn direction(&self, texel: u32, side: u32) -> Vec3 {
        let at = (Vec2::new((texel % side) as f32, (texel / side) as f32) + 0.5) * 2.0
            / side as f32
            - 1.0;
        self.forward + self.right * at.x - self.up * at.y
    }
}

/// The linear radiance of the texel in `direction`.
pub(super) fn sample(images: &CubeFaces, direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    let layer = 2 * axis + usize::from(direction[axis] < 0.0);
    let Face { forward, right, up } = FACES[layer];
    let at = Vec2::new(direction.dot(right), -direction.dot(up)) / direction.dot(forward);
    let at = ((at + 1.0) / 2.0 * images.side as f32).as_uvec2().map(|at| at.min(images.side - 1));
    crate::srgb::decode(images.faces[layer][(at.y * images.side + at.x) as usize])
}
