//! Swings a river's line from side to side in a regular wave.

use std::f64::consts::PI;

use glam::{DVec2, FloatExt};

use super::Channel;
use crate::scatter::{self, ease};
use crate::spline;

/// In widths of the river: the length of one bend, and the widest swing.
const BEND: f64 = 5.5;
const SWING: f64 = 2.6;

/// `positions`, which are `spacing` metres apart, each moved aside as far as its `rooms` let it. It still passes through `points`.
pub(super) fn meandering(
    points: &[DVec2],
    positions: &[DVec2],
    spacing: f64,
    channel: &Channel,
    rooms: &[f64],
) -> Vec<DVec2> {
    let (last, width) = (positions.len() - 1, channel.width);
    let (mut moved, mut from, mut bends) = (positions.to_vec(), 0, 0.0);
    for (number, point) in points.iter().enumerate().skip(1) {
        let is_there = |index: &usize| positions[*index].distance(*point) <= spacing;
        let to = (from..=last).find(is_there).filter(|_| number + 1 < points.len()).unwrap_or(last);
        // A whole number of bends lies between each two points.
        let room_for = (to - from) as f64 * spacing / (BEND * width);
        let count = room_for.round().max(1.0);
        for index in from..to {
            let along = (index - from) as f64 / (to - from) as f64;
            let bend = bends + count * along;
            let noise = |row: f64| scatter::smooth(channel.seed, DVec2::new(0.45 * bend, row));
            let skew = 0.7 * noise(7.0) * (PI * along).sin() * (count - 1.0).min(1.0);
            let size = (0.8 + 0.8 * noise(19.0))
                * 1.0.lerp((room_for / count).min(1.0).powi(2), (PI * along).sin().max(0.0).sqrt());
            let aside = SWING
                * width
                * channel.meander
                * ease(rooms[index])
                * size
                * (PI * (bend + skew)).sin();
            moved[index] += spline::heading(positions, index).perp() * aside;
        }
        (from, bends) = (to, bends + count);
    }
    moved
}
