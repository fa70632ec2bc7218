//! Adaptive meshes and solids, on rough ground with holes of every shape.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tarnfall_terrain::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, uvec2};
use tarnfall_terrain::*;

fn ground(columns: u32, rows: u32, seed: u64, voids: f64) -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(columns, rows, dvec2(2.0, 3.0)).unwrap());
    Noise::new(seed, 12.0, 40.0).apply(&mut field).unwrap();
    let mut random = fastrand::Rng::with_seed(seed);
    let heights =
        field.heights().iter().map(|&height| if random.f64() < voids { f32::NAN } else { height });
    Heightfield::new(field.grid(), heights.collect()).unwrap()
}

fn adaptive(
    field: &Heightfield,
    max_error: f64,
    max_triangles: u32,
) -> Result<AdaptiveMesh, Error> {
    let mut limits = MeshLimits::default();
    (limits.max_error, limits.max_triangles) = (max_error, max_triangles);
    Mesh::adaptive(field, limits, &|_| {})
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [DVec3; 3]> {
    mesh.indices.chunks(3).map(|t| [0, 1, 2].map(|i| mesh.positions[t[i] as usize].as_dvec3()))
}

fn plan_area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).y / 2.0
}

fn greatest_gap(field: &Heightfield, mesh: &Mesh) -> f64 {
    let grid = field.grid();
    let mut greatest = 0.0_f64;
    for [a, b, c] in triangles(mesh) {
        let (min, max) = (
            grid.sample_at(a.min(b).min(c).xz()).as_uvec2(),
            grid.sample_at(a.max(b).max(c).xz()).as_uvec2(),
        );
        for at in (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| uvec2(x, z))) {
            let point = grid.position_of(at.as_dvec2()).extend(0.0).xzy();
            let weights = DVec3::from([[point, b, c], [a, point, c], [a, b, point]].map(plan_area))
                / plan_area([a, b, c]);
            if weights.min_element() >= 0.0 {
                let height = field.sample(at).expect("the mesh covers no-data");
                greatest = greatest
                    .max((weights.dot(DVec3::new(a.y, b.y, c.y)) - f64::from(height)).abs());
            }
        }
    }
    greatest
}

fn assert_watertight(solid: &Mesh) {
    let mut uses = HashMap::new();
    for triangle in triangles(solid) {
        assert!((triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).length() > 0.0);
        let welded = triangle.map(|at| at.to_array().map(f64::to_bits));
        for side in 0..3 {
            *uses.entry([welded[side], welded[(side + 1) % 3]]).or_insert(0) += 1;
        }
    }
    assert!(
        uses.iter().all(|(&[from, to], &count)| count == 1 && uses.get(&[to, from]) == Some(&1))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_error_holds_everywhere_and_solids_are_watertight(
        columns in 2_u32..50, rows in 2_u32..40, seed: u64,
        voids in prop::sample::select(vec![0.0, 0.01, 0.15]),
        max_error in prop::sample::select(vec![0.0, 0.2, 1.0, 50.0]),
    ) {
        let field = ground(columns, rows, seed, voids);
        let full = Mesh::new(&field, Topology::TriangleList);
        let AdaptiveMesh { mesh, error, .. } = adaptive(&field, max_error, u32::MAX).unwrap();
        let gap = greatest_gap(&field, &mesh);
        prop_assert!(gap <= max_error + 1e-5 && (gap - error).abs() < 1e-5, "{gap} against {error}");
        prop_assert!(triangles(&mesh).all(|triangle| plan_area(triangle) > 0.0));
        let area = |mesh: &Mesh| triangles(mesh).map(plan_area).sum::<f64>();
        prop_assert_eq!(area(&mesh), area(&full));

        for surface in [mesh, full].into_iter().filter(|mesh| !mesh.indices.is_empty()) {
            let floor = f64::from(surface.positions.iter().map(|at| at.y).fold(f32::MAX, f32::min)) - 3.0;
            let prism = |t: [DVec3; 3]| plan_area(t) * ((t[0].y + t[1].y + t[2].y) / 3.0 - floor);
            let expected: f64 = triangles(&surface).map(prism).sum();
            let solid = surface.into_solid(&field, 3.0).unwrap();
            assert_watertight(&solid);
            let volume: f64 = triangles(&solid).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            prop_assert!((volume / expected - 1.0).abs() < 0.03, "{volume} against {expected}");
        }
    }
}

#[test]
fn a_large_mesh_fitted_in_patches_has_no_seams_and_few_more_triangles() {
    for voids in [0.0, 0.004] {
        let field = ground(620, 450, 2, voids);
        // A triangle budget, however large, has the field fitted whole.
        let (patched, whole) = (
            adaptive(&field, 1.0, u32::MAX).unwrap(),
            adaptive(&field, 1.0, u32::MAX - 1).unwrap(),
        );
        assert_ne!(patched.mesh.indices.len(), whole.mesh.indices.len());
        assert!(patched.mesh.indices.len() as f64 <= 1.025 * whole.mesh.indices.len() as f64);
        assert!(greatest_gap(&field, &patched.mesh) <= 1.0 + 1e-5);
        assert_watertight(&patched.mesh.into_solid(&field, 1.0).unwrap());
    }
}

#[test]
fn a_triangle_budget_is_filled_but_not_passed() {
    let field = ground(80, 60, 1, 0.002);
    let (few, many) = (adaptive(&field, 0.0, 301).unwrap(), adaptive(&field, 0.0, 2000).unwrap());
    assert!((300..=301).contains(&(few.mesh.indices.len() / 3)));
    assert!((1999..=2000).contains(&(many.mesh.indices.len() / 3)) && many.error < few.error / 2.0);
    assert!(matches!(adaptive(&field, 0.0, 20), Err(Error::TooFewTriangles { .. })));
    let plane = Heightfield::from_fn(field.grid(), |at| at.x * 0.25);
    assert_eq!(adaptive(&plane, 0.0, u32::MAX).unwrap().mesh.indices.len(), 6);
}

#[test]
fn small_voids_fill_and_an_outline_stays_a_hole_in_the_terrain() {
    let grid = Grid::new(300, 300, DVec2::ONE).unwrap();
    let mut field = Heightfield::from_fn(grid, |at| {
        if (4.0..140.0).contains(&at.length()) { 7.0 } else { f64::NAN }
    });
    field.fill_small_voids().unwrap();
    let terrain = Terrain::new(field, BatchSizes::default()).unwrap();
    assert_eq!(
        [0.0, 130.0, 145.0].map(|x| terrain.height_at(dvec2(x, 0.0))),
        [Some(7.0), Some(7.0), None]
    );
    assert_eq!((terrain.bounds().min.y, terrain.bounds().max.y), (7.0, 7.0));
}

#[test]
fn terraces_smooth_towards_the_true_ground_without_moving_it() {
    let grid = Grid::new(200, 160, DVec2::ONE).unwrap();
    let truth = Heightfield::from_fn(grid, |at| {
        40.0 * (-(at - 9.0).length_squared() / 2500.0).exp() + 0.05 * at.x
    });
    let mut stepped = truth.clone();
    stepped.reshape(|_, height| height.round());
    let mut smooth = stepped.clone();
    smooth.smooth_terraces().unwrap();
    let gaps = |a: &Heightfield, b: &Heightfield| {
        Vec::from_iter(a.heights().iter().zip(b.heights()).map(|(a, b)| a - b))
    };
    let mean = |values: Vec<f32>| values.iter().sum::<f32>() / values.len() as f32;
    let rms = |field| mean(gaps(field, &truth).iter().map(|gap| gap * gap).collect()).sqrt();
    assert!(rms(&smooth) < rms(&stepped) / 4.0, "{} against {}", rms(&smooth), rms(&stepped));
    assert!(gaps(&smooth, &stepped).iter().all(|gap| gap.abs() <= 0.5));
    assert!(mean(gaps(&smooth, &stepped)).abs() < 0.02);
}
