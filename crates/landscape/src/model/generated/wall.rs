//! A length of dry stone wall, with coping stones on edge along its top.

use fastrand::Rng;
use glam::{Vec3, vec3};

use super::Chance;
use super::masonry::{self, REPEAT, STONE};
use crate::{Level, Part, Shape};

/// In metres. It is a little longer than its spacing, so that a bend shows no gap.
const HALF_LENGTH: f32 = 1.06;
const HEIGHT: f32 = 1.0;
/// Under the ground, for a slope across it.
const FOOTING: f32 = 0.6;
const COPING_STONES: u32 = 12;

pub fn shapes(random: &mut Rng) -> Vec<Shape> {
    let color = masonry::tinted(STONE);
    let shape = |_| {
        let mut near = body(HEIGHT, color);
        let step = 2.0 * HALF_LENGTH / COPING_STONES as f32;
        for index in 0..COPING_STONES {
            let (west, half) = (step * index as f32 - HALF_LENGTH, random.between(0.2, 0.27));
            let top = HEIGHT + random.between(0.1, 0.27);
            let corners = [vec3(west, HEIGHT, -half), vec3(west + 0.88 * step, top, half)];
            near.block(corners, REPEAT, color * random.between(0.75, 1.2));
        }
        let far = body(HEIGHT + 0.18, color);
        Shape::new(
            [(near, 0.0), (far, 0.09)]
                .map(|(part, error)| Level { parts: vec![part], error })
                .into(),
        )
    };
    (0..4).map(shape).collect()
}

/// Its sides lean in.
fn body(height: f32, color: Vec3) -> Part {
    let mut part = Part::of(&masonry::rubble());
    let outline = [(0.42, -FOOTING), (0.22, height), (-0.22, height), (-0.42, -FOOTING)];
    let [west, mut east] = [-HALF_LENGTH, HALF_LENGTH].map(|x| outline.map(|(z, y)| vec3(x, y, z)));
    for side in 0..3 {
        part.face(&[west[side], east[side], east[side + 1], west[side + 1]], REPEAT, color);
    }
    east.reverse();
    for end in [west, east] {
        part.face(&end, REPEAT, color);
    }
    part
}
