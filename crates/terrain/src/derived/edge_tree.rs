//! Finds the edges of long lines that lie near a place, in time that grows with their logarithm.

use glam::DVec2;

use crate::spline::approach;

/// Edges in a leaf.
const LEAF: usize = 8;

/// A binary tree of boxes over the edges of some figures, each a line or the rings of a polygon. Edges
/// that follow each other lie together, so only the figures need sorting.
#[derive(Debug, PartialEq)]
pub struct EdgeTree {
    edges: Vec<Edge>,
    /// The least and the greatest corner under each node. The root is 1, and the children of `n` are
    /// `2n` and `2n + 1`. The second half are the leaves.
    boxes: Vec<[DVec2; 2]>,
}

#[derive(Debug, PartialEq)]
struct Edge {
    ends: [DVec2; 2],
    figure: usize,
}

impl EdgeTree {
    /// Each of `figures` is the ends of its edges.
    pub fn new(mut figures: Vec<Vec<[DVec2; 2]>>) -> Self {
        figures.retain(|edges| !edges.is_empty());
        sort_by_place(&mut figures);
        let mut edges = Vec::new();
        for (figure, own) in figures.into_iter().enumerate() {
            edges.extend(own.into_iter().map(|ends| Edge { ends, figure }));
        }
        let leaves = edges.len().div_ceil(LEAF).next_power_of_two();
        let empty = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        let mut tree = Self { edges, boxes: vec![empty; 2 * leaves] };
        let join = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| [a.min(c), b.max(d)];
        for node in (1..2 * leaves).rev() {
            tree.boxes[node] = match tree.leaf(node) {
                Some(edges) => {
                    edges.iter().flat_map(|edge| edge.ends).map(|end| [end; 2]).fold(empty, join)
                }
                None => join(tree.boxes[2 * node], tree.boxes[2 * node + 1]),
            };
        }
        tree
    }

    /// The least and the greatest corner of all the edges.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.boxes[1]
    }

    /// The distance from `position` to the nearest edge, or `limit` if that is less.
    pub fn distance(&self, position: DVec2, limit: f64) -> f64 {
        self.nearest(1, position, limit * limit).sqrt()
    }

    /// Whether the rings of any one figure go round `position` an odd number of times.
    pub fn encloses(&self, position: DVec2) -> bool {
        // A figure's edges come together, so one that is left open when the next begins stays so.
        let mut open = None;
        self.visit_crossed(1, position, &mut |figure| match open {
            None => open = Some(figure),
            Some(own) if own == figure => open = None,
            Some(_) => {}
        });
        open.is_some()
    }

    /// Its edges, if `node` is a leaf.
    fn leaf(&self, node: usize) -> Option<&[Edge]> {
        let first = node.checked_sub(self.boxes.len() / 2)? * LEAF;
        let end = (first + LEAF).min(self.edges.len());
        Some(self.edges.get(first..end).unwrap_or_default())
    }

    /// A squared distance, as `best` is.
    fn nearest(&self, node: usize, position: DVec2, best: f64) -> f64 {
        if let Some(edges) = self.leaf(node) {
            let squares = edges.iter().map(|edge| approach(edge.ends[0], edge.ends[1], position).1);
            return squares.fold(best, f64::min);
        }
        let mut children = [2 * node, 2 * node + 1].map(|child| {
            let [min, max] = self.boxes[child];
            ((min - position).max(position - max).max(DVec2::ZERO).length_squared(), child)
        });
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        let visit = |best, (gap, child)| {
            if gap < best { self.nearest(child, position, best) } else { best }
        };
        children.into_iter().fold(best, visit)
    }

    /// Gives `visit` the figure of each edge under `node` that a ray eastwards from `position` crosses.
    fn visit_crossed(&self, node: usize, position: DVec2, visit: &mut impl FnMut(usize)) {
        let [min, max] = self.boxes[node];
        if position.y < min.y || position.y >= max.y || position.x > max.x {
            return;
        }
        let Some(edges) = self.leaf(node) else {
            self.visit_crossed(2 * node, position, visit);
            return self.visit_crossed(2 * node + 1, position, visit);
        };
        for edge in edges.iter().filter(|edge| crosses(edge.ends, position)) {
            visit(edge.figure);
        }
    }
}

/// Whether a ray eastwards from `position` crosses the edge.
fn crosses([from, to]: [DVec2; 2], position: DVec2) -> bool {
    let side = to - from;
    let offset = position - from;
    let straddles = (from.y > position.y) != (to.y > position.y);
    straddles && offset.x < side.x * offset.y / side.y
}

/// Orders them as the leaves of a k-d tree over their first corners.
fn sort_by_place(figures: &mut [Vec<[DVec2; 2]>]) {
    if figures.len() < 3 {
        return;
    }
    let corners = figures.iter().map(|edges| edges[0][0]);
    let size = corners.clone().fold(DVec2::MIN, DVec2::max) - corners.fold(DVec2::MAX, DVec2::min);
    let axis = usize::from(size.y > size.x);
    figures.sort_by(|one, other| one[0][0][axis].total_cmp(&other[0][0][axis]));
    let (first, second) = figures.split_at_mut(figures.len() / 2);
    sort_by_place(first);
    sort_by_place(second);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_visit_to_every_edge() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || (DVec2::new(random.f64(), random.f64()) * 40.0).round() * 2.5;
        for (figures, count) in [(1, 3), (1, 8), (1, 9), (1, 300), (2, 5), (9, 3)] {
            let figures = Vec::from_iter((0..figures).map(|_| {
                let corners = Vec::from_iter((0..count).map(|_| point()));
                Vec::from_iter((0..count).map(|at| [corners[at], corners[(at + 1) % count]]))
            }));
            let tree = EdgeTree::new(figures.clone());
            for at in (0..500).map(|_| point() + DVec2::X * 0.1) {
                let squares = figures.iter().flatten().map(|ends| approach(ends[0], ends[1], at).1);
                assert!(
                    (tree.distance(at, 8.0) - squares.fold(64.0, f64::min).sqrt()).abs() < 1e-12
                );
                let is_inside = |edges: &Vec<_>| {
                    edges.iter().filter(|ends| crosses(**ends, at)).count() % 2 == 1
                };
                assert_eq!(tree.encloses(at), figures.iter().any(is_inside));
            }
        }
    }
}
