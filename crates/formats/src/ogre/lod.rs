//! Ogre's levels of detail: which samples each adds, and how far each strays from the next.

use glam::UVec2;
use rayon::prelude::*;

use super::OgrePage;

/// Ogre makes each level's error at least this many times the finer one's.
const ERROR_GROWTH: f32 = 1.05;

/// The levels of a page that has no fault. Level 0 is the finest, and vertices are Ogre's (x, y),
/// counted from the south-west.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    side: u32,
    pub count: u32,
    /// How many of them a leaf of the quadtree draws.
    in_leaf: u32,
    leaf_cells: u32,
}

impl Levels {
    pub fn of(page: &OgrePage) -> Self {
        let down_from = |side: u32| ((side - 1) / (page.min_batch - 1)).ilog2() + 1;
        Self {
            side: page.side,
            count: down_from(page.side),
            in_leaf: down_from(page.max_batch),
            leaf_cells: page.max_batch.min(page.side) - 1,
        }
    }

    /// Into heights that run from the north.
    fn index(self, vertex: UVec2) -> usize {
        (self.side - 1 - vertex.y) as usize * self.side as usize + vertex.x as usize
    }

    /// How many samples `level` has that no coarser one does.
    pub fn added_count(self, level: u32) -> u64 {
        let all = |level: u32| u64::from(((self.side - 1) >> level) + 1).pow(2);
        all(level) - if level + 1 < self.count { all(level + 1) } else { 0 }
    }

    fn added_vertices(self, level: u32) -> impl Iterator<Item = UVec2> {
        let line = move || (0..self.side).step_by(1 << level);
        let is_new = move |at: &UVec2| level + 1 == self.count || (at.x | at.y) >> level & 1 == 1;
        line().flat_map(move |y| line().map(move |x| UVec2::new(x, y))).filter(is_new)
    }

    /// The indices of those samples, in stored order.
    pub fn added(self, level: u32) -> impl Iterator<Item = usize> {
        self.added_vertices(level).map(move |vertex| self.index(vertex))
    }

    /// For each of the same, how far it rises to meet the next coarser level.
    pub fn deltas(self, heights: &[f32], level: u32) -> impl Iterator<Item = f32> {
        self.added_vertices(level).map(move |vertex| self.rise(heights, vertex, level))
    }

    /// From a vertex up to the surface of the level after `level`. Ogre leaves out the last row and
    /// column.
    fn rise(self, heights: &[f32], vertex: UVec2, level: u32) -> f32 {
        if level + 1 >= self.count || vertex.max_element() == self.side - 1 {
            return 0.0;
        }
        let cell = vertex >> (level + 1);
        let height = |at: UVec2| f64::from(heights[self.index(at)]);
        // The diagonal of an odd row is that of an even one, mirrored.
        let is_odd = cell.y & 1;
        let corner = |x: u32, y: u32| height((cell + UVec2::new(x ^ is_odd, y)) << (level + 1));
        let part = vertex.as_dvec2() / f64::from(2 << level) - cell.as_dvec2();
        let (x, y) = ((f64::from(is_odd) - part.x).abs(), part.y);
        let middle = if x > y { corner(1, 0) } else { corner(0, 1) };
        let surface =
            corner(0, 0) * (1.0 - x.max(y)) + middle * (x - y).abs() + corner(1, 1) * x.min(y);
        (surface - height(vertex)) as f32
    }

    /// How many errors the quadtree has.
    pub fn error_count(self) -> u64 {
        let leaves = u64::from((self.side - 1) / self.leaf_cells).pow(2);
        leaves * u64::from(self.in_leaf) + (leaves - 1) / 3
    }

    /// The quadtree's errors, depth first.
    pub fn errors(self, heights: &[f32]) -> Vec<f32> {
        self.node_errors(heights, UVec2::ZERO, self.side - 1)
    }

    fn node_errors(self, heights: &[f32], corner: UVec2, cells: u32) -> Vec<f32> {
        let error = |level: u32, finer: f32| {
            let row = |y| (0..=cells).map(move |x| corner + UVec2::new(x, y));
            let rises = (0..=cells).flat_map(row).map(|at| self.rise(heights, at, level));
            rises.fold(finer * ERROR_GROWTH, f32::max)
        };
        if cells == self.leaf_cells {
            let next = |finer: &mut f32, level| {
                *finer = error(level, *finer);
                Some(*finer)
            };
            return (0..self.in_leaf).scan(0.0, next).collect();
        }
        let half = cells / 2;
        let children: Vec<Vec<f32>> = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
            .par_iter()
            .map(|&child| self.node_errors(heights, corner + child * half, half))
            .collect();
        let finer = children.iter().flatten().copied().fold(0.0, f32::max);
        let level = self.in_leaf - 1 + (cells / self.leaf_cells).ilog2();
        [error(level, finer)].into_iter().chain(children.into_iter().flatten()).collect()
    }
}
