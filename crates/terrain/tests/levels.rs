//! Work stays as it was made: pads, masks, lakes and their rivers, on any grid and within a budget.

use std::ops::ControlFlow::Continue;

use tarnfall_terrain::glam::{DVec2, UVec2, Vec3Swizzles, dvec2};
use tarnfall_terrain::*;

fn grid(samples: u32) -> Grid {
    Grid::new(samples, samples, DVec2::splat(512.0 / f64::from(samples - 1))).unwrap()
}

fn shaped(mut field: Heightfield, steps: &[SharedStep]) -> (Heightfield, Fields) {
    let fields = apply_steps(steps, &mut field, |_| Continue(())).unwrap();
    (field, fields)
}

fn tiled(field: &Heightfield) -> Terrain {
    Terrain::new(field.clone(), BatchSizes::default()).unwrap()
}

/// A slope down to the east, with a hollow high on it and another low.
fn two_hollows() -> Heightfield {
    let hollow = |at: DVec2, x: f64| 30.0 * (-at.distance_squared(dvec2(x, 0.0)) / 2500.0).exp();
    Heightfield::from_fn(grid(257), |at| -0.15 * at.x - hollow(at, -150.0) - hollow(at, 120.0))
}

fn in_circle(step: SharedStep, centre: DVec2, slope: Band) -> SharedStep {
    let mut mask = Mask::default();
    mask.areas.push(Area::circle(centre, 60.0).with_fade(30.0));
    mask.slope = slope;
    Masked::new(step, mask).shared()
}

#[test]
fn a_flattened_pad_keeps_its_height_on_other_ground_on_a_finer_grid_and_scales_with_it() {
    let (ground, mut work) = (tiled(&Heightfield::flat(grid(129))), Brushwork::default());
    let (pad, hill) = (dvec2(100.0, 60.0), dvec2(-120.0, -40.0));
    let dabs = |at: DVec2, count: usize| vec![Brush::new(50.0).dab(at).unwrap(); count];
    work.sculpt("a", &ground, &dabs(pad, 12), Sculpt::Flatten { height: 24.0 }).unwrap();
    work.sculpt("a", &ground, &dabs(hill, 4), Sculpt::Raise).unwrap();
    work.frame = Some(BrushFrame { grid: Some(grid(129)), scale: 1.0, offset: 0.0 });
    for (seed, samples, scale, offset) in
        [(1, 129, 1.0, 0.0), (2, 513, 1.0, 0.0), (3, 257, 2.0, 5.0)]
    {
        let work = work.in_frame(BrushFrame { grid: Some(grid(samples)), scale, offset }).unwrap();
        let old =
            shaped(Heightfield::flat(grid(samples)), &[Noise::new(seed, 30.0, 200.0).shared()]).0;
        let new = shaped(old.clone(), &[work.sculpts["a"].clone().shared()]).0;
        for aside in [DVec2::ZERO, dvec2(9.0, -7.0)] {
            assert!((new.height_at(pad + aside).unwrap() - (24.0 * scale + offset)).abs() < 1e-3);
        }
        assert!(
            (new.height_at(hill).unwrap() - old.height_at(hill).unwrap() - 10.0 * scale).abs()
                < 1e-3
        );
    }
}

#[test]
fn live_masks_roads_and_lakes_equal_a_full_rebuild_and_cost_only_their_ground() {
    let base = two_hollows();
    let pad = |x: f64| in_circle(Level { height: 3.0 }.shared(), dvec2(x, 120.0), Band::ALL);
    let ruled =
        in_circle(Noise::new(1, 6.0, 30.0).shared(), dvec2(0.0, 100.0), Band::above(12.0, 8.0));
    let road =
        Road::new(vec![dvec2(-60.0, 200.0), dvec2(0.0, 60.0), dvec2(-20.0, -200.0)], 6.0).shared();
    let lakes = Lakes(vec![Lake::new(dvec2(-150.0, 0.0))]).shared();
    let mut shaping = Shaping::new(tiled(&base));
    for steps in [
        vec![ruled.clone()],
        vec![pad(-78.0), ruled.clone(), lakes.clone()],
        vec![pad(-20.0), ruled.clone(), road.clone(), lakes.clone()],
        vec![ruled.clone(), road, lakes],
        vec![ruled],
    ] {
        let changed = shaping.set_steps(&steps).unwrap().unwrap();
        let (field, fields) = shaped(base.clone(), &steps);
        assert!(shaping.terrain().to_heightfield().unwrap() == field && shaping.fields() == fields);
        assert!(changed.size.x < 170);
    }
}

#[test]
fn a_river_leaves_one_lake_at_its_sill_and_ends_in_the_next() {
    let ground = two_hollows();
    let lakes = [-150.0, 120.0].map(|x| Lake::new(dvec2(x, 0.0)));
    let [high, low] = lakes.map(|it| std::sync::Arc::new(it.fill(&ground).unwrap()));
    assert!(
        high.level() > low.level() + 30.0
            && !high.covers(dvec2(120.0, 0.0))
            && !high.covers(DVec2::ZERO)
    );
    assert_eq!(ground.height_at(high.spill().unwrap()), Some(high.level()));
    assert_eq!(Lake::new(dvec2(0.0, 220.0)).fill(&ground), Err(NoHollow::Drains.into()));

    let mut river =
        River::new(high.outflow(&ground, std::slice::from_ref(&low), None, 40.0), 6.0, 1.5);
    (river.meander, river.roughness) = (0.6, 0.7);
    let (carved, fields) = shaped(ground, &[Lakes(lakes.into()).shared(), river.shared()]);
    let stations = fields.rivers[0].stations();
    let [first, last] = [stations[0], stations[stations.len() - 1]];
    assert!(
        first.position.y == high.level()
            && last.position.y == low.level()
            && fields.rivers[0].reaches_water()
    );
    assert!(stations.is_sorted_by(|a, b| a.position.y >= b.position.y));
    assert!(first.standing > 0.9 && last.standing > 0.9);
    assert!(
        stations
            .iter()
            .all(|station| carved.height_at(station.position.xz()).unwrap() < station.position.y)
    );
}

#[test]
fn a_river_meanders_through_its_points_and_takes_a_width_from_each() {
    let plain = Heightfield::from_fn(grid(257), |at| -0.01 * at.x);
    let mut river = River::new(vec![dvec2(-230.0, 0.0), DVec2::ZERO, dvec2(230.0, 0.0)], 8.0, 1.5);
    (river.meander, river.widths) = (1.0, vec![5.0, 14.0, 5.0]);
    let course = river.plan(&plain).unwrap();
    let asides = || course.stations().iter().map(|station| station.position.z);
    assert!(asides().any(|z| z > 10.0) && asides().any(|z| z < -10.0));
    let middle =
        course.stations().iter().find(|station| station.position.xz().length() < 1.5).unwrap();
    assert!((middle.half_width - 7.0).abs() < 0.1 && course.stations()[0].half_width == 2.5);
}

#[test]
fn edits_page_out_within_their_budget_and_come_back_the_same() {
    const BUDGET: u64 = 2 << 20;
    let swap = Swap::new(BUDGET, || Ok(Box::new(std::io::Cursor::new(Vec::new()))));
    let base = Heightfield::flat(Grid::new(1025, 1025, DVec2::ONE).unwrap());
    let (mut shaping, mut work) = (Shaping::new(tiled(&base)), Brushwork::default());
    work.sculpt(
        "a",
        shaping.terrain(),
        &[Brush::new(700.0).dab(DVec2::ZERO).unwrap()],
        Sculpt::Raise,
    )
    .unwrap();
    work.page_to(&swap);
    shaping.page_to(&swap);
    let steps = [work.sculpts["a"].clone().shared()];
    shaping.set_steps(&steps).unwrap();
    assert!(shaping.terrain().to_heightfield().unwrap() == shaped(base, &steps).0);
    // Unpaged, they take 14 MB.
    assert!((BUDGET / 2..=BUDGET).contains(&swap.bytes_in_memory()));
    assert_eq!(shaping.terrain().sample(UVec2::splat(512)), Some(35.0));
    drop((shaping, work, steps));
    assert_eq!(swap.bytes_in_memory(), 0);
}

#[test]
fn a_lake_on_endless_land_is_found_without_reaching_an_edge() {
    let land = Endless::new(
        DVec2::splat(4.0),
        BatchSizes::default(),
        vec![Noise::new(0, 30.0, 600.0).shared()],
    )
    .unwrap();
    let mut shaping = Shaping::new(Terrain::paged(std::sync::Arc::new(land), 64 << 20).unwrap());
    let centre = dvec2(1e5, 0.0);
    let mut hollow = Masked::new(Level { height: 50.0 }.shared(), Mask::default());
    hollow.mask.areas.push(Area::circle(centre, 25.0).with_fade(10.0));
    let shelf = in_circle(Level { height: 60.0 }.shared(), centre, Band::ALL);
    shaping.set_steps(&[shelf, hollow.shared(), Lakes(vec![Lake::new(centre)]).shared()]).unwrap();
    assert_eq!(shaping.fields().lakes[0].as_ref().map(|it| it.level()), Ok(60.0));
}
