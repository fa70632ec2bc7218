//! The map that `lib/clouds.glsl` draws clouds from.

use glam::Vec4;

use super::field::{Field, SIDE};

pub(super) fn texels(seed: u32) -> Vec<Vec4> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut thickness = Field::noise(&mut random, &[(13, 0.42), (23, 0.3), (47, 0.13)]);
    let mut billows = vec![0.0; SIDE * SIDE];
    for (cells, weight) in [(59, 1.0), (113, 0.7), (227, 0.45)] {
        // Folding a noise leaves round heads with creases between them.
        let noise = Field::noise(&mut random, &[(cells, 1.0)]);
        billows
            .iter_mut()
            .zip(noise.0)
            .for_each(|(sum, value)| *sum += weight * (value.abs() - 0.38));
    }
    thickness.0.iter_mut().zip(&billows).for_each(|(sum, billow)| *sum += 0.06 * billow);
    let texel = |at: usize| {
        let gradient = thickness.gradient(at, 2) * 7.0;
        Vec4::new(thickness.0[at], gradient.x, gradient.y, billows[at])
    };
    (0..SIDE * SIDE).map(texel).collect()
}
