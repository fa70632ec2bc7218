#![allow(missing_docs)]

use std::f32::consts::PI;

use tarnfall_terrain::glam::*;
use tarnfall_terrain::*;

fn terrain_of(side: u32, height: impl Fn(DVec2) -> f64 + Sync + Send) -> Terrain {
    let field = Heightfield::from_fn(Grid::new(side, side, DVec2::ONE).unwrap(), height);
    Terrain::new(field, BatchSizes::default()).unwrap()
}

fn lit(terrain: &Terrain, window: Window, daylight: &Daylight, albedo: Vec3) -> Ambient {
    let colors = |window: Window| vec![albedo; window.size.element_product() as usize];
    Survey::new(terrain).ambient(window, daylight, &colors)
}

fn sun(to_sun: DVec3) -> Daylight {
    let beam = Sunbeam { to_sun, size: Sunbeam::TRUE_SIZE };
    Daylight { dome: Dome::default(), beam, sunlight: Vec3::splat(PI), has_shadows: true }
}

#[test]
fn a_wall_one_sample_thick_hides_its_share_of_the_sky_at_every_distance() {
    const HEIGHT: f32 = 60.0;
    for (column, away) in [(0, IVec2::X), (1, IVec2::NEG_X), (7, IVec2::Y), (13, IVec2::X)] {
        let on_wall = |at: DVec2| at.dot(away.as_dvec2()) == f64::from(column);
        let terrain = terrain_of(769, |at| f64::from(HEIGHT) * f64::from(on_wall(at)));
        let window = Window { level: 0, origin: IVec2::splat(234), size: UVec2::splat(300) };
        let open = Survey::new(&terrain).open_sky(window);
        for metres in 2..=112 {
            let found = 1.0 - open.get(384 + away * (column + metres)).unwrap();
            let expected = 0.5 - 0.5 * metres as f32 / HEIGHT.hypot(metres as f32);
            assert!(
                (found / expected - 1.0).abs() < 0.3,
                "{found} against {expected} at {metres} m"
            );
        }
    }
}

#[test]
fn a_sunlit_bowl_has_the_even_glow_of_all_its_bounces() {
    // Within a sphere all parts see each other alike (Ingersoll and others, 1992).
    let (radius, rim, albedo) = (150.0_f64, 120.0_f64, vec3(0.9, 0.5, 0.1));
    let rise = |outward: f64| radius - (radius * radius - outward * outward).sqrt();
    let terrain = terrain_of(385, |at| rise(at.length().min(rim)));
    let hidden = (rise(rim) / (2.0 * radius)) as f32;
    for to_sun in [dvec3(0.0, 1.0, 0.01), dvec3(0.8, 0.5, -0.3).normalize()] {
        let window = Window { level: 0, origin: IVec2::splat(132), size: UVec2::splat(120) };
        let expected = albedo * to_sun.y as f32 * hidden * (1.0 - hidden) / (1.0 - albedo * hidden);
        let light = lit(&terrain, window, &sun(to_sun), albedo).light;
        let mean = light.texels().iter().sum::<Vec3>() / light.texels().len() as f32;
        assert!((mean / expected - 1.0).abs().max_element() < 0.06, "{mean} against {expected}");
        assert!(
            light.texels().iter().all(|texel| (texel / expected - 1.0).abs().max_element() < 0.2)
        );
    }
}

#[test]
fn a_plane_takes_the_colours_of_the_sky_that_it_faces() {
    let terrain = terrain_of(65, |at| 0.8 * at.x - 0.5 * at.y);
    // Each channel's radiance is 1 more than one coordinate, so its irradiance is known.
    let daylight = Daylight { dome: Dome::of(|toward| 1.0 + toward), ..Daylight::default() };
    let ambient = lit(&terrain, Window::whole(&terrain.grid(), 0), &daylight, Vec3::ZERO);
    let expected = 1.0 + vec3(-0.8, 1.0, 0.5).normalize() * 2.0 / 3.0;
    for (light, open) in ambient.light.texels().iter().zip(ambient.open.texels()) {
        assert!(light.abs_diff_eq(expected, 0.05) && *open > 0.999, "{light} and {open}");
    }
}

#[test]
fn any_window_has_the_light_of_the_whole_to_the_bit_and_levels_agree() {
    let mut field = Heightfield::flat(Grid::new(600, 500, dvec2(2.0, 3.0)).unwrap());
    Noise::new(5, 200.0, 700.0).apply(&mut field).unwrap();
    let terrain = Terrain::new(field, BatchSizes::default()).unwrap();
    let daylight = Daylight { dome: Dome::of(|it| 0.3 + 0.2 * it), ..sun(dvec3(0.8, 0.3, 0.5)) };
    let light = |window: Window| lit(&terrain, window, &daylight, Vec3::splat(0.6)).light;
    let wholes = [0, 1].map(|level| light(Window::whole(&terrain.grid(), level)));
    let mut random = fastrand::Rng::with_seed(4);
    for whole in wholes.iter().cycle().take(8) {
        let (origin, size) =
            (ivec2(random.i32(-5..230), random.i32(-5..180)), uvec2(random.u32(1..70), 40));
        let part = light(Window { origin, size, ..whole.window() });
        for at in (0..2800).map(|index| origin + ivec2(index % 70, index / 70)) {
            assert!(whole.get(at).zip(part.get(at)).is_none_or(|(a, b)| a == b), "{at}");
        }
    }
    let [fine, coarse] = wholes.map(|map| {
        map.texels().iter().map(|texel| f64::from(texel.y)).sum::<f64>() / map.texels().len() as f64
    });
    assert!((fine / coarse - 1.0).abs() < 0.02, "{fine} and {coarse}");
}

#[test]
fn a_penumbra_is_as_wide_as_the_sun_looks_from_what_casts_it() {
    for (height, size) in [(8.0, 4.0), (80.0, 4.0), (80.0, 1.0), (80.0, 0.0_f64)] {
        let terrain = terrain_of(513, |at| if at.x <= -200.0 { height } else { 0.0 });
        let beam = Sunbeam { to_sun: dvec3(-1.0, 0.25, 0.0), size };
        let row = Window { level: 0, origin: ivec2(57, 256), size: uvec2(450, 1) };
        let shares = Survey::new(&terrain).penumbras(row, beam).mapped(Penumbra::share);
        let found = shares.texels().iter().filter(|share| (1..255).contains(*share)).count() as f64;
        let [far, near] =
            [-0.5, 0.5].map(|side| height / (0.25_f64.atan() + side * size.to_radians()).tan());
        assert!(
            (found - (far - near)).abs() <= 1.0 + 0.1 * (far - near),
            "{found} against {}",
            far - near
        );
    }
}
