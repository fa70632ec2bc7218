use tarnfall_terrain::glam::{DVec2, IVec2, dvec3, uvec2};

use super::*;

const CENTRE: u32 = Endless::CELLS / 2;

fn noises() -> [Noise; 2] {
    let (mut ranges, mut hills) = (Noise::new(5, 1500.0, 9000.0), Noise::new(6, 40.0, 500.0));
    (ranges.style, ranges.octaves, ranges.warp) = (NoiseStyle::Ridged, 11, 1200.0);
    hills.fade = Some(Fade { inner: 30.0, outer: 150.0 });
    [ranges, hills]
}

fn endless(cell: f64, steps: &[SharedStep]) -> Terrain {
    // The tests index a tile's nodes, 16 to a side, and count chunks.
    let batches = BatchSizes::new(17, 33).unwrap();
    let land = Endless::new(DVec2::splat(cell), batches, steps.to_vec()).unwrap();
    Terrain::paged(Arc::new(land), 100 * TILE_BYTES).unwrap()
}

fn landscape(cell: f64) -> Terrain {
    let [ranges, hills] = noises().map(Noise::shared);
    endless(cell, &[ranges, hills, Bowl::new(100.0, 60.0).shared()])
}

fn square(terrain: &Terrain, origin: UVec2, side: u32) -> Map<f32> {
    Survey::new(terrain).heights(Window {
        level: 0,
        origin: origin.as_ivec2(),
        size: UVec2::splat(side),
    })
}

#[test]
fn near_the_origin_it_is_the_land_that_its_steps_make() {
    let mut field = Heightfield::flat(Grid::new(301, 301, DVec2::splat(2.0)).unwrap());
    noises().iter().for_each(|noise| noise.apply(&mut field).unwrap());
    Bowl::new(100.0, 60.0).apply(&mut field).unwrap();
    let found = square(&landscape(2.0), UVec2::splat(CENTRE - 150), 301);
    assert!(found.texels().iter().zip(field.heights()).all(|(a, b)| (a - b).abs() < 0.01));
    let broken = vec![Noise::new(1, 1.0, 0.0).shared()];
    assert!(Endless::new(DVec2::ONE, BatchSizes::default(), broken).is_err());
}

#[test]
fn fine_noise_is_as_smooth_and_as_strong_far_out_as_at_the_origin() {
    let mut noise = Noise::new(9, 1.0, 200.0);
    noise.octaves = 1;
    let terrain = endless(1.0, &[noise.shared()]);
    assert!(terrain.grid().extent().min_element() >= 4e6);
    for kilometres in [0, 1000, 2000] {
        let ground =
            square(&terrain, uvec2(CENTRE + kilometres * 1000, CENTRE - kilometres * 1000), 500);
        let rows = ground.texels().chunks(500);
        // In `f32` a position 1,000 km out is off by 3 cm, which makes this 30 times as large.
        let jerks =
            rows.flat_map(|row| row.windows(4)).map(|it| it[3] - 3.0 * (it[2] - it[1]) - it[0]);
        let jerk = jerks.fold(0.0, |most, jerk| jerk.abs().max(most));
        assert!(jerk < 5e-5, "{jerk} at {kilometres} km");
        assert!(ground.texels().iter().any(|height| height.abs() > 0.4));
    }
}

#[test]
fn neighbours_and_parents_agree_to_the_bit_far_out() {
    let terrain = landscape(1.0);
    let id = TileId { level: 0, column: 12_100, row: 4_284 };
    let [tile, east, parent] = [id, TileId { column: id.column + 1, ..id }, id.parent()]
        .map(|id| terrain.tile(id).unwrap());
    for row in 0..=256 {
        assert_eq!(tile_height(&tile, uvec2(259, row)), tile_height(&east, uvec2(3, row)));
        assert_eq!(
            tile_height(&tile, uvec2(row & !1, 80)),
            tile_height(&parent, uvec2(row / 2, 40))
        );
    }
}

#[test]
fn ranges_and_errors_hold_the_full_detail_ground() {
    let mut random = fastrand::Rng::with_seed(8);
    for cell in [1.0, 30.0] {
        let terrain = landscape(cell);
        let mut places = vec![UVec2::splat(CENTRE), UVec2::splat(CENTRE - 256)];
        places.extend((0..5).map(|_| uvec2(random.u32(..1 << 14), random.u32(..1 << 14)) * 256));
        for origin in places {
            let truth = square(&terrain, origin, 256);
            for level in 1..=14 {
                let id =
                    TileId { level, column: origin.x >> (8 + level), row: origin.y >> (8 + level) };
                let tile = terrain.tile(id).unwrap();
                let nodes = tile.to_parts().nodes;
                for (index, &height) in (0..).zip(truth.texels()).step_by(3) {
                    let at = origin - id.origin() + uvec2(index % 256, index / 256);
                    let place = at >> (level + 4);
                    let node = nodes[(place.y * 16 + place.x) as usize];
                    let mesh = mesh_height(level, at, |vertex| tile_height(&tile, vertex));
                    assert!((mesh - f64::from(height)).abs() <= node.error.into(), "{id}");
                    assert!(node.lowest <= height && height <= node.highest);
                }
            }
        }
    }
}

#[test]
fn a_view_far_out_settles_on_the_same_chunks_whatever_was_loaded_before() {
    let (fresh, travelled) = (landscape(4.0), landscape(4.0));
    let ground = fresh.height_at(DVec2::new(1e6, -1e6)).unwrap();
    let eye = dvec3(1e6, ground + 60.0, -1e6);
    let view = request(eye, eye + dvec3(100.0, -30.0, 0.0), 3.0);
    let mut held = HashMap::new();
    settle(&travelled, &request(eye + 300.0, eye, 6.0), &mut held);
    let selection = settle(&fresh, &view, &mut HashMap::new());
    assert_eq!(settle(&travelled, &view, &mut held), selection);
    assert!(selection.needs.len() < 250, "{}", selection.needs.len());
    assert!(selection.chunks[0].level <= 1 && selection.chunks.len() < 3000);
    let hit =
        fresh.cast_ray(Ray { origin: eye, direction: dvec3(1.0, -0.6, 0.2) }).unwrap().position;
    assert!((fresh.height_at(DVec2::new(hit.x, hit.z)).unwrap() - hit.y).abs() < 1e-6);
}

#[test]
fn an_edit_to_generated_land_survives_paging() {
    let terrain = landscape(1.0);
    let window = Window { level: 0, origin: IVec2::splat(3_000_100), size: UVec2::splat(2) };
    let edited = terrain.with_heights(window, &[9000.0; 4]).unwrap();
    square(&edited, UVec2::ZERO, 3000);
    assert_eq!(edited.sample(UVec2::splat(3_000_101)), Some(9000.0));
    assert_eq!(edited.sample(UVec2::splat(3_000_102)), terrain.sample(UVec2::splat(3_000_102)));
    assert_eq!(edited.bounds().max.y, 9000.0);
}
