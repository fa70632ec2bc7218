use tarnfall_terrain::glam::{DVec2, uvec2};

use super::*;

#[test]
fn streamed_tiles_are_those_of_the_whole_field() {
    let sizes = [(2, 2), (3, 1100), (258, 257), (513, 513), (700, 771), (1030, 130), (5, 1027)];
    for (index, (columns, rows)) in sizes.into_iter().enumerate() {
        let field = mountains(columns, rows);
        let batches = [(17, 33), (3, 3), (257, 257), (5, 129)][index % 4];
        let batches = BatchSizes::new(batches.0, batches.1).unwrap();
        let (paged, shelf) =
            Shelf::streamed(&field, batches, [777, usize::MAX][index % 2]).paged(2);
        assert_eq!(shelf.parts.len(), paged.tile_count());
        assert_same_tiles(&paged, &Terrain::new(field.clone(), batches).unwrap());
        assert_eq!(paged.to_heightfield().unwrap(), field);
    }
}

#[test]
fn a_plane_runs_on_past_every_edge_on_every_level() {
    let grid = Grid::new(600, 1030, DVec2::ONE).unwrap();
    let plane = |at: DVec2| 0.5 * at.x - 0.25 * at.y;
    for (id, parts) in Shelf::of(&Heightfield::from_fn(grid, plane)).parts {
        for (index, height) in (0..).zip(parts.heights) {
            let within = uvec2(index % Tile::SIDE, index / Tile::SIDE).as_dvec2() - 4.0;
            let sample = id.origin().as_dvec2() + within * f64::from(1 << id.level);
            assert!((f64::from(height) - plane(grid.position_of(sample))).abs() < 1e-3, "{id}");
        }
        assert!(parts.nodes.iter().all(|node| node.error < 1e-2));
    }
}

#[test]
fn streamed_holes_are_those_of_the_whole_field_and_their_fill_stays_in_range() {
    let mut field = mountains(530, 1100);
    field.reshape(|at, height| {
        let is_void = at.y < -500.0 || (300.0..900.0).contains(&at.y) || at.length() < 70.0;
        if is_void || (at.x as i32 % 97 == 0 && at.y as i32 % 50 == 0) {
            f64::NAN
        } else {
            height + 2000.0
        }
    });
    let (paged, _) = Shelf::of(&field).paged(8);
    assert!(paged.has_holes());
    assert_same_holes(&paged, &whole(&field));
    let statistics = field.statistics().unwrap();
    assert_eq!(
        [paged.bounds().min.y, paged.bounds().max.y],
        [statistics.min, statistics.max].map(f64::from)
    );
}

#[test]
fn the_wrong_number_of_heights_or_no_data_at_all_is_refused() {
    let grid = Grid::new(3, 400, DVec2::ONE).unwrap();
    let build = |heights: &[f32]| {
        let mut builder = PyramidBuilder::new(TileLayout { grid, batches: BatchSizes::default() })?;
        builder.push(heights, |_| Ok::<(), Error>(()))?;
        builder.finish()
    };
    assert_eq!(build(&[0.0; 1200]), Ok(()));
    assert_eq!(build(&[0.0; 1199]), Err(Error::SampleCount { expected: 1200, found: 1199 }));
    assert_eq!(build(&[0.0; 1201]), Err(Error::SampleCount { expected: 1200, found: 1201 }));
    assert_eq!(build(&[f32::NAN; 1200]), Err(Error::NoValidSamples));
    let vast = Grid::paged(1 << 20, 1 << 20, DVec2::ONE).unwrap();
    assert!(Heightfield::new(vast, Vec::new()).is_err());
    assert!(
        PyramidBuilder::new(TileLayout { grid: vast, batches: BatchSizes::default() }).is_err()
    );
}

#[test]
fn merged_errors_bound_the_true_gap_closely_on_every_level() {
    let field = mountains(2100, 600);
    let terrain = Terrain::new(field.clone(), BatchSizes::new(3, 3).unwrap()).unwrap();
    let root = terrain.tile(terrain.root_tile()).unwrap();
    let (nodes, own_level) = (root.to_parts().nodes, root.id().level);
    let mut start = 0;
    for above in 0..8 {
        let (level, side) = (own_level + above, 128 >> above);
        let mut gaps = vec![0.0_f64; side * side];
        for at in (0..600).flat_map(|z| (0..2100).map(move |x| uvec2(x, z))) {
            let mesh = mesh_height(level, at, |vertex| tile_height(&root, vertex << above));
            let height = field.sample(at).unwrap();
            // A sample on the line between two nodes belongs to both.
            for back in [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)] {
                let cell = at.saturating_sub(back).min(uvec2(2098, 598));
                let place = (cell >> (level + 1)).as_usizevec2();
                let gap = &mut gaps[place.y * side + place.x];
                *gap = gap.max((mesh - f64::from(height)).abs());
                let node = nodes[start + place.y * side + place.x];
                assert!(node.lowest <= height && height <= node.highest);
            }
        }
        let errors = nodes[start..].iter().map(|node| f64::from(node.error));
        assert!(errors.clone().zip(&gaps).all(|(error, gap)| error >= gap - 1e-3), "level {level}");
        if above > 0 {
            // An error is raised over its children's on purpose, for the sake of morphing.
            for (index, child) in nodes[start - 4 * side * side..start].iter().enumerate() {
                let gap = &mut gaps[index / (4 * side) * side + index % (2 * side) / 2];
                *gap = gap.max(1.1 * f64::from(child.error));
            }
            let looseness = errors.take(gaps.len()).sum::<f64>() / gaps.iter().sum::<f64>();
            assert!(
                looseness < if level <= 8 { 1.001 } else { 1.1 },
                "{looseness} on level {level}"
            );
        }
        start += side * side;
    }
}
