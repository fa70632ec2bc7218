//! Moves a drawn line into the valley that it was meant for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};

use crate::Surface;
use crate::thread::{Knot, respaced, smooth};

/// As shares of the line's length: how far it may stray, and how far its ends may move.
const STRAY: f64 = 0.2;
const END_STRAY: f64 = 0.06;
/// The most nodes that are searched along the line.
const MOST_STEPS: f64 = 400.0;
/// What a metre costs on the highest ground across the corridor, and a metre of climb, against 1 on
/// the lowest.
const HIGH_COST: f64 = 30.0;
const CLIMB_COST: f64 = 40.0;

/// The lowest way near `points`, which climbs as little as it can. `width` is the river's, in metres.
pub(super) fn in_valley(points: &[DVec2], width: f64, ground: &impl Surface) -> Vec<DVec2> {
    let length: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let lattice = Lattice::round(points, length, ground);
    let ends = [points[0], points[points.len() - 1]]
        .map(|end| lattice.lowest_near(end, END_STRAY * length));
    let Some(way) =
        ends[0].zip(ends[1]).and_then(|(source, mouth)| lattice.cheapest_way(source, mouth))
    else {
        return points.to_vec();
    };
    let mut knots = Vec::from_iter(way.into_iter().map(|position| Knot {
        position,
        width,
        height: 0.0,
        freedom: 1.0,
    }));
    smooth(&mut knots, 3);
    let spacing = (3.0 * lattice.step).max(3.0 * width);
    respaced(&knots, |_| spacing).iter().map(|knot| knot.position).collect()
}

/// The ground within reach of a line.
struct Lattice {
    corner: DVec2,
    /// Metres between nodes.
    step: f64,
    size: IVec2,
    /// For each node within reach: its height, and the cost of a metre there.
    nodes: Vec<Option<(f64, f64)>>,
}

impl Lattice {
    fn round(points: &[DVec2], length: f64, ground: &impl Surface) -> Self {
        let (reach, all) = (STRAY * length, || points.iter().copied());
        let step = (length / MOST_STEPS).max(ground.grid().cell_size().max_element());
        let corner = all().fold(DVec2::MAX, DVec2::min) - reach;
        let size = ((all().fold(DVec2::MIN, DVec2::max) + reach - corner) / step).as_ivec2() + 1;
        let mut lattice = Self { corner, step, size, nodes: Vec::new() };
        let drawn = Vec::from_iter(all().map(|position| Knot {
            position,
            width: 0.0,
            height: 0.0,
            freedom: 0.0,
        }));
        let drawn = respaced(&drawn, |_| reach / 6.0);

        // Each node belongs to the nearest stretch of the line, and is judged against the others there.
        let place = |node: usize| {
            let position = lattice.position_of(node);
            let distances = drawn.iter().map(|knot| knot.position.distance(position)).enumerate();
            let (stretch, distance) = distances.min_by(|one, other| one.1.total_cmp(&other.1))?;
            (distance <= reach).then_some(())?;
            Some((stretch, distance / reach, ground.height_at(position)?))
        };
        let places = Vec::from_iter((0..size.element_product() as usize).map(place));
        let mut ranges = vec![[f64::MAX, f64::MIN]; drawn.len()];
        for &(stretch, _, height) in places.iter().flatten() {
            ranges[stretch] = [ranges[stretch][0].min(height), ranges[stretch][1].max(height)];
        }
        let node = |(stretch, stray, height): (usize, f64, f64)| {
            let [lowest, highest] = ranges[stretch];
            (
                height,
                1.0 + 3.0 * stray * stray
                    + HIGH_COST * (height - lowest) / (highest - lowest + step * 0.1),
            )
        };
        lattice.nodes = places.into_iter().map(|place| place.map(node)).collect();
        lattice
    }

    fn place_of(&self, node: usize) -> IVec2 {
        IVec2::new(node as i32 % self.size.x, node as i32 / self.size.x)
    }

    fn position_of(&self, node: usize) -> DVec2 {
        self.corner + self.place_of(node).as_dvec2() * self.step
    }

    /// Of equally low ones, the nearest.
    fn lowest_near(&self, position: DVec2, radius: f64) -> Option<usize> {
        let rank = |node: usize| {
            let distance = self.position_of(node).distance(position);
            (distance <= radius.max(self.step))
                .then_some((self.nodes[node]?.0 + 0.01 * distance, node))
        };
        (0..self.nodes.len())
            .filter_map(rank)
            .min_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, node)| node)
    }

    /// By Dijkstra's algorithm.
    fn cheapest_way(&self, source: usize, mouth: usize) -> Option<Vec<DVec2>> {
        let mut came_from = vec![None; self.nodes.len()];
        let mut queue = BinaryHeap::from([Reverse((0_u64, source, source))]);
        while came_from[mouth].is_none() {
            // The bits of a positive number are in its order.
            let Reverse((bits, node, before)) = queue.pop()?;
            if came_from[node].is_some() {
                continue;
            }
            came_from[node] = Some(before);
            let (height, _) = self.nodes[node]?;
            for way in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
                let place = self.place_of(node) + way;
                let is_inside = place.cmpge(IVec2::ZERO).all() && place.cmplt(self.size).all();
                let next = (place.y * self.size.x + place.x) as usize;
                if is_inside
                    && came_from[next].is_none()
                    && let Some((next_height, cost)) = self.nodes[next]
                {
                    let cost = cost * way.as_dvec2().length() * self.step
                        + CLIMB_COST * (next_height - height).max(0.0);
                    queue.push(Reverse(((f64::from_bits(bits) + cost).to_bits(), next, node)));
                }
            }
        }
        let nodes =
            std::iter::successors(Some(mouth), |&node| came_from[node].filter(|_| node != source));
        let mut way = Vec::from_iter(nodes.map(|node| self.position_of(node)));
        way.reverse();
        (way.len() > 1).then_some(way)
    }
}
