//! Finds the edges of a long line that lie near a place, in time that grows with their logarithm.

use glam::DVec2;

use crate::spline::approach;

/// Edges in a leaf.
const LEAF: usize = 8;

/// A binary tree of boxes over a line's edges, in their order. Edges that follow each other lie
/// together, so nothing needs sorting.
#[derive(Debug, PartialEq)]
pub struct EdgeTree {
    corners: Vec<DVec2>,
    /// The least and the greatest corner under each node. The root is 1, and the children of `n` are
    /// `2n` and `2n + 1`. The second half are the leaves.
    boxes: Vec<[DVec2; 2]>,
}

impl EdgeTree {
    /// A ring must end where it begins.
    pub fn new(corners: Vec<DVec2>) -> Self {
        let leaves = corners.len().div_ceil(LEAF).next_power_of_two();
        let empty = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        let mut tree = Self { corners, boxes: vec![empty; 2 * leaves] };
        let join = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| [a.min(c), b.max(d)];
        for node in (1..2 * leaves).rev() {
            tree.boxes[node] = match tree.leaf(node) {
                Some(corners) => corners.iter().map(|corner| [*corner; 2]).fold(empty, join),
                None => join(tree.boxes[2 * node], tree.boxes[2 * node + 1]),
            };
        }
        tree
    }

    /// The distance from `position` to the nearest edge, or `limit` if that is less.
    pub fn distance(&self, position: DVec2, limit: f64) -> f64 {
        self.nearest(1, position, limit * limit).sqrt()
    }

    /// Whether the line, which is a ring, goes round `position` an odd number of times.
    pub fn encloses(&self, position: DVec2) -> bool {
        self.is_crossed(1, position)
    }

    /// The corners of its edges, if `node` is a leaf.
    fn leaf(&self, node: usize) -> Option<&[DVec2]> {
        let first = node.checked_sub(self.boxes.len() / 2)? * LEAF;
        let end = (first + LEAF + 1).min(self.corners.len());
        Some(self.corners.get(first..end).unwrap_or_default())
    }

    /// A squared distance, as `best` is.
    fn nearest(&self, node: usize, position: DVec2, best: f64) -> f64 {
        if let Some(corners) = self.leaf(node) {
            let squares = corners.windows(2).map(|ends| approach(ends[0], ends[1], position).1);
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

    /// Whether a ray eastwards from `position` crosses an odd number of the edges under `node`.
    fn is_crossed(&self, node: usize, position: DVec2) -> bool {
        let [min, max] = self.boxes[node];
        if position.y < min.y || position.y >= max.y || position.x > max.x {
            return false;
        }
        let Some(corners) = self.leaf(node) else {
            return self.is_crossed(2 * node, position) ^ self.is_crossed(2 * node + 1, position);
        };
        corners.windows(2).filter(|ends| crosses(ends[0], ends[1], position)).count() % 2 == 1
    }
}

/// Whether a ray eastwards from `position` crosses the edge.
pub fn crosses(from: DVec2, to: DVec2, position: DVec2) -> bool {
    let (side, offset) = (to - from, position - from);
    let straddles = (from.y > position.y) != (to.y > position.y);
    straddles && offset.x < side.x * offset.y / side.y
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outline;

    #[test]
    fn it_agrees_with_a_visit_to_every_edge() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || (DVec2::new(random.f64(), random.f64()) * 40.0).round() * 2.5;
        for count in [3, 8, 9, 64, 300] {
            let corners = Vec::from_iter((0..count).map(|_| point()));
            let tree = EdgeTree::new([&corners[..], &corners[..1]].concat());
            let polygon = Outline::Polygon(corners);
            for at in (0..500).map(|_| point() + DVec2::X * 0.1) {
                let exact = polygon.distance_to(at);
                assert_eq!(tree.distance(at, 8.0), exact.abs().min(8.0));
                assert_eq!(tree.encloses(at), exact.is_sign_negative());
            }
        }
    }
}
