use super::*;

fn streams(catchment: f64) -> Streams {
    let mut streams = Streams::default();
    streams.catchment = Some(catchment);
    streams
}

fn sinuosity(stations: &[Station]) -> f64 {
    let [first, last] = [stations[0], stations[stations.len() - 1]];
    (last.distance - first.distance) / first.position.xz().distance(last.position.xz())
}

#[test]
fn streams_descend_widen_and_end_in_one_another() {
    let (before, _) = shaped(flat(385, 12_000.0), &[range(1).shared()]);
    let (after, fields) = shaped(before.clone(), &[streams(5e4).shared()]);
    assert!(
        fields.rivers.len() > 400
            && before.heights().iter().zip(after.heights()).all(|(old, new)| new <= old)
    );
    let mut widest = 0.0_f64;
    for (index, river) in fields.rivers.iter().enumerate() {
        let (stations, mouth) = (river.stations(), river.stations()[river.stations().len() - 1]);
        assert!(stations.is_sorted_by(|up, down| up.position.y >= down.position.y - 1e-9
            && up.half_width <= down.half_width + 1e-6));
        for station in stations.iter().filter(|station| station.standing == 0.0) {
            assert!(
                after.height_at(station.position.xz()).is_none_or(|bed| bed < station.position.y)
            );
        }
        let in_trunk = fields.rivers[..index]
            .iter()
            .filter_map(|trunk| trunk.level_at(mouth.position.xz()))
            .next();
        assert!(in_trunk.is_some() || mouth.position.xz().abs().max_element() > 5999.0, "{index}");
        widest = widest.max(2.0 * mouth.half_width);
    }
    let largest = Water::on(&before).reaches.iter().map(|[area, _]| *area).fold(0.0, f64::max);
    assert!((widest / (3.0 * (largest / 1e6).sqrt()) - 1.0).abs() < 0.15, "{widest}");
}

#[test]
fn a_hollow_fills_and_spills_and_small_beds_may_be_dry() {
    let pit = |at: DVec2| 30.0 * (-at.length_squared() / 9e4).exp();
    let valley = Heightfield::from_fn(flat(257, 4000.0).grid(), |at| {
        0.1 * at.y.abs() - 0.02 * at.x - pit(at)
    });
    let mut step = streams(1e5);
    step.wet_catchment = 2e6;
    let (after, fields) = shaped(valley, &[step.shared()]);
    let lake = fields.ponds[0].fill(&after).unwrap();
    assert!(
        fields.ponds.len() == 1
            && lake.covers(DVec2::ZERO)
            && (-16.0..-8.0).contains(&lake.level())
    );
    let level_at = |x: f64| {
        (-30..30).find_map(|z| {
            fields.rivers.iter().find_map(|river| river.level_at(dvec2(x, 4.0 * f64::from(z))))
        })
    };
    assert!(level_at(-700.0).unwrap() > lake.level() && level_at(1500.0).unwrap() < lake.level());
    assert!(level_at(-1900.0).is_none() && fields.rivers.iter().any(|river| river.is_dry()));

    let kept = Fields::with_waters(&fields.waters_to_numbers(), after.grid()).unwrap();
    assert!(kept.rivers == fields.rivers && kept.ponds == fields.ponds);
    let numbers = fields.waters_to_numbers();
    assert!(Fields::with_waters(&numbers[..numbers.len() - 1], after.grid()).is_none());
}

#[test]
fn meanders_are_uneven_and_keep_to_plains() {
    let course = |slope: f64| {
        let ground = Heightfield::from_fn(flat(513, 4000.0).grid(), |at| -slope * at.x);
        let mut river = River::new(vec![dvec2(-1900.0, 0.0), dvec2(1900.0, 0.0)], 20.0, 2.0);
        river.meander = 0.9;
        river.plan(&ground).unwrap()
    };
    let plain = course(0.001);
    assert!(sinuosity(plain.stations()) > 1.3 && sinuosity(course(0.5).stations()) < 1.01);
    let bends =
        plain.stations().chunk_by(|one, other| (one.position.z > 0.0) == (other.position.z > 0.0));
    let lengths = Vec::from_iter(bends.map(|bend| bend.len() as f64));
    let usual = mean(lengths.iter().copied());
    assert!(mean(lengths.iter().map(|length| (length - usual).abs())) > 0.25 * usual);

    let valley =
        Heightfield::from_fn(flat(513, 4000.0).grid(), |at| 0.003 * at.y.abs() - 0.002 * at.x);
    let rivers = shaped(valley, &[streams(1e5).shared()]).1.rivers;
    let longest = rivers.iter().max_by_key(|river| river.stations().len()).unwrap();
    assert!(sinuosity(longest.stations()) > 1.25);
}

#[test]
fn a_drawn_river_snaps_to_its_valley() {
    let floor = |x: f64| 150.0 * (x / 300.0).sin();
    let ground = Heightfield::from_fn(flat(257, 2000.0).grid(), |at| {
        0.4 * (at.y - floor(at.x)).abs() - 0.05 * at.x
    });
    let mut river = River::new(vec![dvec2(-900.0, 30.0), dvec2(900.0, -30.0)], 16.0, 1.0);
    let stray = |river: &River| {
        mean(
            river
                .plan(&ground)
                .unwrap()
                .stations()
                .iter()
                .map(|own| (own.position.z - floor(own.position.x)).abs()),
        )
    };
    assert!(stray(&river) > 80.0);
    river.snap = true;
    assert!(stray(&river) < 8.0, "{}", stray(&river));
}
