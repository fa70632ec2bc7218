//! `--refine` and `--backdrop` through the whole program.

use crate::levels::heights;
use crate::support::*;

/// The middle 25 samples of the DEM.
const CROP: &str = "--crop 499635,4982585,500365,4983315";

fn mountains() -> Studio {
    let studio = Studio::new();
    studio.write_dem(30.0, |at| {
        900.0 + 0.2 * at.x + 150.0 * (at.x / 170.0).sin() * (at.y / 230.0).cos()
    });
    studio
}

#[test]
fn it_has_exactly_the_spacing_and_the_centre_and_says_that_it_is_invented() {
    let studio = mountains();
    let said = studio.succeed("convert dem.asc --refine 7 -o fine.tif").errors;
    assert!(said.contains("invented"), "{said}");
    assert!(studio.bytes("fine.tif").windows(8).any(|word| word == b"invented"));
    let (coarse, fine) = (studio.info("dem.asc"), studio.info("fine.tif"));
    assert_eq!((&fine["width"], &fine["epsg"]), (&275.into(), &coarse["epsg"]));
    assert_near(fine["cell_size"][0].as_f64().unwrap(), 7.0, 0.01);
    assert_near(fine["mean"].as_f64().unwrap(), coarse["mean"].as_f64().unwrap(), 0.5);
    assert_eq!(studio.info("dem.asc --refine")["cell_size"][1], 2.0);
    for (flags, is_refined) in [("", false), ("--refine 8", true)] {
        studio.succeed(&format!("export dem.asc {flags} --for unity -o level --force"));
        assert_eq!(studio.json("level/manifest.json")["refined"], is_refined);
    }
    studio.refuse("info dem.asc --refine 0.001", 1, &["refine", "4096"]);
}

#[test]
fn steps_act_on_the_fine_grid_and_a_world_keeps_only_the_source() {
    let studio = mountains();
    let pad = "{ kind = 'level', height = 700, mask.circle = { center = [15, 15], radius = 6 } }";
    for (spacing, first) in [(4.0, "{ kind = 'erode' }"), (0.5, "{ kind = 'terrace', height = 9 }")]
    {
        let terrain = format!("source = 'dem.asc', refine = {spacing}, steps = [{first}, {pad}]");
        studio.write("scene.toml", format!("terrain = {{ {terrain} }}"));
        studio.succeed("convert scene.toml -o world.tarn --force");
        assert!(studio.bytes("world.tarn").len() < 400_000);
        let [scene, world] = ["scene.toml", "world.tarn"].map(|input| {
            let sample = (960.0 + 16.0) / spacing;
            let info = studio.info(&format!("{input} --at {sample},{sample} --at 40,90"));
            assert_eq!(info["samples"][0], 700.0);
            (info["samples"].clone(), info["mean"].clone())
        });
        assert_eq!(scene, world);
    }
    assert!(
        heights(&studio, "world.tarn --set terrain.refine=false --set terrain.steps=[]")
            == heights(&studio, "dem.asc")
    );
}

#[test]
fn generated_land_is_refined_after_the_steps_that_make_it() {
    let studio = Studio::with_scene(
        "terrain = { size = [97, 97], cell_size = 40, steps = [{ kind = 'uplift' }, { kind = 'streams', catchment = 2e5 }] }",
    );
    let (coarse, fine) =
        (heights(&studio, "scene.toml"), heights(&studio, "scene.toml --refine 10"));
    let gaps = (0..97 * 97).map(|at| (coarse[at] - fine[at / 97 * 4 * 385 + at % 97 * 4]).abs());
    assert!((0.1..4.0).contains(&(gaps.sum::<f64>() / 97.0 / 97.0)));
    studio.succeed("convert scene.toml --refine 10 -o world.tarn");
    assert!(
        studio.png("world.tarn --size 160x90")
            == studio.png("scene.toml --refine 10 --size 160x90")
    );
}

#[test]
fn a_backdrop_is_drawn_where_the_dem_is_and_is_in_no_export() {
    let studio = mountains();
    let camera = Camera::new([0.0, 3000.0, 1.0], [0.0, 900.0, 0.0], 30.0);
    let depths = |input: &str| {
        studio.render(&format!(
            "{input} {} --pixel-error 0.05 --aov depth -o out.exr",
            camera.flags()
        ));
        Picture::from_exr(&studio.path("out.exr"))
    };
    for refine in ["", "--refine 5"] {
        let (level, all) =
            (format!("dem.asc {CROP} {refine}"), depths(&format!("dem.asc {refine}")));
        studio.succeed(&format!("convert {level} --backdrop -o world.tarn --force"));
        for input in [&format!("{level} --backdrop"), "world.tarn"] {
            let gaps = depths(input).differences(&all);
            assert!(gaps[gaps.len() * 9 / 10] < 4.0, "{input}: {}", gaps[gaps.len() * 9 / 10]);
        }
        assert!(heights(&studio, "world.tarn") == heights(&studio, &level));
        let [with, without] = ["--backdrop", ""].map(|flag| {
            studio.succeed(&format!("map {level} {flag} -o map.png"));
            studio.succeed(&format!("convert {level} {flag} --map composite -o colors.png"));
            [studio.bytes("map.png"), studio.bytes("colors.png")]
        });
        assert!(with == without);
    }
    studio.refuse("render alps --backdrop dem.asc -o out.png", 1, &["backdrop", "where they lie"]);
}

#[test]
fn an_image_spans_the_level_and_not_its_backdrop() {
    let studio = mountains();
    image::GrayImage::from_pixel(4, 4, [255].into()).save(studio.path("all.png")).unwrap();
    let layers =
        "material.layers = [{ color = [0, 0, 0] }, { color = [1, 1, 1], blend = 'all.png' }]";
    studio.write("scene.toml", format!("terrain.source = 'dem.asc'\n{layers}"));
    let camera = Camera::new([0.0, 4000.0, 1.0], [0.0, 900.0, 0.0], 30.0);
    let albedo = studio.linear(&camera, &format!("{CROP} --backdrop --aov albedo"));
    let at = |x: f64| albedo.at(camera.project(dvec3(x, 900.0, 0.0))).x;
    assert!(at(0.0) > 0.9 && at(250.0) > 0.9 && at(550.0) < 0.1 && at(-550.0) < 0.1);
}
