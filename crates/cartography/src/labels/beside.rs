//! Spots for a level label round its place.

use glam::Vec2;

use super::obstacles::{Obstacles, steps};
use super::{Manner, SHEET_SCALE, Sighting};
use crate::area::Area;

/// Between a mark and its label.
const GAP: f32 = 2.5;
/// The lengths of a leader, and that beyond which a nudged label has one.
const LEADERS: [f32; 3] = [20.0, 36.0, 56.0];
const LONGEST_GAP: f32 = 10.0;
/// Of the places that are given room under a raised label, and of those that are looked through for them.
const MOST_UNDER: usize = 3;
const MOST_RIVALS: usize = 200;
/// From the best side to the worst, after Imhof (1975).
const SIDES: [[f32; 2]; 8] =
    [[1., 0.], [1., -1.], [-1., 0.], [-1., -1.], [0., -1.], [1., 1.], [-1., 1.], [0., 1.]];

/// Measured from the label's place, so that it can follow that.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    /// Of its text.
    corner: Vec2,
    /// The far end of its leader, if it has one.
    pub leader: Option<Vec2>,
}

impl Spot {
    pub fn area(self, sighting: &Sighting<'_>, manner: Manner) -> Area {
        Area::at(sighting.anchor + self.corner, sighting.size(manner))
    }

    fn leader_steps(self, sighting: &Sighting<'_>) -> impl Iterator<Item = Area> {
        let (anchor, clearance) = (sighting.anchor, sighting.label.radius() + 2.0);
        let start = move |end: Vec2| anchor.move_towards(anchor + end, clearance);
        self.leader
            .into_iter()
            .flat_map(move |end| steps(start(end), anchor + end, 4.0))
            .map(|at| Area::round(at, 1.0))
    }
}

/// False if not even one letter would find room.
pub fn may_fit(sighting: &Sighting<'_>, obstacles: &Obstacles, manner: Manner) -> bool {
    let em = SHEET_SCALE * sighting.label.size;
    let letter = Vec2::new(0.3, 0.7) * em;
    let fits = |spot: Spot| obstacles.admits(Area::at(sighting.anchor + spot.corner, letter));
    sighting.label.offset.is_some()
        || !sighting.label.lines.is_empty()
        || sighting.is_milestone()
        || spots(sighting, letter, em, manner).any(fits)
}

/// The best that is free, with `slack` more units round it. The labels of `later` have yet to choose.
pub fn find(
    sighting: &Sighting<'_>,
    later: &[&Sighting<'_>],
    obstacles: &Obstacles,
    manner: Manner,
    slack: f32,
) -> Option<Spot> {
    let (size, em) = (sighting.size(manner), sighting.label.shaped(manner).em);
    if let Some(offset) = sighting.label.offset {
        let area = Area::at(offset - size / 2.0, size).grown(0.25 * em);
        let end = Vec2::ZERO.clamp(area.min, area.max);
        let leader = (end.length() > sighting.label.radius() + LONGEST_GAP).then_some(end);
        return Some(Spot { corner: offset - size / 2.0, leader });
    }
    if sighting.is_milestone() {
        let spot = Spot { corner: -size / 2.0, leader: None };
        return is_free(sighting, spot, obstacles, manner, slack).then_some(spot);
    }
    // A raised label stands high enough for its neighbours' to fit under it.
    let leaves_room = |spot: &Spot| {
        let Area { min, max } = spot.area(sighting, manner).grown(0.3 * em + 2.0);
        let is_under = |other: &&&Sighting<'_>| {
            (min.x..max.x).contains(&other.anchor.x)
                && (other.anchor.y - sighting.anchor.y).abs() < 60.0
        };
        let tiers =
            || later.iter().take(MOST_RIVALS).filter(is_under).take(MOST_UNDER).count() as f32;
        manner == Manner::Beside
            || sighting.anchor.y - max.y > tiers() * (size.y + 0.72 * em) + 20.0
    };
    let mut best: Option<(usize, Spot)> = None;
    for spot in spots(sighting, size, em, manner)
        .filter(|spot| is_free(sighting, *spot, obstacles, manner, slack))
    {
        let ink = obstacles.ink_in(spot.area(sighting, manner).grown(1.0));
        let crosses_ink =
            spot.leader_steps(sighting).skip(2).any(|step| obstacles.ink_in(step) > 0);
        let cost = 3 * ink + 2 * usize::from(crosses_ink) + usize::from(!leaves_room(&spot));
        if cost == 0 {
            return Some(spot);
        }
        best = best.filter(|(least, _)| *least <= cost).or(Some((cost, spot)));
    }
    best.map(|(_, spot)| spot)
}

/// With a negative `slack`, it may overlap others by that much.
pub fn is_free(
    sighting: &Sighting<'_>,
    spot: Spot,
    obstacles: &Obstacles,
    manner: Manner,
    slack: f32,
) -> bool {
    let (area, em) = (spot.area(sighting, manner), sighting.label.shaped(manner).em);
    let room = area.grown(0.15 * em + slack);
    let is_other = |marker: &&Area| marker.centre().distance(sighting.anchor) > 0.5;
    let gap = area.distance_to(sighting.anchor);
    let is_nearer = |marker: &Area| area.distance_to(marker.centre()) <= gap + slack;
    let is_mistakable =
        || obstacles.markers.near(area.grown(gap + slack.max(0.0))).filter(is_other).any(is_nearer);
    sighting.label.offset.is_some()
        || obstacles.within.holds(&room)
            && !obstacles.markers.near(room).any(|marker| is_other(&marker))
            && !obstacles.taken.overlaps(room)
            && (spot.leader.is_some() || sighting.is_milestone() || !is_mistakable())
            && !spot
                .leader_steps(sighting)
                .any(|step| obstacles.taken.overlaps(step.grown(slack.min(0.0))))
}

pub fn take(sighting: &Sighting<'_>, spot: Spot, obstacles: &mut Obstacles, manner: Manner) {
    let margin =
        if sighting.is_milestone() { 5.0 } else { 0.25 * sighting.label.shaped(manner).em };
    obstacles.taken.add(spot.area(sighting, manner).grown(margin));
    spot.leader_steps(sighting).for_each(|step| obstacles.taken.add(step));
}

/// For text of `size`, from the best to the worst.
fn spots(
    sighting: &Sighting<'_>,
    size: Vec2,
    em: f32,
    manner: Manner,
) -> impl Iterator<Item = Spot> {
    let radius = sighting.label.radius();
    let around = move |leader: Option<f32>| {
        SIDES.map(Vec2::from).map(|side| {
            let end = side.normalize() * (radius + leader.unwrap_or(GAP));
            let margin = if leader.is_some() { 0.25 * em } else { 0.1 * em };
            Spot {
                corner: end + side * margin + (side - 1.0) * size / 2.0,
                leader: leader.map(|_| end),
            }
        })
    };
    let raised = (0..8_u8).filter(move |_| manner == Manner::Raised).flat_map(move |tier| {
        let end = Vec2::NEG_Y * (30.0 + (size.y + 0.72 * em) * f32::from(tier));
        [0.5, 0.04, 0.96].map(|share| Spot {
            corner: end - Vec2::new(share * size.x, size.y + 0.4 * em),
            leader: Some(end),
        })
    });
    raised.chain([None].into_iter().chain(LEADERS.map(Some)).flat_map(around))
}
