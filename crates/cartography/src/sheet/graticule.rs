//! Meridians and parallels, with their figures round the frame.

use glam::{UVec2, Vec2};

use super::Warp;
use super::isolines::Lattice;
use crate::area::Area;
use crate::artwork::{Artwork, Inks, Stroke, faded};
use crate::text::{REGULAR, Text};

const KNOTS: u32 = 129;
/// The intervals that may be chosen, in seconds of arc.
const INTERVALS: [u32; 18] = [
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 18_000, 36_000, 54_000, 108_000,
];
/// Units of the page between two lines, at least.
const LEAST_APART: f64 = 130.0;

/// `to_degrees` is from the map, (0, 0) to (1, 1), to longitude and latitude.
pub fn draw(artwork: &mut Artwork, map: Area, to_degrees: &Warp, inks: Inks) {
    artwork.begin_layer("Graticule");
    let share =
        |index: u32| UVec2::new(index % KNOTS, index / KNOTS).as_dvec2() / f64::from(KNOTS - 1);
    let degrees = Vec::from_iter((0..KNOTS * KNOTS).map(|index| to_degrees.apply(share(index))));
    for (axis, hemispheres) in [(0, ['E', 'W']), (1, ['N', 'S'])] {
        let seconds = degrees.iter().map(|at| 3600.0 * at[axis]);
        let [least, most] =
            [seconds.clone().fold(f64::MAX, f64::min), seconds.clone().fold(f64::MIN, f64::max)];
        let wanted = (most - least) * LEAST_APART / f64::from(map.size()[axis]);
        let interval =
            INTERVALS.into_iter().find(|own| f64::from(*own) >= wanted).unwrap_or(108_000);
        // Counted from a line near by, since an `f32` of degrees is too coarse.
        let first = (least / f64::from(interval)).floor();
        let values = seconds.map(|own| (own / f64::from(interval) - first) as f32).collect();
        let step = map.size() / (KNOTS - 1) as f32;
        let lattice = Lattice { size: UVec2::splat(KNOTS), origin: map.min, step, values };
        // Where longitudes jump by a turn, lines would crowd.
        for (level, lines) in lattice.isolines(1.0, |_, apart| apart > step.max_element()) {
            artwork.lines(
                lines.iter().map(Vec::as_slice),
                Stroke::solid(0.5, faded(Inks::DARK.strong, 0.45)),
            );
            let text = Text::new(
                &angle((level + first as i64) * i64::from(interval), hemispheres),
                10.5,
                REGULAR,
            );
            for end in lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]) {
                figure(artwork, &text, end, map, inks);
            }
        }
    }
}

/// Outside the frame, if a line ends on that at `end`.
fn figure(artwork: &mut Artwork, text: &Text, end: Vec2, map: Area, inks: Inks) {
    let side =
        |low: f32, at: f32, high: f32| f32::from(at > high - 0.01) - f32::from(at < low + 0.01);
    let outward = Vec2::new(side(map.min.x, end.x, map.max.x), side(map.min.y, end.y, map.max.y));
    let centre = end + outward * (6.0 + text.size.y / 2.0);
    let is_upright = outward.x != 0.0;
    let size = if is_upright { Vec2::new(text.size.y, text.size.x) } else { text.size };
    let area = Area::at(centre - size / 2.0, size);
    if outward.abs().element_sum() == 1.0 && !artwork.taken.overlaps(area) {
        artwork.taken.add(area.grown(4.0));
        artwork.line(&[end, end + outward * 3.0], 0.7, inks.strong);
        artwork.turned_text(
            text,
            centre,
            outward.x * std::f32::consts::FRAC_PI_2,
            inks.soft,
            [0; 4],
        );
    }
}

/// Such as `42°30′N`.
fn angle(seconds: i64, [positive, negative]: [char; 2]) -> String {
    const HALF_TURN: i64 = 180 * 3600;
    let seconds = (seconds + HALF_TURN).rem_euclid(2 * HALF_TURN) - HALF_TURN;
    let size = seconds.abs();
    let mut text = format!("{}°", size / 3600);
    if size % 3600 != 0 {
        text += &format!("{:02}′", size / 60 % 60);
    }
    if size % 60 != 0 {
        text += &format!("{:02}″", size % 60);
    }
    text.extend((size % HALF_TURN != 0).then_some(if seconds > 0 { positive } else { negative }));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_are_worded_as_on_maps() {
        let words =
            [153_000, -3_615, 0, 181 * 3600, 180 * 3600].map(|seconds| angle(seconds, ['E', 'W']));
        assert_eq!(words, ["42°30′E", "1°00′15″W", "0°", "179°W", "180°"]);
    }
}
