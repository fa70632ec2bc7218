//! A bridge of stone arches, made to measure.

use std::f64::consts::PI;

use glam::{DVec3, FloatExt, Vec3, Vec3Swizzles};
use tarnfall_terrain::Road;

use super::masonry::{self, REPEAT, STONE, tinted};
use crate::Part;

/// These are all in metres.
const LONGEST_ARCH: f64 = 16.0;
const PIER: f64 = 1.6;
/// From the crown of an arch up to the road, and down to the water at least.
const CROWN: f64 = 0.5;
const HEADROOM: f64 = 0.8;
const PARAPET_HEIGHT: f32 = 0.85;
const PARAPET_WIDTH: f32 = 0.4;
/// Under the ground.
const FOOTING: f64 = 2.5;
/// Between its cross-sections.
const STEP: f64 = 0.4;
/// The deck lies this far over the road, so that it hides the ground where they meet.
const LIFT: f64 = 0.04;

/// One place along a bridge. Heights are metres.
#[derive(Clone, Copy)]
pub struct Station {
    /// The middle of the road.
    pub deck: DVec3,
    pub ground: f64,
    pub water: f64,
}

/// `stations` are two or more, and evenly spaced. The parts are measured from `origin`.
pub fn parts(stations: &[Station], origin: DVec3, road: &Road) -> Vec<Part> {
    let last = stations.len() - 1;
    let length = last as f64 * stations[0].deck.xz().distance(stations[1].deck.xz());
    let count = (length / STEP).ceil().clamp(4.0, 2000.0) as usize;
    let arches = Arches::under(stations, length);
    let section = |index: usize| {
        let share = index as f64 / count as f64;
        let before = ((share * last as f64) as usize).min(last - 1);
        let [from, to] = [stations[before], stations[before + 1]];
        let between = share * last as f64 - before as f64;
        let deck = from.deck.lerp(to.deck, between)
            + DVec3::Y * (LIFT + arches.hump * (PI * share).sin().powi(2));
        let footing = from.ground.lerp(to.ground, between) - FOOTING;
        let underside = arches.soffit(share * length, deck.y, from.water).unwrap_or(footing);
        let aside = DVec3::Y.cross(to.deck - from.deck).normalize_or(DVec3::X).as_vec3();
        // The parapets sink towards their ends.
        let from_end = (share.min(1.0 - share) * length) as f32;
        let parapet = PARAPET_HEIGHT * 0.45.lerp(1.0, from_end.smoothstep(0.0, 2.5));
        outline(
            (deck - origin).as_vec3(),
            aside,
            road.width as f32 / 2.0,
            parapet,
            (underside - deck.y) as f32,
        )
    };
    let sections = Vec::from_iter((0..=count).map(section));
    let (mut stone, mut paving) = (Part::of(&masonry::rubble()), Part::of(&masonry::plaster()));
    for pair in sections.windows(2) {
        for from in 0..8 {
            let to = (from + 1) % 8;
            let corners = [pair[0][from], pair[0][to], pair[1][to], pair[1][from]];
            match from {
                3 => paving.face(&corners, REPEAT, tinted(road.color)),
                1 | 5 => paving.face(&corners, REPEAT, tinted(1.3 * STONE)),
                _ => stone.face(&corners, REPEAT, tinted(1.1 * STONE)),
            }
        }
    }
    for (end, is_first) in [(sections[0], true), (sections[count], false)] {
        for mut corners in [[end[0], end[1], end[2], end[3]], [end[4], end[5], end[6], end[7]]] {
            if is_first {
                corners.reverse();
            }
            stone.face(&corners, REPEAT, tinted(STONE));
        }
    }
    vec![stone, paving]
}

/// Round a cross-section: up one side, over both parapets with the road between, and down the other.
fn outline(deck: Vec3, aside: Vec3, half_width: f32, parapet: f32, underside: f32) -> [Vec3; 8] {
    let (inner, outer) = (half_width + 0.1, half_width + 0.1 + PARAPET_WIDTH);
    let side = [(outer, underside), (outer, parapet), (inner, parapet), (inner, 0.0)];
    std::array::from_fn(|index| {
        let (sign, (across, up)) =
            if index < 4 { (1.0, side[index]) } else { (-1.0, side[7 - index]) };
        deck + aside * sign * across + Vec3::Y * up
    })
}

/// Equal arches over the part of a bridge where there is room for them. Lengths are metres.
struct Arches {
    start: f64,
    /// From one pier's middle to the next.
    bay: f64,
    count: f64,
    /// By which the middle of the deck rises over the road, to leave the water room.
    hump: f64,
}

impl Arches {
    fn under(stations: &[Station], length: f64) -> Self {
        let spacing = length / (stations.len() - 1) as f64;
        let is_open = |station: &Station| station.deck.y - station.ground > CROWN;
        let first = stations.iter().position(is_open).unwrap_or(0);
        let last = stations.iter().rposition(is_open).unwrap_or(first);
        let opening = ((last - first + 1) as f64 * spacing + PIER).min(length);
        let count = (opening / LONGEST_ARCH).ceil();
        let middle = stations[first.midpoint(last)];
        Self {
            start: (first + last) as f64 * spacing / 2.0 - opening / 2.0,
            bay: opening / count,
            count,
            hump: (middle.water + HEADROOM + CROWN - middle.deck.y).max(0.0),
        }
    }

    /// The height of the underside `along` the bridge; `None` at a pier or an abutment.
    fn soffit(&self, along: f64, deck: f64, water: f64) -> Option<f64> {
        let bays = (along - self.start) / self.bay;
        let half_span = (self.bay - PIER) / 2.0;
        let across = (bays.fract() - 0.5) * self.bay / half_span;
        let rise = half_span.min(deck - CROWN - water + 0.4);
        let is_open = (0.0..self.count).contains(&bays) && half_span > 0.0 && across.abs() < 1.0;
        is_open.then(|| deck - CROWN - rise * (1.0 - (1.0 - across * across).sqrt()))
    }
}
