use crate::support::*;

const SPECK: &str = "terrain = { size = [2, 2], height_offset = -9000 }\n";

/// Vulkan's table of cube faces: the direction of (s, t), each from −1 to 1.
fn cube_direction(face: usize, s: f64, t: f64) -> DVec3 {
    [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face]
        .into()
}

/// The test skies paint each direction in a colour of its own.
fn color_of(direction: DVec3) -> DVec3 {
    direction.normalize() * 0.4 + 0.5
}

/// Writes an sRGB image of the directions at (s, t), each from −1 at the top left to 1.
fn paint(studio: &Studio, name: &str, size: [u32; 2], direction: impl Fn(f64, f64) -> DVec3) {
    let texel = |x: u32, y: u32| {
        let at = (dvec2(x.into(), y.into()) + 0.5) / DVec2::from(size.map(f64::from)) * 2.0 - 1.0;
        let linear = color_of(direction(at.x, at.y));
        image::Rgb(linear.to_array().map(|value| (269.025 * value.powf(1.0 / 2.4) - 13.525) as u8))
    };
    image::RgbImage::from_fn(size[0], size[1], texel).save(studio.path(name)).unwrap();
}

/// Looks along each axis, across every edge of the cube. `painted` takes a ray to the direction
/// that the sky should show there, or to `None` where the images say nothing.
fn assert_sky(studio: &Studio, arguments: &str, painted: impl Fn(DVec3) -> Option<DVec3>) {
    let mut compared = 0;
    for face in 0..6 {
        let camera = Camera::new([0.0; 3], cube_direction(face, 0.2, 0.1).into(), 100.0);
        for (pixel, value) in studio.linear(&camera, arguments).pixels() {
            let Some(expected) = painted(camera.ray(pixel).normalize()).map(color_of) else {
                continue;
            };
            assert!(value.abs_diff_eq(expected, 0.012), "face {face}: {value} against {expected}");
            compared += 1;
        }
    }
    assert!(compared > 100_000, "{compared}");
}

#[test]
fn six_images_land_on_their_faces_the_right_way_up() {
    let studio = Studio::with_scene(&format!(
        "{SPECK}air.density = 0\nsky.faces = ['0.png', '1.png', '2.png', '3.png', '4.png', '5.png']"
    ));
    for face in 0..6 {
        paint(&studio, &format!("{face}.png"), [64, 64], |s, t| cube_direction(face, s, t));
    }
    assert_sky(&studio, "", Some);
}

/// The direction of (s, t) on a side, counted clockwise from north and seen from within.
fn side_direction(side: usize, s: f64, t: f64) -> DVec3 {
    [[s, -t, -1.0], [1.0, -t, s], [-s, -t, 1.0], [-1.0, -t, -s]][side].into()
}

#[test]
fn a_cross_has_north_where_its_arms_meet_whether_it_lies_or_stands() {
    let studio = Studio::with_scene(&format!("{SPECK}sky.image = 'cross.png'"));
    for squares in [[4, 3], [3, 4]] {
        paint(&studio, "cross.png", squares.map(|count| 64 * count), |s, t| {
            let at = (dvec2(s, t) + 1.0) / 2.0 * DVec2::from(squares.map(f64::from));
            let DVec2 { x: s, y: t } = at.fract() * 2.0 - 1.0;
            match (at.x as usize, at.y as usize) {
                (column, 1) => side_direction((column + 3) % 4, s, t),
                (1, 0) => dvec3(s, 1.0, -t),
                (1, 2) => dvec3(s, -1.0, t),
                (1, 3) => dvec3(s, t, 1.0),
                _ => DVec3::ONE,
            }
        });
        assert_sky(&studio, "", Some);
    }
}

#[test]
fn a_panorama_has_north_at_its_centre_and_keeps_light_above_white() {
    let studio = Studio::with_scene(&format!("{SPECK}sky.image = 'sky.hdr'"));
    let texel = |x: u32, y: u32| {
        let bearing = ((f64::from(x) + 0.5 - 180.0).to_radians()).sin_cos();
        let (up, level) = (90.0 - f64::from(y) - 0.5).to_radians().sin_cos();
        let direction = dvec3(bearing.0 * level, up, -bearing.1 * level);
        image::Rgb((8.0 * color_of(direction)).as_vec3().to_array())
    };
    image::Rgb32FImage::from_fn(360, 180, texel).save(studio.path("sky.hdr")).unwrap();
    assert_sky(&studio, "--set sky.brightness=0.125", Some);
}

#[test]
fn an_open_box_stands_on_the_horizon_in_its_proportions_and_drifts_clockwise() {
    let studio = Studio::with_scene(&format!(
        "{SPECK}[sky]\nfaces = ['0.png', '1.png', '2.png', '3.png', '4.png']
        proportions = [3, 1.25, 2]"
    ));
    let on_box = |at: DVec3| at.with_y((at.y + 1.0) / 2.0) * dvec3(1.5, 1.25, 1.0);
    for (side, size) in [[150, 80], [96, 96], [128, 64], [90, 120]].into_iter().enumerate() {
        paint(&studio, &format!("{side}.png"), size, |s, t| on_box(side_direction(side, s, t)));
    }
    paint(&studio, "4.png", [100, 100], |s, t| on_box(dvec3(s, 1.0, -t)));
    assert_sky(&studio, "", |ray| (ray.y > 0.0).then_some(ray));
    // After a quarter turn, east shows what was painted for north.
    let turned = "--set sky.rotation=30 --set sky.drift=2 --time 30";
    assert_sky(&studio, turned, |ray| (ray.y > 0.0).then_some(dvec3(ray.z, ray.y, -ray.x)));
}

#[test]
fn the_atmosphere_is_blue_at_noon_red_round_the_setting_sun_and_dark_at_night() {
    let studio = Studio::with_scene(&format!("{SPECK}sky.clouds.cover = 0\nsun.azimuth = 270"));
    let mean = |elevation: f64, towards: [f64; 3]| {
        let camera = Camera::new([0.0; 3], towards, 4.0);
        let picture = studio.linear(&camera, &format!("--set sun.elevation={elevation}"));
        picture.values.iter().sum::<DVec3>() / picture.values.len() as f64
    };
    let (high_north, low_west, low_east) = ([0.0, 1.0, -1.0], [-1.0, 0.06, 0.1], [1.0, 0.06, 0.1]);
    let noon = mean(60.0, high_north);
    assert!(noon.z > 1.5 * noon.y && noon.y > 1.5 * noon.x, "{noon}");
    let (sunset, opposite) = (mean(1.0, low_west), mean(1.0, low_east));
    assert!(sunset.x > 1.3 * sunset.y && sunset.y > sunset.z, "{sunset}");
    assert!(sunset.x > 2.0 * opposite.x, "{sunset} against {opposite}");
    assert!(mean(-25.0, high_north).z < 0.2 * noon.z);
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
