use std::collections::HashSet;

use tarnfall_terrain::glam::IVec2;

use super::*;

fn terrain(field: &Heightfield) -> Terrain {
    Terrain::new(field.clone(), BatchSizes::default()).unwrap()
}

fn refined(field: &Heightfield, spacing: f64) -> Heightfield {
    Refinement::new(spacing).whole(&terrain(field)).unwrap()
}

/// The means of `fine` over the cells round every eighth sample.
fn coarsened(fine: &Heightfield) -> Heightfield {
    let (grid, inside) = (fine.grid(), fine.grid().extent() / 2.0);
    let size = grid.cells() / 8 + 1;
    Heightfield::from_fn(Grid::new(size.x, size.y, 8.0 * grid.cell_size()).unwrap(), |at| {
        let places = (0..64).map(|index| {
            at + (dvec2((index % 8).into(), (index / 8).into()) - 3.5) * grid.cell_size()
        });
        mean(places.map(|place| fine.height_at(place.clamp(-inside, inside)).unwrap()))
    })
}

fn median_slope(field: &Heightfield) -> f64 {
    median(slopes(field).map(|(_, _, slope)| slope.length().atan()).collect())
}

fn hills() -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(121, 101, dvec2(24.0, 31.0)).unwrap());
    Noise::new(3, 300.0, 1300.0).apply(&mut field).unwrap();
    field
}

#[test]
fn a_coarsened_range_gets_back_its_slopes_keeps_its_means_and_drains() {
    let (truth, _) = shaped(flat(513, 15_360.0), &[range(7).shared()]);
    let coarse = coarsened(&truth);
    let fine = refined(&coarse, 30.0);
    assert_eq!(fine.grid(), truth.grid());
    assert!((median_slope(&fine) / median_slope(&truth) - 1.0).abs() < 0.15);
    assert!(Water::on(&fine).closed_share < Water::on(&truth).closed_share + 0.02);
    let rise = 240.0 * median_slope(&coarse).tan();
    let again = coarsened(&fine);
    let miss =
        mean(slopes(&coarse).map(|(at, height, _)| (again.height_at(at).unwrap() - height).abs()));
    assert!(miss < 0.03 * rise, "{miss} m, where a cell rises by {rise}");
}

#[test]
fn smooth_ground_stays_smooth_and_a_cliff_gets_crags() {
    let roughness = |slope: f64| {
        let plane =
            Heightfield::from_fn(flat(41, 1200.0).grid(), |at| slope * (0.6 * at.x + 0.8 * at.y));
        let fine = refined(&plane, 2.0);
        let inner = slopes(&fine).filter(|(at, ..)| at.abs().max_element() < 400.0);
        mean(inner.map(|(_, _, own)| own.distance(slope * dvec2(0.6, 0.8))))
    };
    let [level, gentle, cliff] = [0.0, 0.02, 1.5].map(roughness);
    assert!(level == 0.0 && gentle < 0.005 && cliff > 0.2, "{level}, {gentle} and {cliff}");
}

#[test]
fn a_lake_stays_level_and_its_shore_in_place() {
    let mut coarse = hills();
    let level = median(slopes(&coarse).map(|(_, height, _)| height).collect()).round();
    coarse.reshape(|_, height| height.max(level));
    let (fine, cell) = (refined(&coarse, 3.0), coarse.grid().cell_size());
    let rises_around = |at: DVec2| {
        let steps = (0..81).map(|index| dvec2((index % 9).into(), (index / 9).into()) / 4.0 - 1.0);
        Vec::from_iter(steps.map(|step| coarse.height_at(at + step * cell).unwrap() - level))
    };
    let is_inside = |at: DVec2| at.abs().max_element() < 1300.0;
    let mut edge = Vec::new();
    for (at, height, _) in slopes(&fine).step_by(7).filter(|(at, ..)| is_inside(*at)) {
        if rises_around(at).iter().all(|rise| rise.abs() < 1e-9) {
            assert_eq!(height, level, "at {at}");
            edge.push(fine.grid().sample_at(at).round().as_ivec2());
        }
    }
    assert!(edge.len() > 10_000);

    // A hollow behind a sill may lie below the lake, so only what its water can reach is the shore.
    let mut flooded = HashSet::<IVec2>::from_iter(edge.iter().copied());
    while let Some(sample) = edge.pop() {
        for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| sample + step) {
            let at = fine.grid().position_of(next.as_dvec2());
            if is_inside(at) && fine.height_at(at).unwrap() < level + 1e-6 && flooded.insert(next) {
                assert!(rises_around(at).iter().any(|&rise| rise <= 3.0), "at {at}");
                edge.push(next);
            }
        }
    }
    assert!(flooded.len() > 100_000);
}

#[test]
fn tiles_agree_with_the_whole_and_coarse_ones_keep_near_their_error() {
    let mut coarse = hills();
    coarse.reshape(
        |at, height| if at.distance(dvec2(400.0, 0.0)) < 200.0 { f64::NAN } else { height },
    );
    let whole = refined(&coarse, 2.5);
    let paged = Refinement::new(2.5).paged(&terrain(&coarse), 0).unwrap();
    let bits =
        |field: &Heightfield| Vec::from_iter(field.heights().iter().map(|height| height.to_bits()));
    assert!(bits(&paged.to_heightfield().unwrap()) == bits(&whole));
    assert!(
        whole.height_at(dvec2(400.0, 150.0)).is_none()
            && whole.height_at(dvec2(400.0, 250.0)).is_some()
    );

    let parent = paged.tile(TileId { level: 1, column: 0, row: 0 }).unwrap();
    let gap = |index: u32| {
        let at = UVec2::new(index % 256, index / 256);
        f64::from(
            parent.heights()[((at.y + Tile::BORDER) * Tile::SIDE + at.x + Tile::BORDER) as usize]
                - whole.sample(2 * at).unwrap(),
        )
        .abs()
    };
    // Its texels are drawn up to three pixels across, so this is under half a pixel.
    let gap = mean((0..256 * 256).map(gap));
    assert!(gap < 5.0 / 6.0, "{gap} m");
}

#[test]
fn a_crop_has_the_same_detail_away_from_its_edges() {
    let coarse = hills();
    let grid = Grid::new(91, 101, coarse.grid().cell_size()).unwrap();
    let columns = coarse.heights().chunks(121).flat_map(|row| &row[30..]);
    let crop = Heightfield::new(grid, columns.copied().collect()).unwrap();
    let mut refinement = Refinement::new(3.0);
    refinement.anchor = IVec2::new(30, 0);
    let (part, all) = (refinement.whole(&terrain(&crop)).unwrap(), refined(&coarse, 3.0));
    for (at, height, _) in slopes(&part).filter(|(at, ..)| at.x > 0.0).step_by(11) {
        assert!(
            (height - all.height_at(at + dvec2(15.0 * 24.0, 0.0)).unwrap()).abs() < 0.05,
            "at {at}"
        );
    }
}

#[test]
fn endless_land_is_refined_far_from_its_origin() {
    let steps = vec![Noise::new(3, 900.0, 2000.0).shared()];
    let land = Endless::new(DVec2::splat(32.0), BatchSizes::default(), steps).unwrap();
    let coarse = Terrain::paged(std::sync::Arc::new(land), 32 << 20).unwrap();
    let fine = Refinement::new(2.0).paged(&coarse, 32 << 20).unwrap();
    assert!(fine.as_endless().is_some());
    let places = (0..200).map(|step| dvec2(3e6 + 3.0 * f64::from(step), -3e6));
    let gap =
        mean(places.map(|at| (fine.height_at(at).unwrap() - coarse.height_at(at).unwrap()).abs()));
    assert!((0.1..8.0).contains(&gap), "{gap} m");
}

#[test]
fn odd_ground_is_refined_to_finite_heights() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..12 {
        let mut pick = |values: &[f64]| values[random.usize(..values.len())];
        let [columns, rows] = [(); 2].map(|()| pick(&[2.0, 3.0, 12.0]) as u32);
        let (cell, relief) = (pick(&[1e-4, 30.0, 1e6]), pick(&[0.0, 1e-30, 1e3, 1e9]) as f32);
        let spacing = cell * pick(&[0.07, 0.5, 3.0]);
        let heights = (0..columns * rows).map(|_| random.f32() * relief).collect();
        let field =
            Heightfield::new(Grid::new(columns, rows, DVec2::splat(cell)).unwrap(), heights)
                .unwrap();
        assert!(
            refined(&field, spacing).heights().iter().all(|height| height.is_finite()),
            "{cell} {relief}"
        );
    }
}
