//! What models are built of: tubes, folded strips that carry a picture, and flat faces.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::{Finish, Part, Vertex};

/// Metres along a limb, and at least round it, in one repeat of its bark.
const BARK_SIZE: f32 = 1.1;

/// A place along a tube or a strip.
#[derive(Clone, Copy)]
pub struct Joint {
    pub at: Vec3,
    /// Metres to its edge.
    pub radius: f32,
}

impl Part {
    pub(super) fn of(finish: &Arc<Finish>) -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), finish: finish.clone() }
    }

    /// Joins vertices that come row by row, `width` in each.
    pub(super) fn lattice(&mut self, width: u32, vertices: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        let starts = first..self.vertices.len() as u32 - width;
        for at in starts.filter(|at| (at - first) % width + 1 < width) {
            self.indices.extend([0, 1, width, width, 1, width + 1].map(|step| at + step));
        }
    }

    /// A convex face, whose corners run anticlockwise as it is seen. Its texture lies level on it, and
    /// repeats each `repeat` metres.
    pub(super) fn face(&mut self, corners: &[Vec3], repeat: f32, color: Vec3) {
        let fan = 1..corners.len() as u32 - 1;
        let spoke = |index: u32| corners[index as usize] - corners[0];
        let area: Vec3 = fan.clone().map(|index| spoke(index).cross(spoke(index + 1))).sum();
        let Some(normal) = area.try_normalize() else { return };
        let across = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.iter().map(|&at| {
            let uv = Vec2::new(at.dot(across), at.dot(across.cross(normal))) / repeat;
            Vertex::new(at, normal, uv, color.extend(1.0))
        }));
        self.indices.extend(fan.flat_map(|index| [first, first + index, first + index + 1]));
    }

    /// The six faces between two corners.
    pub(super) fn block(&mut self, [least, most]: [Vec3; 2], repeat: f32, color: Vec3) {
        let (middle, half) = (least.midpoint(most), (most - least).abs() / 2.0);
        for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            let right = normal.zxy();
            let up = normal.cross(right);
            let corners = [-right - up, right - up, right + up, up - right];
            self.face(&corners.map(|corner| middle + (normal + corner) * half), repeat, color);
        }
    }

    /// `dress` finishes each vertex.
    pub(super) fn tube(&mut self, joints: &[Joint], sides: u32, dress: impl Fn(Vertex) -> Vertex) {
        let repeats = (TAU * joints[0].radius / BARK_SIZE).round().max(1.0);
        let (mut across, mut travelled, mut vertices) =
            (Vec3::new(0.8, 0.01, 0.6), 0.0, Vec::new());
        for (index, joint) in joints.iter().enumerate() {
            let along = heading(joints, index);
            across = across.reject_from_normalized(along).normalize_or(Vec3::X);
            travelled += joint.at.distance(joints[index.saturating_sub(1)].at);
            vertices.extend((0..=sides).map(|side| {
                let share = side as f32 / sides as f32;
                let normal = across.rotate_axis(along, TAU * share);
                let uv = Vec2::new(repeats * share, travelled / BARK_SIZE);
                dress(Vertex::new(joint.at + normal * joint.radius, normal, uv, Vec4::ONE))
            }));
        }
        self.lattice(sides + 1, vertices);
    }

    /// A picture whose foot is at the first joint, facing `up`. Its edges hang by `droop` radians;
    /// at 0 it has no fold, and half the triangles.
    pub(super) fn strip(
        &mut self,
        joints: &[Joint],
        up: Vec3,
        droop: f32,
        dress: impl Fn(Vertex) -> Vertex,
    ) {
        let columns: &[f32] = if droop == 0.0 { &[-1.0, 1.0] } else { &[-1.0, 0.0, 1.0] };
        let ((hang, spread), mut vertices) = (droop.sin_cos(), Vec::new());
        for (index, joint) in joints.iter().enumerate() {
            let along = heading(joints, index);
            let across = along.cross(up).normalize_or(Vec3::X);
            let up = across.cross(along);
            vertices.extend(columns.iter().map(|&side| {
                let offset = across * side * spread - up * side.abs() * hang;
                let normal = (up + across * side * hang).normalize();
                let uv =
                    Vec2::new(0.5 + 0.5 * side, 1.0 - index as f32 / (joints.len() - 1) as f32);
                dress(Vertex::new(joint.at + offset * joint.radius, normal, uv, Vec4::ONE))
            }));
        }
        self.lattice(columns.len() as u32, vertices);
    }
}

/// The joints of a straight strip that is `radius` metres to either side.
pub fn straight(from: Vec3, reach: Vec3, radius: f32) -> [Joint; 2] {
    [from, from + reach].map(|at| Joint { at, radius })
}

fn heading(joints: &[Joint], index: usize) -> Vec3 {
    let (before, after) = (index.saturating_sub(1), (index + 1).min(joints.len() - 1));
    (joints[after].at - joints[before].at).normalize_or(Vec3::Y)
}
