use tarnfall_terrain::glam::dvec3;

use super::*;

#[test]
fn a_curve_goes_through_its_points_and_never_overshoots() {
    let ramp = Heightfield::from_fn(flat(201, 200.0).grid(), |at| at.x);
    let points = vec![dvec2(-50.0, 0.0), dvec2(0.0, 5.0), dvec2(10.0, 80.0), dvec2(60.0, 80.0)];
    let (field, _) = shaped(ramp, &[Curve { points: points.clone() }.shared()]);
    let height = |x: f64| field.height_at(dvec2(x, 0.0)).unwrap();
    assert!(points.iter().all(|point| (height(point.x) - point.y).abs() < 1e-4));
    assert!(
        field.heights()[..201].is_sorted()
            && [-70.0, 30.0, 90.0].map(height) == [-20.0, 80.0, 110.0]
    );
}

#[test]
fn a_blur_keeps_a_plane_and_gives_any_window_the_same_bits() {
    let grid = Grid::new(90, 70, dvec2(2.0, 3.0)).unwrap();
    let blur = [Blur::new(15.0, &grid).unwrap().shared()];
    let plane = Heightfield::from_fn(grid, |at| 0.3 * at.x - at.y);
    assert!(
        plane
            .heights()
            .iter()
            .zip(shaped(plane.clone(), &blur).0.heights())
            .all(|(old, new)| (old - new).abs() < 1e-3)
    );

    let (rough, _) = shaped(plane, &[Noise::new(1, 20.0, 12.0).shared()]);
    let (smooth, _) = shaped(rough.clone(), &blur);
    let steepness = |field| mean(slopes(field).map(|(.., gradient)| gradient.length()));
    assert!(steepness(&smooth) < 0.7 * steepness(&rough));
    let [rough, smooth] =
        [rough, smooth].map(|field| Terrain::new(field, BatchSizes::default()).unwrap());
    for origin in [[0, 0], [40, 30], [70, 50]] {
        let window = Window { level: 0, origin: origin.into(), size: UVec2::splat(20) };
        let source = |window| Survey::new(&rough).heights(window).texels().to_vec();
        assert_eq!(
            apply_steps_to_window(&blur, grid, window, source).unwrap(),
            Survey::new(&smooth).heights(window)
        );
    }
}

#[test]
fn a_volcano_has_a_crater_hollow_flanks_and_a_foot() {
    let (field, _) = shaped(flat(257, 5000.0), &[Volcano::new(2000.0, 600.0).shared()]);
    let ring = |radius: f64| {
        mean(
            (0..60)
                .map(|step| field.height_at(radius * DVec2::from_angle(f64::from(step))).unwrap()),
        )
    };
    assert!(
        (field.statistics().unwrap().max - 600.0).abs() < 30.0 && ring(0.0) < ring(125.0) - 40.0
    );
    assert!(ring(1000.0) < 0.6 * ring(300.0).midpoint(ring(1700.0)) && ring(2030.0) == 0.0);
}

#[test]
fn brushes_erode_and_make_a_ramp() {
    let (hills, _) = shaped(flat(129, 512.0), &[Noise::new(2, 60.0, 200.0).shared()]);
    let tiled = Terrain::new(hills.clone(), BatchSizes::default()).unwrap();
    let brushed = |tool: Sculpt, radius: f64| {
        let mut brush = Brush::new(radius);
        (brush.strength, brush.falloff) = (1.0, 0.3);
        let dabs = Vec::from_iter(
            (-10..=10).map(|step| brush.dab(dvec2(10.0 * f64::from(step), 0.0)).unwrap()),
        );
        let mut sculpture = Sculpture::default();
        sculpture
            .add(hills.grid(), &dabs, tool, |window| {
                Ok(Survey::new(&tiled).heights(window).texels().to_vec())
            })
            .unwrap();
        shaped(hills.clone(), &[sculpture.shared()]).0
    };
    let ramp =
        brushed(Sculpt::Ramp { from: dvec3(-100.0, 10.0, 0.0), to: dvec3(100.0, 50.0, 0.0) }, 20.0);
    for x in [-100.0, -40.0, 0.0, 88.0] {
        assert!((ramp.height_at(dvec2(x, 8.0)).unwrap() - (30.0 + 0.2 * x)).abs() < 1e-3);
    }
    let eroded = brushed(Sculpt::Erode, 80.0);
    let cut = |is_near: bool| {
        let own = slopes(&eroded)
            .filter(|(at, ..)| if is_near { at.length() < 60.0 } else { at.y.abs() > 81.0 });
        mean(own.map(|(at, height, _)| hills.height_at(at).unwrap() - height))
    };
    assert!(cut(true) > 0.5 && cut(false) == 0.0, "{}", cut(true));
}
