//! Boulders: a ball cut by planes, with worn edges and moss on top.

use std::sync::Arc;

use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::Chance;
use crate::patterns::{Pattern, ground_images};
use crate::{Finish, GroundKind, Level, Mipmaps, Part, Shape, Vertex};

/// Quads along an edge of the cube that it is blown up from, and the error in metres.
const LEVELS: [(u32, f32); 3] = [(16, 0.0), (6, 0.03), (2, 0.12)];
const MOSS: Vec3 = vec3(0.3, 0.42, 0.13);

struct Rock {
    /// Each plane's normal over its distance from the middle.
    cuts: Vec<Vec3>,
    radii: Vec3,
    /// How far moss hides its top.
    moss: f32,
}

/// Those that are bare have no moss.
pub fn shapes(random: &mut Rng, is_bare: bool) -> Vec<Shape> {
    let texture = Mipmaps::new(ground_images(GroundKind::Rock).albedo_specular, 0.0);
    let (color, texture) = (vec3(0.76, 0.73, 0.64).extend(1.0), Some(Arc::new(texture)));
    let finish = Arc::new(Finish { color, texture, roughness: 0.85, ..Finish::default() });
    let shape = |radii: Vec3| {
        let cuts = (0..17).map(|_| random.direction() / random.between(0.58, 0.95)).collect();
        let rock = Rock { cuts, radii, moss: if is_bare { 0.0 } else { 0.8 } };
        Shape::new(
            LEVELS
                .map(|(side, error)| Level { parts: vec![rock.part(side, &finish)], error })
                .into(),
        )
    };
    [vec3(1.3, 0.9, 1.05), vec3(1.5, 0.65, 1.1), vec3(1.05, 1.1, 0.95), vec3(1.35, 0.85, 0.85)]
        .map(shape)
        .into()
}

impl Rock {
    fn point(&self, toward: Vec3) -> Vec3 {
        let toward = toward.normalize();
        // A high power is a soft maximum, which rounds the edges.
        let nearness: f32 = self.cuts.iter().map(|cut| cut.dot(toward).max(0.0).powi(56)).sum();
        let radius = (nearness + 0.02).powf(-1.0 / 56.0) * (1.0 + 0.1 * blotches(toward).x);
        toward * radius * self.radii + Vec3::Y * 0.2 * self.radii.y
    }

    fn part(&self, side: u32, finish: &Arc<Finish>) -> Part {
        let mut part = Part::of(finish);
        for face in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            let (right, up) = (face.zxy(), face.cross(face.zxy()));
            let vertex = |index: u32| {
                let uv =
                    vec2((index % (side + 1)) as f32, (index / (side + 1)) as f32) / side as f32;
                let toward =
                    (face + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0)).normalize();
                let (first, second) = toward.any_orthonormal_pair();
                let across = |axis: Vec3| {
                    self.point(toward + 0.04 * axis) - self.point(toward - 0.04 * axis)
                };
                let (position, normal) =
                    (self.point(toward), across(first).cross(across(second)).normalize());
                let mossy = (normal.y + 2.0 * blotches(toward).y).smoothstep(0.75, 1.3);
                let color =
                    Vec3::splat(0.85 + 0.3 * blotches(toward).x).lerp(MOSS, self.moss * mossy);
                let uv = 0.6 * uv + 0.37 * face.xz() + 0.2 * face.y;
                let open = 0.6.lerp(1.0, position.y.smoothstep(0.0, 0.6));
                Vertex {
                    open,
                    ..Vertex::new(position, normal, uv, color.min(Vec3::ONE).extend(1.0))
                }
            };
            part.lattice(side + 1, (0..(side + 1).pow(2)).map(vertex));
        }
        part
    }
}

/// Two noises over a ball.
fn blotches(toward: Vec3) -> Vec2 {
    let at = |place: Vec2| Pattern::noise().filtered(0.17 * place, 0.012);
    let sum = at(toward.xy()) + at(toward.zx() + 2.0);
    vec2(sum.x, sum.w)
}
