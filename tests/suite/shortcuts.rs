//! Work that a frame leaves out changes nothing in its picture.

use crate::support::*;

const HILLS: &str = "
terrain = { size = [129, 129], cell_size = 8, steps = [{ kind = 'noise', amplitude = 60, wavelength = 400 }] }
camera = { target = [0, 0, 0], path = [{ time = 0, eye = [0, 120, 500] }, { time = 1, eye = [40, 120, 500] }] }
";

fn has_pass(studio: &Studio, name: &str) -> bool {
    studio.json("stats.json")["passes"].get(name).is_some()
}

#[test]
fn the_tone_curve_is_within_a_fifth_of_a_level_of_its_formula() {
    let studio = Studio::with_scene(&format!("{DARK}terrain.size = [2, 2]"));
    // Each is exact as a half float.
    for grey in [1.0 / 256.0, 1.0 / 32.0, 0.25, 1.0, 6.0, 4096.0] {
        let light = grey * f64::powf(grey + 0.03, 0.35);
        let linear = f64::min(1.015 * light / (light + 0.38), 1.0);
        let encoded = if linear > 0.003_130_8 {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        } else {
            12.92 * linear
        };
        let flags =
            "--size 96x96 --quality low --eye 0,50,40 --target 0,90,0 --set render.vignette=0";
        let picture =
            studio.png(&format!("scene.toml {flags} --set sky.color={grey},{grey},{grey}"));
        let mean = picture.values.iter().sum::<DVec3>().y / picture.values.len() as f64;
        assert_near(mean, 255.0 * encoded, 0.2);
    }
}

#[test]
fn a_lights_shadows_are_drawn_again_only_when_it_moves() {
    let lamp = light(dvec3(0.0, 10.0, 0.0), DVec3::ONE, 3e4, 300.0, 0.0);
    let studio = Studio::with_scene(&format!("{HILLS}{DARK}{lamp}"));
    let flags = "scene.toml --size 160x90 --quality medium";
    let kept = studio.png(&format!("{flags} --frames 3 --fps 2 --stats stats.json"));
    assert!(!has_pass(&studio, "light shadows"));
    let fresh = studio.png(&format!("{flags} --time 1"));
    assert!(kept.differences(&fresh).iter().all(|&gap| gap <= 1.0));
    assert!(fresh != studio.png(&format!("{flags} --time 1 --set lights.0.shadows=false")));

    studio.write("scene.toml", format!("{HILLS}{DARK}orbs = [{{ count = 2, shadows = true }}]"));
    studio.render(&format!("{flags} -o out.png --frames 3 --fps 2 --stats stats.json"));
    assert!(has_pass(&studio, "light shadows"));
}

#[test]
fn texture_distance_undoes_the_early_fade_of_coarse_detail() {
    let (studio, camera) =
        (Studio::with_scene(HILLS), Camera::new([0.0, 120.0, 500.0], [0.0; 3], 50.0));
    let albedo = |keys: &str| studio.linear(&camera, &format!("--aov albedo {keys}"));
    let (fine, coarse) = (albedo(""), "--set render.fine_detail=false");
    assert!(albedo(coarse) != fine);
    assert!(albedo(&format!("{coarse} --set render.texture_distance=3")) == fine);
}

#[test]
fn a_first_run_with_no_pipeline_cache_draws_what_the_second_does() {
    let studio = Studio::new();
    let [first, second] = ["first.png", "second.png"].map(|name| {
        let mut command =
            studio.command(&format!("render lake --size 160x90 --device {} -o {name}", device()));
        // The driver keeps its own cache, which only spares it time.
        let drivers = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
        command.env("XDG_CACHE_HOME", studio.path("cache")).env("MESA_SHADER_CACHE_DIR", drivers);
        assert_eq!(Outcome::of(&mut command).code, 0);
        Picture::from_png(&studio.path(name))
    });
    assert!(first == second);
}
