//! Ground on which little grows.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{FloatExt, IVec2, Vec2, Vec3, vec3};

use super::canvas::Canvas;
use crate::patterns::field::{Field, SIDE};

/// Crusted earth, and the pebbles that the wind has left.
pub fn soil(random: &mut Rng) -> Canvas {
    let crust = Field::noise(random, &[(5, 0.5), (19, 0.4), (67, 0.3), (251, 0.4)]);
    let mut canvas =
        Canvas::new(|at| (Vec3::splat(1.0 + 0.12 * crust.0[at]), 0.42 + 0.06 * crust.0[at]));
    strew(&mut canvas, random, 2600, 0.55);
    canvas
}

/// Cinders on dust.
pub fn ash(random: &mut Rng) -> Canvas {
    let dust = Field::noise(random, &[(7, 0.5), (41, 0.4), (307, 0.9)]);
    let mut canvas =
        Canvas::new(|at| (Vec3::splat(1.0 + 0.2 * dust.0[at]), 0.42 + 0.07 * dust.0[at]));
    strew(&mut canvas, random, 9000, 0.9);
    canvas
}

/// `variety` is how far the stones' tones differ.
fn strew(canvas: &mut Canvas, random: &mut Rng, count: u32, variety: f32) {
    for _ in 0..count {
        let (radius, along) =
            (1.3 + 7.0 * random.f32().powi(9), Vec2::from_angle(TAU * random.f32()));
        let color = vec3(0.92, 0.95, 1.05) * (0.9 + variety * (random.f32() - 0.5));
        canvas.stamp(random.usize(..SIDE * SIDE), radius, |offset, _| {
            let dome = 1.0 - (along.rotate(offset) * Vec2::new(1.0, 1.5)).length_squared();
            (dome > 0.0).then(|| (color, 0.46 + 0.05 * radius * dome.sqrt()))
        });
    }
}

/// Plates of mud that curl up at their cracks.
pub fn playa(random: &mut Rng) -> Canvas {
    const PLATES: i32 = 9;
    let centres =
        Vec::from_iter((0..PLATES * PLATES).map(|_| Vec2::new(random.f32(), random.f32())));
    let [bend_x, bend_z] = [(); 2].map(|()| Field::noise(random, &[(23, 0.05), (83, 0.02)]));
    Canvas::new(|at| {
        let place = Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) * PLATES as f32 / SIDE as f32;
        let place = place + Vec2::new(bend_x.0[at], bend_z.0[at]);
        let mut distances: [f32; 9] = std::array::from_fn(|index| {
            let cell =
                place.floor().as_ivec2() + IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
            let own = cell.rem_euclid(IVec2::splat(PLATES));
            place.distance(cell.as_vec2() + centres[(own.y * PLATES + own.x) as usize])
        });
        distances.sort_unstable_by(f32::total_cmp);
        let inside = distances[1] - distances[0];
        let plate = inside.smoothstep(0.01, 0.07);
        (Vec3::splat(0.55.lerp(1.0, plate) + bend_x.0[at]), 0.2 + plate * (0.45 - 0.15 * inside))
    })
}

/// Hummocks of red and green moss between black pools.
pub fn bog(random: &mut Rng) -> Canvas {
    let hummocks = Field::noise(random, &[(7, 0.6), (23, 0.5), (61, 0.3), (199, 0.15)]);
    let moss = Field::noise(random, &[(11, 0.6), (47, 0.5), (283, 0.5)]);
    Canvas::new(|at| {
        let color =
            vec3(0.8, 1.15, 0.8).lerp(vec3(1.35, 0.85, 0.9), (0.5 + moss.0[at]).clamp(0.0, 1.0));
        let height = hummocks.0[at].max(-0.45);
        (vec3(0.2, 0.3, 0.8).lerp(color, height.smoothstep(-0.45, -0.35)), 0.5 + 0.25 * height)
    })
}

/// Pitted by the sun, and grey with grit in its hollows.
pub fn ice(random: &mut Rng) -> Canvas {
    let swells = Field::noise(random, &[(5, 0.7), (17, 0.4)]);
    let pits = Field::noise(random, &[(43, 0.6), (113, 0.4), (293, 0.25)]);
    Canvas::new(|at| {
        let grit = (-swells.0[at] - 0.6 * pits.0[at]).smoothstep(0.2, 1.1);
        (
            vec3(1.0, 1.02, 1.04).lerp(vec3(0.72, 0.64, 0.58), grit),
            0.55 + 0.16 * swells.0[at] + 0.06 * pits.0[at].abs(),
        )
    })
}
