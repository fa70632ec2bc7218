use glam::{UVec2, Vec2, Vec3};

use crate::Surface;

/// How a [`Mesh`]'s indices form triangles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices a triangle.
    TriangleList,
    /// One strip, joined by degenerate triangles, so it needs no primitive restart.
    TriangleStrip,
}

/// The full-detail surface as plain arrays. Triangles wind counter-clockwise seen from above.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// One position in metres for each sample with data, row by row from the north.
    pub positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// (0, 0) at the north-west corner and (1, 1) at the south-east.
    pub uvs: Vec<Vec2>,
    /// Indices into the arrays above.
    pub indices: Vec<u32>,
    /// How `indices` form triangles.
    pub topology: Topology,
}

impl Mesh {
    /// Meshes every cell whose four corners have data.
    pub fn new(surface: &impl Surface, topology: Topology) -> Self {
        let grid = surface.grid();
        let mut mesh = Self {
            positions: Vec::new(),
            normals: Vec::new(),
            uvs: Vec::new(),
            indices: Vec::new(),
            topology,
        };
        let mut north: Vec<Option<u32>> = Vec::new();
        for row in 0..grid.rows() {
            let south: Vec<Option<u32>> = (0..grid.columns())
                .map(|column| mesh.push_vertex(surface, UVec2::new(column, row)))
                .collect();
            for (north, south) in north.windows(2).zip(south.windows(2)) {
                if let (&[Some(nw), Some(ne)], &[Some(sw), Some(se)]) = (north, south) {
                    mesh.push_cell([nw, sw, ne, se]);
                }
            }
            north = south;
        }
        mesh
    }

    fn push_vertex(&mut self, surface: &impl Surface, at: UVec2) -> Option<u32> {
        let grid = surface.grid();
        let (height, normal) = (surface.sample(at)?, surface.sample_normal(at)?);
        let xz = grid.position_of(at.as_dvec2()).as_vec2();
        self.positions.push(Vec3::new(xz.x, height, xz.y));
        self.normals.push(normal.as_vec3());
        self.uvs.push(at.as_vec2() / grid.cells().as_vec2());
        Some(self.positions.len() as u32 - 1)
    }

    fn push_cell(&mut self, [nw, sw, ne, se]: [u32; 4]) {
        match (self.topology, self.indices.last().copied()) {
            (Topology::TriangleList, _) => self.indices.extend([nw, sw, ne, ne, sw, se]),
            (Topology::TriangleStrip, None) => self.indices.extend([nw, sw, ne, se]),
            (Topology::TriangleStrip, Some(last)) if last == sw => self.indices.extend([ne, se]),
            (Topology::TriangleStrip, Some(last)) => {
                self.indices.extend([last, nw, nw, sw, ne, se]);
            }
        }
    }
}
