//! A square of values that wraps round, which generated textures are built from.

use glam::Vec2;

/// Texels on a side.
pub(super) const SIDE: usize = 512;

pub(super) struct Field(pub Vec<f32>);

pub(super) fn index(x: isize, y: isize) -> usize {
    (y as usize % SIDE) * SIDE + x as usize % SIDE
}

impl Field {
    /// Smooth value noise of about ±1. Each octave is a lattice of that many cells, and a weight.
    pub fn noise(random: &mut fastrand::Rng, octaves: &[(usize, f32)]) -> Self {
        let mut values = vec![0.0; SIDE * SIDE];
        for &(cells, weight) in octaves {
            let phase = random.f32();
            // A cubic B-spline leaves no trace of the lattice's lines.
            let taps = Vec::from_iter((0..SIDE).map(|at| {
                let at = (at * cells) as f32 / SIDE as f32 + phase;
                let (t, s) = (at.fract(), 1.0 - at.fract());
                let inner = |t: f32| 4.0 + t * t * (3.0 * t - 6.0);
                let weights = [s * s * s, inner(t), inner(s), t * t * t].map(|it| it / 6.0);
                [0, 1, 2, 3].map(|tap| ((at as usize + tap) % cells, weights[tap]))
            }));
            let row = |_| {
                let knots = Vec::from_iter((0..cells).map(|_| weight * (3.4 * random.f32() - 1.7)));
                Vec::from_iter(
                    taps.iter()
                        .map(|taps| taps.iter().map(|&(at, share)| knots[at] * share).sum::<f32>()),
                )
            };
            let rows = Vec::from_iter((0..cells).map(row));
            for (sums, taps) in values.chunks_mut(SIDE).zip(&taps) {
                for &(at, share) in taps {
                    sums.iter_mut().zip(&rows[at]).for_each(|(sum, value)| *sum += share * value);
                }
            }
        }
        Self(values)
    }

    /// The rise per texel, measured over `reach` texels each way.
    pub fn gradient(&self, at: usize, reach: isize) -> Vec2 {
        let (x, y) = ((at % SIDE) as isize, (at / SIDE) as isize);
        let rise =
            |dx: isize, dy: isize| self.0[index(x + dx, y + dy)] - self.0[index(x - dx, y - dy)];
        Vec2::new(rise(reach, 0), rise(0, reach)) / (2 * reach) as f32
    }
}
