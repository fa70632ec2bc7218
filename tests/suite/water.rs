use crate::support::*;

const LEVEL: f64 = 10.0;
/// A perfect mirror over a flat bed.
const MIRROR: &str = "terrain = { size = [65, 65], cell_size = 8 }
water = { level = 10, waves = 0, reflectance = 1 }\n";

fn mirrored(point: DVec3) -> DVec3 {
    point.with_y(2.0 * LEVEL - point.y)
}

fn marker(position: DVec3, color: DVec3, radius: f64) -> String {
    light(position, color, 1e5, 0.1, radius)
}

#[test]
fn markers_land_at_their_mirror_positions_and_a_submerged_one_is_absent() {
    let markers = [dvec3(-14.0, 19.0, -20.0), dvec3(9.0, 15.0, -5.0)];
    let scene = [(markers[0], DVec3::X), (markers[1], DVec3::Y), (dvec3(0.0, 6.0, 0.0), DVec3::Z)];
    let tables: String = scene.iter().map(|&(at, color)| marker(at, color, 1.2)).collect();
    let studio = Studio::with_scene(&format!("{DARK}{MIRROR}{tables}"));
    let camera = Camera::new([6.0, 22.0, 45.0], [0.0, 9.0, 0.0], 45.0);
    for flags in ["", "--quality low"] {
        let picture = studio.linear(&camera, flags);
        for (channel, position) in markers.into_iter().enumerate() {
            let waterline = camera.project(position.with_y(LEVEL)).y;
            let spot = picture
                .centroid(20, |at, value| f64::from(at.y > waterline && value[channel] > 5.0));
            assert!(
                spot.distance(camera.project(mirrored(position))) < 0.5,
                "{spot} with `{flags}`"
            );
        }
        assert_eq!(picture.count(|value| value.z > 0.0), 0);
    }
}

#[test]
fn ground_below_the_surface_is_clipped_from_the_mirror() {
    // A bright shoal two metres down, between the mirrored camera and the black sky.
    let studio = Studio::with_scene(&format!(
        "{DARK}{MIRROR}{}",
        light(dvec3(0.0, 9.0, 25.0), DVec3::ONE, 3000.0, 90.0, 0.0)
    ));
    let shoal = "--set terrain.steps=[{kind='bowl',radius=9,height=-8}] --set terrain.height_offset=8 --set terrain.cell_size=2";
    let camera = Camera::new([0.0, 17.0, 50.0], [0.0, 9.0, 0.0], 30.0);
    assert_eq!(studio.linear(&camera, shoal).count(|value| value.x > 0.0), 0);
    let risen = studio.linear(&camera, &format!("{shoal} --set water.level=6"));
    assert!(risen.count(|value| value.x > 0.01) > 300);
}

#[test]
fn the_cube_shows_markers_all_round_and_overhead_with_parallax() {
    for heading in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, dvec3(0.1, 1.6, 0.05)] {
        // A wall stands behind the markers, as a lake's slopes would.
        let centre = heading.normalize() * 60.0 + DVec3::Y * (LEVEL + 14.0);
        let aside = heading.cross(DVec3::Y).normalize();
        let markers = [centre + aside * 13.0, centre - aside * 11.0 + DVec3::Y * 7.0];
        let tables = marker(markers[0], DVec3::X, 5.0) + &marker(markers[1], DVec3::Y, 5.0);
        let studio = Studio::with_scene(&format!("{DARK}{MIRROR}{tables}"));
        let eye = heading.with_y(0.0) * -9.0 + aside * 1.5 + DVec3::Y * (LEVEL + 1.5);
        let camera = Camera::new(eye.into(), mirrored(centre).into(), 35.0);
        let picture =
            studio.linear(&camera, "--set water.reflection=cube --set render.reflection_scale=2");
        for (channel, position) in markers.into_iter().enumerate() {
            let waterline =
                if heading.y > 0.0 { 0.0 } else { camera.project(position.with_y(LEVEL)).y };
            let spot = picture
                .centroid(300, |at, value| f64::from(at.y > waterline && value[channel] > 5.0));
            let expected = camera.project(mirrored(position));
            assert!(spot.distance(expected) < 4.0, "{spot} against {expected} towards {heading}");
        }
    }
}

#[test]
fn a_lit_slope_shows_in_both_reflections_and_follows_its_light() {
    // A ramp at 45° that leaves the water at z = −60, facing south.
    let normal = dvec3(0.0, 1.0, 1.0).normalize();
    let camera = Camera::new([25.0, 24.0, 50.0], [0.0, 0.0, -60.0], 40.0);
    for source in [dvec3(-25.0, 36.0, -72.0), dvec3(20.0, 32.0, -68.0)] {
        let studio = Studio::with_scene(&format!(
            "{DARK}terrain = {{ source = 'ramp.png', cell_size = 2, height_scale = 1 }}\n\
             water = {{ level = 10, waves = 0, reflectance = 1 }}\n{}",
            light(source, DVec3::ONE, 600.0, 24.0, 0.0)
        ));
        studio
            .write_heights("ramp.png", [161, 161], |_, row| 110_u32.saturating_sub(2 * row) as u16);
        for (mode, tolerance) in [("planar", 0.01), ("cube", 0.02), ("sky", 0.0)] {
            let picture = studio.linear(
                &camera,
                &format!(
                    "--set water.reflection={mode} --set render.reflection_scale=2 --pixel-error 0"
                ),
            );
            let (mut total, mut error, mut lit) = (0.0, 0.0, 0);
            for (pixel, value) in picture.pixels() {
                let (surface, bounce) =
                    (camera.on_level(pixel, LEVEL), camera.ray(pixel) * dvec3(1.0, -1.0, 1.0));
                if bounce.y > 0.0 && surface.z > -55.0 {
                    let reach =
                        (dvec3(0.0, LEVEL, -60.0) - surface).dot(normal) / bounce.dot(normal);
                    let expected = diffuse(surface + bounce * reach, normal, source, 600.0, 24.0);
                    error += (value.x - if mode == "sky" { 0.0 } else { expected }).abs();
                    total += expected;
                    lit += usize::from(expected > 0.05);
                }
            }
            assert!(
                lit > 800 && error <= tolerance * total,
                "{mode}: {} over {lit}",
                error / total
            );
        }
    }
}

#[test]
fn a_ridge_stops_a_light_in_both_reflections() {
    let studio = Studio::with_scene(&format!(
        "{DARK}terrain = {{ source = 'ridge.png', cell_size = 2, height_scale = 1 }}\n\
         water = {{ level = 10, waves = 0, reflectance = 1 }}\n{}",
        light(dvec3(-30.0, 26.0, -50.0), DVec3::ONE, 3000.0, 90.0, 0.0)
    ));
    // A ramp that faces the water, and a rib that runs out from it east of the light.
    studio.write_heights("ridge.png", [161, 161], |column, row| {
        let is_rib = column.abs_diff(80) <= 2 && row < 62;
        if is_rib { 70 } else { 110_u32.saturating_sub(2 * row) as u16 }
    });
    let camera = Camera::new([0.0, 14.0, 60.0], [0.0, -5.0, -60.0], 40.0);
    for mode in ["planar", "cube"] {
        let picture = studio.linear(&camera, &format!("--set water.reflection={mode}"));
        let mirrored_light = |side: f64| {
            let is_there = |pixel: DVec2| {
                camera.ray(pixel).y < 0.0
                    && camera.on_level(pixel, LEVEL).z > -30.0
                    && side * (pixel.x - 120.0) > 15.0
            };
            picture.pixels().filter(|(pixel, _)| is_there(*pixel)).map(|(_, it)| it.x).sum::<f64>()
        };
        let [near, beyond] = [-1.0, 1.0].map(mirrored_light);
        assert!(near > 300.0 && beyond < 1e-3 * near, "{mode}: {near} and {beyond}");
    }
}

#[test]
fn the_lakes_cube_reflection_is_hard_to_tell_from_its_planar_one() {
    for view in ["", "--eye 6,15,-66 --target 22,8,-140 --time 7"] {
        let [planar, cube] = ["planar", "cube"].map(|mode| {
            Studio::new().png(&format!("lake --size 320x180 {view} --set water.reflection={mode}"))
        });
        let gaps = planar.differences(&cube);
        let (mean, worst) =
            (gaps.iter().sum::<f64>() / gaps.len() as f64, gaps[gaps.len() * 99 / 100]);
        assert!(
            mean > 0.0 && mean < 1.2 && worst < 16.0,
            "`{view}`: mean {mean}, 99th percentile {worst}"
        );
    }
}

#[test]
fn the_bed_is_absorbed_with_depth_and_the_surface_follows_fresnel() {
    let water = "water = { waves = 0, reflectance = 0.02, color = [0, 0, 0], absorption = [0.3, 0.1, 0.02] }";
    let studio = Studio::with_scene(&format!(
        "{DARK}terrain = {{ size = [65, 65], cell_size = 90 }}\n{water}"
    ));
    let camera = Camera::new([0.0, 30.0, 0.0], [0.0, 0.0, -30.0], 70.0);
    for depth in [1.0, 5.0] {
        let picture =
            studio.linear(&camera, &format!("--water-level {depth} --set sky.color=1,1,1"));
        for (pixel, value) in picture.pixels() {
            let cosine = -camera.ray(pixel).normalize().y;
            let fresnel = 0.02 + 0.98 * (1.0 - cosine).powi(5);
            let refracted = (1.0 - (1.0 - cosine * cosine) / 1.333_f64.powi(2)).sqrt();
            let bed = (-dvec3(0.3, 0.1, 0.02) * depth * (1.0 + 1.0 / refracted)).exp();
            let expected = bed * (1.0 - fresnel) + fresnel;
            assert!(value.abs_diff_eq(expected, 4e-3), "{value} against {expected}");
        }
    }
}

#[test]
fn ripples_bend_the_bed_but_never_draw_in_what_is_above_the_surface() {
    let scene = format!(
        "{DARK}{MIRROR}{}{}",
        marker(dvec3(-3.0, 14.0, 6.0), DVec3::X, 1.5),
        light(dvec3(4.0, 1.0, -6.0), DVec3::Y, 50.0, 6.0, 0.0)
    );
    let studio = Studio::with_scene(&scene);
    let camera = Camera {
        size: dvec2(600.0, 400.0),
        ..Camera::new([0.0, 30.0, 16.0], [0.0, 8.0, 0.0], 45.0)
    };
    let flags = "--set water.reflection=sky --set water.reflectance=0 --set water.glints=0";
    let still = studio.linear(&camera, flags);
    let rippled = studio.linear(&camera, &format!("{flags} --set water.waves=6"));
    let changed = |channel: usize| {
        let pairs = still.values.iter().zip(&rippled.values);
        pairs.filter(|(a, b)| (a[channel] - b[channel]).abs() > 0.02).count()
    };
    assert!(still.count(|value| value.x > 3.0) > 2000);
    assert_eq!(changed(0), 0);
    assert!(changed(1) > 300);
}

#[test]
fn from_under_water_the_sky_shows_overhead_and_the_distance_takes_the_waters_colour() {
    let studio = Studio::with_scene(&format!("{DARK}{MIRROR}"));
    let flags =
        "--set sky.color=1,1,1 --set water.color=0,0.1,0.2 --set water.absorption=0.3,0.3,0.3";
    let centre = |target: [f64; 3]| {
        studio.linear(&Camera::new([0.0, 8.0, 0.0], target, 40.0), flags).at(dvec2(120.0, 80.0))
    };
    assert!(centre([0.0, 20.0, -1.0]).min_element() > 0.7);
    assert!(centre([0.0, 8.0, -1.0]).abs_diff_eq(dvec3(0.0, 0.1, 0.2), 2e-3));
}
