//! Shapes that jump from one end of the longitudes to the other.
//!
//! From 179° to −179° is a short step for a walk on Fiji, and the top of a box round the whole world.
//! The formats say that it is always the long way, but GPS receivers and many programs mean the step.

use std::borrow::Cow;

use glam::DVec2;

use super::cut::bounds;

/// The longest step that is taken for one, as a share of a turn: 30°.
const LONGEST_STEP: f64 = 1.0 / 12.0;
/// A ring that its steps would make this tall, and over twice as tall as wide, is a box: 5°.
const LEAST_BOX: f64 = 1.0 / 72.0;

/// With longitudes that run on past the seam. `turn` is once round the globe.
pub fn line(points: &[DVec2], turn: f64) -> Cow<'_, [DVec2]> {
    let is_on_seam = |at: &DVec2| (at.x - points[0].x) % turn == 0.0;
    if points.iter().all(is_on_seam) { points.into() } else { unwrapped(points, turn, 0.0) }
}

/// The same for a ring. One that goes once round the globe is closed over the nearer pole.
pub fn ring(corners: &[DVec2], turn: f64) -> Cow<'_, [DVec2]> {
    let closed = [corners, &corners[..1]].concat();
    // An edge of a whole turn is the side of the map, along which the ring was cut.
    let Cow::Owned(mut ring) = unwrapped(&closed, turn, 1e-9 * turn) else { return corners.into() };
    let [min, max] = bounds(&ring);
    let size = max - min;
    if size.y > LEAST_BOX * turn && size.y > 2.0 * size.x {
        return corners.into();
    }
    let (first, last) = (ring[0], ring[ring.len() - 1]);
    if (last.x - first.x).abs() > turn / 2.0 {
        let is_along_pole = |ends: &[DVec2]| ends.iter().all(|at| at.y.abs() >= 0.249 * turn);
        let is_drawn_flat = closed
            .windows(2)
            .any(|ends| (ends[1].x - ends[0].x).abs() > turn / 2.0 && is_along_pole(ends));
        if is_drawn_flat {
            return corners.into();
        }
        let pole = (turn / 4.0).copysign(min.y + max.y);
        ring.extend([last.with_y(pole), first.with_y(pole)]);
    }
    ring.into()
}

/// Borrowed if it has no step across the seam that is at least `shortest`.
fn unwrapped(points: &[DVec2], turn: f64, shortest: f64) -> Cow<'_, [DVec2]> {
    let mut line = Cow::Borrowed(points);
    let mut shift = 0.0;
    for (index, ends) in points.windows(2).enumerate() {
        let jump = ends[1].x - ends[0].x;
        if (shortest..=LONGEST_STEP * turn).contains(&(turn - jump.abs()).abs()) {
            shift -= turn.copysign(jump);
        }
        if shift != 0.0 {
            line.to_mut()[index + 1].x += shift;
        }
    }
    line
}
