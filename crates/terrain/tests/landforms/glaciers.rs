use super::*;

fn glaciated(seed: u64, sea: Option<f64>) -> (Heightfield, Heightfield, Fields) {
    let (before, _) = shaped(flat(385, 15_000.0), &[range(seed).shared()]);
    let mut glacier = Glacier::default();
    (glacier.snow_line, glacier.water_level) = (Some(650.0), sea);
    let (after, fields) = shaped(before.clone(), &[glacier.shared(), Streams::default().shared()]);
    (before, after, fields)
}

#[test]
fn a_v_becomes_a_u_and_the_ice_runs_down_it() {
    let valley = Heightfield::from_fn(flat(257, 12_000.0).grid(), |at| {
        700.0 - 0.08 * at.x + (0.5 * at.y.abs()).min(900.0 + 0.05 * at.y.abs())
    });
    let (field, fields) = shaped(valley, &[Glacier::default().shared()]);
    let floor = field.height_at(dvec2(1000.0, 0.0)).unwrap();
    let rise = |z: f64| {
        mean([z, -z].into_iter().map(|z| field.height_at(dvec2(1000.0, z)).unwrap() - floor))
    };
    let power = (rise(700.0) / rise(350.0)).log2();
    assert!(power > 1.6 && floor < 560.0, "a power of {power}, with the floor at {floor}");
    let middle = 128 * 257 + 150;
    assert!(
        fields.get(Field::ICE).unwrap()[middle] > 100.0
            && fields.get(Field::ICE_FLOW_X).unwrap()[middle] > 0.8
    );
}

#[test]
fn cirques_hold_tarns_and_hanging_valleys_have_falls() {
    let (before, after, fields) = glaciated(1, None);
    let tarns = fields.ponds.iter().map(|pond| pond.fill(&after).unwrap());
    assert!(
        tarns.filter(|tarn| tarn.level() > 600.0 && tarn.level() - tarn.deepest().y > 5.0).count()
            > 5
    );
    let high_falls = |fields: &Fields| {
        fields
            .rivers
            .iter()
            .flat_map(|river| river.falls())
            .filter(|fall| fall.lip.y - fall.foot.y > 40.0)
            .count()
    };
    let without_ice = high_falls(&shaped(before, &[Streams::default().shared()]).1);
    assert!(
        high_falls(&fields) >= 3 + without_ice,
        "{} against {without_ice}",
        high_falls(&fields)
    );
}

#[test]
fn troughs_that_are_cut_below_the_sea_are_fjords() {
    let drowned =
        |field: &Heightfield| mean(field.heights().iter().map(|&height| f64::from(height < 60.0)));
    for seed in 1..=3 {
        let (before, after, fields) = glaciated(seed, Some(60.0));
        assert!(drowned(&before) < 0.001 && drowned(&after) > 0.02 && fields.ponds.len() > 3);
    }
}

#[test]
fn a_tongue_that_melts_on_the_plain_leaves_moraines() {
    for seed in 1..=3 {
        let (before, _) = shaped(flat(257, 15_000.0), &[disc(range(seed), 3500.0, 1500.0)]);
        let mut glacier = Glacier::default();
        glacier.snow_line = Some(350.0);
        let (after, _) = shaped(before.clone(), &[glacier.shared()]);
        let is_moraine = |(old, new): &(&f32, &f32)| **old < 80.0 && **new > **old + 15.0;
        let count = before.heights().iter().zip(after.heights()).filter(is_moraine).count();
        assert!(count > 200, "{count} with seed {seed}");
        let mut far = slopes(&after).filter(|(at, ..)| at.length() > 9000.0);
        assert!(far.all(|(at, height, _)| height == before.height_at(at).unwrap()));
    }
}

#[test]
fn the_strongest_ice_on_any_slope_stays_near_the_land_and_raises_no_peak() {
    for (width, strength) in [(1500.0, 4.0), (15_000.0, 4.0), (60_000.0, 4.0), (15_000.0, 0.1)] {
        let (before, _) = shaped(flat(129, width), &[range(4).shared()]);
        let mut glacier = Glacier::default();
        (glacier.strength, glacier.snow_line) = (strength, Some(-500.0));
        let (after, fields) = shaped(before.clone(), &[glacier.shared()]);
        let [old, new] = [&before, &after].map(|field| field.statistics().unwrap());
        let relief = old.max - old.min;
        assert!(after.heights().iter().all(|height| height.is_finite()));
        assert!(new.max < old.max + 0.05 * relief, "{new:?} from {old:?} over {width} m");
        assert!(new.min > old.min - relief, "{new:?} from {old:?} over {width} m");
        assert!(
            fields.get(Field::ICE).unwrap().iter().all(|ice| (0.0..2.0 * relief).contains(ice))
        );
    }
}

#[test]
fn ice_that_is_faint_or_has_no_snow_leaves_the_land_as_it_was() {
    let (before, _) = shaped(flat(129, 12_000.0), &[range(2).shared()]);
    for (strength, snow_line, most) in [(0.0, 600.0, 0.0), (0.01, 600.0, 1e-3), (1.0, 1900.0, 0.0)]
    {
        let mut glacier = Glacier::default();
        (glacier.strength, glacier.snow_line) = (strength, Some(snow_line));
        let change = misfit(&before, &shaped(before.clone(), &[glacier.shared()]).0);
        assert!(change <= most + 1e-9, "{change} at a strength of {strength}");
    }
}

#[test]
fn ice_leaves_the_same_land_at_any_resolution() {
    let (fine, _) = shaped(flat(513, 12_000.0), &[range(2).shared()]);
    let coarse = Heightfield::from_fn(flat(257, 12_000.0).grid(), |at| fine.height_at(at).unwrap());
    let [coarse, fine] =
        [coarse, fine].map(|field| shaped(field, &[Glacier::default().shared()]).0);
    assert!(misfit(&coarse, &fine) < 0.01, "{}", misfit(&coarse, &fine));
}
