//! Saguaros: a ribbed column, with arms that turn upwards.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{UVec2, Vec3, vec3};

use super::mesh::Joint;
use super::{Chance, GOLDEN_ANGLE, level};
use crate::{Finish, Level, Mipmaps, Part, Shape, Texture, Vertex, srgb};

/// Its mean albedo.
pub const COLOR: Vec3 = vec3(0.1, 0.135, 0.06);
const RIBS: f32 = 14.0;

pub fn shapes(random: &mut Rng) -> Vec<Shape> {
    let pixel = |index: u32| {
        let rib = (TAU * RIBS * (index % 128) as f32 / 128.0).cos();
        let is_spine = rib > 0.9 && (index / 128).is_multiple_of(4);
        srgb::encode(if is_spine { vec3(0.35, 0.32, 0.22) } else { COLOR * (1.0 + 0.45 * rib) })
    };
    let texture = Texture { size: UVec2::splat(128), pixels: (0..128 * 128).map(pixel).collect() };
    let finish = Arc::new(Finish {
        texture: Some(Arc::new(Mipmaps::new(texture, 0.0))),
        roughness: 0.7,
        ..Finish::default()
    });
    let shape = |(height, arms): (f32, u32)| {
        let mut limbs =
            vec![limb(vec![-0.4 * Vec3::Y, 0.5 * height * Vec3::Y], height * Vec3::Y, 0.22)];
        for arm in 0..arms {
            let out = level(GOLDEN_ANGLE * arm as f32 + random.between(0.0, 0.8))
                * random.between(0.5, 0.7);
            let root = Vec3::Y * height * random.between(0.32, 0.5);
            let bend = vec![
                root,
                root + 0.65 * out,
                root + 0.93 * out + 0.14 * Vec3::Y,
                root + out + 0.45 * Vec3::Y,
            ];
            limbs.push(limb(
                bend,
                root + out + Vec3::Y * height * random.between(0.27, 0.42),
                0.15,
            ));
        }
        let form = |(sides, error): (u32, f32)| {
            let mut part = Part::of(&finish);
            limbs.iter().for_each(|joints| {
                part.tube(joints, sides, |vertex| Vertex { open: 0.95, ..vertex })
            });
            Level { parts: vec![part], error }
        };
        Shape::new([(12, 0.0), (5, 0.04)].map(form).into())
    };
    [(3.9, 2), (4.4, 3), (2.6, 0), (3.4, 1)].map(shape).into()
}

/// Through `points` to a round `tip`. `radius` is in metres.
fn limb(points: Vec<Vec3>, tip: Vec3, radius: f32) -> Vec<Joint> {
    let dome = [(1.2, 1.0), (0.5, 0.85), (0.12, 0.5), (0.0, 0.02)];
    let dome = dome
        .map(|(depth, share)| Joint { at: tip - Vec3::Y * depth * radius, radius: share * radius });
    points.into_iter().map(|at| Joint { at, radius }).chain(dome).collect()
}
