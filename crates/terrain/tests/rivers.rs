//! A river descends, holds its water, ends in the lake, and is the same on any patch.

use tarnfall_terrain::glam::{DVec2, DVec3, IVec2, Vec3Swizzles, dvec2, dvec3, ivec2, uvec2};
use tarnfall_terrain::*;

fn ground(height: impl Fn(DVec2) -> f64 + Sync) -> Heightfield {
    Heightfield::from_fn(Grid::new(201, 161, dvec2(1.0, 1.25)).unwrap(), height)
}

/// Rough ground that falls to the east, and a winding river down it.
fn winding(seed: u64) -> (Heightfield, River) {
    let mut random = fastrand::Rng::with_seed(seed);
    let tilt = dvec2(-0.5 * random.f64(), 0.8 * random.f64() - 0.4);
    let mut field = ground(|at| 500.0 + at.dot(tilt));
    Noise::new(seed, 14.0, 60.0).apply(&mut field).unwrap();
    let points = [-80.0, -30.0, 20.0, 80.0].map(|x| dvec2(x, 70.0 * random.f64() - 35.0));
    let mut river = River::new(points.to_vec(), 5.0 + 6.0 * random.f64(), 1.0 + random.f64());
    river.seed = seed;
    (field, river)
}

fn eastward() -> River {
    River::new(vec![dvec2(-90.0, 0.0), dvec2(90.0, 0.0)], 6.0, 1.5)
}

fn samples(window: Window) -> impl Iterator<Item = IVec2> {
    let size = window.size.as_ivec2();
    (0..size.y).flat_map(move |z| (0..size.x).map(move |x| window.origin + ivec2(x, z)))
}

/// `carve` changes nothing outside `window`, and gives the bits of `after` on ragged patches.
fn assert_same_on_patches(
    before: &Heightfield,
    after: &Heightfield,
    window: Window,
    carve: impl Fn(&mut Patch<f32>),
) {
    let height = |field: &Heightfield, at: IVec2| field.sample(at.as_uvec2()).unwrap_or(-1.0);
    let mut changed = 0;
    for tile in samples(Window { level: 0, origin: IVec2::ZERO, size: uvec2(6, 4) }) {
        let part = Window { level: 0, origin: tile * ivec2(37, 45) - 5, size: uvec2(37, 45) };
        let mut heights: Vec<f32> = samples(part).map(|at| height(before, at)).collect();
        carve(&mut Patch::new(before.grid(), part, &mut heights).unwrap());
        for (at, found) in samples(part).zip(heights) {
            assert_eq!(found, height(after, at), "at {at}");
            if found != height(before, at) {
                assert!(window.overlaps(&Window { level: 0, origin: at, size: uvec2(1, 1) }));
                changed += 1;
            }
        }
    }
    assert!(changed > 1000);
}

#[test]
fn the_water_and_the_carved_bed_only_descend() {
    for seed in 0..24 {
        let (mut field, river) = winding(seed);
        let course = river.apply(&mut field).unwrap();
        let mut lowest_bed = f64::MAX;
        for pair in course.stations().windows(2) {
            let [a, b] = [pair[0], pair[1]];
            assert!(
                b.position.y <= a.position.y && b.position.y - b.depth <= a.position.y - a.depth
            );
            let apart = a.position.xz().distance(b.position.xz());
            assert!((apart / (b.distance - a.distance) - 1.0).abs() < 0.05);
            assert!(a.heading.dot(b.heading) > 0.9);

            // The triangles cut across the bed's curve, by more where the stream is narrow.
            let bed = field.height_at(b.position.xz()).unwrap();
            let slack = 0.6 * b.depth / b.half_width.powi(2) + 0.01;
            assert!(bed <= lowest_bed + slack, "seed {seed}: {bed} after {lowest_bed}");
            assert!(bed < b.position.y, "seed {seed}: dry at {}", b.distance);
            lowest_bed = lowest_bed.min(bed);
        }
        for point in &river.points {
            assert!(
                course
                    .stations()
                    .iter()
                    .any(|station| station.position.xz().distance(*point) < 1.0)
            );
        }
    }
}

#[test]
fn both_banks_stand_above_the_water() {
    let mut checked = 0;
    for seed in 0..24 {
        let (mut field, river) = winding(seed);
        let course = river.apply(&mut field).unwrap();
        // Where the water falls, so do the banks.
        for near in
            course.stations().windows(7).filter(|it| it[0].position.y - it[6].position.y < 1.0)
        {
            let Station { position, heading, half_width, .. } = near[3];
            for side in [-1.0, 1.0] {
                let bank = position.xz() + heading.perp() * side * (half_width + 2.0);
                assert!(field.height_at(bank).unwrap() > position.y, "seed {seed} at {bank}");
                checked += 1;
            }
        }
    }
    assert!(checked > 2000);
}

#[test]
fn a_ridge_is_cut_and_a_dip_is_banked_with_no_cliff() {
    let bump = |x: f64| (-x * x / 100.0).exp();
    let before = ground(|at| -0.02 * at.x + 15.0 * bump(at.x + 30.0) - 3.0 * bump(at.x - 40.0));
    let mut after = before.clone();
    eastward().apply(&mut after).unwrap();
    let change = |at| after.height_at(at).unwrap() - before.height_at(at).unwrap();
    assert!(change(dvec2(-30.0, 0.0)) < -15.0 && change(dvec2(40.0, 5.0)) > 1.0);
    assert_eq!(change(dvec2(-30.0, 60.0)), 0.0);
    for at in samples(Window::whole(&after.grid(), 0)) {
        assert!(after.sample_normal(at.as_uvec2()).unwrap().y > 0.45, "at {at}");
    }
}

#[test]
fn a_cliff_makes_one_fall_of_fast_white_water() {
    let field = ground(|at| -0.01 * at.x - 4.0 * at.x.clamp(0.0, 5.0));
    let course = eastward().plan(&field).unwrap();
    let [fall] = course.falls() else { panic!("{:?}", course.falls()) };
    assert!((-4.0..1.0).contains(&fall.lip.x) && (4.0..9.0).contains(&fall.foot.x));
    assert!((18.0..20.5).contains(&(fall.lip.y - fall.foot.y)) && (4.0..8.0).contains(&fall.width));
    assert!(
        fall.path.point(0.0).abs_diff_eq(fall.lip, 1e-9)
            && fall.path.point(1e3).abs_diff_eq(fall.foot, 1e-9)
    );
    let (calm, foot) = (course.stations()[40], course.stations()[fall.stations.end - 1]);
    assert!(calm.whiteness == 0.0 && foot.whiteness == 1.0 && foot.speed > 3.0 * calm.speed);

    let wetness = course.wetness(Window::whole(&field.grid(), 0)).unwrap();
    let wet = |x, z| wetness.get(field.grid().sample_at(dvec2(x, z)).as_ivec2()).unwrap();
    assert!(wet(-40.0, 0.0) == 255 && wet(-40.0, 10.0) == 0 && wet(5.0, 20.0) == 0);
    assert!(wet(5.0, 6.25) > wet(-40.0, 6.25).saturating_add(80));
    let finer = course.wetness(Window::whole(&field.grid(), -1)).unwrap();
    assert!(
        samples(wetness.window()).all(|at| finer
            .get(2 * at)
            .unwrap()
            .abs_diff(wetness.get(at).unwrap())
            <= 1)
    );

    assert!(eastward().plan(&ground(|at| -0.2 * at.x)).unwrap().falls().is_empty());
    assert!(eastward().plan(&ground(|at| -0.6 * at.x)).unwrap().falls().len() >= 3);
}

#[test]
fn it_ends_in_the_lake_whether_drawn_long_or_short() {
    let before = ground(|at| -0.1 * at.x);
    for end in [90.0, 15.0] {
        let mut river = River::new(vec![dvec2(-90.0, 0.0), dvec2(end, 0.0)], 6.0, 1.5);
        river.water_level = Some(-4.0);
        let mut after = before.clone();
        let course = river.apply(&mut after).unwrap();
        let mouth = course.stations().last().unwrap().position;
        assert!(course.reaches_water() && mouth.y == -4.0 && (40.0..55.0).contains(&mouth.x));
        assert!(
            before
                .heights()
                .iter()
                .zip(after.heights())
                .all(|(old, new)| *old > -4.0 || new <= old)
        );
    }
    let mut inland = River::new(vec![dvec2(-90.0, 0.0), dvec2(-70.0, 0.0)], 3.0, 1.0);
    inland.water_level = Some(-4.0);
    assert!(!inland.plan(&before).unwrap().reaches_water());
}

#[test]
fn rivers_and_carves_are_the_same_on_any_patch_and_keep_to_their_window() {
    let (before, river) = winding(2);
    let mut after = before.clone();
    let course = river.apply(&mut after).unwrap();
    assert_same_on_patches(&before, &after, course.window().unwrap(), |it| {
        course.carve(it).unwrap()
    });

    let points =
        [[-60.0, -20.0], [0.0, 60.0], [10.0, -70.0], [95.0, 10.0]].map(|[x, z]| dvec3(x, 450.0, z));
    let carve = Carve::new(BezierPath::new(points.to_vec()).unwrap(), 9.0);
    let mut after = before.clone();
    carve.apply(&mut after).unwrap();
    let window = carve.window(&before.grid()).unwrap().unwrap();
    assert!(window.size.y < 60);
    assert_same_on_patches(&before, &after, window, |it| carve.carve(it).unwrap());
    let away = Carve::new(BezierPath::new(vec![DVec3::splat(1e6); 4]).unwrap(), 9.0);
    assert_eq!(away.window(&before.grid()), Ok(None));
}

#[test]
fn no_data_stays_and_ends_off_the_grid_are_left_out() {
    let before = ground(|at| if at.length() < 8.0 { f64::NAN } else { -0.1 * at.x });
    let mut after = before.clone();
    let course = River::new(vec![dvec2(-300.0, 0.0), dvec2(300.0, 0.0)], 6.0, 1.5)
        .apply(&mut after)
        .unwrap();
    assert!(
        course
            .stations()
            .iter()
            .all(|station| station.position.x.abs() < 100.001 && station.position.y.abs() < 12.5)
    );
    assert!(
        before.heights().iter().zip(after.heights()).all(|(old, new)| old.is_nan() == new.is_nan())
    );
}

#[test]
fn odd_rivers_are_refused_or_leave_finite_ground() {
    let field = Heightfield::from_fn(Grid::new(24, 19, DVec2::ONE).unwrap(), |at| at.x * at.y);
    let two = |x: f64| vec![dvec2(x, 0.0), dvec2(x, 5.0)];
    for points in [vec![], vec![DVec2::ZERO; 3], two(f64::NAN), two(1e5)] {
        assert!(matches!(River::new(points, 3.0, 1.0).plan(&field), Err(Error::Parameter { .. })));
    }
    assert!(River::new(two(0.0), 0.0, 1.0).plan(&field).is_err());
    assert!(River::new(two(0.0), 1.0, f64::NAN).plan(&field).is_err());

    let (mut random, mut carved) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let count = random.usize(2..6);
        let mut pick = |values: &[f64]| values[random.usize(..values.len())];
        let mut coordinate = || pick(&[0.0, 0.0, 0.01, -5.0, 7.0, 7.0, 30.0, 1e9]);
        let points = (0..count).map(|_| dvec2(coordinate(), coordinate())).collect();
        let mut river = River::new(points, pick(&[1e-6, 3.0, 1e9]), pick(&[1e-6, 1.0, 1e9]));
        river.water_level = Some(pick(&[-1e9, 0.0, 1e9]));
        let scale = pick(&[0.0, 1.0, 1e36]);
        let mut field = field.clone();
        field.reshape(|_, old| old * scale);
        if let Ok(course) = river.apply(&mut field) {
            assert!(
                course
                    .stations()
                    .iter()
                    .all(|station| station.position.is_finite() && station.speed.is_finite())
            );
            carved += 1;
        }
        assert!(field.heights().iter().all(|height| height.is_finite()), "{river:?}");
    }
    assert!(carved > 100);
}
