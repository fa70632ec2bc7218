//! A mesh that ends on a clip's smooth outline.
//!
//! The cells that are wholly inside are meshed as usual. Those that the outline crosses are cut
//! here, triangle by triangle, which keeps every edge between exactly two faces.

use std::collections::{HashMap, HashSet};

use glam::{UVec2, Vec2, Vec3};
use tarnfall_landscape::Clip;
use tarnfall_terrain::{Heightfield, Mesh, Surface};

/// No cut is nearer a sample than this share of an edge, or welding would join them.
const CLEARANCE: f64 = 0.02;

/// Adds the cells of `field` that `clip` cuts to `mesh`, which is of [`Clip::cut`].
pub fn add_fringe(mesh: &mut Mesh, field: &Heightfield, inside: &Heightfield, clip: &Clip) {
    let grid = field.grid();
    let sample_of = |uv: &Vec2| [(uv * grid.cells().as_vec2()).round().as_uvec2(); 2];
    let is_near_edge = |at: UVec2| {
        (0..9).any(|it| {
            inside.sample((at + UVec2::new(it % 3, it / 3)).saturating_sub(UVec2::ONE)).is_none()
        })
    };
    // By the edge that each lies on, from its inner end; a sample's own is from itself to itself.
    let mut vertices: HashMap<[UVec2; 2], u32> =
        mesh.uvs.iter().map(sample_of).zip(0..).filter(|it| is_near_edge(it.0[0])).collect();
    for cell in (0..grid.cells().y)
        .flat_map(|row| (0..grid.cells().x).map(move |column| UVec2::new(column, row)))
    {
        let corners @ [nw, sw, ne, se] =
            [UVec2::ZERO, UVec2::Y, UVec2::X, UVec2::ONE].map(|to| cell + to);
        let is_in = |at: UVec2| inside.sample(at).is_some();
        if corners.iter().filter(|at| is_in(**at)).count() % 4 == 0
            || corners.iter().any(|at| field.sample(*at).is_none())
        {
            continue;
        }
        for triangle in [[nw, sw, ne], [ne, sw, se]] {
            let ends = (0..3).map(|side| [triangle[side], triangle[(side + 1) % 3]]).flat_map(
                |[from, to]| {
                    let cut = (is_in(from) != is_in(to)).then_some(if is_in(from) {
                        [from, to]
                    } else {
                        [to, from]
                    });
                    is_in(from).then_some([from; 2]).into_iter().chain(cut)
                },
            );
            let polygon = Vec::from_iter(ends.map(|ends| {
                *vertices.entry(ends).or_insert_with(|| add_vertex(mesh, field, clip, ends))
            }));
            mesh.indices.extend(
                (2..polygon.len()).flat_map(|last| [polygon[0], polygon[last - 1], polygon[last]]),
            );
        }
    }
}

fn add_vertex(mesh: &mut Mesh, field: &Heightfield, clip: &Clip, ends: [UVec2; 2]) -> u32 {
    let grid = field.grid();
    let [inner, outer] = ends.map(|at| grid.point_of(at, field.sample(at).unwrap_or_default()));
    let [from, to] = ends.map(|at| grid.position_of(at.as_dvec2()));
    let share = clip.crossing(from, to).clamp(CLEARANCE, 1.0 - CLEARANCE);
    mesh.positions.push(inner.lerp(outer, share).as_vec3());
    mesh.normals.push(field.sample_normal(ends[0]).unwrap_or(glam::DVec3::Y).as_vec3());
    mesh.uvs.push(ends[0].as_vec2().lerp(ends[1].as_vec2(), share as f32) / grid.cells().as_vec2());
    mesh.positions.len() as u32 - 1
}

/// Adds walls, and a floor with the top's own triangles, `thickness` metres below the lowest vertex.
pub fn close(mesh: &mut Mesh, thickness: f64) {
    let lowest = mesh.positions.iter().map(|position| position.y).fold(f32::MAX, f32::min);
    let (floor, count) =
        ((lowest - thickness as f32).min(lowest.next_down()), mesh.positions.len() as u32);
    let top = mesh.indices.as_chunks::<3>().0.to_vec();
    let edges = || top.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    // Round a vertex that is not on the rim, each neighbour is left once and reached once.
    let mut balance = vec![0_u32; count as usize];
    edges().for_each(|[from, to]| {
        [balance[from as usize], balance[to as usize]] =
            [balance[from as usize] ^ to, balance[to as usize] ^ from]
    });
    let near_rim = || edges().filter(|ends| ends.iter().all(|end| balance[*end as usize] != 0));
    let known: HashSet<[u32; 2]> = near_rim().collect();
    for [from, to] in near_rim().filter(|&[from, to]| !known.contains(&[to, from])) {
        mesh.indices.extend([from, from + count, to, to, from + count, to + count]);
    }
    mesh.indices.extend(top.iter().flat_map(|&[a, b, c]| [c, b, a].map(|it| it + count)));
    mesh.positions.extend(Vec::<Vec3>::from_iter(
        mesh.positions.iter().map(|position| position.with_y(floor)),
    ));
    mesh.uvs.extend_from_within(..);
    mesh.normals.clear();
}
