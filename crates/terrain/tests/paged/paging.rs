use tarnfall_terrain::glam::{DVec2, Vec3Swizzles, dvec3, uvec2};

use super::*;

#[test]
fn selection_never_loads_and_ends_as_that_of_the_whole_terrain() {
    let field = mountains(1300, 1100);
    let (expected, (paged, shelf)) = (whole(&field), Shelf::of(&field).paged(1));
    assert_eq!(shelf.loads(), 1);
    let mut held = HashMap::new();
    for eye in [dvec3(900.0, 150.0, 1000.0), dvec3(-1200.0, 400.0, 0.0), dvec3(0.0, 9000.0, 1.0)] {
        let mut request = request(eye, DVec3::ZERO, 1.0);
        request.frustum = Frustum::default();
        let loads = shelf.loads();
        let first = paged.plan(&request);
        paged.select_resident(&request, |id| held.contains_key(&id));
        assert_eq!(shelf.loads(), loads);
        assert!(!first.is_final || !held.is_empty());
        let area = |chunk: &Chunk| {
            let end = (chunk.origin + (chunk.cells << chunk.level)).min(paged.grid().cells());
            (end - chunk.origin).element_product()
        };
        assert_eq!(first.chunks.iter().map(area).sum::<u32>(), 1299 * 1099);
        assert_eq!(settle(&paged, &request, &mut held).chunks, expected.select(&request));
        assert!(paged.cached_bytes() <= TILE_BYTES);
    }
}

#[test]
fn nodes_stay_known_just_as_long_as_they_are_held() {
    let (paged, _) = Shelf::of(&mountains(1025, 513)).paged(1);
    let (request, mut held) = (request(dvec3(0.0, 150.0, 600.0), DVec3::ZERO, 1.0), HashMap::new());
    settle(&paged, &request, &mut held);
    paged.layout().tiles().for_each(|id| drop(paged.tile(id)));
    assert!(paged.plan(&request).is_final);
    held.clear();
    assert!(!paged.plan(&request).is_final);
}

#[test]
fn the_cache_keeps_what_was_used_last_and_threads_share_a_load() {
    let (paged, shelf) = Shelf::of(&mountains(1025, 257)).paged(2);
    let load = |column: u32| drop(paged.tile(TileId { level: 0, column, row: 0 }));
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| load(0)))));
    [1, 0, 2, 0].into_iter().for_each(load);
    assert_eq!(shelf.loads(), 1 + 3);
    load(1);
    assert_eq!(shelf.loads(), 1 + 4);
    assert!(paged.tile(TileId { level: 0, column: 4, row: 0 }).is_none());
    assert!(paged.tile(TileId { level: 99, column: 0, row: u32::MAX }).is_none());
}

#[test]
fn rays_hit_where_they_hit_the_heightfield() {
    let mut field = mountains(700, 530);
    field.reshape(|at, height| if at.length() < 90.0 { f64::NAN } else { height });
    let (paged, _) = Shelf::of(&field).paged(16);
    let (mut random, mut hits) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..400 {
        let mut point = |top: f64| {
            dvec3(random.f64() - 0.5, 0.0, random.f64() - 0.5) * 1800.0
                + DVec3::Y * top * random.f64()
        };
        let origin = point(300.0);
        let ray = Ray { origin, direction: point(60.0) - origin };
        let (found, expected) = (paged.cast_ray(ray), field.cast_ray(ray));
        assert_eq!(found.is_some(), expected.is_some());
        assert_eq!(paged.resident().cast_ray(ray), found);
        if let Some((found, expected)) = found.zip(expected) {
            assert!((found.distance - expected.distance).abs() < 1e-6);
            hits += 1;
        }
    }
    assert!(hits > 200, "{hits}");
    for x in [-699.0, -187.0, 699.0] {
        let down = Ray { origin: dvec3(x, 500.0, 661.25), direction: DVec3::NEG_Y };
        let height = field.height_at(down.origin.xz()).unwrap();
        assert!((paged.cast_ray(down).unwrap().position.y - height).abs() < 1e-6);
    }
}

#[test]
fn resident_queries_never_load_and_sharpen_as_tiles_arrive() {
    let field = mountains(1025, 1025);
    let (paged, shelf) = Shelf::of(&field).paged(8);
    let at = uvec2(301, 707);
    let position: DVec2 = field.grid().position_of(at.as_dvec2());
    let down = Ray { origin: dvec3(position.x, 500.0, position.y), direction: DVec3::NEG_Y };
    for level in (0..=2).rev() {
        paged.tile(TileId { level, column: at.x >> (8 + level), row: at.y >> (8 + level) });
        let loads = shelf.loads();
        let expected = mesh_height(level, at, |vertex| field.sample(vertex << level).unwrap());
        assert!((paged.resident().height_at(position).unwrap() - expected).abs() < 1e-4);
        assert!((paged.resident().cast_ray(down).unwrap().position.y - expected).abs() < 1e-4);
        assert_eq!(shelf.loads(), loads);
    }
}

#[test]
fn a_lost_tile_is_reported_once_and_takes_its_parents_shape() {
    let field = mountains(1025, 600);
    let (mut shelf, lost) = (Shelf::of(&field), TileId { level: 0, column: 1, row: 1 });
    shelf.parts.remove(&lost);
    let (paged, _) = shelf.paged(1);
    for _ in 0..2 {
        let at = uvec2(301, 333);
        let expected = mesh_height(1, at, |vertex| field.sample(vertex * 2).unwrap());
        assert!((f64::from(paged.sample(at).unwrap()) - expected).abs() < 1e-4);
        assert_eq!(paged.sample(uvec2(901, 33)), field.sample(uvec2(901, 33)));
    }
    assert_eq!(paged.take_faults(), [TileFault::new(lost, "is lost")]);
    assert_eq!(paged.take_faults(), []);
    let request = request(dvec3(-300.0, 200.0, 200.0), dvec3(-300.0, 0.0, 100.0), 0.0);
    assert!(
        settle(&paged, &request, &mut HashMap::new()).chunks.iter().any(|chunk| chunk.tile == lost)
    );
    let window = Window { level: 0, origin: (300, 300).into(), size: UVec2::ONE };
    assert!(matches!(paged.with_heights(window, &[0.0]), Err(Error::Tile(_))));
    assert!(matches!(paged.to_heightfield(), Err(Error::Tile(_))));
}

#[test]
fn a_lost_root_is_made_from_its_children() {
    let field = mountains(513, 300);
    let (mut shelf, expected) = (Shelf::of(&field), whole(&field));
    shelf.parts.remove(&expected.root_tile());
    let (paged, _) = shelf.paged(4);
    assert_eq!(paged.take_faults().len(), 1);
    assert_eq!(paged.bounds(), expected.bounds());
    let root = paged.tile(paged.root_tile()).unwrap();
    for at in [uvec2(0, 0), uvec2(128, 128), uvec2(256, 149), uvec2(77, 140)] {
        assert_eq!(Some(tile_height(&root, at)), field.sample(at * 2));
    }
}
