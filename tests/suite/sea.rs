//! The sea's texture, and the plinth that ends dry land.

use image::{Rgb, RgbImage};

use crate::support::*;

#[test]
fn a_water_texture_repeats_at_its_size_and_scrolls_at_its_speed() {
    let studio = Studio::with_scene(
        "terrain = { size = [9, 9] }\nmaterial.kind = 'flat'\nsky.color = [1, 1, 1]\nsun.intensity = 0
        [water]\nlevel = 5\nwaves = 0
        texture = { image = 'tile.png', size = 40, speed = [3, -1], opacity = 1 }",
    );
    let texel = |x: u32, y: u32| Rgb([255 * (x / 32) as u8, 255 * (y / 32) as u8, 255]);
    RgbImage::from_fn(64, 64, texel).save(studio.path("tile.png")).unwrap();
    let camera = Camera::new([200.0, 150.0, 30.0], [200.0, 5.0, 0.0], 40.0);
    for time in [0.0, 4.0] {
        let mut compared = 0;
        for (pixel, value) in studio.linear(&camera, &format!("--time {time}")).pixels() {
            let place = camera.on_level(pixel, 5.0).xz() - dvec2(3.0, -1.0) * time;
            let quarters = place.rem_euclid(DVec2::splat(40.0)) / 20.0;
            if (quarters.fract() - 0.5).abs().max_element() < 0.38 {
                let expected = quarters.floor().extend(1.0);
                assert!(value.abs_diff_eq(expected, 0.01), "{value} against {expected} at {place}");
                compared += 1;
            }
        }
        assert!(compared > 15_000, "{compared}");
    }
}

#[test]
fn a_bare_height_file_stands_on_a_plinth_and_is_framed_whole() {
    let studio = Studio::with_scene(
        "terrain = { source = 'ramp.png', cell_size = 1, height_scale = 0.2, plinth.depth = 10 }",
    );
    studio.write_heights("ramp.png", [101, 101], |column, _| column as u16);
    let camera = Camera::new([0.0, -3.0, 250.0], [0.0, -3.0, 0.0], 20.0);
    let mut on_wall = 0;
    for (pixel, depth) in studio.linear(&camera, "--aov depth --pixel-error 0").pixels() {
        let at = camera.eye + camera.ray(pixel) * 200.0;
        let inside = (50.0 - at.x.abs()).min(at.y + 10.0).min(0.2 * (at.x + 50.0) - at.y);
        if inside > 0.1 {
            assert_near(depth.x, 200.0, 0.01);
            on_wall += 1;
        }
        assert!(inside > -0.1 || depth.x.is_infinite(), "{depth} at {at}");
    }
    assert!(on_wall > 9000, "{on_wall}");

    studio.render("scene.toml --aov depth --size 240x160 -o out.exr");
    let framed = Picture::from_exr(&studio.path("out.exr"));
    let land = Vec::from_iter(framed.pixels().filter(|(_, depth)| depth.x.is_finite()));
    assert!(
        land.iter().all(|(at, _)| (at - dvec2(120.0, 80.0)).abs().cmplt(dvec2(119.0, 79.0)).all())
    );
    assert!(land.len() > 240 * 160 / 2, "it fills only {} pixels", land.len());
}

#[test]
fn plain_ground_on_paper_has_a_plinth_and_no_fringe_of_sky() {
    let studio = Studio::new();
    studio.write_dem(10.0, |at| 100.0 + 0.1 * at.x);
    let picture = |flags: &str| {
        studio.developed(&format!(
            "dem.asc --set material.color=0.6,0.3,0.1 --background white --size 160x90 {flags}"
        ))
    };
    let found = picture("");
    assert!(
        found == picture("--set terrain.edge=plinth")
            && found != picture("--set terrain.edge=fade")
    );
}
