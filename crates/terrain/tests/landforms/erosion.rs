//! What erosion promises: the same bits anywhere, land that drains, and water and voids untouched.

use super::*;

fn hills(columns: u32, rows: u32, cell: DVec2) -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(columns, rows, cell).unwrap());
    Noise::new(5, 30.0 * cell.x, 120.0 * cell.x).apply(&mut field).unwrap();
    field
}

fn cone(side: u32, slope: f64) -> Heightfield {
    let grid = Grid::new(side, side, DVec2::ONE).unwrap();
    Heightfield::from_fn(grid, |at| slope * (0.45 * f64::from(side) - at.length()).max(0.0))
}

fn eroded(field: &Heightfield, adjust: impl FnOnce(&mut Erosion)) -> (Heightfield, ErosionMaps) {
    let (mut field, mut erosion) = (field.clone(), Erosion::new(7));
    adjust(&mut erosion);
    let maps = erosion.apply(&mut field).unwrap();
    (field, maps)
}

fn mean_change(a: &Heightfield, b: &Heightfield) -> f64 {
    mean(a.heights().iter().zip(b.heights()).map(|(a, b)| f64::from(a - b).abs()))
}

/// Each inner sample's index, with the heights around it.
fn neighbourhoods(field: &Heightfield) -> impl Iterator<Item = (usize, [f32; 8])> {
    let (width, rows) = (field.grid().columns() as usize, field.grid().rows() as usize);
    (1..rows - 1).flat_map(move |row| row * width + 1..(row + 1) * width - 1).map(move |at| {
        let (north, south) = (at - width, at + width);
        let near = [at - 1, at + 1, north, south, north - 1, north + 1, south - 1, south + 1];
        (at, near.map(|near| field.heights()[near]))
    })
}

fn pits(field: &Heightfield) -> usize {
    neighbourhoods(field)
        .filter(|(at, near)| near.iter().all(|&it| it > field.heights()[*at]))
        .count()
}

#[test]
fn bits_depend_on_the_seed_but_not_on_the_threads() {
    let field = hills(420, 333, dvec2(2.0, 3.0));
    let bits = |threads: usize, seed: u64| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (field, maps) = pool.install(|| eroded(&field, |it| it.seed = seed));
        let values = [field.heights(), maps.flow(), maps.sediment(), maps.scree()].concat();
        values.into_iter().map(f32::to_bits).collect::<Vec<_>>()
    };
    let expected = bits(1, 7);
    assert!(bits(2, 7) == expected && bits(5, 7) == expected);
    assert!(bits(2, 8) != expected);
}

#[test]
fn hollows_become_valleys_and_all_rain_reaches_an_outlet() {
    let before = hills(200, 150, dvec2(2.0, 3.0));
    let (after, maps) = eroded(&before, |_| {});
    assert!(pits(&before) > 100 && pits(&after) < 8, "{} to {}", pits(&before), pits(&after));

    // Water fills the pits that are left and runs on, so only the edge has outlets.
    let mut at_outlets = maps.flow().to_vec();
    for (inland, _) in neighbourhoods(&after) {
        at_outlets[inland] = 0.0;
    }
    let area = 200.0 * 150.0 * 6.0;
    assert!((at_outlets.iter().sum::<f32>() / area - 1.0).abs() < 0.01);
    assert!(maps.flow().iter().any(|&flow| flow > 0.05 * area));
}

#[test]
fn a_cone_is_furrowed_alike_along_the_lattice_and_across_it() {
    let before = cone(193, 0.6);
    let (mut along, mut across) = (Vec::new(), Vec::new());
    for seed in 0..6 {
        let (after, _) = eroded(&before, |it| it.seed = seed);
        for degrees in 0..360 {
            let heading = DVec2::from_angle(f64::from(degrees).to_radians());
            let cut = |radius: u32| {
                let at = heading * f64::from(radius);
                before.height_at(at).unwrap() - after.height_at(at).unwrap()
            };
            let sector = if (23..68).contains(&(degrees % 90)) { &mut across } else { &mut along };
            sector.push(mean((30..60).map(cut)));
        }
    }
    let [along, across] = [along, across].map(|cuts| {
        let depth = mean(cuts.iter().copied());
        // A blur would lower the whole ring alike.
        assert!(mean(cuts.iter().map(|cut| (cut - depth).abs())) > 1.0);
        depth
    });
    assert!(along > 2.0 && (along / across - 1.0).abs() < 0.15, "{along} against {across}");
}

#[test]
fn the_same_shape_erodes_alike_at_any_scale() {
    let [small, large] =
        [1.0 / 64.0, 16.0].map(|cell| eroded(&hills(90, 70, DVec2::splat(cell)), |_| {}).0);
    let scaled = Heightfield::new(
        large.grid(),
        small.heights().iter().map(|height| height * 1024.0).collect(),
    );
    assert!(mean_change(&scaled.unwrap(), &large) < 0.01);
}

#[test]
fn change_grows_from_nothing_with_strength() {
    let before = hills(129, 129, DVec2::ONE);
    let changes = [0.0, 0.01, 0.3, 1.0, 4.0]
        .map(|strength| mean_change(&before, &eroded(&before, |it| it.strength = strength).0));
    assert!(changes[0] == 0.0 && changes.is_sorted_by(|a, b| a < b), "{changes:?}");
    assert!(changes[1] < 0.05 * changes[3], "{changes:?}");
}

#[test]
fn sediment_lies_on_gentle_ground_and_scree_only_below_cliffs() {
    let (after, maps) = eroded(&cone(193, 1.0), |_| {});
    let slope_under = |map: &[f32], covered: bool| {
        let samples = neighbourhoods(&after)
            .filter(|(at, _)| (map[*at] > 0.25) == covered && after.heights()[*at] > 5.0);
        mean(samples.map(|(_, near)| f64::from((near[0] - near[1]).hypot(near[2] - near[3]) / 2.0)))
    };
    assert!(slope_under(maps.sediment(), true) < 0.6 * slope_under(maps.sediment(), false));
    let scree_angle = slope_under(maps.scree(), true).atan().to_degrees();
    assert!((25.0..42.0).contains(&scree_angle), "{scree_angle}°");
    for weights in [maps.flow_weights(), maps.sediment_weights(), maps.scree_weights()] {
        let weights = weights.unwrap();
        let covered = weights.weights().iter().filter(|&&weight| weight > 100).count();
        assert!(weights.size().x == 193 && (50..193 * 193 / 2).contains(&covered), "{covered}");
    }

    let (_, gentle) = eroded(&cone(97, 0.1), |it| it.sediment = 0.0);
    assert!(gentle.scree().iter().chain(gentle.sediment()).all(|&metres| metres == 0.0));
}

#[test]
fn the_sea_bed_the_coastline_and_no_data_stay() {
    let mut before = hills(150, 130, DVec2::ONE);
    before.reshape(|at, old| {
        if at.distance(dvec2(20.0, 9.0)) < 12.0 || at.x < -65.0 { f64::NAN } else { old }
    });
    let (after, maps) = eroded(&before, |it| it.base_level = Some(-2.0));
    let (mut wet, mut changed) = (0, 0);
    for ((old, new), flow) in before.heights().iter().zip(after.heights()).zip(maps.flow()) {
        assert_eq!((old.is_nan(), old.is_nan()), (new.is_nan(), flow.is_nan()));
        assert!(old.is_nan() || if *old <= -2.0 { new == old } else { *new > -2.0 });
        wet += usize::from(*old <= -2.0);
        changed += usize::from((old - new).abs() > 0.1);
    }
    assert!(wet > 2000 && changed > 2000, "{wet} wet, {changed} changed");
}

#[test]
fn ridged_noise_drains_within_its_old_range_and_alike_at_any_resolution() {
    let mut noise = Noise::new(1, 1800.0, 6000.0);
    (noise.style, noise.octaves, noise.warp) = (NoiseStyle::Ridged, 6, 400.0);
    let [coarse, fine] = [257, 450].map(|side| {
        let (before, _) = shaped(flat(side, 15_000.0), &[noise.shared()]);
        let (after, _) = eroded(&before, |_| {});
        let [old, new] = [&before, &after].map(|field| field.statistics().unwrap());
        assert!(new.min >= old.min && new.max <= old.max, "{old:?} {new:?}");
        assert!(Water::on(&before).closed_share > 0.1 && Water::on(&after).closed_share < 0.002);
        after
    });
    assert!(misfit(&coarse, &fine) < 0.04, "{}", misfit(&coarse, &fine));
}

#[test]
fn a_butte_gets_a_skirt_and_no_moat_even_on_a_slope() {
    for slope in [0.0, 0.03] {
        let before = Heightfield::from_fn(flat(257, 1536.0).grid(), |at| {
            if at.length() < 200.0 { 190.0 } else { slope * at.x }
        });
        let (after, _) =
            eroded(&before, |erosion| (erosion.strength, erosion.talus_angle) = (0.25, 45.0));
        let gain = |ring: std::ops::Range<f64>| {
            let within = slopes(&after).filter(move |(at, ..)| ring.contains(&at.length()));
            within.map(|(at, height, _)| height - before.height_at(at).unwrap())
        };
        assert!(gain(0.0..190.0).all(|metres| metres <= 0.0) && mean(gain(0.0..100.0)) > -1.0);
        let deepest = gain(205.0..400.0).fold(0.0, f64::min);
        assert!(deepest > -4.0 && mean(gain(205.0..220.0)) > 10.0, "{slope}: {deepest}");
    }
}

#[test]
fn a_crater_is_breached_by_a_gorge_unless_a_lake_names_it() {
    let mut volcano = Volcano::new(2000.0, 700.0);
    volcano.crater = 0.2;
    let (before, _) = shaped(flat(257, 4600.0), &[volcano.shared()]);
    let (open, _) = eroded(&before, |erosion| erosion.strength = 0.6);
    let floor = open.height_at(DVec2::ZERO).unwrap();
    let rim = |degrees: i32| {
        let way = DVec2::from_angle(f64::from(degrees).to_radians());
        (0..60)
            .map(|step| open.height_at(way * 10.0 * f64::from(step)).unwrap())
            .fold(0.0, f64::max)
    };
    let walled = (0..360).filter(|&degrees| rim(degrees) > floor + 60.0).count();
    assert!(walled > 270 && Water::on(&open).closed_share < 0.001, "{walled}°");

    let lake = Lake::new(dvec2(50.0, 0.0));
    let (closed, _) = eroded(&before, |erosion| erosion.lakes.push(lake));
    let [old, new] = [&before, &closed].map(|field| lake.fill(field).unwrap());
    assert!(
        (old.level() - new.level()).abs() < 3.0 && (old.area() / new.area() - 1.0).abs() < 0.1,
        "{} {}",
        old.level(),
        new.level()
    );
    assert!(mean_change(&before, &closed) > 3.0);
}

#[test]
fn progress_rises_to_one_and_cancelling_leaves_the_ground() {
    let before = hills(80, 80, DVec2::ONE);
    let mut shares = Vec::new();
    let record = |share| {
        shares.push(share);
        ControlFlow::Continue(())
    };
    Erosion::new(1).apply_with_progress(&mut before.clone(), record).unwrap();
    assert!(shares.len() > 10 && shares.is_sorted() && shares.last() == Some(&1.0));

    for limit in [0.0, 0.5, 0.8, 1.0] {
        let mut field = before.clone();
        let stop =
            |share| if share < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        assert_eq!(Erosion::new(1).apply_with_progress(&mut field, stop), Err(Error::Cancelled));
        assert!(field == before);
    }
}

#[test]
fn odd_ground_stays_finite_and_bad_settings_are_refused() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        let mut pick = |values: &[f64]| values[random.usize(..values.len())];
        let [columns, rows] = [(); 2].map(|()| pick(&[2.0, 3.0, 12.0, 13.0, 40.0]) as u32);
        let cell = DVec2::from([(); 2].map(|()| pick(&[1e-6, 1.0, 3.0, 1e9])));
        let relief = pick(&[0.0, 1e-40, 1.0, 1e4, 3e38]) as f32;
        let mut erosion = Erosion::new(u64::MAX);
        (erosion.strength, erosion.sediment) = (pick(&[1e-9, 1.0, 4.0]), pick(&[0.0, 4.0]));
        erosion.valley_spacing = Some(pick(&[1e-6, 1e9]));
        erosion.base_level = Some(pick(&[-1e9, 0.0, 1e9]));
        let heights = (0..columns * rows).map(|_| (2.0 * random.f32() - 1.0) * relief).collect();
        let mut field = Heightfield::new(Grid::new(columns, rows, cell).unwrap(), heights).unwrap();
        erosion.apply(&mut field).unwrap();
        assert!(
            field.heights().iter().all(|height| height.is_finite()),
            "{erosion:?} {cell} {relief}"
        );
    }

    let faults: [fn(&mut Erosion); 5] = [
        |it| it.strength = f64::NAN,
        |it| it.sediment = -1.0,
        |it| it.talus_angle = 90.0,
        |it| it.valley_spacing = Some(0.0),
        |it| it.base_level = Some(f64::INFINITY),
    ];
    for fault in faults {
        let mut erosion = Erosion::new(1);
        fault(&mut erosion);
        assert!(matches!(erosion.apply(&mut cone(20, 1.0)), Err(Error::Parameter { .. })));
    }
    let mut void = Heightfield::from_fn(cone(20, 1.0).grid(), |_| f64::NAN);
    assert_eq!(Erosion::new(1).apply(&mut void), Err(Error::NoValidSamples));
}
