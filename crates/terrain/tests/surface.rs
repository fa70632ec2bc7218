//! Queries and meshes describe the same triangles.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tarnfall_terrain::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use tarnfall_terrain::*;

fn rough(columns: u32, rows: u32, seed: u64) -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(columns, rows, dvec2(2.0, 3.0)).unwrap());
    Noise::new(seed, 12.0, 15.0).apply(&mut field).unwrap();
    field
}

fn triangles(mesh: &Mesh) -> Vec<[DVec3; 3]> {
    let corners = mesh.indices.chunks(3);
    corners.map(|t| [0, 1, 2].map(|i| mesh.positions[t[i] as usize].as_dvec3())).collect()
}

fn intersect(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let distance = (a - origin).dot(normal) / direction.dot(normal);
    let point = origin + direction * distance;
    let inside =
        [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
    (inside && distance >= 0.0).then_some(distance)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rays_hit_the_nearest_mesh_triangle(
        columns in 2_u32..14, rows in 2_u32..14, seed: u64,
        origin in [-30.0..30.0, -15.0..30.0, -30.0..30.0],
        target in [-8.0..8.0, -8.0..8.0, -8.0..8.0],
    ) {
        let field = rough(columns, rows, seed);
        let origin = DVec3::from(origin);
        let direction = (DVec3::from(target) - origin).normalize();
        let expected = triangles(&Mesh::new(&field, Topology::TriangleList))
            .into_iter()
            .filter_map(|triangle| intersect(origin, direction, triangle))
            .min_by(f64::total_cmp);
        let found = field.cast_ray(Ray { origin, direction }).map(|hit| hit.distance);
        prop_assert_eq!(found.is_some(), expected.is_some());
        prop_assert!((found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-6);
    }
}

#[test]
fn heights_and_normals_are_those_of_the_mesh_and_of_the_tiles() {
    let field = rough(300, 7, 5);
    let terrain = Terrain::new(field.clone(), BatchSizes::default()).unwrap();
    let triangles = triangles(&Mesh::new(&field, Topology::TriangleList));
    assert_eq!(triangles.len(), 2 * 299 * 6);
    for [a, b, c] in triangles {
        let centre = (a + b + c) / 3.0;
        assert!((field.height_at(centre.xz()).unwrap() - centre.y).abs() < 1e-9);
        assert_eq!(terrain.height_at(centre.xz()), field.height_at(centre.xz()));
        let normal = (b - a).cross(c - a).normalize();
        assert!(field.normal_at(centre.xz()).unwrap().abs_diff_eq(normal, 1e-9));
        let origin = centre + DVec3::Y * 5.0;
        let hit = terrain.cast_ray(Ray { origin, direction: DVec3::NEG_Y }).unwrap();
        assert!((hit.distance - 5.0).abs() < 1e-9);
    }
    assert_eq!(field.height_at(dvec2(299.1, 0.0)), None);
    assert_eq!(field.height_at(DVec2::NAN), None);
    assert_eq!(field.cast_ray(Ray { origin: DVec3::NAN, direction: DVec3::X }), None);
}

#[test]
fn a_plane_has_exact_normals_and_uvs_to_its_corners() {
    let grid = Grid::new(5, 4, dvec2(2.0, 3.0)).unwrap();
    let plane = Heightfield::from_fn(grid, |at| 0.5 * at.x - 0.25 * at.y);
    let mesh = Mesh::new(&plane, Topology::TriangleList);
    let expected = dvec3(-0.5, 1.0, 0.25).normalize().as_vec3();
    assert!(mesh.normals.iter().all(|normal| normal.abs_diff_eq(expected, 1e-6)));
    assert_eq!([mesh.uvs[0].to_array(), mesh.uvs[19].to_array()], [[0.0; 2], [1.0; 2]]);
}

#[test]
fn the_strip_draws_the_triangles_of_the_list_around_a_hole() {
    let mut field = rough(9, 7, 1);
    field.reshape(|at, old| if at == DVec2::ZERO { f64::NAN } else { old });
    let strip = Mesh::new(&field, Topology::TriangleStrip);
    let unrolled: Vec<u32> = (strip.indices.windows(3).enumerate())
        .filter(|(_, t)| t[0] != t[1] && t[1] != t[2])
        .flat_map(|(at, t)| if at % 2 == 0 { [t[0], t[1], t[2]] } else { [t[1], t[0], t[2]] })
        .collect();
    assert_eq!(unrolled.len(), 6 * (8 * 6 - 4));
    assert_eq!(unrolled, Mesh::new(&field, Topology::TriangleList).indices);
}
