use std::f64::consts::PI;

use crate::support::*;

const GROUND: &str = "terrain = { size = [129, 129], cell_size = 4 }\n";

fn overhead() -> Camera {
    Camera::new([10.0, 90.0, 60.0], [0.0; 3], 50.0)
}

#[test]
fn a_point_light_follows_the_cosine_and_the_falloff() {
    let (source, color) = (dvec3(12.0, 9.0, -7.0), dvec3(1.0, 0.5, 0.1));
    let studio =
        Studio::with_scene(&format!("{DARK}{GROUND}{}", light(source, color, 500.0, 45.0, 0.0)));
    let picture = studio.linear(&overhead(), "--set material.color=0.5,0.25,1");
    for (pixel, value) in picture.pixels() {
        let white = diffuse(overhead().on_level(pixel, 0.0), DVec3::Y, source, 500.0, 45.0);
        let expected = white * color * dvec3(0.5, 0.25, 1.0);
        assert!(value.abs_diff_eq(expected, 2e-3 * white + 1e-5), "{value} against {expected}");
    }
    assert!(
        picture.count(|value| value.x > 1e-3) > 8000
            && picture.count(|value| value.x == 0.0) > 8000
    );
}

#[test]
fn the_sun_follows_its_azimuth_and_the_sky_adds_its_own_colour() {
    let studio = Studio::with_scene(&format!(
        "{DARK}terrain = {{ source = 'slope.png', cell_size = 10, height_scale = 1 }}"
    ));
    studio.write_heights("slope.png", [41, 41], |column, row| (3 * column + row) as u16);
    let (normal, sky) = (dvec3(-0.3, 1.0, -0.1).normalize(), dvec3(0.1, 0.2, 0.4));
    let camera = Camera::new([0.0, 200.0, 30.0], [0.0, 80.0, 0.0], 40.0);
    for (azimuth, heading) in [(0, DVec3::NEG_Z), (90, DVec3::X), (270, DVec3::NEG_X)] {
        let sun = format!("--set sun={{azimuth={azimuth},elevation=30,intensity=2,color=[1,1,1]}}");
        let picture = studio.linear(&camera, &format!("{sun} --set sky.color=0.1,0.2,0.4"));
        let to_sun = heading * 0.75_f64.sqrt() + DVec3::Y * 0.5;
        let expected = sky + 2.0 * normal.dot(to_sun) / PI;
        assert_eq!(picture.count(|value| value.abs_diff_eq(expected, 2e-3)), 240 * 160);
    }
}

#[test]
fn thousands_of_lights_equal_a_brute_force_sum_even_in_a_crowd() {
    let mut random = fastrand::Rng::with_seed(1);
    let lights: Vec<(DVec3, f64)> = (0..4096)
        .map(|index| {
            let spread = if index < 1500 { 2.0 } else { 170.0 };
            let at = dvec3(random.f64() - 0.5, 0.0, random.f64() - 0.5) * spread;
            (
                at.with_y(0.8 + 2.0 * random.f64()),
                if index % 500 == 0 { 70.0 } else { 3.0 + 3.0 * random.f64() },
            )
        })
        .collect();
    let tables: String =
        lights.iter().map(|&(at, range)| light(at, DVec3::ONE, 2.0, range, 0.0)).collect();
    let picture = Studio::with_scene(&format!("{DARK}{GROUND}{tables}")).linear(&overhead(), "");
    for (pixel, value) in picture.pixels().step_by(3) {
        let point = overhead().on_level(pixel, 0.0);
        let sum_at = |point: DVec3| -> f64 {
            lights.iter().map(|&(at, range)| diffuse(point, DVec3::Y, at, 2.0, range)).sum()
        };
        // Coarser vertices move the ground along the ray, by as much as the depth changes in a snap.
        let snapped = pixel + DVec2::Y * (vertex_coarseness() - 1.0) / 256.0;
        let slip =
            overhead().ray(pixel).normalize() * overhead().on_level(snapped, 0.0).distance(point);
        let sum = sum_at(point);
        let slips = [slip, -slip].into_iter().filter(|_| vertex_coarseness() > 1.0);
        let slack = slips.map(|it| (sum_at(point + it) - sum).abs()).fold(0.0, f64::max);
        assert_near(value.x, sum, 3e-3 * sum + 1e-5 + slack);
    }
    assert!(
        picture.count(|value| value.x > 0.01) > 25_000 && picture.count(|value| value.x > 50.0) > 5
    );
}

#[test]
fn a_sphere_glows_where_its_light_is_and_has_depth() {
    let centre = dvec3(-9.0, 30.0, 12.0);
    let studio =
        Studio::with_scene(&format!("{DARK}{GROUND}{}", light(centre, DVec3::X, 5000.0, 1.0, 3.0)));
    let spot = studio.linear(&overhead(), "").centroid(100, |_, value| f64::from(value.x > 5.0));
    assert!(spot.distance(overhead().project(centre)) < 0.3, "{spot}");
    let depth = studio.linear(&overhead(), "--aov depth").at(spot).x;
    assert_near(
        (overhead().eye + overhead().ray(spot.floor() + 0.5) * depth).distance(centre),
        3.0,
        0.01,
    );
}

#[test]
fn a_firefly_lights_the_ground_and_pulses_as_it_wanders() {
    let firefly = "fireflies = [{ count = 1, ring = [0, 0], radius = 0, height = [2, 2], range = 12, intensity = 20 }]";
    let studio = Studio::with_scene(&format!("{DARK}{GROUND}{firefly}"));
    let pools = [0.0, 0.8, 1.6, 2.4].map(|time| {
        let picture = studio.linear(&overhead(), &format!("--time {time}"));
        (picture.centroid(300, |_, value| value.y), picture.values.iter().sum::<DVec3>().y)
    });
    let energies = pools.map(|(_, energy)| energy);
    assert!(energies.iter().any(|a| energies.iter().any(|b| *a > 3.0 * b)), "{energies:?}");
    assert!(pools[0].0.distance(pools[3].0) > 0.5);
}

#[test]
fn light_past_the_end_of_a_half_float_blacks_out_nothing() {
    let blinding = light(dvec3(0.0, 12.0, 0.0), DVec3::ONE, 1e12, 60.0, 3.0) + "glow = 1e9\n";
    let water = "water = { level = 2, waves = 1 }\n";
    let studio = Studio::with_scene(&format!("{DARK}{GROUND}{water}{}", blinding.repeat(12)));
    let camera = Camera::new([0.0, 20.0, 70.0], [0.0, 5.0, 0.0], 50.0);
    let linear = studio.linear(&camera, "");
    assert!(linear.count(|value| value.x > 5e4) > 100);
    assert_eq!(linear.count(|value| !value.is_finite()), 0);
    let picture = studio.png(&format!("scene.toml {}", camera.flags()));
    assert_eq!(picture.count(|value| value.x < 128.0), 0);
}

#[test]
fn a_bowl_has_the_sky_light_and_all_the_bounces_of_the_closed_form() {
    // Within a sphere all parts see each other alike, so this cap's ambient light is uniform.
    let (radius, rim, albedo) = (100.0_f64, 80.0_f64, dvec3(0.9, 0.5, 0.1));
    let depth = radius - (radius * radius - rim * rim).sqrt();
    let studio = Studio::with_scene(&format!(
        "{DARK}terrain = {{ source = 'bowl.png', cell_size = 0.5, height_scale = 0.001 }}"
    ));
    studio.write_heights("bowl.png", [513, 513], |column, row| {
        let outward = (0.5 * (dvec2(column.into(), row.into()) - 256.0).length()).min(rim);
        (1e3 * (radius - (radius * radius - outward * outward).sqrt())) as u16
    });
    let camera = Camera::new([0.0, 400.0, 0.1], [0.0; 3], 10.0);
    let picture = studio.linear(&camera, "--set material.color=0.9,0.5,0.1 --set sky.color=1,1,1");
    let hidden = depth / (2.0 * radius);
    let expected = albedo * (1.0 - hidden) / (1.0 - albedo * hidden);
    for (pixel, value) in picture.pixels() {
        assert!(
            (value / expected - 1.0).abs().max_element() < 0.025,
            "{value}, not {expected}, at {pixel}"
        );
    }
}
