use crate::support::*;

#[test]
fn bad_flags_exit_2_and_say_why() {
    let studio = Studio::new();
    for (arguments, words) in [
        ("render -o a.png --size 0x9", "1 to 16384"),
        ("render -o a.png --size 16385x9", "1 to 16384"),
        ("render -o a.png --eye 1,2", "three numbers"),
        ("render -o a.png --eye 1,2,nan", "three numbers"),
        ("render -o a.png --eye 1,2,3 --target 1,2,3", "same point"),
        ("render -o a.png --fov 180", "179"),
        ("render -o a.png --pixel-error -1", "from 0"),
        ("render -o a.png --frames 0", "--frames"),
        ("render -o a.bmp", ".png, .jpg, .exr, .pdf or .svg"),
        ("info --set water", "KEY=VALUE"),
        ("info --set water.colour=1", "--set water.colour"),
        ("info --set water.reflection=flat", "planar"),
        ("info --set lights.9.range=1", "index from 0 to"),
        ("info --at 9999,0", "off the grid"),
        ("--no-such-flag", "--no-such-flag"),
    ] {
        studio.refuse(arguments, 2, &[words]);
    }
    assert!(studio.files().is_empty());
}

#[test]
fn a_missing_driver_device_or_display_gets_a_message() {
    let studio = Studio::with_scene("terrain.size = [9, 9]");
    let without_driver = |arguments: &str| {
        let mut command = studio.command(arguments);
        Outcome::of(
            command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json"),
        )
    };
    let refusal = without_driver("render scene.toml -o a.png");
    assert!(refusal.code == 1 && refusal.errors.contains("no Vulkan driver"), "{}", refusal.errors);
    assert_eq!(without_driver("info scene.toml").code, 0);
    studio.refuse("render scene.toml -o a.png --device abacus", 1, &["abacus", "llvmpipe"]);
    if cfg!(target_os = "linux") {
        studio.refuse("view scene.toml", 1, &["no display", "render"]);
    }
}

#[test]
fn a_failed_render_leaves_no_file_and_never_replaces_its_input() {
    let studio = Studio::new();
    studio.write_heights("land.png", [9, 9], |column, _| column as u16);
    studio.refuse("render land.png -o ./land.png", 1, &["land.png", "input"]);
    studio.refuse("render land.png -o nowhere/a.png", 1, &["nowhere/a.png"]);
    let crowd = "--set fireflies=[{count=70000,ring=[0,0],swarm_radius=0}]";
    studio.refuse(&format!("render land.png -o a.png {crowd}"), 1, &["60,000"]);
    studio.refuse(&format!("render land.png -o a.exr {crowd}"), 1, &["60,000"]);
    assert_eq!(studio.files(), ["land.png"]);
}

#[test]
fn a_png_keeps_its_stored_values_and_the_flags_scale_them() {
    let studio = Studio::new();
    studio.write_heights("land.png", [5, 3], |column, row| (1000 * column + 20_000 * row) as u16);
    let info = studio
        .info("land.png --height-scale 0.5 --height-offset -10 --cell-size 2,3 --at 4,0 --at 0,2");
    assert_eq!(info["samples"], serde_json::json!([1990.0, 19_990.0]));
    assert_eq!((&info["width"], &info["cell_size"]), (&5.into(), &serde_json::json!([2.0, 3.0])));
    assert_eq!(
        (&info["min"], &info["max"], &info["mean"]),
        (&(-10.0).into(), &21_990.0.into(), &10_990.0.into())
    );
    assert_eq!(
        studio.info("land.png --height-scale 1 --flip-rows --at 1,0")["samples"][0],
        41_000.0
    );
    assert!(studio.succeed("info land.png").errors.contains("--height-scale"));
}

#[test]
fn srtm_voids_are_left_out_of_statistics_and_are_not_pits() {
    let studio = Studio::new();
    let height = |index: i32| match (index % 1201 - 600, index / 1201 - 600) {
        (x, z) if x.abs() < 9 && z.abs() < 9 => i16::MIN,
        _ => 2000,
    };
    studio.write(
        "s60w010.HGT",
        Vec::from_iter((0..1201 * 1201).flat_map(|index| height(index).to_be_bytes())),
    );
    let info = studio.info("s60w010.HGT --at 600,600");
    assert_eq!((&info["min"], &info["nodata_count"]), (&2000.0.into(), &289.into()));
    assert!(info["samples"][0].is_null());
    assert_near(info["cell_size"][0].as_f64().unwrap(), 47.2, 0.15);
    studio.write("scene.toml", "terrain.source = 's60w010.HGT'");
    let camera = Camera::new([0.0, 5000.0, 1.0], [0.0, 2000.0, 0.0], 50.0);
    assert_eq!(
        studio.linear(&camera, "--aov depth").count(|depth| (depth.x - 3000.0).abs() < 2.0),
        240 * 160
    );
}
