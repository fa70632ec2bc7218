#![allow(missing_docs)]

use std::sync::Arc;

use tarnfall_terrain::glam::*;
use tarnfall_terrain::*;

fn terrain_of(field: Heightfield) -> Terrain {
    Terrain::new(field, BatchSizes::default()).unwrap()
}

fn mountains(columns: u32, rows: u32) -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(columns, rows, dvec2(2.0, 3.0)).unwrap());
    Noise::new(5, 260.0, 900.0).apply(&mut field).unwrap();
    field
}

fn towards(azimuth: f64, elevation: f64) -> DVec3 {
    let (azimuth, rise) = (azimuth.to_radians(), elevation.to_radians().tan());
    dvec3(azimuth.sin(), rise, -azimuth.cos())
}

#[test]
fn a_wall_casts_its_shadow_away_from_the_sun_and_across_tiles() {
    let grid = Grid::new(701, 701, DVec2::ONE).unwrap();
    for away in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
        let wall = Heightfield::from_fn(grid, |at| if at.dot(away) == 1.0 { 100.0 } else { 0.0 });
        let (terrain, whole) = (terrain_of(wall), Window::whole(&grid, 0));
        let mut survey = Survey::new(&terrain);
        // A hundred metres at this elevation cast two hundred.
        let (sun, sky) =
            (survey.sunlight(whole, dvec3(-away.x, 0.5, -away.y)), survey.skylight(whole));
        let at = |map: &Map<u8>, metres: f64| {
            map.get(grid.sample_at(away * (metres + 1.0)).as_ivec2()).unwrap()
        };
        assert_eq!([-5.0, 5.0, 192.0, 208.0].map(|metres| at(&sun, metres)), [255, 0, 0, 255]);
        assert!(at(&sun, 200.0).abs_diff(128) < 4);
        assert!(at(&sky, 1.0) < 200 && at(&sky, 0.0) == 255);
    }
}

#[test]
fn a_plane_has_its_normal_no_shadow_and_all_the_sky() {
    let grid = Grid::new(60, 50, dvec2(2.0, 3.0)).unwrap();
    let plane = terrain_of(Heightfield::from_fn(grid, |at| 0.4 * at.x + 0.3 * at.y));
    let (mut survey, whole) = (Survey::new(&plane), Window::whole(&grid, 0));
    let lights = [survey.sunlight(whole, dvec3(0.3, 0.6, -0.5)), survey.skylight(whole)];
    assert!(lights.iter().flat_map(Map::texels).all(|&light| light == 255));
    let normal = vec3(-0.4, 1.0, -0.3).normalize();
    assert!(survey.normals(whole).texels().iter().all(|texel| texel.abs_diff_eq(normal, 1e-5)));
}

#[test]
fn shadows_match_rays_cast_one_by_one() {
    let field = mountains(1100, 800);
    let (grid, terrain) = (field.grid(), terrain_of(field.clone()));
    let mut random = fastrand::Rng::with_seed(1);
    for (azimuth, elevation) in [(20.0, 25.0), (135.0, 12.0), (200.0, 7.0), (285.0, 4.0)] {
        let map =
            Survey::new(&terrain).sunlight(Window::whole(&grid, 0), towards(azimuth, elevation));
        let (mut counts, mut wrong) = ([0; 2], 0);
        for _ in 0..1500 {
            let at = uvec2(random.u32(1..1099), random.u32(1..799));
            let origin = grid.point_of(at, field.sample(at).unwrap() + 0.01);
            let is_lit = |elevation| {
                field.cast_ray(Ray { origin, direction: towards(azimuth, elevation) }).is_none()
            };
            // Within the penumbra there is no one answer.
            if is_lit(elevation - 0.8) == is_lit(elevation + 0.8) {
                counts[usize::from(is_lit(elevation))] += 1;
                wrong += usize::from((map.get(at.as_ivec2()).unwrap() > 127) != is_lit(elevation));
            }
        }
        assert!(counts.iter().all(|&count| count > 100) && wrong < 30, "{wrong} of {counts:?}");
    }
}

fn speckled() -> Cover {
    let mut cover = Cover::default();
    cover.layers = [Vec3::X, Vec3::Y, Vec3::Z].map(CoverLayer::new).to_vec();
    (cover.layers[1].patchy, cover.layers[1].shelter) = (0.4, Band::above(0.03, 0.05));
    (cover.layers[2].ragged, cover.layers[2].altitude) = (40.0, Band::above(20.0, 30.0));
    cover
}

fn all_maps(survey: &mut Survey<'_>, window: Window, to_sun: DVec3) -> Vec<Map<u8>> {
    let mut maps = survey.cover(window, &speckled(), None).weights;
    maps.extend([survey.sunlight(window, to_sun), survey.skylight(window)]);
    maps
}

#[test]
fn any_window_agrees_with_the_whole_to_the_bit() {
    let terrain = terrain_of(mountains(700, 610));
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..12 {
        let (level, to_sun) = (round % 4, towards(360.0 * random.f64(), 1.0 + 20.0 * random.f64()));
        let whole = Window::whole(&terrain.grid(), level);
        let origin = ivec2(random.i32(..).rem_euclid(600 >> level), random.i32(-9..60)) - 5;
        let part = Window { level, origin, size: uvec2(random.u32(20..90), random.u32(20..90)) };
        let [whole, part] =
            [whole, part].map(|it| all_maps(&mut Survey::new(&terrain), it, to_sun));
        for (whole, part) in whole.iter().zip(&part) {
            for at in (0..8100).map(|index| origin + ivec2(index % 90, index / 90)) {
                assert!(
                    whole.get(at).zip(part.get(at)).is_none_or(|(a, b)| a == b),
                    "{round} {at}"
                );
            }
        }
    }
}

#[test]
fn maps_change_only_where_their_footprint_says() {
    let mut field = mountains(1281, 769);
    let (grid, before) = (field.grid(), terrain_of(field.clone()));
    let changed = Window { level: 0, origin: ivec2(600, 380), size: uvec2(41, 41) };
    let centre = grid.position_of(dvec2(620.0, 400.0));
    field.reshape(|at, old| old + 30.0 * f64::from(at.distance(centre) < 39.0));
    let (after, to_sun) = (terrain_of(field), towards(270.0, 10.0));
    let mut counts = [0; 2];
    for index in 0..15 {
        let window = Window::of_tile(TileId { level: 0, column: index % 5, row: index / 5 });
        let mut survey = Survey::new(&before);
        let is_same = all_maps(&mut survey, window, to_sun)
            == all_maps(&mut Survey::new(&after), window, to_sun);
        let is_touched = survey.into_footprint().touches(&changed);
        assert!(is_same || is_touched);
        counts[0] += usize::from(!is_same);
        counts[1] += usize::from(is_touched);
    }
    assert!(counts[0] >= 1 && counts[1] <= 4, "{counts:?}");
}

#[test]
fn rules_and_blend_maps_give_their_weights() {
    // A ramp of 30° up to x = 0, and then a plateau.
    let grid = Grid::new(201, 21, DVec2::ONE).unwrap();
    let rise = 30_f64.to_radians().tan();
    let terrain = terrain_of(Heightfield::from_fn(grid, |at| at.x.min(0.0) * rise));
    let mut cover = Cover::default();
    cover.layers = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE, Vec3::ZERO].map(CoverLayer::new).to_vec();
    cover.layers[1].slope = Band::above(30.0, 10.0);
    cover.layers[2].altitude = Band::below(-50.0, 1.0);
    cover.layers[3].blend_map =
        Some(Arc::new(BlendMap::new(uvec2(3, 1), vec![0, 0, 255]).unwrap()));
    cover.layers[4].curvature = Band::below(-8.0, 0.1);
    let weights = |cover: &Cover, level: i32, column: i32| {
        let map = Survey::new(&terrain).cover(Window::whole(&grid, level), cover, None);
        let at = ivec2(column, 10) << -level;
        (
            Vec::from_iter(map.weights.iter().map(|weight| weight.get(at).unwrap())),
            map.albedo.get(at).unwrap(),
        )
    };
    let is_near = |found: Vec<u8>, expected: [u8; 5]| {
        found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1)
    };
    for level in [0, -2] {
        assert!(is_near(weights(&cover, level, 5).0, [0, 0, 255, 0, 0]));
        assert!(is_near(weights(&cover, level, 50).0, [128, 128, 0, 0, 0]));
        assert!(is_near(weights(&cover, level, 100).0, [0, 0, 0, 0, 255]));
        assert!(is_near(weights(&cover, level, 125).0, [191, 0, 0, 64, 0]));
        assert!(weights(&cover, level, 125).1.abs_diff_eq(vec3(1.0, 0.25, 0.25), 1e-3));
    }
    cover.mixing = Mixing::Sum;
    assert!(is_near(weights(&cover, 0, 5).0, [0, 85, 170, 0, 0]));
    assert!(is_near(weights(&cover, 0, 125).0, [191, 0, 0, 64, 0]));
}
