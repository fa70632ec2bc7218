//! An incremental Delaunay triangulation of a grid's samples, with exact integer tests.

use glam::{IVec2, UVec2};

const NONE: u32 = u32::MAX;

/// Triangle `t` owns half-edges `3t` to `3t + 2`, and winds counter-clockwise seen from above.
pub(super) struct Delaunay {
    pub points: Vec<IVec2>,
    edges: Vec<HalfEdge>,
    /// The triangles that the last insertion made or changed, each once.
    pub changed: Vec<u32>,
    unchecked: Vec<u32>,
}

#[derive(Clone, Copy)]
struct HalfEdge {
    start: u32,
    twin: u32,
}

/// Twice the triangle's area; positive if it winds counter-clockwise seen from above.
fn turn(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    (c - a).as_i64vec2().perp_dot((b - a).as_i64vec2())
}

fn is_in_circle(corners: [IVec2; 3], point: IVec2) -> bool {
    let [a, b, c] = corners.map(|corner| (corner - point).as_i64vec2());
    let term = |lift: i64, area: i64| i128::from(lift) * i128::from(area);
    term(a.length_squared(), c.perp_dot(b))
        + term(b.length_squared(), a.perp_dot(c))
        + term(c.length_squared(), b.perp_dot(a))
        > 0
}

fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

impl Delaunay {
    /// The rectangle of a grid with `cells`, and then all of `points`.
    pub fn new(cells: UVec2, points: &[UVec2]) -> Self {
        let far = cells.as_ivec2();
        let edge = |start: u32, twin: u32| HalfEdge { start, twin };
        let mut mesh = Self {
            points: vec![IVec2::ZERO, far.with_x(0), far.with_y(0), far],
            edges: vec![
                edge(0, NONE),
                edge(1, 3),
                edge(2, NONE),
                edge(2, 1),
                edge(1, NONE),
                edge(3, NONE),
            ],
            changed: Vec::new(),
            unchecked: Vec::new(),
        };
        // Coarse to fine: points along a line, taken in order, would each flip every edge so far.
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|index| std::cmp::Reverse(index.trailing_zeros()));
        let mut near = 0;
        for point in order.into_iter().map(|index| points[index].as_ivec2()) {
            near = mesh.locate(point, near);
            if !mesh.corners(near).contains(&point) {
                mesh.insert(point, near);
            }
        }
        mesh
    }

    pub fn triangle_count(&self) -> u32 {
        (self.edges.len() / 3) as u32
    }

    pub fn vertices(&self, triangle: u32) -> [u32; 3] {
        let edges = &self.edges[3 * triangle as usize..][..3];
        [edges[0].start, edges[1].start, edges[2].start]
    }

    pub fn corners(&self, triangle: u32) -> [IVec2; 3] {
        self.vertices(triangle).map(|vertex| self.points[vertex as usize])
    }

    /// Adds a new `point` that is in `triangle` or on its edge.
    pub fn insert(&mut self, point: IVec2, triangle: u32) {
        let corners = self.corners(triangle);
        let vertex = self.points.len() as u32;
        self.points.push(point);
        self.changed.clear();
        let first = 3 * triangle;
        let split = (0..3).find(|&side| turn(corners[side], corners[(side + 1) % 3], point) == 0);
        match split.map(|side| first + side as u32) {
            None => self.fan(vertex, &[first, first + 1, first + 2], &[triangle]),
            Some(edge) => match self.edges[edge as usize].twin {
                NONE => self.fan(vertex, &[next(edge), next(next(edge))], &[triangle]),
                twin => {
                    let rim = [next(edge), next(next(edge)), next(twin), next(next(twin))];
                    self.fan(vertex, &rim, &[triangle, twin / 3]);
                }
            },
        }
        while let Some(triangle) = self.unchecked.pop() {
            self.legalise(triangle);
        }
    }

    /// Replaces the `old` triangles with one from each edge of their `rim` to `vertex`. A rim of
    /// two edges is open: the vertex is on the grid's border.
    fn fan(&mut self, vertex: u32, rim: &[u32], old: &[u32]) {
        let count = rim.len();
        let (mut sides, mut ends, mut slots) =
            ([HalfEdge { start: NONE, twin: NONE }; 4], [NONE; 4], [NONE; 4]);
        for (index, &edge) in rim.iter().enumerate() {
            sides[index] = self.edges[edge as usize];
            ends[index] = self.edges[next(edge) as usize].start;
            let fresh = || self.triangle_count() + (index - old.len()) as u32;
            slots[index] = old.get(index).copied().unwrap_or_else(fresh);
        }
        self.edges.resize(self.edges.len() + 3 * (count - old.len()), sides[0]);
        for index in 0..count {
            let (after, before) = ((index + 1) % count, (index + count - 1) % count);
            let outward = if count == 2 && index == 1 { NONE } else { 3 * slots[after] + 2 };
            let inward = if count == 2 && index == 0 { NONE } else { 3 * slots[before] + 1 };
            let spokes = [
                HalfEdge { start: ends[index], twin: outward },
                HalfEdge { start: vertex, twin: inward },
            ];
            self.set(slots[index], [sides[index], spokes[0], spokes[1]]);
            self.changed.push(slots[index]);
            self.unchecked.push(slots[index]);
        }
    }

    /// Flips the triangle's first edge, which faces the new vertex, if it is not Delaunay.
    fn legalise(&mut self, triangle: u32) {
        let own = 3 * triangle as usize;
        let [base, rising, falling] = [self.edges[own], self.edges[own + 1], self.edges[own + 2]];
        if base.twin == NONE {
            return;
        }
        let (left, right) =
            (self.edges[next(base.twin) as usize], self.edges[next(next(base.twin)) as usize]);
        let at = |edge: HalfEdge| self.points[edge.start as usize];
        if !is_in_circle([at(base), at(rising), at(falling)], at(right)) {
            return;
        }
        let other = base.twin / 3;
        self.set(triangle, [left, HalfEdge { start: right.start, twin: 3 * other + 2 }, falling]);
        self.set(other, [right, rising, HalfEdge { start: falling.start, twin: 3 * triangle + 1 }]);
        self.link(3 * other + 1);
        self.changed.push(other);
        self.unchecked.extend([triangle, other]);
    }

    fn set(&mut self, triangle: u32, edges: [HalfEdge; 3]) {
        self.edges[3 * triangle as usize..][..3].copy_from_slice(&edges);
        self.link(3 * triangle);
    }

    fn link(&mut self, edge: u32) {
        let twin = self.edges[edge as usize].twin;
        if twin != NONE {
            self.edges[twin as usize].twin = edge;
        }
    }

    /// Walks from `triangle` to the one that holds `point`.
    fn locate(&self, point: IVec2, mut triangle: u32) -> u32 {
        loop {
            let corners = self.corners(triangle);
            match (0..3).find(|&side| turn(corners[side], corners[(side + 1) % 3], point) < 0) {
                Some(side) => triangle = self.edges[3 * triangle as usize + side].twin / 3,
                None => return triangle,
            }
        }
    }
}
