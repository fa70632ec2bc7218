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
        studio.png(&format!(
            "dem.asc --set material.color=0.6,0.3,0.1 --background white --size 160x90 {flags}"
        ))
    };
    let found = picture("");
    assert!(
        found == picture("--set terrain.edge=plinth")
            && found != picture("--set terrain.edge=fade")
    );
}

/// A plateau with a sea to its west, and a pit in its middle whose floor is under the sea.
fn plateau(water: &str) -> Studio {
    let studio = Studio::with_scene(&format!(
        "terrain.source = 'dem.asc'\nmaterial.color = [0.7, 0.7, 0.7]\nsky.color = [1, 1, 1]\nsun.intensity = 0\n{water}"
    ));
    let height = |x: i32, z: i32| match (x, z) {
        (..8, _) => -9.0,
        _ => (1.5 * f64::from(x - 48).hypot(f64::from(z - 48)) - 20.0).min(10.0),
    };
    let rows = (0..97).map(|z| Vec::from_iter((0..97).map(|x| height(x, z).to_string())).join(" "));
    let header = "ncols 97\nnrows 97\nxllcorner 0\nyllcorner 0\ncellsize 2\n";
    studio.write("dem.asc", format!("{header}{}\n", Vec::from_iter(rows).join("\n")));
    studio
}

fn light_at(studio: &Studio, column: f64) -> f64 {
    studio.succeed("convert scene.toml --map irradiance -o light.exr");
    Picture::from_exr(&studio.path("light.exr")).at(dvec2(column + 0.5, 48.5)).y
}

#[test]
fn a_dry_basin_is_lit_as_with_no_sea_and_a_lake_as_a_flooded_one() {
    let [dry, behind_the_coast, flooded, lake] = [
        "",
        "water = { level = 0, inland = false }",
        "water.level = 0",
        "lakes = [{ at = [0, 0], level = 0 }]",
    ]
    .map(plateau);
    // On the floor, on the wall under the sea's level, and on the wall above it.
    for column in [48.0, 56.0, 64.0] {
        assert_near(light_at(&behind_the_coast, column), light_at(&dry, column), 0.005);
        assert_near(light_at(&lake, column), light_at(&flooded, column), 0.01);
    }
    assert!(light_at(&lake, 48.0) > light_at(&dry, 48.0) + 0.02);
}
