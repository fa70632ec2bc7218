//! Measures each node's height range and error.

use glam::UVec2;
use rayon::prelude::*;

use crate::{BatchSizes, Bounds, Grid, Heightfield, Surface};

/// A parent's error is raised to at least this many times its children's, which leaves every
/// level a stretch of distance to morph over.
const MIN_ERROR_GROWTH: f32 = 1.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct NodeId {
    pub level: u32,
    pub at: UVec2,
}

#[derive(Debug, Clone, Copy)]
struct Node {
    lowest: f32,
    highest: f32,
    /// At least the greatest vertical gap to the full-detail surface, in metres.
    error: f32,
}

#[derive(Debug, Clone)]
pub(crate) struct Quadtree {
    pub(super) grid: Grid,
    batches: BatchSizes,
    levels: Vec<Vec<Node>>,
}

impl Quadtree {
    pub fn new(field: &Heightfield, batches: BatchSizes) -> Self {
        let grid = field.grid();
        let mut tree = Self { grid, batches, levels: Vec::new() };
        let span = grid.cells().max_element().max(batches.extent(0));
        let top = span.div_ceil(batches.smallest() - 1).next_power_of_two().ilog2();
        for level in 0..=top {
            let size = tree.size(level);
            let nodes = (0..size.element_product())
                .into_par_iter()
                .map(|index| {
                    let at = UVec2::new(index % size.x, index / size.x);
                    tree.measure(field, NodeId { level, at })
                })
                .collect();
            tree.levels.push(nodes);
        }
        tree
    }

    pub fn batches(&self) -> BatchSizes {
        self.batches
    }

    pub fn bounds(&self) -> Bounds {
        self.node_bounds(self.root())
    }

    pub(super) fn root(&self) -> NodeId {
        NodeId { level: self.levels.len() as u32 - 1, at: UVec2::ZERO }
    }

    /// One child while the batch can still grow, then up to four. `id` is not a leaf.
    pub(super) fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        let level = id.level - 1;
        let split = self.batches.extent(id.level) / self.batches.extent(level);
        let size = self.size(level);
        (0..split * split)
            .map(move |index| id.at * split + UVec2::new(index % split, index / split))
            .filter(move |at| at.cmplt(size).all())
            .map(move |at| NodeId { level, at })
    }

    pub(super) fn origin(&self, id: NodeId) -> UVec2 {
        id.at * self.batches.extent(id.level)
    }

    pub(super) fn error(&self, id: NodeId) -> f64 {
        f64::from(self.node(id).error)
    }

    pub(super) fn node_bounds(&self, id: NodeId) -> Bounds {
        let node = self.node(id);

        Bounds {
            min: self.grid.point_of(self.origin(id), node.lowest),
            max: self.grid.point_of(self.last_sample(id), node.highest),
        }
    }

    fn last_sample(&self, id: NodeId) -> UVec2 {
        (self.origin(id) + self.batches.extent(id.level)).min(self.grid.cells())
    }

    fn size(&self, level: u32) -> UVec2 {
        let extent = self.batches.extent(level);
        self.grid.cells().map(|cells| cells.div_ceil(extent))
    }

    fn node(&self, id: NodeId) -> Node {
        self.levels[id.level as usize][(id.at.y * self.size(id.level).x + id.at.x) as usize]
    }

    fn measure(&self, field: &Heightfield, id: NodeId) -> Node {
        let (first, last) = (self.origin(id), self.last_sample(id));
        let mut node = Node { lowest: f32::MAX, highest: f32::MIN, error: 0.0 };
        if id.level == 0 {
            for row in first.y..=last.y {
                for &height in &field.row(row as usize)[first.x as usize..=last.x as usize] {
                    node.lowest = node.lowest.min(height);
                    node.highest = node.highest.max(height);
                }
            }
            return node;
        }
        node.error = greatest_gap(field, first, last, 1 << id.level);
        for child in self.children(id).map(|child| self.node(child)) {
            node.lowest = node.lowest.min(child.lowest);
            node.highest = node.highest.max(child.highest);
            node.error = node.error.max(child.error * MIN_ERROR_GROWTH);
        }
        node
    }
}

/// The greatest gap between the samples from `first` to `last` and a mesh of every `stride`-th.
fn greatest_gap(field: &Heightfield, first: UVec2, last: UVec2, stride: u32) -> f32 {
    let per_sample = 1.0 / stride as f32;
    // Non-negative floats order as their bits do, and an integer maximum vectorises.
    let mut greatest = 0_u32;
    for north in (first.y..last.y).step_by(stride as usize) {
        let corners = |column: u32| {
            [north, north + stride].map(|row| field.extended(i64::from(column), i64::from(row)))
        };
        let [mut nw, mut sw] = corners(first.x);
        for west in (first.x..last.x).step_by(stride as usize) {
            let [ne, se] = corners(west + stride);
            let columns = west as usize..=(west + stride).min(last.x) as usize;
            let twist = nw + se - ne - sw;
            for row in north..=(north + stride).min(last.y) {
                let v = (row - north) as f32 * per_sample;
                let row_start = nw + (sw - nw) * v;
                for (step, height) in field.row(row as usize)[columns.clone()].iter().enumerate() {
                    let u = step as i32 as f32 * per_sample;
                    let mesh = row_start + (ne - nw) * u + twist * (u + v - 1.0).max(0.0);
                    greatest = greatest.max((mesh - height).abs().to_bits());
                }
            }
            [nw, sw] = [ne, se];
        }
    }
    f32::from_bits(greatest)
}
