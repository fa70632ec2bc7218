//! Cuts lines and rings to an upright rectangle.

use glam::DVec2;
use tarnfall_landscape::span_within;

/// Its least corner and its greatest.
pub type Rectangle = [DVec2; 2];

pub fn bounds(points: &[DVec2]) -> Rectangle {
    points.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], at| [min.min(*at), max.max(*at)])
}

pub fn holds([min, max]: Rectangle, point: DVec2) -> bool {
    point.cmpge(min).all() && point.cmple(max).all()
}

/// The stretches of a line that lie within `rectangle`.
pub fn line(points: &[DVec2], rectangle: Rectangle) -> Vec<Vec<DVec2>> {
    let mut runs: Vec<Vec<DVec2>> = Vec::new();
    let mut goes_on = false;
    for ends in points.windows(2) {
        let Some([enter, leave]) = span_within(ends[0], ends[1], rectangle) else {
            goes_on = false;
            continue;
        };
        let end = if leave < 1.0 { ends[0].lerp(ends[1], leave) } else { ends[1] };
        match runs.last_mut() {
            Some(run) if goes_on => run.push(end),
            _ => runs.push(vec![ends[0].lerp(ends[1], enter), end]),
        }
        goes_on = leave == 1.0;
    }
    runs
}

/// What `rectangle` leaves of a ring, ending where it begins; `None` if that is nothing. Where the
/// ring was outside, it runs along the rectangle's sides (Sutherland and Hodgman, 1974).
pub fn ring(corners: &[DVec2], rectangle @ [min, max]: Rectangle) -> Option<Vec<DVec2>> {
    let own @ [least, most] = bounds(corners);
    if least.cmpgt(max).any() || most.cmplt(min).any() {
        return None;
    }
    let mut ring = corners.to_vec();
    if !own.iter().all(|corner| holds(rectangle, *corner)) {
        for axis in 0..2 {
            ring = on_side(&ring, |at| at[axis] - min[axis]);
            ring = on_side(&ring, |at| max[axis] - at[axis]);
        }
    }
    if ring.first() != ring.last() {
        ring.extend(ring.first().copied());
    }
    (ring.len() > 3).then_some(ring)
}

/// The part of `ring` where `depth`, which is linear, is not negative.
fn on_side(ring: &[DVec2], depth: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let (before, after) = (depth(from), depth(to));
        if before >= 0.0 {
            kept.push(from);
        }
        if (before >= 0.0) != (after >= 0.0) {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}
