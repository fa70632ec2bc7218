//! Circular arcs as short straight lines.

use std::f64::consts::TAU;

use glam::DVec2;

/// Radians of each chord, which then strays by 1/26,000 of the radius.
const STEP: f64 = TAU / 360.0;
/// The sine of a bend so slight that its three points count as a straight line.
const STRAIGHT: f64 = 1e-9;

/// The line through a string of arcs. Each is three points, and ends where the next begins.
pub fn chords(points: &[DVec2]) -> Vec<DVec2> {
    let mut line = Vec::from_iter(points.first().copied());
    for arc in points.windows(3).step_by(2) {
        line.extend(between(arc[0], arc[1], arc[2]));
        line.push(arc[2]);
    }
    line
}

/// The corners after `start` and before `end`.
fn between(start: DVec2, middle: DVec2, end: DVec2) -> Vec<DVec2> {
    let to_middle = middle - start;
    let to_end = end - start;
    let twice_area = to_middle.perp_dot(to_end);
    let (to_centre, sweep) = if start == end {
        // A whole circle, whose middle point lies opposite its start.
        (to_middle / 2.0, TAU)
    } else if twice_area.abs() > STRAIGHT * to_middle.length() * to_end.length() {
        let weighed = to_middle * to_end.length_squared() - to_end * to_middle.length_squared();
        let to_centre = weighed.perp() / (2.0 * twice_area);
        let anticlockwise = (-to_centre).angle_to(to_end - to_centre).rem_euclid(TAU);
        (to_centre, if twice_area > 0.0 { anticlockwise } else { anticlockwise - TAU })
    } else {
        return vec![middle];
    };
    let count = (sweep.abs() / STEP).ceil().max(2.0);
    let corner = |index: u32| {
        let turn = DVec2::from_angle(sweep * f64::from(index) / count);
        start + to_centre + turn.rotate(-to_centre)
    };
    (1..count as u32).map(corner).collect()
}
