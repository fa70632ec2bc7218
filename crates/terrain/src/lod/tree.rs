//! Where the quadtree's nodes lie.

use glam::{DVec2, UVec2};

use crate::{Bounds, LodNode, TileLayout};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct NodeId {
    pub level: u32,
    pub at: UVec2,
}

impl TileLayout {
    pub(super) fn root_node(&self) -> NodeId {
        let span = self.grid.cells().max_element().max(self.batches.extent(0));
        let level = span.div_ceil(self.batches.smallest() - 1).next_power_of_two().ilog2();
        NodeId { level, at: UVec2::ZERO }
    }

    /// One child while the batch can still grow, then up to four. `id` is not a leaf.
    pub(super) fn child_nodes(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        self.children_from(id, DVec2::ZERO)
    }

    /// The same, in an order in which any ray from `eye`, in grid samples, reaches them.
    pub(super) fn children_from(
        &self,
        id: NodeId,
        eye: DVec2,
    ) -> impl Iterator<Item = NodeId> + use<> {
        let level = id.level - 1;
        let extent = self.batches.extent(level);
        let split = self.batches.extent(id.level) / extent;
        let size = self.grid.cells().map(|cells| cells.div_ceil(extent));
        let is_beyond = eye.cmpgt((self.node_origin(id) + extent).as_dvec2());
        let nearest = if split == 2 { is_beyond.bitmask() } else { 0 };
        (0..split * split)
            .map(move |index| index ^ nearest)
            .map(move |index| id.at * split + UVec2::new(index % split, index / split))
            .filter(move |at| at.cmplt(size).all())
            .map(move |at| NodeId { level, at })
    }

    pub(super) fn node_origin(&self, id: NodeId) -> UVec2 {
        id.at * self.batches.extent(id.level)
    }

    pub(super) fn node_bounds(&self, id: NodeId, node: LodNode) -> Bounds {
        let first = self.node_origin(id);
        let last = (first + self.batches.extent(id.level)).min(self.grid.cells());
        Bounds {
            min: self.grid.point_of(first, node.lowest),
            max: self.grid.point_of(last, node.highest),
        }
    }
}
