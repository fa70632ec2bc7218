//! The part of the quadtree that one tile carries.
//!
//! A tile has the nodes of its own level and of the eight above, whose vertices are all among its
//! samples. So a full-detail tile measures those errors exactly, and each parent merges its
//! children's and adds one level. Of a node larger than itself, a tile describes its own share.

use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

use super::gaps::Gauge;
use crate::error::{Error, require};
use crate::tile_id::TILE_CELLS;
use crate::{BatchSizes, TileId, TileLayout};

/// A parent's error is raised to at least this many times its children's, which leaves every
/// level a stretch of distance to morph over.
const MIN_ERROR_GROWTH: f32 = 1.1;
/// Of rough ground, a level's error is about this share of the next one's.
const FINER_SHARE: f32 = 0.6;
/// Levels above its own that a tile has nodes for.
const LEVELS_ABOVE: u32 = TILE_CELLS.ilog2();

/// What selection knows of a square of ground, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LodNode {
    /// No full-detail sample is lower.
    pub lowest: f32,
    /// None is higher.
    pub highest: f32,
    /// At least the greatest vertical gap between its level's mesh and the full-detail surface.
    pub error: f32,
}

impl LodNode {
    const OFF_GRID: Self = Self { lowest: f32::MAX, highest: f32::MIN, error: 0.0 };

    /// Whether it has no ground at all: it is off the grid, or in the gaps of a sparse terrain.
    pub fn is_empty(self) -> bool {
        self.lowest > self.highest
    }

    fn include(&mut self, other: Self, growth: f32) {
        self.lowest = self.lowest.min(other.lowest);
        self.highest = self.highest.max(other.highest);
        self.error = self.error.max(other.error * growth);
    }
}

/// The LOD nodes of one tile; see [`Tile::nodes`](crate::Tile::nodes).
#[derive(Debug, Clone, PartialEq)]
pub struct TileNodes {
    tile: TileId,
    batches: BatchSizes,
    nodes: Vec<LodNode>,
    covers_holes: bool,
    is_estimate: bool,
}

impl TileNodes {
    fn blank(layout: &TileLayout, tile: TileId) -> Self {
        let (batches, nodes) = (layout.batches, Vec::new());
        let mut blank = Self { tile, batches, nodes, covers_holes: false, is_estimate: false };
        blank.nodes = vec![LodNode::OFF_GRID; blank.places(blank.top()).end];
        blank
    }

    /// Of a tile that has nothing to draw.
    pub(crate) fn empty(layout: &TileLayout, tile: TileId) -> Self {
        Self { covers_holes: true, ..Self::blank(layout, tile) }
    }

    /// Of a full-detail tile.
    pub(crate) fn measured(
        layout: &TileLayout,
        tile: TileId,
        heights: &[f32],
        holes: bool,
    ) -> Self {
        Self {
            covers_holes: holes,
            is_estimate: false,
            ..Self::estimated(layout, tile, heights, 0.0)
        }
    }

    /// Of a tile whose own triangles are within `residual` metres of the full-detail surface.
    pub(crate) fn estimated(
        layout: &TileLayout,
        tile: TileId,
        heights: &[f32],
        residual: f32,
    ) -> Self {
        let mut own = Self { is_estimate: true, ..Self::blank(layout, tile) };
        let gauge = Gauge { heights, last: layout.cells_of(tile) };
        let (span, places) = (own.span(tile.level), own.places(tile.level));
        gauge.ranges(span, &mut own.nodes[places.clone()]);
        for node in own.nodes[places].iter_mut().filter(|node| !node.is_empty()) {
            node.lowest -= residual;
            node.highest += residual;
            node.error = residual;
        }
        for level in tile.level + 1..=own.top() {
            own.add_level(&gauge, level, residual);
        }
        own
    }

    /// Of a tile whose finer detail is taken to be like its own, and to keep from `lowest` to `highest` metres.
    pub(crate) fn extrapolated(
        layout: &TileLayout,
        tile: TileId,
        heights: &[f32],
        [lowest, highest]: [f32; 2],
    ) -> Self {
        let mut own = Self::estimated(layout, tile, heights, 0.0);
        let level = tile.level;
        for (place, origin) in own.places(level).zip(own.origins(level)) {
            let (residual, node) =
                (FINER_SHARE * own.get(level + 1, origin).error, &mut own.nodes[place]);
            if !node.is_empty() {
                node.lowest = (node.lowest - residual).max(lowest.min(node.lowest));
                node.highest = (node.highest + residual).min(highest.max(node.highest));
                node.error = residual;
            }
        }
        for level in level + 1..=own.top() {
            own.include_finer(level);
        }
        own
    }

    pub(crate) fn over_holes(self, covers_holes: bool) -> Self {
        Self { covers_holes, ..self }
    }

    /// Of a tile above level 0.
    pub(crate) fn merged(
        layout: &TileLayout,
        tile: TileId,
        heights: &[f32],
        children: &[Arc<Self>],
    ) -> Self {
        let mut own = Self::blank(layout, tile);
        for child in children {
            own.covers_holes |= child.covers_holes;
            own.is_estimate |= child.is_estimate;
            for level in tile.level..own.top() {
                own.include(level, child);
            }
        }
        // The mesh of the last level strays from this tile's, and that from the full surface.
        let finest = &own.nodes[own.places(tile.level)];
        let residual = finest.iter().map(|node| node.error).fold(0.0, f32::max);
        own.add_level(&Gauge { heights, last: layout.cells_of(tile) }, own.top(), residual);
        own
    }

    /// What can be said of `tile` from this, its parent's nodes, alone.
    pub(crate) fn inherited(&self, layout: &TileLayout, tile: TileId) -> Self {
        let mut child = Self { covers_holes: self.covers_holes, ..Self::blank(layout, tile) };
        for level in tile.level..=child.top() {
            for (place, origin) in child.places(level).zip(child.origins(level)) {
                let mut node = self.get(level.max(self.tile.level), origin);
                if level < self.tile.level {
                    node.error = if level == 0 { 0.0 } else { node.error / MIN_ERROR_GROWTH };
                }
                child.nodes[place] = node;
            }
        }
        child
    }

    pub(crate) fn restored(
        layout: &TileLayout,
        tile: TileId,
        nodes: Vec<LodNode>,
        covers_holes: bool,
        is_estimate: bool,
    ) -> Result<Self, Error> {
        let blank = Self::blank(layout, tile);
        require(nodes.len() == blank.nodes.len(), "nodes", "as many as the batch sizes give")?;
        Ok(Self { nodes, covers_holes, is_estimate, ..blank })
    }

    pub(crate) fn suit(&self, layout: &TileLayout) -> bool {
        self.batches == layout.batches && layout.contains(self.tile)
    }

    pub(crate) fn all(&self) -> &[LodNode] {
        &self.nodes
    }

    pub(crate) fn covers_holes(&self) -> bool {
        self.covers_holes
    }

    pub(crate) fn is_estimate(&self) -> bool {
        self.is_estimate
    }

    /// The node that describes all of the tile.
    pub fn whole(&self) -> LodNode {
        self.get(self.top(), self.tile.origin())
    }

    /// The node of `level` whose square holds the cell at grid sample `at`.
    pub(crate) fn get(&self, level: u32, at: UVec2) -> LodNode {
        self.nodes[self.places(level).start + self.offset(self.span(level), at)]
    }

    fn add_level(&mut self, gauge: &Gauge<'_>, level: u32, residual: f32) {
        self.include_finer(level);
        let (span, places) = (self.span(level), self.places(level));
        gauge.gaps(span, 1 << (level - self.tile.level), residual, &mut self.nodes[places]);
    }

    fn include_finer(&mut self, level: u32) {
        let (span, places) = (self.span(level), self.places(level));
        for (finer, origin) in self.places(level - 1).zip(self.origins(level - 1)) {
            let (place, finer) = (places.start + self.offset(span, origin), self.nodes[finer]);
            self.nodes[place].include(finer, MIN_ERROR_GROWTH);
        }
    }

    fn include(&mut self, level: u32, child: &Self) {
        let (span, start) = (self.span(level), self.places(level).start);
        for (&node, origin) in child.nodes[child.places(level)].iter().zip(child.origins(level)) {
            let place = start + self.offset(span, origin);
            self.nodes[place].include(node, 1.0);
        }
    }

    fn top(&self) -> u32 {
        self.tile.level + LEVELS_ABOVE
    }

    /// Cells of the tile on a side of one node of `level`.
    fn span(&self, level: u32) -> u32 {
        (self.batches.extent(level) >> self.tile.level).min(TILE_CELLS)
    }

    /// Where `level` lies in `nodes`.
    fn places(&self, level: u32) -> Range<usize> {
        let count = |level: u32| (TILE_CELLS / self.span(level)).pow(2) as usize;
        let start = (self.tile.level..level).map(count).sum();
        start..start + count(level)
    }

    fn offset(&self, span: u32, sample: UVec2) -> usize {
        let at = ((sample - self.tile.origin()) >> self.tile.level) / span;
        (at.y * (TILE_CELLS / span) + at.x) as usize
    }

    /// The grid sample at the north-west corner of each node of `level`.
    fn origins(&self, level: u32) -> impl Iterator<Item = UVec2> + use<> {
        let (tile, span) = (self.tile, self.span(level));
        let side = TILE_CELLS / span;
        (0..side * side).map(move |index| {
            tile.origin() + ((UVec2::new(index % side, index / side) * span) << tile.level)
        })
    }
}
