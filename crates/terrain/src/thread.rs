//! A line over the ground that carries values along with it.

use glam::{DVec2, FloatExt};

/// One place on the line. Lengths are metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Knot {
    pub position: DVec2,
    /// Of the channel or the trough.
    pub width: f64,
    /// Of the ground where the knot began.
    pub height: f64,
    /// From 0, where it is pinned, to 1.
    pub freedom: f64,
}

impl Knot {
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            width: self.width.lerp(other.width, share),
            height: self.height.lerp(other.height, share),
            freedom: self.freedom.lerp(other.freedom, share),
        }
    }
}

/// Takes the corners off all but the ends, over about the root of `passes` knots.
pub(crate) fn smooth(knots: &mut [Knot], passes: usize) {
    for _ in 0..passes {
        let mut before = knots[0];
        for index in 1..knots.len() - 1 {
            let own = knots[index];
            knots[index] = own.lerp(before.lerp(knots[index + 1], 0.5), 0.5);
            before = own;
        }
    }
}

/// At least two knots with the same ends, each about `spacing` of its width in metres from the last.
pub(crate) fn respaced(knots: &[Knot], spacing: impl Fn(f64) -> f64) -> Vec<Knot> {
    let steps_in =
        |pair: &[Knot]| pair[0].position.distance(pair[1].position) / spacing(pair[0].width);
    let all: f64 = knots.windows(2).map(steps_in).sum();
    let count = all.round().max(1.0) as usize;
    let (step, mut behind, mut even) = (all / count as f64, 0.0, vec![knots[0]]);
    for pair in knots.windows(2) {
        let own = steps_in(pair);
        while even.len() < count && even.len() as f64 * step < behind + own {
            even.push(pair[0].lerp(pair[1], (even.len() as f64 * step - behind) / own));
        }
        behind += own;
    }
    even.extend(knots.last());
    even
}

/// The unit direction of travel at one of `knots`.
pub(crate) fn heading(knots: &[Knot], index: usize) -> DVec2 {
    let after = (index + 1).min(knots.len() - 1);
    (knots[after].position - knots[index.saturating_sub(1)].position).normalize_or(DVec2::X)
}

/// Radians a metre by which the line turns at one of `knots`, towards the `perp` of its heading.
pub(crate) fn curvature(knots: &[Knot], index: usize) -> f64 {
    let Some([before, own, after]) = knots.get(index.wrapping_sub(1)..index + 2) else {
        return 0.0;
    };
    let (arriving, leaving) = (own.position - before.position, after.position - own.position);
    let lengths = arriving.length_squared()
        * leaving.length_squared()
        * (arriving + leaving).length_squared();
    2.0 * arriving.perp_dot(leaving) / lengths.sqrt().max(1e-30)
}
