//! Roads, farmland, leaning models and contours in pictures, worlds and levels.

use crate::support::*;

/// Black level ground of 8 m cells.
const COARSE: &str =
    "material = { kind = 'flat', color = [0, 0, 0] }\n[terrain]\nsize = [65, 65]\ncell_size = 8\n";

fn from_above(height: f64) -> Camera {
    Camera { size: dvec2(200.0, 200.0), ..Camera::new([0.0, height, 0.01], [0.0, 0.0, 0.0], 45.0) }
}

/// The albedo, or another value, at places on level ground.
fn seen(picture: &Picture, camera: &Camera, x: f64, z: f64) -> DVec3 {
    picture.at(camera.project(dvec3(x, 0.0, z)))
}

#[test]
fn a_road_has_a_sharp_edge_ruts_and_a_verge_on_ground_that_is_far_coarser() {
    let road = "[[terrain.steps]]\nkind = 'road'\npoints = [[3, -200], [3, 200]]\nwidth = 4\ncolor = [0.4, 0.4, 0.4]\n";
    let camera = from_above(20.0);
    let across = |keys: &str| {
        let picture =
            Studio::with_scene(&format!("{COARSE}{road}{keys}")).linear(&camera, "--aov albedo");
        let mean = |x: f64| {
            (-30..=30)
                .map(|step| seen(&picture, &camera, 3.0 + x, 0.25 * f64::from(step)).y)
                .sum::<f64>()
                / 61.0
        };
        [0.0, 0.8, 1.8, 2.25, 4.5].map(mean)
    };
    let [middle, _, inside, outside, _] = across("surface = 'asphalt'\nverge = 0");
    assert!(
        (middle - 0.4).abs() < 0.08 && (inside - 0.4).abs() < 0.08 && outside == 0.0,
        "{middle} {inside} {outside}"
    );
    let [_, rut, inside, verge, beyond] = across("ruts = 1\nverge = 1.5");
    assert!(
        rut > 1.15 * inside && verge > 0.03 && beyond == 0.0,
        "{rut} {inside} {verge} {beyond}"
    );
}

#[test]
fn a_model_leans_in_the_picture_as_in_its_level() {
    let scene = "[terrain]\nsize = [129, 129]\nsteps = [{ kind = 'bowl', radius = 30, height = 18 }]\n\
                 [[objects]]\nmodel = 'cottage'\nposition = [30, 0]\nalign = 1\nrotation = 40\n";
    let studio = Studio::with_scene(scene);
    studio.succeed("export scene.toml --for unity -o level");
    let list = studio.text("level/instances.csv");
    let row = Vec::from_iter(
        list.lines().nth(1).unwrap().split(',').skip(1).map(|own| own.parse::<f64>().unwrap()),
    );
    let (foot, lean) = (dvec3(row[0], row[1] - row[9], row[2]), dvec2(row[10], row[11]));
    let top = dvec3(lean.x, (1.0 - lean.length_squared()).sqrt(), lean.y);
    assert!(lean.x < -0.3);
    // Down its own axis, the ridge is the nearest of it.
    let eye = foot + 40.0 * top;
    let camera = Camera { size: dvec2(201.0, 201.0), ..Camera::new(eye.into(), foot.into(), 20.0) };
    let depth = studio.linear(&camera, "--aov depth").at(camera.project(foot)).x;
    assert_near(depth, 40.0 - 6.15, 0.2);
}

#[test]
fn a_bridge_is_a_model_in_every_level() {
    let studio = Studio::with_scene(
        "[terrain]\nsize = [129, 129]\ncell_size = 2\nsteps = [\n\
         { kind = 'river', points = [[0, -120], [0, 120]], width = 14 },\n\
         { kind = 'road', points = [[-100, 0], [100, 0]] }]",
    );
    for engine in ["unreal", "unity", "godot", "gltf"] {
        studio.succeed(&format!("export scene.toml --for {engine} -o {engine}"));
        assert!(studio.text(&format!("{engine}/instances.csv")).contains("bridge-1"));
        let models = std::fs::read_dir(studio.path(&format!("{engine}/models"))).unwrap();
        let is_bridge =
            |file: &std::fs::DirEntry| file.file_name().to_string_lossy().contains("bridge");
        let bridge = models.flatten().find(is_bridge).unwrap();
        assert!(bridge.metadata().unwrap().len() > 10_000);
    }
}

#[test]
fn farmland_is_alike_in_a_picture_a_map_and_a_world() {
    let farmland = "[[farmland]]\npoints = [[-200, -100], [0, -100], [0, 100], [-200, 100]]\ncrops = ['ploughed']\n\
                    size = 400\nboundary = 'none'\ntrees = 0";
    let (studio, camera) = (Studio::with_scene(&format!("{COARSE}{farmland}")), from_above(600.0));
    let picture = studio.linear(&camera, "--aov albedo");
    let soil = seen(&picture, &camera, -100.0, 0.0);
    assert!(
        soil.x > 0.06 && soil.x > 2.0 * soil.z && seen(&picture, &camera, 30.0, 0.0) == DVec3::ZERO,
        "{soil}"
    );
    studio.succeed("convert scene.toml -o world.tarn");
    let [scene, world] = ["scene.toml", "world.tarn"]
        .map(|input| studio.png(&format!("{input} {}", camera.flags())));
    assert!(scene == world);
    studio.succeed("convert world.tarn --map composite -o colour.png");
    let map = Picture::from_png(&studio.path("colour.png"));
    assert!(map.at(dvec2(20.0, 32.0)).x > 60.0 && map.at(dvec2(40.0, 32.0)).x == 0.0);
}

#[test]
fn contours_lie_at_whole_intervals() {
    let studio = Studio::new();
    studio.write_dem(4.0, |at| 100.0 + 0.25 * at.x);
    let camera = Camera {
        size: dvec2(400.0, 300.0),
        ..Camera::new([0.0, 400.0, 1.0], [0.0, 100.0, 0.0], 40.0)
    };
    let [bare, lined] = [0, 10].map(|metres| {
        studio.png(&format!("dem.asc --set render.contours={metres} {}", camera.flags()))
    });
    let ink = |x: f64| {
        let pixel = camera.project(dvec3(x, 100.0 + 0.25 * x, 0.0));
        [-1.0, 0.0, 1.0]
            .map(|aside| (bare.at(pixel + DVec2::X * aside) - lined.at(pixel + DVec2::X * aside)).y)
            .into_iter()
            .sum::<f64>()
    };
    for x in [-80.0, -40.0, 0.0, 40.0] {
        assert!(ink(x) > 15.0 && ink(x + 20.0) == 0.0, "{x}: {} {}", ink(x), ink(x + 20.0));
    }
}
