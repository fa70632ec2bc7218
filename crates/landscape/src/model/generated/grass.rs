//! Tufts of grass, some of them in flower, reeds and wheat.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec3, vec3};

use super::mesh::straight;
use super::{Chance, foliage, level};
use crate::{Finish, Level, Part, Shape, Vertex};

pub fn shapes(random: &mut Rng) -> Vec<Shape> {
    let kinds = [
        (0.4, None),
        (0.55, None),
        (0.5, Some(vec3(0.6, 0.6, 0.5))),
        (0.45, Some(vec3(0.6, 0.42, 0.02))),
    ];
    tufts(random, kinds, 1.0, foliage::blades)
}

pub fn reeds(random: &mut Rng) -> Vec<Shape> {
    let heads = Some(vec3(0.11, 0.06, 0.03));
    tufts(random, [(1.7, None), (2.0, heads), (1.5, heads), (1.9, None)], 0.3, foliage::blades)
}

pub fn wheat(random: &mut Rng) -> Vec<Shape> {
    let kinds = [0.9, 0.95, 0.85, 0.9].map(|height| (height, None));
    tufts(random, kinds, 0.45, |random, _| foliage::ears(random))
}

/// Each kind is a height in metres, and the colour of any flowers. `lean` multiplies how far they splay.
fn tufts(
    random: &mut Rng,
    kinds: [(f32, Option<Vec3>); 4],
    lean: f32,
    picture: fn(&mut Rng, Option<Vec3>) -> Arc<Finish>,
) -> Vec<Shape> {
    let shape = |(height, heads): (f32, Option<Vec3>)| {
        let mut tuft = Part::of(&picture(random, heads));
        for index in 0..3 {
            let outward = level(2.1 * index as f32 + random.between(-0.3, 0.3));
            // They lean out, so that they show from above too.
            let reach = (Vec3::Y + outward * lean * random.between(0.3, 0.6)) * height;
            tuft.strip(&straight(-0.05 * Vec3::Y, reach, 0.36), outward, 0.0, |it| Vertex {
                normal: (Vec3::Y + 0.25 * outward).normalize(),
                color: Vec3::splat(0.87).extend(1.0),
                open: 1.0 - 0.4 * it.uv.y,
                sway: 0.16 * height * (1.0 - it.uv.y),
                ..it
            });
        }
        Shape::new(vec![Level { parts: vec![tuft], error: 0.0 }])
    };
    kinds.map(shape).into()
}
