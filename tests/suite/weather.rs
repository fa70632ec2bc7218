//! Clouds, fog, rain and wind, against closed forms and beside each other feature.

use std::f64::consts::PI;

use crate::support::*;

/// Level white ground of 20 km, in air with no haze.
const PLAIN: &str = "
terrain = { size = [65, 65], cell_size = 320, edge = 'none' }
material = { kind = 'flat', color = [1, 1, 1] }
air.density = 0
";
/// A white sun of 1 that is nearly overhead, and no other light.
const SUN_ALONE: &str = "
sun = { azimuth = 180, elevation = 89, intensity = 1, color = [1, 1, 1] }
sky.color = [0, 0, 0]
";
const KINDS: [&str; 7] = ["clear", "fair", "overcast", "fog", "rain", "storm", "snow"];

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    assert!(values.len() >= 50, "only {} values", values.len());
    values.iter().sum::<f64>() / values.len() as f64
}

fn brightness(picture: &Picture) -> f64 {
    mean(picture.values.iter().map(|value| value.y))
}

/// From straight above the origin, with north up.
fn from_above(altitude: f64, fov: f64) -> Camera {
    Camera::new([0.0, altitude, 0.01 * altitude], [0.0; 3], fov)
}

/// The share of the sun that reaches the ground at each pixel, with the clouds themselves hidden.
fn sunshine(studio: &Studio, camera: &Camera, arguments: &str) -> Picture {
    let mut picture = studio.linear(camera, &format!("--set render.weather=false {arguments}"));
    picture.values.iter_mut().for_each(|value| *value *= PI);
    picture
}

#[test]
fn fog_lets_through_what_beers_law_says() {
    // The ground glows, and nothing lights the fog but that.
    let studio = Studio::with_scene(
        "terrain = { size = [65, 65], cell_size = 100 }
        material.layers = [{ color = [0, 0, 0], glow = [1, 1, 1] }]
        sky.color = [0, 0, 0]
        sun.intensity = 0
        air = { density = 0, fog = { top = 100, density = 0.004, billows = 0 } }",
    );
    for (altitude, metres_of_fog) in [(400.0, 100.0), (60.0, 60.0)] {
        let camera = Camera::new([0.0, altitude, 0.0], [0.0, 0.0, -altitude], 40.0);
        let clear = studio.linear(&camera, "--set render.weather=false");
        for (pixel, value) in studio.linear(&camera, "").pixels() {
            let path = metres_of_fog / -camera.ray(pixel).normalize().y;
            assert_near(value.y / clear.at(pixel).y, (-0.004 * path).exp(), 0.02);
        }
    }
}

#[test]
fn a_peak_goes_into_the_clouds_at_their_base_and_comes_out_over_their_top() {
    let studio = Studio::with_scene(
        "terrain = { source = 'cone.png', cell_size = 60, height_scale = 1, edge = 'none' }
        material.layers = [{ color = [0, 0, 0], glow = [1, 0, 0] }]
        air.density = 0
        sun.intensity = 0
        sky = { color = [0, 0, 0], clouds = { cover = 1, altitude = 700, thickness = 300, size = 500 } }",
    );
    let radius = |column: u32, row: u32| 60.0 * (dvec2(column.into(), row.into()) - 32.0).length();
    studio.write_heights("cone.png", [65, 65], |x, z| (1600.0 - radius(x, z)).max(0.0) as u16);
    let shows = |eye_altitude: f64, altitude: f64| {
        let camera = Camera::new([0.0, eye_altitude, 4000.0], [0.0, 850.0, 0.0], 30.0);
        let pixel = camera.project(dvec3(0.0, altitude, 1600.0 - altitude));
        let clear = studio.linear(&camera, "--set render.weather=false").at(pixel).x;
        studio.linear(&camera, "").at(pixel).x / clear
    };
    assert!(shows(200.0, 670.0) > 0.97 && shows(200.0, 880.0) < 0.03);
    assert!(shows(1500.0, 1030.0) > 0.97 && shows(1500.0, 750.0) < 0.03);
}

#[test]
fn each_cloud_lays_its_own_shadow_where_the_sun_puts_it() {
    let studio = Studio::with_scene(&format!(
        "{PLAIN}sun = {{ azimuth = 90, elevation = 45, intensity = 1, color = [1, 1, 1] }}
        sky = {{ color = [0, 0, 0], clouds = {{ cover = 0.3, altitude = 1500, thickness = 200, size = 1000 }} }}"
    ));
    let camera = from_above(20_000.0, 25.0);
    let ground = sunshine(&studio, &camera, "");
    let clouds = studio.linear(&camera, "--set material.color=[0,0,0]");
    // The full sun gives 0.707, and a shadow keeps 22% of that. This is an optical depth of 1.
    let is_shade = |light: f64| light < 0.545;
    // The share of the clouds' pixels that have shade so many metres to their west.
    let shaded = |west: f64| {
        let cloudy = clouds.pixels().filter(|(pixel, value)| value.y > 0.05 && pixel.x > 80.0);
        let under = cloudy.map(|(pixel, _)| {
            camera.project(camera.on_level(pixel, 1580.0).with_y(0.0) - DVec3::X * west)
        });
        let within = under.filter(|at| at.x < 240.0 && (0.0..160.0).contains(&at.y));
        mean(within.map(|at| f64::from(is_shade(ground.at(at).y))))
    };
    assert!(shaded(1580.0) > 0.9 && shaded(0.0) < 0.6, "{} {}", shaded(1580.0), shaded(0.0));
    assert!(ground.count(|value| value.y > 0.69) > 10_000);
}

#[test]
fn clouds_drift_with_the_wind() {
    let studio = Studio::with_scene(&format!(
        "{PLAIN}{SUN_ALONE}sky.clouds = {{ cover = 0.4, altitude = 1500, size = 1000 }}
        weather.wind = [20, -10]"
    ));
    let camera = from_above(20_000.0, 20.0);
    let [before, after] = ["", "--time 40"].map(|time| sunshine(&studio, &camera, time));
    let change = |metres: DVec3| {
        let inner = before.pixels().filter(|(at, _)| at.distance(camera.size / 2.0) < 55.0);
        mean(inner.map(|(at, value)| {
            (after.at(camera.project(camera.on_level(at, 0.0) + metres)).y - value.y).abs()
        }))
    };
    let (down_wind, in_place) = (change(dvec3(800.0, 0.0, -400.0)), change(DVec3::ZERO));
    assert!(down_wind < 0.4 * in_place, "{down_wind} against {in_place}");
}

#[test]
fn clouds_gather_on_the_windward_side_of_a_ridge() {
    let studio = Studio::with_scene(&format!(
        "terrain = {{ source = 'ridge.png', cell_size = 250, height_scale = 1, edge = 'none' }}
        material = {{ kind = 'flat', color = [1, 1, 1] }}
        air.density = 0
        {SUN_ALONE}sky.clouds = {{ cover = 0.3, altitude = 900, size = 1000 }}"
    ));
    studio.write_heights("ridge.png", [65, 65], |x, _| 900 - 150 * x.abs_diff(32).min(6) as u16);
    let camera = from_above(20_000.0, 40.0);
    // The share of the western and of the eastern slope that is in shade.
    let [from_west, from_east] = ["[8,0]", "[-8,0]"].map(|wind| {
        let picture = sunshine(&studio, &camera, &format!("--set weather.wind={wind}"));
        [-700.0, 700.0].map(|x| {
            let is_on_slope = |at: DVec2| (camera.on_level(at, 500.0).x - x).abs() < 400.0;
            let slope = picture.pixels().filter(|(at, _)| is_on_slope(*at));
            mean(slope.map(|(_, value)| f64::from(value.y < 0.7)))
        })
    });
    let (windward, lee) = (from_west[0] + from_east[1], from_west[1] + from_east[0]);
    assert!(windward > 0.3 && lee < 0.2 * windward, "{from_west:?} {from_east:?}");
}

#[test]
fn under_full_cover_a_wall_casts_no_shadow_and_the_light_is_grey() {
    let studio = Studio::with_scene(
        "terrain = { source = 'wall.png', cell_size = 10, height_scale = 1 }
        material = { kind = 'flat', color = [0.5, 0.5, 0.5] }
        sun = { azimuth = 90, elevation = 20 }",
    );
    studio.write_heights("wall.png", [65, 65], |x, _| 60 * u16::from(x == 32));
    let camera = from_above(300.0, 60.0);
    let beside_wall = |cover: f64| {
        let picture = studio.linear(&camera, &format!("--set sky.clouds.cover={cover}"));
        [-110.0, 110.0].map(|x| picture.at(camera.project(DVec3::X * x)))
    };
    let ([shade, sunlit], [west, east]) = (beside_wall(0.0), beside_wall(1.0));
    assert!(shade.x < 0.4 * sunlit.x && shade.z > 1.3 * shade.x, "{shade} {sunlit}");
    assert_near(west.y / east.y, 1.0, 0.04);
    assert!(west.max_element() < 1.25 * west.min_element(), "{west}");
}

#[test]
fn a_model_on_paper_is_clear_of_clouds_and_their_shadows_unless_asked() {
    let studio = Studio::new();
    studio.write_dem(200.0, |at| 900.0 - 0.1 * at.length());
    let model = |arguments: &str| {
        studio.png(&format!("dem.asc --size 160x120 --background white {arguments}"))
    };
    // Another seed moves any cloud or shadow that shows.
    let moved =
        |keys: &str| model(keys).differences(&model(&format!("{keys} --set sky.clouds.seed=7")));
    assert_eq!(moved("").last(), Some(&0.0));
    let gaps = moved("--set sky.clouds.cover=0.4");
    assert!(gaps[gaps.len() * 95 / 100] > 20.0);
}

#[test]
fn a_low_sun_throws_a_shaft_through_a_notch() {
    let studio = Studio::with_scene(
        "terrain = { source = 'wall.png', cell_size = 100, height_scale = 1 }
        material = { kind = 'flat', color = [0, 0, 0] }
        sun = { azimuth = 270, elevation = 6 }
        sky.clouds.cover = 0
        air.density = 0.0002",
    );
    let is_wall = |x: u32, z: u32| (4..8).contains(&x) && z.abs_diff(32) > 3;
    studio.write_heights("wall.png", [65, 65], |x, z| 1200 * u16::from(is_wall(x, z)));
    // The ground is black, so all that is seen from above is the haze.
    let camera = from_above(900.0, 100.0);
    let picture = studio.linear(&camera, "");
    let camera_aside = Camera::new([0.0, 900.0, 1509.0], [0.0, 0.0, 1500.0], 100.0);
    let aside = studio.linear(&camera_aside, "");
    let [in_shaft, in_shade] = [picture, aside].map(|own| own.at(camera.size / 2.0).x);
    assert!(in_shaft > 1.3 * in_shade, "{in_shaft} against {in_shade}");
}

#[test]
fn every_kind_of_reflection_has_the_clouds_where_a_mirror_would() {
    let studio = Studio::with_scene(
        "terrain = { size = [65, 65], cell_size = 200, height_offset = -50 }
        water = { level = 0, waves = 0 }
        air.density = 0
        sun = { azimuth = 180, elevation = 40 }
        sky = { color = [0, 0, 0], clouds = { cover = 0.35, altitude = 1500, size = 1500, cirrus = 0 } }",
    );
    let [up, down] =
        [1.0, -1.0].map(|up| Camera::new([0.0, 2.0, 0.0], [0.0, 2.0 + up, -2.0], 25.0));
    let sky = studio.linear(&up, "");
    for kind in ["planar", "cube", "sky"] {
        let arguments = format!("--set water.reflection={kind}");
        let water = studio.linear(&down, &arguments);
        let bare = studio.linear(&down, &format!("{arguments} --set sky.clouds.cover=0"));
        let gain_under = |is_chosen: fn(f64) -> bool| {
            let chosen = sky.pixels().filter(|(_, value)| is_chosen(value.y));
            let mirrored = chosen.map(|(at, _)| at.with_y(up.size.y - at.y));
            mean(mirrored.map(|at| (water.at(at).x - bare.at(at).x).max(0.0)))
        };
        let (cloud, gap) = (gain_under(|light| light > 0.2), gain_under(|light| light < 0.001));
        assert!(cloud > 3.0 * gap && cloud > 0.005, "{kind}: {cloud} against {gap}");
    }
}

#[test]
fn a_lamp_glows_in_fog_as_single_scattering_says() {
    let lamp = light(dvec3(0.0, 50.0, 0.0), DVec3::ONE, 500.0, 200.0, 0.0);
    let studio = Studio::with_scene(&format!(
        "terrain = {{ size = [9, 9], height_offset = -900 }}{DARK}\
        air = {{ density = 0, fog = {{ top = 300, density = 0.001, billows = 0 }} }}\n{lamp}"
    ));
    let camera = Camera::new([0.0, 50.0, 100.0], [0.0, 50.0, 0.0], 20.0);
    let picture = studio.linear(&camera, "");
    let glow = |metres_off: f64| picture.at(camera.project(dvec3(metres_off, 50.0, 0.0))).y;
    // Along a ray that passes d metres from a lamp, 1 / r² adds up to π / d.
    assert!(glow(4.0) > 1e-3);
    assert_near(glow(4.0) / glow(8.0), 2.0, 0.4);
}

#[test]
fn rain_falls_darkens_the_ground_and_rings_the_water() {
    let studio = Studio::with_scene(
        "terrain = { size = [65, 65], cell_size = 10 }
        material = { kind = 'flat', color = [0.4, 0.4, 0.4] }
        sky = { color = [1, 1, 1] }
        sun.intensity = 0
        air.density = 0",
    );
    let camera = Camera::new([0.0, 2.0, 0.0], [0.0, 0.0, -2.0], 40.0);
    let draw = |arguments: &str| studio.linear(&camera, arguments);
    let (dry, wet) = (draw(""), draw("--set weather.rain=1"));
    assert!(brightness(&wet) < 0.85 * brightness(&dry));
    let streaks = wet.differences(&draw("--set weather.rain=1 --time 0.5"));
    assert!(streaks[streaks.len() * 99 / 100] > 0.01);

    let pond = "--set water={level=0.5,waves=0} --set sky={kind='atmosphere'} --set sun={elevation=45,azimuth=0}";
    let roughness = |arguments: &str| {
        let picture = draw(&format!("{pond} {arguments}"));
        let steps =
            picture.values.windows(2).map(|pair| (pair[0].y - pair[1].y).abs() > 0.02 * pair[0].y);
        mean(steps.map(f64::from))
    };
    let (still, ringed) = (roughness(""), roughness("--set weather.rain=1"));
    assert!(ringed > 0.1 && ringed > 3.0 * still, "{ringed} against {still}");
}

#[test]
fn swell_breaks_the_line_of_the_horizon() {
    // A cliff glows behind the sea, which mirrors only the black sky.
    let studio = Studio::with_scene(
        "terrain = { source = 'cliff.png', cell_size = 200, height_scale = 1, height_offset = -200 }
        material.layers = [{ color = [0, 0, 0], glow = [0, 1, 0] }]
        sky.color = [0, 0, 0]
        sun.intensity = 0
        air.density = 0
        water = { level = 0, wave_length = 30, reflection = 'sky' }",
    );
    studio.write_heights("cliff.png", [65, 65], |_, z| 2000 * u16::from(z < 4));
    let camera = Camera::new([0.0, 1.5, 0.0], [0.0, 1.5, -100.0], 12.0);
    let spread = |waves: f64| {
        let picture = studio.linear(&camera, &format!("--set water.waves={waves}"));
        let cliff_in = |column: usize| {
            let values = picture.values.iter().skip(column).step_by(picture.width);
            values.take_while(|value| value.y > 0.5).count()
        };
        let rows = Vec::from_iter((0..picture.width).map(cliff_in));
        rows.iter().max().unwrap() - rows.iter().min().unwrap()
    };
    assert!(spread(1.0) <= 1 && spread(6.0) >= 4, "{} {}", spread(1.0), spread(6.0));
}

#[test]
fn tiles_of_a_still_join_in_any_weather() {
    let studio = Studio::new();
    for kind in ["fair", "fog", "storm"] {
        let view = format!("tarn --weather {kind} --size 301x170 --time 4");
        let tiled = studio.png(&format!("{view} --set render.tile_size=200"));
        let gaps = studio.png(&view).differences(&tiled);
        let (usual, worst) = (mean(gaps.iter().copied()), gaps[gaps.len() * 999 / 1000]);
        assert!(usual < 0.7 && worst <= 12.0, "{kind}: {usual}, {worst}");
    }
}

#[test]
fn a_panorama_of_clouds_has_no_seam() {
    let studio =
        Studio::with_scene(&format!("{PLAIN}sky.clouds = {{ cover = 0.5, altitude = 900 }}"));
    let [north, turned] = [0, 25].map(|heading| {
        studio.png(&format!(
            "scene.toml --stand-at 0,0 --heading {heading} --panorama --size 720x120"
        ))
    });
    // Turning by 50 columns puts the joins over other clouds.
    for column in 0..720 {
        let pairs = north.values.chunks(720).zip(turned.values.chunks(720)).take(60);
        let gaps = pairs.map(|(north, turned)| north[(column + 50) % 720] - turned[column]);
        let shift = mean(gaps.map(|gap| gap.y));
        assert!(shift.abs() < 2.0, "column {column} is off by {shift}");
    }
    assert!(mean(north.differences(&turned)) > 5.0);
}

#[test]
fn a_time_lapse_does_not_flicker_and_each_frame_is_its_own_still() {
    let studio = Studio::with_scene(&format!(
        "{PLAIN}sky.clouds = {{ cover = 0.45, altitude = 900, size = 1200 }}
        weather.wind = [40, 0]
        camera = {{ eye = [0, 300, 0], target = [0, 700, -2000] }}"
    ));
    studio.render("scene.toml --size 160x90 --frames 5 --fps 4 -o f%04d.png");
    let frames =
        [0, 1, 2, 3, 4].map(|at| Picture::from_png(&studio.path(&format!("f000{at}.png"))));
    // A steady change has no second difference.
    for three in frames.windows(3) {
        let bend =
            |at: usize| three[0].values[at] - 2.0 * three[1].values[at] + three[2].values[at];
        let flicker = mean((0..160 * 90).map(|at| bend(at).y.abs()));
        assert!(flicker < 1.0, "{flicker}");
    }
    assert!(mean(frames[0].differences(&frames[4])) > 0.5);
    let gaps = frames[4].differences(&studio.png("scene.toml --size 160x90 --time 1"));
    assert!(gaps[gaps.len() * 999 / 1000] <= 2.0);
}

#[test]
fn each_kind_has_a_look_of_its_own_and_is_kept_in_a_world() {
    let studio = Studio::with_scene(
        "terrain = { size = [65, 65], cell_size = 60, steps = [{ kind = 'noise', amplitude = 400, wavelength = 1500 }] }
        sky.clouds = { cover = 0.6, altitude = 100 }
        camera = { eye = [0, 330, 1800], target = [0, 250, 0] }",
    );
    let looks = KINDS.map(|kind| studio.png(&format!("scene.toml --size 120x68 --weather {kind}")));
    for (index, look) in looks.iter().enumerate() {
        for (other, kind) in looks[..index].iter().zip(KINDS) {
            assert!(mean(look.differences(other)) > 3.0, "{} is like {kind}", KINDS[index]);
        }
    }
    studio.succeed("convert scene.toml --weather storm -o storm.tarn");
    assert!(studio.png("storm.tarn --size 120x68") == looks[5]);
    studio.refuse("info scene.toml --weather hail", 2, &["overcast", "storm"]);
}

#[test]
fn endless_land_has_its_weather_far_from_the_origin() {
    let studio = Studio::new();
    studio.write("endless.toml", include_str!("../../examples/endless.toml"));
    let view = "endless.toml --size 120x68 --eye 1e6,1700,1e6 --target 1e6,1500,996000";
    let clear = studio.png(&format!("{view} --weather clear"));
    for kind in ["fog", "storm"] {
        assert!(mean(studio.png(&format!("{view} --weather {kind}")).differences(&clear)) > 5.0);
    }
}

#[test]
fn extreme_weather_gives_finite_light() {
    let studio = Studio::with_scene(PLAIN);
    let camera = Camera::new([0.0, 500.0, 0.0], [0.0, 500.0, -100.0], 100.0);
    for keys in [
        "sky.clouds={cover=1,altitude=499,thickness=0.001,size=0.01,density=100}",
        "sky.clouds={cover=0.5,altitude=-1e6,thickness=1e7,size=1e7}",
        "air.fog={top=500,density=1,billows=1e6}",
        "air.fog={top=1e9,density=0,billows=0}",
        "weather={kind='storm',wind=[1e6,0],rain=1,snow=1} --time 1e6",
        "weather={kind='rain',wind=[0,0]}",
    ] {
        let picture = studio.linear(&camera, &format!("--set {keys}"));
        assert_eq!(
            picture.count(|value| !value.is_finite() || value.min_element() < 0.0),
            0,
            "{keys}"
        );
    }
}
