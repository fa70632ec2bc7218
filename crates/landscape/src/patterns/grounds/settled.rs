//! Land that people have laid out, from above.

use fastrand::Rng;
use glam::{USizeVec2, Vec3, vec3};

use super::canvas::Canvas;
use crate::patterns::field::{Field, SIDE};

/// Pasture, corn, stubble and plough.
const CROPS: [Vec3; 5] = [
    vec3(0.6, 0.9, 0.7),
    vec3(0.75, 1.0, 0.65),
    vec3(1.7, 1.4, 1.3),
    vec3(1.3, 1.15, 1.3),
    vec3(0.95, 0.65, 1.05),
];
/// Tile, slate, concrete and a garden.
const PLOTS: [Vec3; 4] =
    [vec3(1.5, 0.85, 0.65), vec3(0.65, 0.72, 0.85), vec3(1.6, 1.7, 1.8), vec3(0.3, 0.55, 0.22)];

/// A corner and a size, in texels.
type Parcel = [USizeVec2; 2];

pub fn fields(random: &mut Rng) -> Canvas {
    let growth = Field::noise(random, &[(13, 0.07), (97, 0.05)]);
    let mut marks = vec![(vec3(0.3, 0.42, 0.42), 0.6); SIDE * SIDE];
    for parcel in divided([USizeVec2::ZERO, USizeVec2::splat(SIDE)], 95, random) {
        let crop = CROPS[random.usize(..CROPS.len())] * (0.85 + 0.3 * random.f32());
        fill(&mut marks, parcel, 1, |at| (crop * (1.0 + growth.0[at]), 0.5));
    }
    Canvas::new(|at| marks[at])
}

pub fn town(random: &mut Rng) -> Canvas {
    let mut marks = vec![(vec3(0.6, 0.66, 0.74), 0.3); SIDE * SIDE];
    for [corner, size] in divided([USizeVec2::ZERO, USizeVec2::splat(SIDE)], 130, random) {
        for plot in divided([corner + 4, size - 8], 24, random) {
            let (color, height) = (PLOTS[random.usize(..PLOTS.len())], 0.45 + 0.4 * random.f32());
            fill(&mut marks, plot, 1, |_| (color, height));
        }
    }
    Canvas::new(|at| marks[at])
}

/// Cuts across the longer side until none is over `longest` texels.
fn divided([corner, size]: Parcel, longest: usize, random: &mut Rng) -> Vec<Parcel> {
    if size.max_element() <= longest {
        return vec![[corner, size]];
    }
    let axis = if size.x > size.y { USizeVec2::X } else { USizeVec2::Y };
    let cut = random.usize(size.max_element() / 3..=2 * size.max_element() / 3);
    let parts = [
        [corner, size - axis * (size.max_element() - cut)],
        [corner + axis * cut, size - axis * cut],
    ];
    parts.into_iter().flat_map(|part| divided(part, longest, random)).collect()
}

fn fill(
    marks: &mut [(Vec3, f32)],
    [corner, size]: Parcel,
    border: usize,
    mark: impl Fn(usize) -> (Vec3, f32),
) {
    for row in corner.y + border..corner.y + size.y - border {
        for at in (corner.x + border..corner.x + size.x - border).map(|column| row * SIDE + column)
        {
            marks[at] = mark(at);
        }
    }
}
