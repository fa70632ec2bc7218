//! A real DEM looks right with no flags, and the flags change only what they name.

use std::fs;

use crate::support::*;

const SIDE: usize = 96;

/// An ASCII grid of 50 m cells. `height` is given the place from −1 to 1, east and south.
fn write_dem(studio: &Studio, name: &str, corner: &str, height: impl Fn(DVec2) -> f64) {
    let place =
        |at: usize| dvec2((at % SIDE) as f64, (at / SIDE) as f64) / (SIDE - 1) as f64 * 2.0 - 1.0;
    let value = |at| Some(height(place(at))).filter(|it| it.is_finite()).unwrap_or(-9999.0);
    let values = String::from_iter((0..SIDE * SIDE).map(|at| format!("{:.2} ", value(at))));
    studio
        .write(name, format!("ncols {SIDE}\nnrows {SIDE}\n{corner}\nnodata_value -9999\n{values}"));
}

fn dem(height: impl Fn(DVec2) -> f64) -> Studio {
    let studio = Studio::new();
    write_dem(&studio, "dem.asc", "xllcorner 0\nyllcorner 0\ncellsize 50", height);
    studio
}

fn degrees([north, east]: [f64; 2]) -> String {
    format!("xllcorner {east}\nyllcorner {north}\ncellsize 0.002")
}

fn hills(at: DVec2) -> f64 {
    40.0 * (9.0 * at.x).sin() * (7.0 * at.y + 1.0).cos()
}

/// The sea lies to the west, and a basin that goes below its level to the east.
fn coast(at: DVec2) -> f64 {
    let basin = 600.0 * (-(at.distance(dvec2(0.55, 0.0)) / 0.22).powi(2)).exp();
    (500.0 * (at.x + 0.3)).min(300.0) - basin + 0.2 * hills(at)
}

fn from_above() -> Camera {
    Camera::new([0.0, 9000.0, 1.0], [0.0, 0.0, 0.0], 40.0)
}

fn is_blue(color: DVec3) -> bool {
    color.z > color.x + 15.0 && color.z > color.y
}

fn notes(studio: &Studio, arguments: &str) -> String {
    studio.succeed(&format!("convert {arguments} --map composite -o map.png")).errors
}

fn composite(studio: &Studio, arguments: &str) -> Picture {
    notes(studio, arguments);
    Picture::from_png(&studio.path("map.png"))
}

#[test]
fn a_sea_is_water_that_ends_at_the_plinth_and_an_inland_basin_is_dry() {
    let (studio, camera) = (dem(coast), from_above());
    studio.succeed("convert dem.asc -o dem.tarn");
    for (input, wanted) in [
        ("dem.asc", [true, false, false]),
        ("dem.tarn", [true, false, false]),
        ("dem.asc --no-sea", [false; 3]),
        ("dem.asc --water-level 3", [true, false, false]),
        ("dem.asc --water-level 0 --set water.inland=true", [true, true, false]),
    ] {
        let picture =
            studio.png(&format!("{input} --quality low --set sun.elevation=60 {}", camera.flags()));
        let [sea, basin, beyond] =
            [-1900.0, 1306.0, -3600.0].map(|x| picture.at(camera.project(dvec3(x, 0.0, 0.0))));
        assert_eq!([sea, basin, beyond].map(is_blue), wanted, "{input}: {sea} {basin} {beyond}");
    }
}

#[test]
fn a_sea_is_found_only_where_there_is_one() {
    let studio = Studio::new();
    let island = |at: DVec2| (400.0 - 600.0 * at.length() + hills(at)).max(0.0);
    let [sea, valley] = [[40.0, 3.0], [36.2, -116.9]].map(degrees);
    type Heights<'a> = &'a dyn Fn(DVec2) -> f64;
    let cases: [(&str, Heights<'_>, &str); 9] = [
        (&sea, &island, "a level floor reaches its edge, so using --water-level 0"),
        (&sea, &|at| island(at) + 176.0, "--water-level 176"),
        (&sea, &|at| island(at).max(0.012 * (40.0 * at.y).sin()), "--water-level 0"),
        (&sea, &coast, "ground below 0 reaches its edge, so using --water-level 0"),
        (&sea, &|at| hills(at) - 3000.0, "tinted by depth"),
        (&valley, &coast, ""),
        (&sea, &|at| 400.0 * at.length() - 80.0, ""),
        (&sea, &|at| (900.0 * at.x).min(200.0) + 1000.0, ""),
        (&sea, &|at| (5.0 * at.x + 100.0).round(), ""),
    ];
    for (index, (corner, height, words)) in cases.into_iter().enumerate() {
        write_dem(&studio, "dem.asc", corner, height);
        let notes = notes(&studio, "dem.asc");
        assert!(
            notes.contains(words) && notes.contains("--no-sea") != words.is_empty(),
            "{index}: {notes}"
        );
    }
}

#[test]
fn snow_keeps_to_the_summits_and_zones_move_little_with_their_inputs() {
    let studio = Studio::new();
    let snow =
        |map: &Picture| map.count(|it| it.min_element() > 190.0) as f64 / (SIDE * SIDE) as f64;
    write_dem(&studio, "range.asc", &degrees([40.2, -105.8]), |at| {
        3900.0 - 900.0 * at.length() + 6.0 * hills(at)
    });
    // Colorado's summits are bare in summer, and would not be if they were 1,200 m higher.
    assert!(snow(&composite(&studio, "range.asc")) < 0.005);
    assert!((0.02..0.6).contains(&snow(&composite(&studio, "range.asc --height-offset 1200"))));
    let plateau = |at: DVec2| (2500.0 * at.x).clamp(0.0, 1200.0) + 500.0 + 0.1 * hills(at);
    write_dem(&studio, "plateau.asc", "xllcorner 0\nyllcorner 0\ncellsize 50", plateau);
    assert!(snow(&composite(&studio, "plateau.asc")) < 0.08);

    let is_alike = |first: &str, second: &str| {
        let differences = composite(&studio, first).differences(&composite(&studio, second));
        let mean = differences.iter().sum::<f64>() / differences.len() as f64;
        assert!(mean < 3.0, "{first} and {second} differ by {mean}");
    };
    is_alike("range.asc", "range.asc --height-scale 1.01");
    is_alike("range.asc", "range.asc --height-offset 1");
    // From a plain to hills, by 3% at a time.
    write_dem(&studio, "plain.asc", &degrees([48.0, 2.0]), |at| 200.0 + hills(at));
    let scale = |step: i32| format!("plain.asc --height-scale {}", 0.5 * 1.03_f64.powi(step));
    (0..48).for_each(|step| is_alike(&scale(step), &scale(step + 1)));
}

#[test]
fn exaggeration_changes_the_shape_and_nothing_else() {
    let studio = dem(|at| 600.0 - 500.0 * at.length() + 3.0 * hills(at));
    let base = "dem.asc --water-level 150";
    for material in [
        "dryness=0.2",
        "ramp=atlas",
        "layers=[{texture='grass'},{texture='rock',slope={above=15},shelter={above=0.02}}]",
    ] {
        let [plain, tall] = [1, 3].map(|k| {
            composite(&studio, &format!("{base} --exaggerate {k} --set material.{material}"))
        });
        assert!(plain.differences(&tall).iter().all(|&it| it <= 2.0), "{material}");
    }
    let [plain, tall] = [1, 3].map(|k| studio.info(&format!("{base} --at 40,50 --exaggerate {k}")));
    let height = plain["samples"][0].as_f64().unwrap();
    assert_near(tall["samples"][0].as_f64().unwrap(), 3.0 * height, 1e-3);
    assert_eq!(plain["cell_size"], tall["cell_size"]);
    studio.succeed(&format!("convert {base} --exaggerate 3 -o tall.tif"));
    assert_near(
        studio.info("tall.tif --at 40,50")["samples"][0].as_f64().unwrap(),
        3.0 * height,
        1e-3,
    );
    studio.succeed(&format!("convert {base} --exaggerate 3 -o tall.tarn"));
    assert_eq!(studio.info("tall.tarn --at 40,50 --exaggerate 1")["samples"], plain["samples"]);

    // The eye's height is a true one, so it stays as far above the ground, stretched.
    let (x, z) = ((40.0 - 47.5) * 50.0, (50.0 - 47.5) * 50.0);
    studio.render(&format!("tall.tarn -o d.exr --aov depth --size 33x33 --pixel-error 0 --eye {x},1000,{} --target {x},0,{z}", z + 0.01));
    assert_near(
        Picture::from_exr(&studio.path("d.exr")).at(dvec2(16.5, 16.5)).x,
        3.0 * (1000.0 - height),
        0.5,
    );
}

#[test]
fn a_height_scale_never_changes_the_cell_size() {
    let studio = Studio::new();
    let encoded = image::RgbImage::from_fn(64, 64, |x, y| {
        [1, 140 + (x * y / 60) as u8, (7 * x) as u8].into()
    });
    encoded.save(studio.path("rgb.png")).unwrap();
    let [plain, doubled] = ["", "--height-scale 2"]
        .map(|it| studio.info(&format!("rgb.png --encoding terrain-rgb {it}")));
    assert_eq!(plain["cell_size"], doubled["cell_size"]);
    assert_near(doubled["max"].as_f64().unwrap(), 2.0 * plain["max"].as_f64().unwrap(), 1e-2);
}

#[test]
fn no_picture_is_a_needle_and_north_is_up() {
    let studio = dem(|at| 15_000.0 * (1.5 - at.length()) / 1.5);
    studio.write_heights("stretched.png", [96, 64], |x, y| (x * y * 10) as u16);
    studio.write("stretched.wld", "60\n0\n0\n-60\n500000\n4000000\n");
    assert!(studio.info("stretched.png")["max"].as_f64().unwrap() < 2000.0);
    assert!(studio.info("dem.asc")["max"].as_f64().unwrap() > 14_000.0);
    for (input, note) in [("stretched.png", "--height-scale"), ("dem.asc", "--exaggerate")] {
        assert!(
            studio
                .render(&format!("{input} -o d.exr --aov depth --size 160x90"))
                .errors
                .contains(note)
        );
        assert!(
            Picture::from_exr(&studio.path("d.exr")).count(|it| it.x.is_finite()) > 160 * 90 / 4
        );
    }
    studio.write_heights("long.png", [40, 120], |_, y| 60_000 - 500 * y as u16);
    studio.render("long.png -o a.exr --aov albedo --size 160x90 --set material.ramp=grey --set terrain.edge=plinth");
    let picture = Picture::from_exr(&studio.path("a.exr"));
    assert!(picture.at(dvec2(80.5, 15.5)).x > picture.at(dvec2(80.5, 60.5)).x + 0.3);
}

#[test]
fn an_outline_casts_its_own_shadow_on_the_floor() {
    let (studio, camera) =
        (dem(|at| if at.length() < 0.6 { 500.0 + hills(at) } else { f64::NAN }), from_above());
    let picture =
        studio.png(&format!("dem.asc --quality low --set sun.azimuth=270 {}", camera.flags()));
    let floor = |x: f64, z: f64| picture.at(camera.project(dvec3(x, 340.0, z))).y;
    let open = floor(-3200.0, 0.0);
    assert!(floor(1560.0, 0.0) < open - 12.0, "{} beside {open}", floor(1560.0, 0.0));
    // Inside the grid's rectangle, but far from the land.
    assert_near(floor(-2100.0, 2100.0), open, 4.0);
}

#[test]
fn an_opaque_photo_is_as_bright_with_an_alpha_channel() {
    let studio = dem(|at| 500.0 + hills(at));
    let photo =
        image::RgbImage::from_fn(64, 64, |x, y| [60 + 2 * x as u8, 200 - y as u8, 90].into());
    photo.save(studio.path("rgb.png")).unwrap();
    image::DynamicImage::from(photo).into_rgba8().save(studio.path("rgba.png")).unwrap();
    let [rgb, rgba] =
        ["rgb", "rgba"].map(|it| studio.png(&format!("dem.asc --size 96x64 --color-map {it}.png")));
    assert!(rgb == rgba);
}

fn with_a_void(at: DVec2) -> f64 {
    if at.distance(dvec2(0.2, 0.1)) < 0.08 { f64::NAN } else { 500.0 + hills(at) }
}

#[test]
fn a_solid_has_no_shaft_where_the_picture_has_no_hole() {
    let studio = dem(with_a_void);
    let solid = |flags: &str| {
        studio.succeed(&format!("convert dem.asc -o a.stl --solid --max-error 1 {flags}"));
        fs::read(studio.path("a.stl")).unwrap()
    };
    assert!(solid("") == solid("--nodata fill") && solid("") != solid("--nodata hole"));
}

#[test]
fn scattered_no_data_is_filled_or_refused_and_never_an_empty_picture() {
    let line = |along: f64| ((along + 1.0) / 2.0 * (SIDE - 1) as f64).round() as usize;
    let patterns: [&dyn Fn(DVec2) -> usize; 2] = [&|at| line(at.x) + line(at.y), &|at| line(at.y)];
    for pattern in patterns {
        let studio = dem(|at| if pattern(at) % 2 == 0 { 500.0 + hills(at) } else { f64::NAN });
        studio.render("dem.asc -o d.exr --aov depth --size 160x90");
        assert!(
            Picture::from_exr(&studio.path("d.exr")).count(|it| it.x.is_finite()) > 160 * 90 / 4
        );
        studio.refuse("render dem.asc -o a.png --nodata hole", 1, &["no cell", "--nodata fill"]);
        studio.refuse("convert dem.asc -o a.obj", 1, &["no cell", "--nodata fill"]);
    }
}

#[test]
fn maps_of_light_keep_no_data() {
    let studio = dem(with_a_void);
    let voids = studio.info("dem.asc")["nodata_count"].clone();
    for kind in ["light", "occlusion"] {
        studio.succeed(&format!("convert dem.asc --map {kind} -o map.tif"));
        assert_eq!(studio.info("map.tif")["nodata_count"], voids);
        studio.succeed(&format!("convert dem.asc --map {kind} -o map.png"));
        let picture = image::open(studio.path("map.png")).unwrap().into_rgba8();
        assert_eq!(picture.pixels().filter(|it| it[3] == 0).count(), voids);
        studio.succeed(&format!("convert dem.asc --map {kind} -o map.tif --nodata fill"));
        assert_eq!(studio.info("map.tif")["nodata_count"], 0);
    }
}

#[test]
fn a_large_world_fills_a_small_void_and_keeps_an_outline() {
    let (studio, [columns, rows]) = (Studio::new(), [8200, 2050]);
    let height = |at: usize| match (at % columns, at / columns) {
        (4090..4110, 1015..1035) | (..1000, _) => f32::NAN,
        (column, _) => 100.0 + 0.01 * column as f32,
    };
    studio.write(
        "dem.r32",
        Vec::from_iter((0..columns * rows).flat_map(|at| height(at).to_le_bytes())),
    );
    studio.succeed("convert dem.r32 --raw-size 8200x2050 --height-scale 1 -o dem.tarn");
    let depth = |x: f64, flags: &str| {
        let camera =
            format!("--eye {x},200,0.01 --target {x},0,0 --size 17x17 --set terrain.edge=none");
        studio.render(&format!("dem.tarn -o d.exr --aov depth --quality low {camera} {flags}"));
        Picture::from_exr(&studio.path("d.exr")).at(dvec2(8.5, 8.5)).x
    };
    assert_near(depth(0.0, ""), 59.0, 0.2);
    assert!(depth(0.0, "--nodata hole").is_infinite() && depth(-3600.0, "").is_infinite());
    assert_eq!(studio.info("dem.tarn")["nodata_count"], 400 + 1000 * rows);
}

#[test]
fn flow_crosses_a_hollow() {
    let studio = dem(|at| {
        500.0 - 100.0 * at.y + 300.0 * at.x.abs() - 150.0 * (-(at.length() / 0.15).powi(2)).exp()
    });
    studio.succeed("convert dem.asc --map flow -o flow.exr");
    let flow = Picture::from_exr(&studio.path("flow.exr"));
    let across = |row: f64| {
        (0..SIDE).map(|column| flow.at(dvec2(column as f64 + 0.5, row)).x).fold(0.0, f64::max)
    };
    assert!(across(70.5) > across(25.5) && across(90.5) > 0.4 * (SIDE * SIDE * 2500) as f64);
}
