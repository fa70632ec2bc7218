use crate::support::*;

#[test]
fn a_tiled_still_matches_one_drawn_whole() {
    let studio = Studio::new();
    for quality in ["high", "medium"] {
        let lake = format!("lake --size 301x170 --quality {quality} --time 4");
        let whole = studio.png(&lake);
        let gaps = whole.differences(&studio.png(&format!("{lake} --set render.tile_size=200")));
        let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
        assert!(
            mean < 0.7 && gaps[gaps.len() * 999 / 1000] <= 12.0,
            "{quality}: {mean}, {}",
            gaps[gaps.len() * 999 / 1000]
        );
    }
}

#[test]
fn the_longest_side_works_and_tiles_join_exactly() {
    let studio = Studio::with_scene("terrain = { size = [9, 9], cell_size = 1000 }");
    let camera = Camera {
        size: dvec2(16_384.0, 20.0),
        ..Camera::new([0.0, 50.0, 0.0], [9.0, 0.0, -50.0], 0.1)
    };
    let depths = studio.linear(&camera, "--aov depth");
    assert_eq!(depths.values.len(), 16_384 * 20);
    for (pixel, depth) in depths.pixels() {
        assert_near(depth.x, -50.0 / camera.ray(pixel).y, 2e-3);
    }
}

#[test]
fn a_sequence_follows_the_camera_path_and_each_frame_equals_its_own_still() {
    let studio = Studio::with_scene(
        "terrain = { size = [65, 65], cell_size = 8 }
        water = { level = 1 }
        orbs = [{ count = 9 }]
        camera.target = [0, 0, 0]
        camera.path = [{ time = 1, eye = [0, 30, 40] }, { time = 2, eye = [0, 60, 80] }]",
    );
    studio.render("scene.toml --size 65x49 --time 1 --frames 3 --fps 2 -o d%04d.exr --aov depth");
    for (frame, distance) in [50.0, 75.0, 100.0].into_iter().enumerate() {
        let depths = Picture::from_exr(&studio.path(&format!("d000{frame}.exr")));
        assert_near(depths.at(dvec2(32.5, 24.5)).x, distance, 0.01);
    }
    let last = studio.png("scene.toml --size 65x49 --time 1 --frames 3 --fps 4 --stats stats.json");
    assert!(last == studio.png("scene.toml --size 65x49 --time 1.5"));
    assert!(last != studio.png("scene.toml --size 65x49 --time 1.25"));

    let stats: serde_json::Value =
        serde_json::from_slice(&std::fs::read(studio.path("stats.json")).unwrap()).unwrap();
    assert!(stats["device"].as_str().unwrap().contains(&device()));
    assert_eq!(stats["frames_timed"], 2);
    for value in [
        &stats["frame_ms"],
        &stats["triangles"],
        &stats["batches"],
        &stats["passes"]["mirror gbuffer"],
    ] {
        assert!(value.as_f64().unwrap() > 0.0);
    }
}

#[test]
fn no_reflection_is_rendered_while_no_water_is_in_view() {
    let studio = Studio::new();
    studio
        .render("lake --size 64x36 --eye 0,30,0 --target 0,300,-100 -o up.png --stats stats.json");
    let stats = std::fs::read_to_string(studio.path("stats.json")).unwrap();
    assert!(stats.contains("gbuffer") && !stats.contains("mirror"));
}

#[test]
fn bloom_spreads_light_and_dithering_keeps_the_mean_between_two_steps() {
    let lamp = light(DVec3::Y * 50.0, DVec3::ONE, 1e5, 0.1, 0.3);
    let studio =
        Studio::with_scene(&format!("{DARK}terrain = {{ size = [2, 2] }}\n{lamp}glow = 3000"));
    let view = "scene.toml --size 160x120 --eye 0,50,40 --target 0,50,0";
    let beside = |bloom: f64| {
        studio.png(&format!("{view} --set render.bloom={bloom}")).at(dvec2(100.0, 60.0)).x
    };
    assert!(beside(0.0) == 0.0 && beside(0.1) > 8.0);

    let mean = |grey: f64, dither: bool| {
        let picture = studio.png(&format!("{view} --set lights=[] --set sky.color={grey},{grey},{grey} --set render.dither={dither}"));
        picture.values.iter().sum::<DVec3>().x / picture.values.len() as f64
    };
    assert_eq!(mean(0.05, false).fract(), 0.0);
    assert!((0.1..0.5).contains(&(mean(0.0504, true) - mean(0.05, true))));
}
