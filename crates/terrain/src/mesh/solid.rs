//! Closes a surface with walls and a floor.

use std::collections::HashMap;

use glam::{IVec2, UVec2, Vec3};

use super::delaunay::Delaunay;
use super::outline::{covers_ground, is_ground};
use super::{Mesh, Topology};
use crate::error::require;
use crate::{Error, Heightfield, Surface};

/// Cells by which two parts that touch only at a corner are each drawn back from it.
const PINCH_GAP: f32 = 0.02;

/// A sample, and which side of it if the ground is pinched there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    at: IVec2,
    /// Points into its own cell at a pinch, and is zero elsewhere.
    side: IVec2,
}

impl Mesh {
    /// Adds walls and a flat floor `thickness` metres below the lowest vertex, so that every edge
    /// has exactly two triangles, even after vertices are welded by position.
    ///
    /// This must be a triangle list made from `field`. The solid has no normals, since its walls
    /// share vertices with its top.
    pub fn into_solid(mut self, field: &Heightfield, thickness: f64) -> Result<Self, Error> {
        require(self.topology == Topology::TriangleList, "topology", "a triangle list")?;
        require(thickness > 0.0, "thickness", "above 0")?;
        let cells = field.grid().cells();
        let samples: Vec<IVec2> =
            self.uvs.iter().map(|uv| (uv * cells.as_vec2()).round().as_ivec2()).collect();
        let lowest = self.positions.iter().map(|position| position.y).fold(f32::MAX, f32::min);
        let floor = (lowest - thickness as f32).min(lowest.next_down());
        self.normals.clear();

        let mut indices = std::mem::take(&mut self.indices);
        let mut rim: Vec<[u32; 2]> = Vec::new();
        let mut tops: HashMap<Corner, u32> = HashMap::new();
        let mut corners: HashMap<u32, Corner> = HashMap::new();
        for triangle in indices.as_chunks_mut::<3>().0 {
            let points = triangle.map(|vertex| samples[vertex as usize]);
            let on_rim = [0, 1, 2].map(|side| is_rim(field, points[side], points[(side + 1) % 3]));
            // Every triangle at a pinch has an edge on the rim there, so all are found.
            for side in (0..3).filter(|&side| on_rim[side] || on_rim[(side + 2) % 3]) {
                let (corner, vertex) = (Corner::of(field, points[side], points), triangle[side]);
                triangle[side] = *tops.entry(corner).or_insert_with(|| match corner.side {
                    IVec2::ZERO => vertex,
                    side => {
                        let gap = side.as_vec2() * PINCH_GAP * field.grid().cell_size().as_vec2();
                        self.copy_vertex(vertex, |at| at + Vec3::new(gap.x, 0.0, gap.y))
                    }
                });
                corners.insert(triangle[side], corner);
            }
            rim.extend(
                (0..3)
                    .filter(|&side| on_rim[side])
                    .map(|side| [triangle[side], triangle[(side + 1) % 3]]),
            );
        }

        let mut feet: HashMap<Corner, u32> = HashMap::new();
        for &[top, _] in &rim {
            feet.insert(corners[&top], self.copy_vertex(top, |at| at.with_y(floor)));
        }
        let foot = |corner: Corner| {
            feet.get(&corner).copied().ok_or(Error::Parameter {
                name: "field",
                requirement: "the one that the mesh was made from",
            })
        };
        for &[from, to] in &rim {
            let (from_foot, to_foot) = (foot(corners[&from])?, foot(corners[&to])?);
            indices.extend([from, from_foot, to, to, from_foot, to_foot]);
        }
        let on_grid = |[top, _]: &[u32; 2]| corners[top].at.as_uvec2().min(cells);
        let base = Delaunay::new(cells, &rim.iter().map(on_grid).collect::<Vec<UVec2>>());
        for points in (0..base.triangle_count()).map(|triangle| base.corners(triangle)) {
            if covers_ground(field, points) {
                for at in points.into_iter().rev() {
                    indices.push(foot(Corner::of(field, at, points))?);
                }
            }
        }
        self.indices = indices;
        self.drop_unused_vertices();
        Ok(self)
    }

    fn copy_vertex(&mut self, vertex: u32, moved: impl Fn(Vec3) -> Vec3) -> u32 {
        self.positions.push(moved(self.positions[vertex as usize]));
        self.uvs.push(self.uvs[vertex as usize]);
        self.positions.len() as u32 - 1
    }
}

/// Whether an edge of a triangle has no ground on its other side.
fn is_rim(field: &Heightfield, from: IVec2, to: IVec2) -> bool {
    let step = (to - from).signum();
    (step.x == 0 || step.y == 0)
        && !is_ground(field, from + step.min(IVec2::ZERO) + step.perp().min(IVec2::ZERO))
}

impl Corner {
    fn of(field: &Heightfield, at: IVec2, triangle: [IVec2; 3]) -> Self {
        let [se, sw, ne, nw] =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|back| is_ground(field, at - back));
        let is_pinched = se == nw && sw == ne && se != sw;
        let inward = (triangle.iter().sum::<IVec2>() - 3 * at).signum();
        Self { at, side: if is_pinched { inward } else { IVec2::ZERO } }
    }
}
