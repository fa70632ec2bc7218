//! Ground in pieces.

use super::*;

fn piece(origin: [i32; 2], field: &Heightfield) -> Map<f32> {
    let size = field.grid().cells() + 1;
    Map::new(Window { level: 0, origin: origin.into(), size }, field.heights().to_vec()).unwrap()
}

#[test]
fn pieces_give_the_samples_of_a_whole_terrain_from_few_tiles() {
    let (grid, hills) = (Grid::new(2000, 1500, dvec2(2.0, 2.5)).unwrap(), mountains(90, 70));
    let origins = [[0, 0], [90, 10], [1000, 740], [1910, 1430]];
    let pieces = origins.map(|origin| piece(origin, &hills));
    let layout = TileLayout { grid, batches: BatchSizes::default() };
    let terrain = Terrain::of_pieces(layout, &pieces, 64 * TILE_BYTES).unwrap();
    assert!(terrain.ground_tiles().len() <= 8 && terrain.has_holes());

    let field = terrain.to_heightfield().unwrap();
    for at in (0..1500).flat_map(|row| (0..2000).map(move |column| UVec2::new(column, row))) {
        assert_eq!(
            field.sample(at),
            pieces.iter().find_map(|piece| piece.get(at.as_ivec2())),
            "{at}"
        );
    }
    let (heights, bounds) = (hills.statistics().unwrap(), terrain.bounds());
    assert_eq!([bounds.min.y, bounds.max.y], [heights.min, heights.max].map(f64::from));

    let down = |sample: UVec2| {
        let origin = grid.point_of(sample, 1000.0);
        terrain.cast_ray(Ray { origin, direction: DVec3::NEG_Y }).map(|hit| hit.position.y)
    };
    let height = f64::from(hills.sample(UVec2::splat(20)).unwrap());
    assert!((down(UVec2::new(1020, 760)).unwrap() - height).abs() < 1e-3);
    assert_eq!(down(UVec2::new(1500, 200)), None);

    let filled = terrain.with_small_voids_filled(TILE_BYTES).unwrap();
    let altered = filled.rescaled(grid.cell_size(), 2.0, 5.0, TILE_BYTES).unwrap();
    assert_eq!(altered.ground_tiles(), terrain.ground_tiles());
    assert_eq!(altered.sample(UVec2::new(1020, 760)), Some((2.0 * height + 5.0) as f32));
    assert!((altered.bounds().max.y - (2.0 * bounds.max.y + 5.0)).abs() < 1e-3);
}

#[test]
fn pieces_with_no_data_are_refused() {
    let grid = Grid::new(9, 9, dvec2(1.0, 1.0)).unwrap();
    let nothing = piece([0, 0], &Heightfield::from_fn(grid, |_| f64::NAN));
    let layout = TileLayout { grid, batches: BatchSizes::default() };
    assert!(matches!(Terrain::of_pieces(layout, &[nothing], 0), Err(Error::NoValidSamples)));
}
