//! Brushes against their closed forms, on whole fields and on patches.

use tarnfall_terrain::glam::{DVec2, IVec2, dvec2, ivec2, uvec2};
use tarnfall_terrain::*;

const TOOLS: [Sculpt; 5] = [
    Sculpt::Raise,
    Sculpt::Lower,
    Sculpt::Smooth,
    Sculpt::Flatten { height: 3.0 },
    Sculpt::Noise { seed: 4, wavelength: 12.0 },
];

fn grid() -> Grid {
    Grid::new(81, 41, dvec2(1.0, 2.0)).unwrap()
}

fn dab(centre: DVec2, strength: f64, falloff: f64) -> Dab {
    let mut brush = Brush::new(20.0);
    (brush.strength, brush.falloff) = (strength, falloff);
    brush.dab(centre).unwrap()
}

fn sculpted(mut field: Heightfield, dab: Dab, tool: Sculpt) -> Heightfield {
    dab.sculpt(tool, &mut (&mut field).into()).unwrap();
    field
}

fn samples(window: Window) -> impl Iterator<Item = IVec2> {
    let size = window.size.as_ivec2();
    (0..size.y).flat_map(move |z| (0..size.x).map(move |x| window.origin + ivec2(x, z)))
}

#[test]
fn raise_lower_and_flatten_follow_strength_and_falloff_in_metres() {
    for (tool, full) in [(TOOLS[0], 2.0), (TOOLS[1], -2.0), (TOOLS[3], 3.0)] {
        let soft = sculpted(Heightfield::flat(grid()), dab(DVec2::ZERO, 0.5, 0.4), tool);
        for (metres, share) in [(0.0, 0.5), (12.0, 0.5), (16.0, 0.25), (20.0, 0.0)] {
            for way in [DVec2::X, DVec2::NEG_Y] {
                assert_eq!(soft.height_at(way * metres), Some(full * share));
            }
        }
        let hard = sculpted(Heightfield::flat(grid()), dab(DVec2::ZERO, 1.0, 0.0), tool);
        assert_eq!([19.0, 20.0].map(|x| hard.height_at(dvec2(x, 0.0))), [Some(full), Some(0.0)]);
    }
}

#[test]
fn smoothing_calms_ripples_and_keeps_a_plane_up_to_the_edge() {
    let plane = |at: DVec2| 0.5 * at.x - 0.25 * at.y;
    let flat = Heightfield::from_fn(grid(), plane);
    assert_eq!(sculpted(flat.clone(), dab(dvec2(-35.0, 35.0), 1.0, 0.5), Sculpt::Smooth), flat);

    let rippled = Heightfield::from_fn(grid(), |at| plane(at) + at.x.cos());
    let calmed = sculpted(rippled, dab(DVec2::ZERO, 1.0, 0.5), Sculpt::Smooth);
    for at in (-9..9).map(|x| dvec2(x.into(), 0.0)) {
        assert!((calmed.height_at(at).unwrap() - plane(at)).abs() < 0.15);
    }
}

#[test]
fn noise_goes_both_ways_within_its_bound_and_follows_its_seed() {
    let noisy = |seed| {
        sculpted(
            Heightfield::flat(grid()),
            dab(DVec2::ZERO, 1.0, 0.0),
            Sculpt::Noise { seed, wavelength: 10.0 },
        )
    };
    let range = noisy(1).statistics().unwrap();
    assert!((-1.0..-0.1).contains(&range.min) && (0.1..1.0).contains(&range.max));
    assert!(noisy(1) == noisy(1) && noisy(1) != noisy(2));
}

#[test]
fn a_patch_of_what_a_dab_reads_gives_the_whole_fields_result() {
    let mut before =
        Heightfield::from_fn(grid(), |at| if (at.x - 5.0).abs() < 2.0 { f64::NAN } else { 0.0 });
    Noise::new(2, 9.0, 15.0).apply(&mut before).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    for tool in TOOLS.repeat(8) {
        let dab = dab(dvec2(random.f64(), random.f64()) * 90.0 - 45.0, 0.7, random.f64());
        let after = sculpted(before.clone(), dab.clone(), tool);
        let (reads, writes) = (dab.reads(&grid(), tool).unwrap(), dab.writes(&grid()).unwrap());
        let height = |field: &Heightfield, at: IVec2| field.sample(at.as_uvec2());
        let mut heights: Vec<f32> =
            samples(reads).map(|at| height(&before, at).unwrap_or(f32::NAN)).collect();
        dab.sculpt(tool, &mut Patch::new(grid(), reads, &mut heights).unwrap()).unwrap();
        for (at, found) in samples(reads).zip(heights) {
            assert_eq!(Some(found).filter(|it| !it.is_nan()), height(&after, at));
        }
        let mut changed = 0;
        for at in samples(Window::whole(&grid(), 0))
            .filter(|&at| height(&before, at) != height(&after, at))
        {
            assert!(height(&before, at).and(height(&after, at)).is_some());
            assert!(samples(writes).any(|it| it == at));
            changed += 1;
        }
        assert!(changed > 20);
    }
}

#[test]
fn dabs_are_evenly_spaced_however_the_cursor_is_reported() {
    let centres = |moves: u32| {
        let mut stroke = Stroke::new(Brush::new(8.0)).unwrap();
        let along = |step: u32| f64::from(step) / f64::from(moves);
        let east = (0..=moves).map(|step| dvec2(11.0 * along(step), 0.0));
        let path = east.chain((0..=moves).map(|step| dvec2(11.0, 6.0 * along(step))));
        path.flat_map(|at| stroke.move_to(at).unwrap()).map(|dab| dab.centre()).collect::<Vec<_>>()
    };
    for found in [1, 7, 100].map(centres) {
        assert_eq!(found.len(), 9);
        for (centre, metres) in found.into_iter().zip((0..).step_by(2).map(f64::from)) {
            assert!(centre.abs_diff_eq(dvec2(metres.min(11.0), (metres - 11.0).max(0.0)), 1e-9));
        }
    }
    let mut stroke = Stroke::new(Brush::new(1e-3)).unwrap();
    assert_eq!([0.0, 1e9].map(|x| stroke.move_to(dvec2(x, 0.0)).unwrap().len()), [1, 1]);
}

#[test]
fn a_faint_brush_paints_all_the_way_and_no_further_than_its_radius() {
    let (whole, mut weights) = (Window::whole(&grid(), 0), vec![0; 81 * 41]);
    let middle = 20 * 81 + 40;
    dab(DVec2::ZERO, 0.4, 1.0)
        .paint_weight(255, &mut Patch::new(grid(), whole, &mut weights).unwrap());
    assert_eq!([0, 10, 20].map(|east| weights[middle + east]), [102, 51, 0]);
    for target in [255, 0] {
        for step in 0..600 {
            let mut patch = Patch::new(grid(), whole, &mut weights).unwrap();
            dab(dvec2(f64::from(step) * 1e-3, 0.0), 0.03, 0.5).paint_weight(target, &mut patch);
        }
        assert_eq!([0, 8, 21].map(|east| weights[middle + east]), [target, target, 0]);
    }
}

#[test]
fn colour_has_no_fringe_on_clear_pixels_and_mixes_on_opaque_ones() {
    let painted = |old: [u8; 4], color: [u8; 4]| {
        let (window, mut pixel) =
            (Window { level: 0, origin: ivec2(40, 20), size: uvec2(1, 1) }, [old]);
        dab(DVec2::ZERO, 0.2, 1.0)
            .paint_color(color, &mut Patch::new(grid(), window, &mut pixel).unwrap());
        pixel[0]
    };
    assert_eq!(painted([0; 4], [200, 100, 50, 255]), [200, 100, 50, 51]);
    assert_eq!(painted([0, 0, 100, 255], [200, 100, 50, 255]), [40, 20, 90, 255]);
    assert_eq!(painted([9, 8, 7, 255], [0; 4]), [9, 8, 7, 204]);
}

#[test]
fn bad_input_is_refused_and_a_miss_changes_nothing() {
    assert!(Brush::new(0.0).dab(DVec2::ZERO).is_err() && Brush::new(1.0).dab(DVec2::NAN).is_err());
    assert!(Stroke::new(Brush::new(f64::NAN)).is_err());
    let small = Window { level: 0, origin: ivec2(40, 20), size: uvec2(2, 2) };
    assert!(Patch::new(grid(), small, &mut [0.0; 3]).is_err());
    assert!(Patch::new(grid(), Window { level: 1, ..small }, &mut [0.0; 4]).is_err());
    let mut heights = [0.0; 4];
    let mut patch = Patch::new(grid(), small, &mut heights).unwrap();
    for tool in [
        Sculpt::Smooth,
        Sculpt::Flatten { height: f64::NAN },
        Sculpt::Noise { seed: 0, wavelength: 0.0 },
    ] {
        assert!(dab(DVec2::ZERO, 1.0, 1.0).sculpt(tool, &mut patch).is_err());
    }

    let (field, away) =
        (Heightfield::from_fn(grid(), |at| at.x.sin()), dab(dvec2(-1e9, 0.0), 1.0, 1.0));
    for tool in TOOLS {
        assert_eq!((away.writes(&grid()), away.reads(&grid(), tool)), (None, None));
        assert_eq!(sculpted(field.clone(), away.clone(), tool), field);
        let vast = sculpted(field.clone(), Brush::new(1e9).dab(DVec2::ZERO).unwrap(), tool);
        assert!(vast != field && vast.heights().iter().all(|height| height.is_finite()));
    }
}
