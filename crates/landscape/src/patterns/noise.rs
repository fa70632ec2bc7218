//! The noise behind ground detail, foam, gusts and the moon's seas.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec4};

const SIDE: usize = 256;
/// Lattice cells across the texture, for each octave. Few share a factor, so no grid shows.
const OCTAVES: [usize; 5] = [5, 11, 23, 47, 97];

pub(super) fn texels() -> &'static [Vec4] {
    static TEXELS: LazyLock<Vec<Vec4>> = LazyLock::new(generate);
    &TEXELS
}

fn generate() -> Vec<Vec4> {
    let [first, second] = super::both(|| fractal(1), || fractal(2));
    let at = |x: usize, y: usize| first[y % SIDE * SIDE + x % SIDE];
    (0..SIDE * SIDE)
        .map(|index| {
            let (x, y) = (index % SIDE + SIDE, index / SIDE + SIDE);
            let gradient =
                Vec2::new(at(x + 1, y) - at(x - 1, y), at(x, y + 1) - at(x, y - 1)) * 2.0;
            Vec4::new(first[index], gradient.x, gradient.y, second[index])
        })
        .collect()
}

/// Gradient noise (Perlin, 1985) on lattices that wrap.
fn fractal(seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut values = vec![0.0; SIDE * SIDE];
    let mut weight = 0.85;
    for cells in OCTAVES {
        let gradients: Vec<Vec2> =
            (0..cells * cells).map(|_| Vec2::from_angle(random.f32() * TAU)).collect();
        for (index, value) in values.iter_mut().enumerate() {
            let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) * cells as f32
                / SIDE as f32;
            let within = at - at.floor();
            let corner = |x: usize, y: usize| {
                let gradient =
                    gradients[(at.y as usize + y) % cells * cells + (at.x as usize + x) % cells];
                gradient.dot(within - Vec2::new(x as f32, y as f32))
            };
            let ease = within.smoothstep(Vec2::ZERO, Vec2::ONE);
            let edge = |y: usize| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
            *value += weight * (edge(0) + (edge(1) - edge(0)) * ease.y);
        }
        weight *= 0.68;
    }
    values
}
