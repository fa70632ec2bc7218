use super::*;

#[test]
fn a_range_has_its_height_drains_and_is_as_concave_as_real_ones() {
    for (seed, width) in [(1, 15_000.0), (2, 12_000.0), (3, 24_000.0)] {
        let (field, _) = shaped(flat(385, width), &[range(seed).shared()]);
        let (water, range) = (Water::on(&field), field.statistics().unwrap());
        assert!((range.max - 1800.0).abs() < 20.0 && range.min >= 0.0, "{range:?}");
        assert!(water.closed_share < 0.001, "{}", water.closed_share);
        assert!((0.25..0.6).contains(&water.concavity()), "{}", water.concavity());
    }
}

#[test]
fn a_range_does_not_show_the_grid() {
    let fields =
        [4, 5, 6].map(|seed| shaped(flat(257, 12_000.0), &[disc(range(seed), 4500.0, 2000.0)]).0);
    let gradients = || fields.iter().flat_map(slopes).map(|(.., gradient)| gradient);
    for symmetry in [4.0, 8.0] {
        let leaning = mean(gradients().map(|own| own.length() * (symmetry * own.to_angle()).cos()));
        assert!(
            leaning.abs() < 0.04 * mean(gradients().map(DVec2::length)),
            "{symmetry}: {leaning}"
        );
    }
}

#[test]
fn a_range_keeps_to_its_mask_and_is_alike_at_any_resolution() {
    let [coarse, fine] =
        [257, 601].map(|side| shaped(flat(side, 15_000.0), &[disc(range(1), 4000.0, 1500.0)]).0);
    assert!(slopes(&fine).all(|(at, height, _)| at.length() < 6500.0 || height < 1.0));
    assert!((fine.statistics().unwrap().max - 1800.0).abs() < 20.0);
    assert!(misfit(&coarse, &fine) < 0.015, "{}", misfit(&coarse, &fine));
}

#[test]
fn hard_beds_stand_as_cliffs_whether_level_or_tilted() {
    for dip in [0.0, 12.0] {
        let mut strata = Strata::new(90.0);
        strata.dip = dip;
        let ridges = Noise::new(3, 700.0, 5000.0).shared();
        for steps in [
            vec![strata.shared(), range(1).shared()],
            vec![ridges, strata.shared(), Erosion::new(1).shared()],
        ] {
            let (field, fields) = shaped(flat(385, 8000.0), &steps);
            let hardness =
                Heightfield::new(field.grid(), fields.get(Field::HARDNESS).unwrap().to_vec())
                    .unwrap();
            let slope_on = |is_hard: bool| {
                let own = slopes(&field)
                    .filter(|(at, ..)| (hardness.height_at(*at).unwrap() > 0.4) == is_hard);
                // Where a hard bed caps the ground it is as gentle as its dip, so only its scarps are steep.
                let mut slopes = Vec::from_iter(own.map(|(.., gradient)| gradient.length()));
                slopes.sort_by(f64::total_cmp);
                slopes[slopes.len() * 9 / 10]
            };
            assert!(
                slope_on(true) > 1.6 * slope_on(false),
                "{dip}°: {} {}",
                slope_on(true),
                slope_on(false)
            );
            assert!(Water::on(&field).closed_share < 0.01);
        }
    }
}

#[test]
fn talus_lies_at_its_angle_against_a_cliff() {
    let (field, fields) = shaped(
        flat(257, 1536.0),
        &[disc(Level { height: 190.0 }, 200.0, 6.0), Talus::default().shared()],
    );
    let apron = slopes(&field).filter(|(at, height, _)| at.length() > 220.0 && *height > 10.0);
    let angles = Vec::from_iter(apron.map(|(.., gradient)| gradient.length().atan().to_degrees()));
    assert!(angles.len() > 1000 && (median(angles) - 33.0).abs() < 1.0);
    assert_eq!([0.0, 700.0].map(|x| field.height_at(dvec2(x, 0.0))), [Some(190.0), Some(0.0)]);
    assert!(fields.get(Field::SCREE).unwrap().iter().any(|&metres| metres > 50.0));
}

#[test]
fn a_range_that_suits_its_mask_is_as_steep_however_narrow_that_is() {
    let mut uplift = Uplift::new(3000.0);
    uplift.suits_mask = true;
    let [narrow, wide] = [800.0, 3200.0].map(|radius| {
        let (field, _) = shaped(flat(257, 9000.0), &[disc(uplift, radius, radius / 4.0)]);
        f64::from(field.statistics().unwrap().max) / radius
    });
    assert!((0.4..0.8).contains(&narrow) && (narrow / wide - 1.0).abs() < 0.1, "{narrow} {wide}");
}

#[test]
fn creep_rounds_the_crests() {
    let [sharp, round] = [2.0, 120.0].map(|creep| {
        let mut uplift = range(1);
        uplift.creep = Some(creep);
        let (field, _) = shaped(flat(385, 9000.0), &[uplift.shared()]);
        let mut bends = Vec::from_iter(slopes(&field).map(|(at, height, _)| {
            let around = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y]
                .map(|way| field.height_at(at + 23.0 * way).unwrap());
            height - mean(around.into_iter())
        }));
        bends.sort_by(f64::total_cmp);
        bends[bends.len() * 99 / 100]
    });
    assert!(round < 0.7 * sharp, "{round} against {sharp}");
}

#[test]
fn valleys_follow_the_joints() {
    // The strength of the two-fold and the four-fold symmetry of the slopes, at whatever angle.
    let alignment = |joints: f64, seed: u64| {
        let mut uplift = range(seed);
        uplift.joints = joints;
        let (field, _) = shaped(flat(257, 15_000.0), &[uplift.shared()]);
        let along = |symmetry: f64| {
            let turned = |own: DVec2| DVec2::from_angle(symmetry * own.to_angle()) * own.length();
            slopes(&field).map(|(.., gradient)| turned(gradient)).sum::<DVec2>().length()
        };
        (along(2.0) + along(4.0)) / slopes(&field).map(|(.., own)| own.length()).sum::<f64>()
    };
    let [plain, jointed] =
        [0.0, 1.0].map(|joints| mean((1..=4).map(|seed| alignment(joints, seed))));
    assert!(jointed > 1.3 * plain, "{jointed} against {plain}");
}
