//! `.tarn` worlds and endless land, through the command line.

use std::fs;

use crate::support::*;

const HILLS: &str = r#"
[terrain]
size = [700, 530]
cell_size = 3
[[terrain.steps]]
kind = "noise"
amplitude = 120
wavelength = 900
[[terrain.steps]]
kind = "river"
points = [[-800, -300], [0, 100], [800, 0]]
width = 20
[material]
color_map = "tint.png"
[water]
level = -40
"#;

fn studio_with_hills() -> Studio {
    let studio = Studio::with_scene(HILLS);
    let tint = image::RgbImage::from_fn(8, 8, |x, _| [255, 30 * x as u8, 200].into());
    tint.save(studio.path("tint.png")).unwrap();
    studio
}

fn heights(studio: &Studio, input: &str) -> Vec<u8> {
    studio.succeed(&format!("convert {input} -o heights.r32"));
    fs::read(studio.path("heights.r32")).unwrap()
}

#[test]
fn a_world_stands_alone_and_has_the_heights_and_the_look_of_its_scene() {
    let studio = studio_with_hills();
    let (expected, picture) =
        (heights(&studio, "scene.toml"), studio.png("scene.toml --size 200x120"));
    studio.succeed("convert scene.toml -o hills.tarn");
    fs::remove_file(studio.path("tint.png")).unwrap();
    assert!(heights(&studio, "hills.tarn") == expected);
    assert!(studio.png("hills.tarn --size 200x120") == picture);
}

#[test]
fn a_worlds_steps_can_still_be_changed() {
    let studio = studio_with_hills();
    studio.succeed("convert scene.toml -o hills.tarn");
    for change in ["terrain.steps.1.width=45", "terrain.steps.0.seed=4", "terrain.height_scale=2"] {
        let [world, scene] = ["hills.tarn", "scene.toml"]
            .map(|it| heights(&studio, &format!("{it} --set {change}")));
        assert!(world == scene, "{change}");
    }
}

#[test]
fn a_world_of_a_file_keeps_its_source_under_its_steps_and_takes_the_input_flags() {
    let studio = Studio::new();
    studio.write_heights("dem.png", [300, 280], |x, y| (x * y) as u16 % 900);
    let (dem, bowl) =
        ("dem.png --cell-size 5 --height-scale 0.5", "--set terrain.steps.0.kind=bowl");
    studio.succeed(&format!("convert {dem} -o plain.tarn"));
    studio.succeed(&format!("convert {dem} {bowl} -o bowl.tarn"));
    let deeper = "--set terrain.steps.0.height=7";
    let expected = heights(&studio, &format!("{dem} {bowl} {deeper}"));
    assert!(heights(&studio, &format!("bowl.tarn {deeper}")) == expected);
    assert!(heights(&studio, &format!("plain.tarn {bowl} {deeper}")) == expected);
    let info =
        studio.info("plain.tarn --height-scale 4 --height-offset 1 --cell-size 2 --at 20,30");
    assert_eq!((&info["samples"][0], &info["cell_size"][0]), (&1201.0.into(), &2.0.into()));
    studio.refuse("convert plain.tarn -o plain.tarn", 1, &["this is an input"]);
}

#[test]
fn a_large_file_and_a_large_scene_stream_to_the_same_heights_as_when_held() {
    let studio = studio_with_hills();
    let scene = "scene.toml --set terrain.size=8200,2050 --set terrain.steps.0.octaves=2";
    let expected = heights(&studio, scene);
    fs::rename(studio.path("heights.r32"), studio.path("large.r32")).unwrap();
    studio.succeed(&format!("convert {scene} -o generated.tarn"));
    assert!(heights(&studio, "generated.tarn") == expected);
    // With no units given, the guess must not depend on streaming either.
    let file = "large.r32 --raw-size 8200x2050 --flip-rows";
    studio.succeed(&format!("convert {file} -o read.tarn"));
    assert!(heights(&studio, "read.tarn") == heights(&studio, file));
}

#[test]
fn a_small_budget_gives_coarser_ground_and_no_hole() {
    let studio = studio_with_hills();
    studio.succeed("convert scene.toml -o hills.tarn");
    let view = "hills.tarn --aov depth -o depth.exr --size 400x300 --eye 0,500,100 --target 0,0,0";
    let depths = |flags: &str| {
        let notes = studio.render(&format!("{view} {flags}")).errors;
        (Picture::from_exr(&studio.path("depth.exr")), notes.contains("--memory-budget"))
    };
    let [(full, is_short), (starved, is_starved)] = ["", "--memory-budget 1"].map(depths);
    assert!(!is_short && is_starved && full != starved);
    assert!(starved.differences(&full).iter().all(|metres| *metres < 15.0));
}

#[test]
fn a_damaged_tile_is_named_and_the_rest_opens() {
    let studio = Studio::new();
    studio.write_heights("dem.png", [513, 513], |x, y| {
        ((x * 7919) ^ (y * 104_729)).wrapping_mul(x + y) as u16
    });
    studio.succeed("convert dem.png -o dem.tarn");
    let mut bytes = fs::read(studio.path("dem.tarn")).unwrap();
    let third = bytes.len() / 3 / 4096 * 4096;
    bytes[third + 2000] ^= 0xFF;
    studio.write("dem.tarn", &bytes);
    let outcome = studio.succeed("info dem.tarn");
    assert!(
        outcome.errors.contains("tile 0/") && outcome.errors.contains("checksum"),
        "{}",
        outcome.errors
    );
    studio.refuse("convert dem.tarn -o dem.r32", 1, &["dem.tarn", "checksum"]);
    studio.write("text.tarn", "not a world");
    studio.refuse("info text.tarn", 1, &["text.tarn", "not a Tarnfall world"]);
}

#[test]
fn endless_ground_is_drawn_where_it_is_a_thousand_kilometres_out() {
    let steps = "[{ kind = 'noise', amplitude = 6, wavelength = 60, octaves = 3 }]";
    let studio =
        Studio::with_scene(&format!("{DARK}terrain = {{ endless = true, steps = {steps} }}"));
    let (far, middle) = (1_000_000_i64, 1 << 21);
    // Millimetre steps of the camera must show as such, which `f32` positions could not do.
    for step in [0.0, 0.003] {
        let above = dvec3(far as f64, 30.0 + step, step - far as f64);
        let camera = Camera::new(above.into(), (above + dvec3(0.0, -30.0, -9.0)).into(), 50.0);
        let depths = studio.linear(&camera, "--aov depth --pixel-error 0.01");
        for pixel in [dvec2(30.5, 20.5), dvec2(120.5, 80.5), dvec2(200.5, 150.5)] {
            let point = camera.eye + camera.ray(pixel) * depths.at(pixel).x;
            let (cell, within) = (point.xz().floor().as_i64vec2() + middle, point.xz().fract_gl());
            let corners = [[0, 0], [1, 0], [0, 1], [1, 1]]
                .map(|[x, z]| format!("--at {},{}", cell.x + x, cell.y + z));
            let info = studio.info(&format!("scene.toml {}", corners.join(" ")));
            let [nw, ne, sw, se] = [0, 1, 2, 3].map(|at| info["samples"][at].as_f64().unwrap());
            let height = match within.element_sum() <= 1.0 {
                true => nw + (ne - nw) * within.x + (sw - nw) * within.y,
                false => se + (sw - se) * (1.0 - within.x) + (ne - se) * (1.0 - within.y),
            };
            assert_near(point.y, height, 1e-3);
        }
    }
    studio.succeed("convert scene.toml -o endless.tarn");
    assert_eq!(studio.info("endless.tarn --at 5,9"), studio.info("scene.toml --at 5,9"));
    studio.refuse("convert scene.toml -o all.r32", 1, &["endless", ".tarn"]);
    studio.refuse("info scene.toml --set terrain.steps.1.kind=erode", 2, &["endless"]);
}

/// Saved by the editor from a file's heights, with a bowl, a river, a sculpt, both paints and an
/// image. It is never made again.
#[test]
fn an_edited_version_1_world_opens_whole_and_stays_editable() {
    let studio = Studio::new();
    studio.write("old.tarn", include_bytes!("../fixtures/edited-version-1.tarn"));
    for (change, hill, bed) in [
        ("version=1", 32.5503, 11.6861),
        ("terrain.steps.1.points=[[-100,100],[100,100]]", 32.5503, 17.5793),
        ("terrain.steps=[]", 32.7675 * 41.0 / 59.0, 32.7675 * 29.0 / 59.0),
    ] {
        let info = studio.info(&format!("old.tarn --at 18,17 --at 30,40 --set {change}"));
        assert_near(info["samples"][0].as_f64().unwrap(), hill, 1e-3);
        assert_near(info["samples"][1].as_f64().unwrap(), bed, 1e-3);
    }
    studio.succeed("convert old.tarn --map composite -o map.png");
    let map = Picture::from_png(&studio.path("map.png"));
    assert_eq!(map.at(dvec2(30.5, 28.5)), dvec3(196.0, 120.0, 60.0));
    let tinted_snow = map.at(dvec2(40.5, 17.5));
    assert!(tinted_snow.x > 200.0 && tinted_snow.z < tinted_snow.x - 30.0, "{tinted_snow}");
}
