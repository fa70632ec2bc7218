//! Coconut palms: arching fronds on a bent trunk. Ferns are the fronds alone.

use fastrand::Rng;
use glam::{FloatExt, Vec3, vec2, vec3};

use super::mesh::Joint;
use super::{Chance, GOLDEN_ANGLE, foliage, level};
use crate::{Level, Part, Shape, Vertex};

const FRONDS: u32 = 26;
const JOINTS: u32 = 6;

pub fn shapes(random: &mut Rng) -> Vec<Shape> {
    let (frond, bark) =
        (foliage::frond(random), foliage::bark(vec3(0.22, 0.18, 0.135), vec2(1.0, 3.0)));
    let shape = |[height, lean]: [f32; 2]| {
        let (mut wood, mut green) = (Part::of(&bark), Part::of(&frond));
        let trunk = |share: f32| Joint {
            at: vec3(lean * share * (2.0 - share), height * share, 0.0),
            radius: 0.17 - 0.06 * share + 0.13 * (-14.0 * share.max(0.0)).exp(),
        };
        let sway = |it: &Vertex| 0.2 * (it.position.y / height).powi(2);
        let joints = [-0.08, 0.0, 0.05, 0.15, 0.35, 0.55, 0.78, 1.0].map(trunk);
        wood.tube(&joints, 8, |it| Vertex { sway: sway(&it), open: 0.85, ..it });
        let top = trunk(1.0).at;
        for index in 0..FRONDS {
            let (age, heading) = (index as f32 / FRONDS as f32, level(GOLDEN_ANGLE * index as f32));
            let (mut at, mut rise) = (top, 1.4.lerp(-0.45, age) + random.between(-0.12, 0.12));
            let length = random.between(3.9, 4.9);
            let joints = Vec::from_iter((0..JOINTS).map(|_| {
                let joint = Joint { at, radius: 0.2 * length };
                at += (heading * rise.cos() + Vec3::Y * rise.sin()) * length / (JOINTS - 1) as f32;
                rise = (rise - 0.3).max(-1.35);
                joint
            }));
            let color = vec3(0.82, 0.92, 0.9).lerp(vec3(1.0, 0.6, 0.6), age.powi(7)).extend(1.0);
            green.strip(&joints, Vec3::Y + 0.15 * random.direction(), 0.55, |it| Vertex {
                normal: (it.normal + 0.2 * (it.position - top)).normalize_or(Vec3::Y),
                open: (1.05 - 0.4 * age - 0.35 * it.uv.y).min(1.0),
                sway: 0.2 + 0.22 * (1.0 - it.uv.y).powi(2),
                color,
                ..it
            });
        }
        Shape::new(vec![Level { parts: vec![wood, green], error: 0.0 }])
    };
    [[11.5, 1.6], [13.5, 0.7], [9.0, 2.6], [11.0, 1.0]].map(shape).into()
}

pub fn ferns(random: &mut Rng) -> Vec<Shape> {
    let frond = foliage::frond(random);
    let shape = |length: f32| {
        let mut green = Part::of(&frond);
        for index in 0..9 {
            let heading = level(GOLDEN_ANGLE * index as f32);
            let rise = random.between(0.6, 1.25);
            let joint = |share: f32| Joint {
                at: length
                    * share
                    * (heading * (0.5 + 0.4 * share) + Vec3::Y * (rise - 0.6 * share)),
                radius: 0.17 * length,
            };
            green.strip(&[0.0, 0.35, 0.7, 1.0].map(joint), Vec3::Y, 0.0, |vertex| Vertex {
                open: 1.0 - 0.5 * vertex.uv.y,
                sway: 0.05 * (1.0 - vertex.uv.y),
                color: Vec3::splat(0.87).extend(1.0),
                ..vertex
            });
        }
        Shape::new(vec![Level { parts: vec![green], error: 0.0 }])
    };
    [0.8, 1.0, 0.65, 0.9].map(shape).into()
}
