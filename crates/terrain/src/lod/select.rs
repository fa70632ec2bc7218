//! Chooses the coarsest chunks whose error stays within a number of pixels.

use glam::{DVec2, DVec3};

use super::tree::{NodeId, Quadtree};
use crate::{Bounds, Chunk, Frustum, Tile, TileId, Viewpoint};

/// Children start to morph into their parent once this share of its error is allowed.
const MORPH_START: f64 = 0.6;
/// A chunk is shaded from one tile, so even a flat one splits before that tile's texels grow
/// past this many pixels.
const MAX_TEXEL_PIXELS: f64 = 1.5;

/// What a view asks of the terrain.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LodRequest {
    /// The camera, in the terrain's own coordinates.
    pub viewpoint: Viewpoint,
    /// Chunks outside it are left out. It does not affect the detail of the others.
    pub frustum: Frustum,
    /// No point in the picture is drawn further than this many pixels from where the full-detail
    /// surface would put it, morphing included. 0 asks for full detail.
    pub pixel_error: f64,
    /// Divides the error allowed: 2 is twice as fine, 0.5 twice as coarse. 1 by default.
    pub bias: f64,
}

impl LodRequest {
    /// Asks for everything in the viewport, within `pixel_error` pixels. 1 to 3 is usual.
    pub fn new(viewpoint: Viewpoint, pixel_error: f64) -> Self {
        Self {
            viewpoint,
            frustum: viewpoint.frustum_through(DVec2::ZERO, viewpoint.viewport),
            pixel_error,
            bias: 1.0,
        }
    }
}

impl Quadtree {
    pub fn select(
        &self,
        request: &LodRequest,
        top_tile_level: u32,
        resident: &dyn Fn(TileId) -> bool,
    ) -> Vec<Chunk> {
        let view = &request.viewpoint;
        let half = view.viewport / 2.0 / view.focal_length;
        // A vertical error of one metre at a depth of one metre moves a point by at most this
        // many focal lengths: 1 for a level camera, more in the corners of a tilted one.
        let sweep = DVec2::new(view.right.y, view.up.y).abs() + half * view.forward.y.abs();
        let pixels = (request.pixel_error / request.bias).max(0.0);
        let mut selection = Selection {
            tree: self,
            request,
            top_tile_level,
            resident,
            error_per_depth: pixels / (view.focal_length * sweep.length().max(1.0)),
            texel_pixels: MAX_TEXEL_PIXELS.max(pixels / 8.0),
            corner_cosine: half.extend(1.0).length_recip(),
            chunks: Vec::new(),
        };
        selection.visit(self.root(), None);
        let mut chunks = selection.chunks;
        chunks.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        chunks
    }
}

struct Selection<'a> {
    tree: &'a Quadtree,
    request: &'a LodRequest,
    top_tile_level: u32,
    resident: &'a dyn Fn(TileId) -> bool,
    error_per_depth: f64,
    texel_pixels: f64,
    corner_cosine: f64,
    chunks: Vec<Chunk>,
}

/// A node's error beside the error allowed where it stands, both in metres.
#[derive(Clone, Copy)]
struct Fit {
    error: f64,
    allowed: f64,
}

impl Selection<'_> {
    fn visit(&mut self, id: NodeId, parent: Option<Fit>) {
        let bounds = self.tree.node_bounds(id);
        let depth = self.least_depth(&bounds);
        let fit = Fit {
            error: self.tree.error(id).max(self.shading_error(id)),
            allowed: depth * self.error_per_depth,
        };
        // At the grid's edge a chunk may leave the true surface's box, by at most its error.
        let slack = DVec3::Y * parent.unwrap_or(fit).error;
        let drawn = Bounds { min: bounds.min - slack, max: bounds.max + slack };
        if !self.request.frustum.may_contain(&drawn) {
            return;
        }
        let too_coarse = fit.error > fit.allowed || self.error_per_depth == 0.0;
        let drawable = |child: NodeId| self.tile(child, 0).is_some();
        if id.level > 0 && too_coarse && self.tree.children(id).all(drawable) {
            for child in self.tree.children(id) {
                self.visit(child, Some(fit));
            }
            return;
        }
        let cell = self.tree.grid.cell_size().max_element();
        let cells_per_pixel = depth / self.request.viewpoint.focal_length / cell;
        let Some(tile) = self.tile(id, (cells_per_pixel as u32).max(1).ilog2()) else {
            return;
        };
        self.chunks.push(Chunk {
            origin: self.tree.origin(id),
            level: id.level,
            cells: self.tree.batches().extent(id.level) >> id.level,
            morph: parent.map_or(0.0, |parent| morph(fit, parent)),
            skirt_depth: self.skirt_depth(&bounds, fit),
            tile,
            distance: bounds.distance_to(self.request.viewpoint.eye),
        });
    }

    /// No point of `bounds` that is in the picture has a smaller depth.
    fn least_depth(&self, bounds: &Bounds) -> f64 {
        let view = &self.request.viewpoint;
        let nearest_corner = (bounds.corner_towards(-view.forward) - view.eye).dot(view.forward);
        nearest_corner.max(bounds.distance_to(view.eye) * self.corner_cosine)
    }

    /// The level of the finest tile that covers a whole node.
    fn covering_level(&self, id: NodeId) -> u32 {
        self.tree.batches().extent(id.level).div_ceil(Tile::CELLS).ilog2()
    }

    /// The error at which a node would split just as its normals became too coarse.
    fn shading_error(&self, id: NodeId) -> f64 {
        let level = self.covering_level(id);
        if level == 0 {
            return 0.0;
        }
        let texel = self.tree.grid.cell_size().max_element() * f64::from(1 << level);
        texel * self.request.viewpoint.focal_length / self.texel_pixels * self.error_per_depth
    }

    /// The finest resident tile from level `wanted` up that covers the node and has its vertices.
    fn tile(&self, id: NodeId, wanted: u32) -> Option<TileId> {
        let coarsest = id.level.min(self.top_tile_level);
        let finest = wanted.min(coarsest).max(self.covering_level(id));
        (finest..=coarsest)
            .map(|level| TileId::containing(self.tree.origin(id), level))
            .find(|&tile| tile.level == self.top_tile_level || (self.resident)(tile))
    }

    /// A crack is at most this chunk's error plus its neighbour's, and the neighbour's is within
    /// what is allowed at this chunk's far corner.
    fn skirt_depth(&self, bounds: &Bounds, fit: Fit) -> f32 {
        let furthest =
            bounds.distance_to(self.request.viewpoint.eye) + bounds.min.distance(bounds.max);
        let worst = self.tree.error(self.tree.root());
        let neighbour = (furthest * self.error_per_depth).min(worst);
        // Even equal surfaces leave pinholes where their vertices differ.
        let pinholes = furthest * 1e-4;
        (neighbour + neighbour.max(fit.error) + pinholes) as f32
    }
}

/// 1 as the parent takes over and 0 before the node itself splits. In between, the blend of the
/// two errors equals the error allowed for the parent, so the bound holds throughout.
fn morph(own: Fit, parent: Fit) -> f32 {
    let start = own.error.max(parent.error * MORPH_START);
    if parent.allowed <= start {
        return 0.0;
    }
    ((parent.allowed - start) / (parent.error - start)).min(1.0) as f32
}
