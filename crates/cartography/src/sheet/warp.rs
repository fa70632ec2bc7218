use std::sync::Arc;

use glam::{DVec2, UVec2};

/// Projections mostly bend so gently that a lattice this fine can be interpolated.
const CELLS: u32 = 96;
/// The share of its own size by which the middle of a gentle cell may miss.
const TOLERANCE: f64 = 0.005;

type Mapping = Arc<dyn Fn(DVec2) -> Option<DVec2> + Send + Sync>;

/// A mapping of the plane, sampled so that it is quick. Near a pole or a seam it is worked out exactly.
#[derive(Clone)]
pub struct Warp {
    min: DVec2,
    span: DVec2,
    knots: Vec<DVec2>,
    /// For each cell, whether it can be interpolated.
    is_gentle: Vec<bool>,
    mapping: Mapping,
}

impl Warp {
    /// Samples `mapping` between two corners.
    pub fn new(
        [min, max]: [DVec2; 2],
        mapping: impl Fn(DVec2) -> Option<DVec2> + Send + Sync + 'static,
    ) -> Self {
        let span = max - min;
        let exact = |at: DVec2| mapping(min + at / f64::from(CELLS) * span).unwrap_or(DVec2::NAN);
        let lattice = |side: u32| (0..side * side).map(move |at| UVec2::new(at % side, at / side));
        let knots = Vec::from_iter(lattice(CELLS + 1).map(|knot| exact(knot.as_dvec2())));
        let is_gentle = lattice(CELLS).map(|cell| {
            let [first, .., last] = corners(&knots, cell);
            let middle = corners(&knots, cell).into_iter().sum::<DVec2>() / 4.0;
            middle.distance(exact(cell.as_dvec2() + 0.5)) <= TOLERANCE * first.distance(last)
        });
        Self { min, span, is_gentle: is_gentle.collect(), knots, mapping: Arc::new(mapping) }
    }

    /// It runs straight on past its corners, and is NaN where the mapping fails.
    pub fn apply(&self, point: DVec2) -> DVec2 {
        let at = (point - self.min) / self.span * f64::from(CELLS);
        let cell = at.as_uvec2().min(UVec2::splat(CELLS - 1));
        if !self.is_gentle[(cell.y * CELLS + cell.x) as usize] {
            return (self.mapping)(point).unwrap_or(DVec2::NAN);
        }
        let within = at - cell.as_dvec2();
        let [a, b, c, d] = corners(&self.knots, cell);
        a.lerp(b, within.x).lerp(c.lerp(d, within.x), within.y)
    }
}

/// Row by row.
fn corners(knots: &[DVec2], cell: UVec2) -> [DVec2; 4] {
    let first = cell.y * (CELLS + 1) + cell.x;
    [0, 1, CELLS + 1, CELLS + 2].map(|offset| knots[(first + offset) as usize])
}
