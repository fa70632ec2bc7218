//! Traces lines of equal value through a lattice, by marching squares.

use std::collections::{BTreeMap, HashMap};

use glam::{UVec2, Vec2};
use rayon::prelude::*;

/// Values at the corners of even cells of the page, row by row. NaN is none.
pub struct Lattice {
    pub size: UVec2,
    pub origin: Vec2,
    pub step: Vec2,
    pub values: Vec<f32>,
}

/// A cell's edge: twice the index of its first corner, and one more if it runs down.
type Edge = u32;

impl Lattice {
    /// The lines at each whole multiple of `interval`, by that multiple. `has_room` is given the multiple
    /// and the units of the page from one line to the next, and says whether to draw it there.
    pub fn isolines(
        &self,
        interval: f64,
        has_room: impl Fn(i64, f32) -> bool + Sync,
    ) -> BTreeMap<i64, Vec<Vec<Vec2>>> {
        let row = |row: u32| {
            let mut links = Vec::new();
            (0..self.size.x - 1).for_each(|column| {
                self.link(row * self.size.x + column, interval, &has_room, &mut links)
            });
            links
        };
        let mut by_level = BTreeMap::<i64, Vec<[Edge; 2]>>::new();
        for (level, link) in
            Vec::from_par_iter((0..self.size.y - 1).into_par_iter().map(row)).into_iter().flatten()
        {
            by_level.entry(level).or_default().push(link);
        }
        let lines = |(level, links): (i64, Vec<[Edge; 2]>)| {
            let on_page = |chain: Vec<Edge>| {
                chain.iter().map(|edge| self.crossing(*edge, level as f64 * interval)).collect()
            };
            (level, chains(&links).into_iter().map(on_page).collect())
        };
        by_level.into_par_iter().map(lines).collect()
    }

    /// Adds the pieces of line in the cell whose first corner is `index`. Each has the higher ground on one
    /// same side, so that they join head to tail.
    fn link(
        &self,
        index: u32,
        interval: f64,
        has_room: &impl Fn(i64, f32) -> bool,
        links: &mut Vec<(i64, [Edge; 2])>,
    ) {
        /// No line is drawn in a cell that more cross.
        const MOST_LINES: i64 = 16;
        let below = index + self.size.x;
        let corners = [index, index + 1, below + 1, below]
            .map(|at| f64::from(self.values[at as usize]) / interval);
        let least = corners.into_iter().fold(f64::MAX, f64::min).floor() as i64;
        let most = corners.into_iter().fold(f64::MIN, f64::max).floor() as i64;
        if least == most
            || most.saturating_sub(least) > MOST_LINES
            || corners.iter().any(|own| own.is_nan())
        {
            return;
        }
        let [first, second, third, fourth] = corners.map(|own| own as f32);
        let slope = Vec2::new(second + third - first - fourth, third + fourth - first - second)
            / (2.0 * self.step);
        // Clockwise from the top.
        let edges = [2 * index, 2 * (index + 1) + 1, 2 * below, 2 * index + 1];
        for level in (least + 1..=most).filter(|level| has_room(*level, slope.length_recip())) {
            let is_high = |corner: usize| corners[corner % 4] >= level as f64;
            for side in (0..4).filter(|side| !is_high(*side) && is_high(side + 1)) {
                let exit = (side + 1..side + 4).find(|next| is_high(*next) && !is_high(next + 1));
                links.extend(exit.map(|exit| (level, [edges[side], edges[exit % 4]])));
            }
        }
    }

    fn crossing(&self, edge: Edge, value: f64) -> Vec2 {
        let (index, is_down) = (edge / 2, edge % 2 == 1);
        let (next, way) =
            if is_down { (index + self.size.x, Vec2::Y) } else { (index + 1, Vec2::X) };
        let [from, to] = [index, next].map(|at| f64::from(self.values[at as usize]));
        let corner = UVec2::new(index % self.size.x, index / self.size.x).as_vec2();
        self.origin + (corner + way * ((value - from) / (to - from)) as f32) * self.step
    }
}

/// Open ones from their starts, and then the closed ones.
fn chains(links: &[[Edge; 2]]) -> Vec<Vec<Edge>> {
    let mut next: HashMap<Edge, Edge> = links.iter().map(|&[from, to]| (from, to)).collect();
    let mut ends = Vec::from_iter(links.iter().map(|link| link[1]));
    ends.sort_unstable();
    let starts = links.iter().map(|link| link[0]);
    let open = starts.clone().filter(|start| ends.binary_search(start).is_err());
    let chain =
        |start: Edge| Vec::from_iter(std::iter::successors(Some(start), |edge| next.remove(edge)));
    open.chain(starts).map(chain).filter(|chain| chain.len() > 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cone_has_closed_rings_of_the_right_size() {
        let radius = |at: Vec2| at.distance(Vec2::splat(20.3));
        let values = (0..41 * 41)
            .map(|index| radius(UVec2::new(index % 41, index / 41).as_vec2()))
            .collect();
        let lattice =
            Lattice { size: UVec2::splat(41), origin: Vec2::ZERO, step: Vec2::ONE, values };
        let lines = lattice.isolines(6.0, |_, apart| (apart - 6.0).abs() < 0.1);
        for level in 1..=3 {
            let [ring] = &lines[&level][..] else { panic!("{level} is in pieces") };
            assert_eq!(ring.first(), ring.last());
            assert!(ring.iter().all(|at| (radius(*at) - 6.0 * level as f32).abs() < 0.03));
        }
        assert_eq!(lines[&4].len(), 4);
    }
}
