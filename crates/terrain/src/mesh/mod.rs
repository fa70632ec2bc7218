mod adaptive;
mod delaunay;
mod greedy;
mod outline;
mod patches;
mod scan;
mod solid;

use glam::{IVec2, UVec2, Vec2, Vec3};
use rayon::prelude::*;

pub use adaptive::{AdaptiveMesh, MeshLimits};

use crate::{Heightfield, Surface};

/// How a [`Mesh`]'s indices form triangles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices a triangle.
    TriangleList,
    /// One strip, joined by degenerate triangles, so it needs no primitive restart.
    TriangleStrip,
}

/// A surface as plain arrays. Triangles wind counter-clockwise seen from outside.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// In metres. Every vertex is used.
    pub positions: Vec<Vec3>,
    /// Unit normals; a solid has none.
    pub normals: Vec<Vec3>,
    /// (0, 0) at the north-west corner and (1, 1) at the south-east.
    pub uvs: Vec<Vec2>,
    /// Indices into the arrays above.
    pub indices: Vec<u32>,
    /// How `indices` form triangles.
    pub topology: Topology,
}

impl Mesh {
    /// Meshes every cell whose four corners have data. Vertices run row by row from the north.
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
        mesh.drop_unused_vertices();
        mesh
    }

    /// A triangle list over the samples at `points`.
    fn of_samples(field: &Heightfield, points: &[IVec2], triangles: Vec<[u32; 3]>) -> Self {
        let (grid, samples) = (field.grid(), || points.par_iter().map(|at| at.as_uvec2()));
        let position =
            |at: UVec2| grid.point_of(at, field.sample(at).unwrap_or_default()).as_vec3();
        let mut mesh = Self {
            positions: samples().map(position).collect(),
            normals: samples()
                .map(|at| field.sample_normal(at).unwrap_or_default().as_vec3())
                .collect(),
            uvs: samples().map(|at| at.as_vec2() / grid.cells().as_vec2()).collect(),
            indices: triangles.into_flattened(),
            topology: Topology::TriangleList,
        };
        mesh.drop_unused_vertices();
        mesh
    }

    fn drop_unused_vertices(&mut self) {
        fn keep<T>(values: &mut Vec<T>, used: &[bool]) {
            let mut used = used.iter();
            values.retain(|_| used.next() == Some(&true));
        }
        let mut used = vec![false; self.positions.len()];
        self.indices.iter().for_each(|&vertex| used[vertex as usize] = true);
        if used.contains(&false) {
            let count = |kept: &mut u32, &is_used: &bool| {
                Some(std::mem::replace(kept, *kept + u32::from(is_used)))
            };
            let renumbered: Vec<u32> = used.iter().scan(0, count).collect();
            self.indices.iter_mut().for_each(|vertex| *vertex = renumbered[*vertex as usize]);
            keep(&mut self.positions, &used);
            keep(&mut self.normals, &used);
            keep(&mut self.uvs, &used);
        }
    }

    fn push_vertex(&mut self, surface: &impl Surface, at: UVec2) -> Option<u32> {
        let grid = surface.grid();
        let (height, normal) = (surface.sample(at)?, surface.sample_normal(at)?);
        self.positions.push(grid.point_of(at, height).as_vec3());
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
