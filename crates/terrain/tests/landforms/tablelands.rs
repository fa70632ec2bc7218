use super::*;

fn tableland(seed: u64, plateau: f64) -> Uplift {
    let mut uplift = Uplift::new(600.0);
    (uplift.seed, uplift.plateau, uplift.slope) = (seed, plateau, 60.0);
    uplift
}

/// The share of `field` that is gentle, and over half as high as its cliffs.
fn upland(field: &Heightfield) -> f64 {
    mean(slopes(field).map(|(_, height, slope)| f64::from(height > 300.0 && slope.length() < 0.4)))
}

#[test]
fn a_plateau_is_left_between_canyons_that_drain() {
    for seed in 1..=3 {
        let [mesas, slots] = [0.2, 0.8].map(|plateau| {
            let (field, _) = shaped(flat(257, 14_000.0), &[tableland(seed, plateau).shared()]);
            let range = field.statistics().unwrap();
            assert!(range.min < 100.0 && (600.0..1400.0).contains(&range.max), "{range:?}");
            let cliffs = mean(slopes(&field).map(|(.., own)| f64::from(own.length() > 1.0)));
            assert!(cliffs > 0.01 && Water::on(&field).closed_share < 0.001, "{cliffs}");
            upland(&field)
        });
        assert!(mesas > 0.3 && slots > mesas + 0.15, "{mesas} and {slots} with seed {seed}");
    }
}

#[test]
fn a_mesa_has_a_level_top_and_keeps_to_its_mask() {
    for seed in 1..=3 {
        let (field, _) = shaped(flat(257, 9000.0), &[disc(tableland(seed, 0.7), 2000.0, 400.0)]);
        assert!(slopes(&field).all(|(at, height, _)| at.length() < 3500.0 || height < 1.0));
        let top = slopes(&field).filter(|(at, ..)| at.length() < 1000.0);
        let (heights, slopes) = top.map(|(_, height, slope)| (height, slope.length())).unzip();
        let (height, slope) = (median(heights), median(slopes));
        assert!((450.0..900.0).contains(&height) && slope < 0.2, "{height} m at {slope}");
    }
}

#[test]
fn a_tableland_is_alike_at_any_resolution() {
    let [coarse, fine] =
        [257, 601].map(|side| shaped(flat(side, 14_000.0), &[tableland(1, 0.5).shared()]).0);
    assert!(misfit(&coarse, &fine) < 0.015, "{}", misfit(&coarse, &fine));
}

#[test]
fn a_tableland_of_any_proportions_stands_on_its_base() {
    for (side, width, height) in [(12, 100.0, 600.0), (65, 300.0, 5000.0), (129, 200_000.0, 1.0)] {
        for (plateau, slope) in [(0.01, 5.0), (0.9, 70.0)] {
            let mut uplift = tableland(2, plateau);
            (uplift.height, uplift.slope) = (height, slope);
            let (field, _) = shaped(flat(side, width), &[uplift.shared()]);
            let is_sound = |own: &f32| (0.0..2.5 * height).contains(&f64::from(*own));
            assert!(field.heights().iter().all(is_sound), "{height} m over {width} m");
        }
    }
}
