//! From a solid in metres to one body in millimetres.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2, Vec3, Vec3Swizzles};
use tarnfall_terrain::{Heightfield, Mesh, Surface};

/// A piece with less than this share of the area is a crumb of the outline, and no island.
const CRUMB: f32 = 0.001;

/// Metres along the longer side of the samples that have data.
pub fn longer_side(field: &Heightfield) -> f64 {
    let columns = field.grid().columns();
    let samples = (0..)
        .zip(field.heights())
        .filter(|it| it.1.is_finite())
        .map(|(index, _)| UVec2::new(index % columns, index / columns));
    let (min, max) =
        samples.fold((UVec2::MAX, UVec2::ZERO), |(min, max), at| (min.min(at), max.max(at)));
    (max.saturating_sub(min).max(UVec2::ONE).as_dvec2() * field.grid().cell_size()).max_element()
}

/// Takes away any crumbs, and says whether one body is left.
pub fn sweep(mesh: &mut Mesh) -> bool {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let (mut parents, triangles) =
        (Vec::from_iter(0..mesh.positions.len() as u32), mesh.indices.as_chunks::<3>().0);
    for triangle in triangles {
        let roots = triangle.map(|vertex| root(&mut parents, vertex));
        roots
            .iter()
            .for_each(|root| parents[*root as usize] = roots[0].min(roots[1]).min(roots[2]));
    }
    let mut areas = BTreeMap::<u32, f64>::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].xz());
        *areas.entry(root(&mut parents, triangle[0])).or_default() +=
            f64::from((b - a).perp_dot(c - a).abs());
    }
    let least = f64::from(CRUMB) * areas.values().sum::<f64>();
    let largest = areas.values().copied().fold(0.0, f64::max);
    areas.retain(|_, area| *area >= least.min(largest));
    let kept =
        triangles.iter().filter(|triangle| areas.contains_key(&root(&mut parents, triangle[0])));
    mesh.indices = kept.flatten().copied().collect();
    let mut numbers = vec![u32::MAX; mesh.positions.len()];
    let (positions, uvs) = (std::mem::take(&mut mesh.positions), std::mem::take(&mut mesh.uvs));
    for vertex in &mut mesh.indices {
        if numbers[*vertex as usize] == u32::MAX {
            numbers[*vertex as usize] = mesh.positions.len() as u32;
            mesh.positions.push(positions[*vertex as usize]);
            mesh.uvs.push(uvs[*vertex as usize]);
        }
        *vertex = numbers[*vertex as usize];
    }
    areas.len() == 1
}

/// `field` with level ground `step` metres under its lowest, wherever it has no data.
pub fn on_a_plate(field: &Heightfield, step: f64) -> Heightfield {
    let plate = f64::from(field.heights().iter().copied().fold(f32::MAX, f32::min)) - step;
    let heights =
        field.heights().iter().map(|height| if height.is_nan() { plate as f32 } else { *height });
    Heightfield::new(field.grid(), heights.collect()).unwrap_or_else(|_| field.clone())
}

/// Makes a solid `width` long on its longer side, standing on 0 with its lowest ground at `base`.
/// Returns its width, depth and height.
pub fn scale(mesh: &mut Mesh, width: f64, base: f64) -> Vec3 {
    let (min, max) = mesh
        .positions
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(*at), max.max(*at)));
    let lowest = mesh
        .positions
        .iter()
        .map(|position| position.y)
        .filter(|it| *it > min.y)
        .fold(max.y, f32::min);
    let span: DVec2 = (max.as_dvec3() - min.as_dvec3()).xz();
    let (factor, centre) =
        (width / span.max_element(), min.as_dvec3().midpoint(max.as_dvec3()).with_y(lowest.into()));
    for position in &mut mesh.positions {
        let moved = (position.as_dvec3() - centre) * factor;
        *position = moved.with_y(if position.y == min.y { 0.0 } else { moved.y + base }).as_vec3();
    }
    (span * factor).extend(f64::from(max.y - lowest) * factor + base).as_vec3()
}
