use crate::support::*;

const SPECK: &str = "terrain = { size = [2, 2], height_offset = -9000 }\n";

/// Vulkan's table of cube faces: the direction of (s, t), each from −1 to 1.
fn cube_direction(face: usize, s: f64, t: f64) -> DVec3 {
    [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face]
        .into()
}

#[test]
fn six_images_land_on_their_faces_the_right_way_up() {
    let studio = Studio::with_scene(&format!(
        "{SPECK}air.density = 0\nsky.faces = ['0.png', '1.png', '2.png', '3.png', '4.png', '5.png']"
    ));
    for face in 0..6 {
        // Each texel's colour is its own direction.
        let texel = |x: u32, y: u32| {
            let [s, t] = [x, y].map(|at| (f64::from(at) + 0.5) / 32.0 - 1.0);
            let linear = cube_direction(face, s, t).normalize() * 0.4 + 0.5;
            image::Rgb(
                linear.to_array().map(|value| (269.025 * value.powf(1.0 / 2.4) - 13.525) as u8),
            )
        };
        image::RgbImage::from_fn(64, 64, texel).save(studio.path(&format!("{face}.png"))).unwrap();
    }
    for face in 0..6 {
        let camera = Camera::new([0.0; 3], cube_direction(face, 0.2, 0.1).into(), 100.0);
        let picture = studio.linear(&camera, "");
        for (pixel, value) in picture.pixels() {
            let expected = camera.ray(pixel).normalize() * 0.4 + 0.5;
            assert!(value.abs_diff_eq(expected, 0.012), "face {face}: {value} against {expected}");
        }
    }
}

#[test]
fn the_moon_is_where_the_moonlight_comes_from_and_has_its_tint() {
    let sky = "sky = { kind = 'night', stars = 0, moon_phase = 0, moon_size = 4 }\n";
    let studio = Studio::with_scene(&format!(
        "{SPECK}{sky}sun = {{ azimuth = 60, elevation = 30, color = [1, 0.3, 0.3] }}"
    ));
    let camera = Camera::new([0.0; 3], [1.0, 0.6, -0.7], 30.0);
    let picture = studio.linear(&camera, "");
    let spot = picture.centroid(200, |_, value| f64::from(value.x > 0.3));
    assert!(spot.distance(camera.project(dvec3(0.75, 0.5, -0.75_f64.sqrt() / 2.0))) < 0.5);
    assert!(picture.at(spot).x > 1.2 * picture.at(spot).z);
}

#[test]
fn stars_twinkle_and_stay_points_at_a_higher_resolution() {
    let studio = Studio::with_scene(&format!(
        "{SPECK}sky = {{ kind = 'night', milky_way = 0, moon_size = 0 }}"
    ));
    let brightest = |scale: f64, time: f64| {
        let camera = Camera {
            size: dvec2(300.0, 200.0) * scale,
            ..Camera::new([0.0; 3], [0.0, 1.0, 1.0], 20.0)
        };
        let picture = studio.linear(&camera, &format!("--time {time}"));
        let (at, peak) = picture.pixels().max_by(|a, b| a.1.y.total_cmp(&b.1.y)).unwrap();
        let wide = picture
            .pixels()
            .filter(|(pixel, value)| pixel.distance(at) < 12.0 && value.y > peak.y / 3.0);
        assert!(wide.count() <= 6, "a star is blurred at scale {scale}");
        peak.y
    };
    assert!(brightest(4.0, 0.0) > 5.0 * brightest(1.0, 0.0));
    assert!((brightest(1.0, 0.3) / brightest(1.0, 0.0) - 1.0).abs() > 0.02);
}
