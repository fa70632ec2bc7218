//! Chooses the coarsest chunks whose error stays within a number of pixels.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::horizon::Horizon;
use super::seams::drop_needless_skirts;
use super::tree::NodeId;
use crate::tile_id::TILE_CELLS;
use crate::{Bounds, Chunk, Frustum, LodNode, TileId, TileLayout, TileNodes, Viewpoint};

/// Children start to morph into their parent once this share of its error is allowed.
const MORPH_START: f64 = 0.6;
/// A chunk is shaded from one tile, so even a flat one splits before that tile's texels grow
/// past this many pixels.
const MAX_TEXEL_PIXELS: f64 = 1.5;
/// Straight below the eye a vertical error does not show at all. It still counts this much there,
/// which bounds the skirts and keeps the ground near the height that queries give.
const LEAST_SWEEP: f64 = 0.5;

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
    /// Pixels across which a texel of a chunk's tile may stretch before a finer tile is drawn; 1 by
    /// default.
    pub texel_size: f64,
    /// On a flat coast a small error in height moves the shore far, so ground that crosses any of
    /// these gets cells no larger than the error allowed.
    pub shores: Vec<Shore>,
    /// Whether ground that nearer ground hides is left out; false by default. Set it only if the eye
    /// is over the terrain and above it, and neither holes nor clipping let rays through.
    pub culls_hidden: bool,
}

/// The surface of a body of water.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shore {
    /// In metres.
    pub level: f64,
    /// The least and the greatest XZ position that it covers, in metres. They may be infinite.
    pub corners: [DVec2; 2],
}

impl LodRequest {
    /// Asks for everything in the viewport, within `pixel_error` pixels. 1 to 3 is usual.
    pub fn new(viewpoint: Viewpoint, pixel_error: f64) -> Self {
        Self {
            viewpoint,
            frustum: viewpoint.frustum_through(DVec2::ZERO, viewpoint.viewport),
            pixel_error,
            bias: 1.0,
            texel_size: 1.0,
            shores: Vec::new(),
            culls_hidden: false,
        }
    }
}

/// The chunks for a view, and the tiles that it takes to choose and draw them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// Front to back. They cover all that is visible, whether final or not.
    pub chunks: Vec<Chunk>,
    /// Each once, whether it is in memory or not. Load these and their ancestors, and hold their
    /// [`Tile::nodes`](crate::Tile::nodes) for as long as they are named.
    pub needs: Vec<TileNeed>,
    /// False if the nodes of a tile in `needs` were not in memory, so that the error bound may not
    /// hold. Select again once more have been loaded.
    pub is_final: bool,
}

/// A tile that a view needs.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TileNeed {
    /// Which.
    pub tile: TileId,
    /// Metres from the eye to the nearest ground that needs it.
    pub distance: f64,
}

/// One walk down the quadtree.
pub(crate) struct Selector<'a> {
    tree: TileLayout,
    request: &'a LodRequest,
    resident: &'a dyn Fn(TileId) -> bool,
    nodes_in_memory: &'a dyn Fn(TileId) -> Option<Arc<TileNodes>>,
    top_tile_level: u32,
    root: LodNode,
    /// Radians.
    error_angle: f64,
    widest_sweep: f64,
    texel_pixels: f64,
    corner_cosine: f64,
    /// In grid samples.
    eye: DVec2,
    horizon: Option<Horizon>,
    chunks: Vec<Chunk>,
    consulted: HashMap<TileId, Consulted>,
}

struct Consulted {
    nodes: Option<Arc<TileNodes>>,
    distance: f64,
}

/// A node's error beside the error allowed where it stands, both in metres.
#[derive(Clone, Copy)]
struct Fit {
    error: f64,
    allowed: f64,
}

impl<'a> Selector<'a> {
    pub fn new(
        tree: TileLayout,
        root: &TileNodes,
        request: &'a LodRequest,
        resident: &'a dyn Fn(TileId) -> bool,
        nodes_in_memory: &'a dyn Fn(TileId) -> Option<Arc<TileNodes>>,
    ) -> Self {
        let view = &request.viewpoint;
        let half = view.viewport / 2.0 / view.focal_length;
        let sweep = DVec2::new(view.right.y, view.up.y).abs() + half * view.forward.y.abs();
        let pixels = (request.pixel_error / request.bias).max(0.0);
        Self {
            tree,
            request,
            resident,
            nodes_in_memory,
            top_tile_level: tree.root().level,
            root: root.get(tree.root_node().level, glam::UVec2::ZERO),
            error_angle: pixels / view.focal_length,
            widest_sweep: sweep.length().max(LEAST_SWEEP),
            texel_pixels: MAX_TEXEL_PIXELS.max(pixels / 8.0).max(request.texel_size),
            corner_cosine: half.extend(1.0).length_recip(),
            eye: tree.grid.sample_at(view.eye.xz()),
            horizon: request.culls_hidden.then(|| Horizon::new(view.eye)),
            chunks: Vec::new(),
            consulted: HashMap::default(),
        }
    }

    /// A tile that `is_pinned` is always in memory, so it is needed only if it is drawn.
    pub fn run(mut self, is_pinned: impl Fn(TileId) -> bool) -> Selection {
        self.visit(self.tree.root_node(), None);
        let Self { mut chunks, consulted, eye, tree, .. } = self;
        drop_needless_skirts(&mut chunks, eye, tree.grid.cells());
        chunks.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut distances = HashMap::default();
        let paged = consulted.iter().filter(|(tile, _)| !is_pinned(**tile));
        let drawn = chunks.iter().map(|chunk| (chunk.tile, chunk.distance));
        for (tile, distance) in paged.map(|(&tile, it)| (tile, it.distance)).chain(drawn) {
            let nearest: &mut f64 = distances.entry(tile).or_insert(distance);
            *nearest = nearest.min(distance);
        }
        let mut needs = Vec::from_iter(
            distances.into_iter().map(|(tile, distance)| TileNeed { tile, distance }),
        );
        needs.sort_unstable_by_key(|need| need.tile);
        Selection { needs, is_final: consulted.values().all(|it| it.nodes.is_some()), chunks }
    }

    fn visit(&mut self, id: NodeId, parent: Option<Fit>) {
        let Some(node) = self.node(id, parent) else { return };
        let bounds = self.tree.node_bounds(id, node);
        let depth = self.least_depth(&bounds);
        let distance = bounds.distance_to(self.request.viewpoint.eye);
        let reach =
            corners(&bounds).map(|corner| self.reach(corner)).into_iter().fold(0.0, f64::max);
        let fit = Fit {
            error: f64::from(node.error)
                .max(self.shading_error(id))
                .max(self.shore_error(id, &bounds)),
            allowed: self.allowed(depth, reach),
        };
        let too_coarse = fit.error > fit.allowed || self.error_angle == 0.0;
        if id.level > 0 && too_coarse && self.can_split(id, distance) {
            for child in self.tree.children_from(id, self.eye) {
                self.visit(child, Some(fit));
            }
            return;
        }
        let Some(tile) = self.tile(id, self.shading_level(depth)) else {
            return;
        };
        if let Some(horizon) = &mut self.horizon {
            horizon.add(&drawn_bounds(self.tree, id, node, parent));
        }
        self.chunks.push(Chunk {
            origin: self.tree.node_origin(id),
            level: id.level,
            cells: self.tree.batches.extent(id.level) >> id.level,
            morph: parent.map_or(0.0, |parent| morph(fit, parent)),
            skirt_depth: self.skirt_depth(&bounds, fit),
            skirts: [true; 4],
            tile,
            distance,
        });
    }

    /// The node at `id`, unless it is out of sight.
    fn node(&mut self, id: NodeId, parent: Option<Fit>) -> Option<LodNode> {
        let origin = self.tree.node_origin(id);
        let holder = self.consult(self.holder(id), f64::INFINITY)?;
        let (node, is_estimate) = (holder.get(id.level, origin), holder.is_estimate());
        let bounds = self.tree.node_bounds(id, node);
        let drawn = drawn_bounds(self.tree, id, node, parent);
        let is_hidden = || self.horizon.as_ref().is_some_and(|horizon| horizon.hides(&drawn));
        if node.is_empty() || !self.request.frustum.may_contain(&drawn) || is_hidden() {
            return None;
        }
        if !is_estimate {
            return Some(node);
        }
        // The tile that would shade it has finer samples, and so leaves less to an estimate.
        let finest = self.shading_level(self.least_depth(&bounds)).max(self.covering_level(id));
        let distance = bounds.distance_to(self.request.viewpoint.eye);
        let finer = (finest..self.holder(id).level).find_map(|level| {
            Some(self.consult(TileId::containing(origin, level), distance)?.get(id.level, origin))
        });
        Some(finer.unwrap_or(node))
    }

    /// The coarsest tile that has the node, and so the first to be loaded.
    fn holder(&self, id: NodeId) -> TileId {
        TileId::containing(self.tree.node_origin(id), id.level.min(self.top_tile_level))
    }

    fn consult(&mut self, tile: TileId, distance: f64) -> Option<&TileNodes> {
        let look_up = || Consulted { nodes: (self.nodes_in_memory)(tile), distance };
        let consulted = self.consulted.entry(tile).or_insert_with(look_up);
        consulted.distance = consulted.distance.min(distance);
        consulted.nodes.as_deref()
    }

    fn can_split(&mut self, id: NodeId, distance: f64) -> bool {
        let mut are_known = true;
        for child in self.tree.child_nodes(id) {
            are_known &= self.consult(self.holder(child), distance).is_some();
        }
        are_known && self.tree.child_nodes(id).all(|child| self.tile(child, 0).is_some())
    }

    /// The level of the tiles whose texels are about a pixel across at `depth`.
    fn shading_level(&self, depth: f64) -> u32 {
        let cell = self.tree.grid.cell_size().max_element();
        let pixel = depth / self.request.viewpoint.focal_length;
        ((self.request.texel_size * pixel / cell) as u32).max(1).ilog2()
    }

    /// No point of `bounds` that is in the picture has a smaller depth.
    fn least_depth(&self, bounds: &Bounds) -> f64 {
        let view = &self.request.viewpoint;
        let nearest_corner = (bounds.corner_towards(-view.forward) - view.eye).dot(view.forward);
        nearest_corner.max(bounds.distance_to(view.eye) * self.corner_cosine)
    }

    /// A point's sweep times its depth. The sweep is the focal lengths by which a vertical error of
    /// one metre moves it in the picture, at a depth of one metre: 1 for a level camera. This
    /// product is the length of a linear function of X and Z alone, so a box's is greatest at a corner.
    fn reach(&self, point: DVec3) -> f64 {
        let view = &self.request.viewpoint;
        let sideways = (point - view.eye).cross(DVec3::Y);
        DVec2::new(sideways.dot(view.right), sideways.dot(view.up)).length()
    }

    /// Metres of vertical error for points at no less than `depth` and no more than `reach`.
    fn allowed(&self, depth: f64, reach: f64) -> f64 {
        depth * self.error_angle / (reach / depth).max(LEAST_SWEEP).min(self.widest_sweep)
    }

    /// The shore may stray by a cell of the mesh that crosses it.
    fn shore_error(&self, id: NodeId, bounds: &Bounds) -> f64 {
        let is_crossed = |&Shore { level, corners: [least, most] }: &Shore| {
            let low = DVec3::new(least.x, level, least.y);
            let high = DVec3::new(most.x, level, most.y);
            bounds.min.cmple(high).all() && bounds.max.cmpgt(low).all()
        };
        let crosses = id.level > 0 && self.request.shores.iter().any(is_crossed);
        let cell = self.tree.grid.cell_size().max_element() * f64::from(id.level).exp2();
        if crosses { cell } else { 0.0 }
    }

    /// The level of the finest tile that covers a whole node.
    fn covering_level(&self, id: NodeId) -> u32 {
        self.tree.batches.extent(id.level).div_ceil(TILE_CELLS).ilog2()
    }

    /// The error at which a node would split just as its normals became too coarse.
    fn shading_error(&self, id: NodeId) -> f64 {
        let level = self.covering_level(id);
        if level == 0 {
            return 0.0;
        }
        let texel = self.tree.grid.cell_size().max_element() * f64::from(1 << level);
        texel * self.request.viewpoint.focal_length / self.texel_pixels * self.error_angle
    }

    /// The finest resident tile from level `wanted` up that covers the node and has its vertices.
    fn tile(&self, id: NodeId, wanted: u32) -> Option<TileId> {
        let coarsest = id.level.min(self.top_tile_level);
        let finest = wanted.min(coarsest).max(self.covering_level(id));
        (finest..=coarsest)
            .map(|level| TileId::containing(self.tree.node_origin(id), level))
            .find(|&tile| tile.level == self.top_tile_level || (self.resident)(tile))
    }

    /// A crack is at most this chunk's error plus its neighbour's, and the neighbour's is within
    /// what is allowed at this chunk's far corner.
    fn skirt_depth(&self, bounds: &Bounds, fit: Fit) -> f32 {
        let furthest =
            bounds.distance_to(self.request.viewpoint.eye) + bounds.min.distance(bounds.max);
        let worst = f64::from(self.root.error);
        let (centre, diagonal) = (bounds.min.midpoint(bounds.max), bounds.max - bounds.min);
        let least_reach = self.reach(centre) - diagonal.with_y(0.0).length() / 2.0;
        let neighbour = self.allowed(furthest, least_reach).min(worst);
        // Even equal surfaces leave pinholes where their vertices differ.
        let pinholes = furthest * 1e-4;
        (neighbour + neighbour.max(fit.error) + pinholes) as f32
    }
}

/// A chunk that overhangs the grid may leave the true surface's box, by at most its error.
fn drawn_bounds(tree: TileLayout, id: NodeId, node: LodNode, parent: Option<Fit>) -> Bounds {
    let Bounds { min, max } = tree.node_bounds(id, node);
    let end = tree.node_origin(id) + tree.batches.extent(id.level);
    let overhangs = end.cmpgt(tree.grid.cells()).any();
    let slack = DVec3::Y * parent.map_or(node.error.into(), |it| it.error) * f64::from(overhangs);
    Bounds { min: min - slack, max: max + slack }
}

/// Those of its floor.
fn corners(&Bounds { min, max }: &Bounds) -> [DVec3; 4] {
    [min, min.with_x(max.x), min.with_z(max.z), max.with_y(min.y)]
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
