//! Lets a river's bends grow as real ones do. Each bank retreats with the curvature a little way
//! upstream (Howard and Knutson, 1984), which makes loops that lean, and are never twice the same.

use crate::Surface;
use crate::scatter::{self, ease};
use crate::thread::{Knot, curvature, heading, respaced, smooth};

/// In widths: between knots, and how far upstream curvature is felt. The second sets the bends' length.
const SPACING: f64 = 0.85;
const MEMORY: f64 = 1.35;
/// The weight of the curvature upstream, against 1 for that at the place.
const LAG: f64 = 2.5;
/// Widths that a bank moves in a year, for a bend whose radius is one width.
const PACE: f64 = 0.2;
/// Years in which bends grow to their full size, and between looks at the ground.
const MOST_YEARS: f64 = 120.0;
const YEARS_PER_LOOK: usize = 6;
/// Widths by which the ground must rise over the river to be the valley's side.
const WALL: f64 = 0.45;
/// A loop is cut off at a neck of this many widths.
const NECK: f64 = 1.6;
const LONGEST_LOOP: usize = 80;

/// `knots` after so much `age`, from 0 to 1. The ends stay, and the valley's sides hold the rest.
pub(crate) fn meandered(knots: &[Knot], age: f64, seed: u64, ground: &impl Surface) -> Vec<Knot> {
    let spacing = |width: f64| SPACING * width;
    let mut knots = respaced(knots, spacing);
    let noise = |knot: &Knot, salt: u64, widths: f64| {
        // The scale is a power of two, or the pattern would slide as the river widens.
        scatter::smooth(seed ^ salt, knot.position / (widths * knot.width).log2().round().exp2())
    };
    let swerve = |index: usize| {
        1.2 * age.sqrt() * (noise(&knots[index], 1, 6.0) + noise(&knots[index], 2, 16.0))
    };
    let swerves = Vec::from_iter((0..knots.len()).map(swerve));
    shift(&mut knots, &swerves);

    for _ in 0..(age * MOST_YEARS) as usize / YEARS_PER_LOOK {
        let softness = |knot: &Knot| {
            let rise =
                ground.height_at(knot.position).map_or(f64::MAX, |own| (own - knot.height).abs());
            (1.0 - ease(rise / (WALL * knot.width)))
                * (0.8 + 0.7 * noise(knot, 3, 24.0)).clamp(0.2, 1.2)
        };
        let softness = Vec::from_iter(knots.iter().map(softness));
        for _ in 0..YEARS_PER_LOOK {
            let mut upstream = 0.0;
            let retreat = |(index, softness): (usize, &f64)| {
                let own = curvature(&knots, index) * knots[index].width;
                upstream += (own - upstream) * SPACING / (MEMORY + 0.5 * SPACING);
                // A bend that is too sharp stalls.
                PACE * (own - softness.min(1.0).sqrt() * LAG * upstream.clamp(-0.4, 0.4))
                    * softness.max(0.3)
            };
            let retreats = Vec::from_iter(softness.iter().enumerate().map(retreat));
            shift(&mut knots, &retreats);
        }
        knots = respaced(&knots, spacing);
    }
    let mut knots = respaced(&without_loops(&knots), spacing);
    smooth(&mut knots, 1);
    knots
}

/// Moves each knot but the ends aside by so many `widths`, as far as it is free to.
fn shift(knots: &mut [Knot], widths: &[f64]) {
    let ways = Vec::from_iter((0..knots.len()).map(|index| heading(knots, index).perp()));
    for index in 1..knots.len() - 1 {
        let knot = &mut knots[index];
        knot.position += ways[index] * widths[index] * knot.width * knot.freedom;
    }
}

fn without_loops(knots: &[Knot]) -> Vec<Knot> {
    let (mut kept, mut index) = (Vec::new(), 0);
    while let Some(knot) = knots.get(index) {
        kept.push(*knot);
        // A loop through a pinned knot was drawn so.
        let ahead = (index + 1..knots.len().min(index + LONGEST_LOOP))
            .take_while(|&later| knots[later].freedom > 0.3);
        let is_neck =
            |later: &usize| knots[*later].position.distance(knot.position) < NECK * knot.width;
        index = ahead.skip(6).filter(is_neck).last().unwrap_or(index + 1);
    }
    kept
}

/// Lets freedom grow from each pinned knot, and from the ends, over a few widths.
pub(crate) fn ease_freedom(knots: &mut [Knot]) {
    for _ in 0..2 {
        knots[0].freedom = 0.0;
        for index in 1..knots.len() {
            let (before, knot) = (knots[index - 1], &mut knots[index]);
            let gain = knot.position.distance(before.position) / (4.0 * knot.width);
            knot.freedom = knot.freedom.min(before.freedom + gain);
        }
        knots.reverse();
    }
}
