use serde_json::json;

use crate::support::*;

fn map(studio: &Studio, arguments: &str) -> Picture {
    studio.map(&format!("dem.asc --no-sea {arguments}"))
}

/// Two level terraces, with a slope between them that faces west.
fn terraces() -> Studio {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 200.0 + at.x.clamp(-100.0, 100.0));
    studio
}

#[test]
fn level_ground_has_exactly_the_colour_of_its_ramp_or_its_class() {
    let studio = terraces();
    for style in ["hypsometric", "swiss", "grey"] {
        let picture = map(
            &studio,
            &format!("--size 130x130 --style {style} --set material.ramp=['#2a7f3b','#e9c46a']"),
        );
        assert_eq!(picture.at(dvec2(48.0, 60.0)), dvec3(42.0, 127.0, 59.0));
        assert_eq!(picture.at(dvec2(82.0, 60.0)), dvec3(233.0, 196.0, 106.0));
    }

    // In degrees, so that it must be reprojected.
    let classes = [[200, 30, 30], [30, 60, 200]];
    image::RgbImage::from_fn(40, 40, |x, y| classes[(x + y) as usize / 3 % 2].into())
        .save(studio.path("cover.png"))
        .unwrap();
    studio.write("cover.pgw", "0.001\n0\n0\n-0.001\n2.98\n45.02\n");
    studio.write("cover.prj", "EPSG:4326");
    let picture = map(&studio, "--size 260x260 --color-map cover.png");
    let level = Vec::from_iter(picture.pixels().filter(|(at, _)| at.x < 90.0).map(|it| it.1));
    let counts = classes
        .map(|class| level.iter().filter(|it| **it == DVec3::from(class.map(f64::from))).count());
    assert!(counts[0] + counts[1] == level.len() && counts[0].min(counts[1]) > 8000, "{counts:?}");
}

#[test]
fn contours_lie_at_their_heights_and_slopes_take_the_light() {
    let studio = terraces();
    let (plain, lined) = (
        map(&studio, "--size 650x650 --style grey"),
        map(&studio, "--size 650x650 --style grey --contours 40"),
    );
    let inked = lined.pixels().filter(|(at, value)| at.y == 3.5 && *value != plain.at(*at));
    let heights = Vec::from_iter(inked.map(|(at, _)| 200.0 + (at.x - 325.0) * 2.0));
    assert!(
        heights.iter().all(|height| (height / 40.0 - (height / 40.0).round()).abs() < 0.1),
        "{heights:?}"
    );
    assert!((5..=10).contains(&heights.len()), "{heights:?}");
    let from_the_east = map(&studio, "--size 650x650 --style grey --set sun.azimuth=90");
    let [level, facing, turned] = [
        plain.at(dvec2(20.0, 300.0)),
        plain.at(dvec2(325.0, 300.0)),
        from_the_east.at(dvec2(325.0, 300.0)),
    ];
    assert!(facing.x > level.x && turned.x < level.x - 50.0, "{level} {facing} {turned}");

    // A slope of 45° to the west, under a lamp 45° up in the north-west.
    studio.succeed("convert dem.asc --map hillshade -o shade.exr");
    let shade = Picture::from_exr(&studio.path("shade.exr"));
    assert_near(shade.at(dvec2(32.0, 9.0)).x, 0.5 + 0.5 * 0.5_f64.sqrt(), 1e-4);
    studio.succeed("convert dem.asc --map multidirectional -o shade.exr");
    assert_near(
        Picture::from_exr(&studio.path("shade.exr")).at(dvec2(3.0, 9.0)).x,
        0.5_f64.sqrt(),
        1e-4,
    );
}

#[test]
fn a_geotiff_lies_on_its_dem_in_any_projection() {
    let studio = terraces();
    studio.write_shapes("a.geojson", &[("Point", json!({}), &[&[[-400.0, 300.0]]])]);
    for flags in [
        "--size 300x200",
        "--crs EPSG:3857 --resolution 5",
        "--crs EPSG:32632 --resolution 4",
        "--crs EPSG:4326 --size 250x250",
    ] {
        studio.succeed(&format!("map dem.asc --overlay a.geojson --set overlays.0.marker=70 --style grey {flags} -o map.tif"));
        studio.succeed("convert dem.asc --color-map map.tif --map composite -o back.png");
        let centre = Picture::from_png(&studio.path("back.png"))
            .centroid(6, |_, it| (it.x - it.y - 20.0).max(0.0));
        assert!(centre.distance(dvec2(12.5, 47.5)) < 0.35, "{flags}: {centre}");
    }
    studio.refuse("map dem.asc --resolution 0.001 -o map.tif", 1, &["16384"]);
    studio.refuse("map dem.asc --crs nonsense -o map.tif", 1, &["map.crs"]);
}

#[test]
fn a_title_brings_a_margin_and_a_scale_bar_that_is_true() {
    let studio = terraces();
    let picture = map(&studio, "--size 800x1000 --title Terraces --set page.legend=false");
    let span = |row: f64, holds: fn(DVec3) -> bool| {
        let columns = Vec::from_iter(
            picture.pixels().filter(|(at, value)| at.y == row && holds(*value)).map(|it| it.0.x),
        );
        columns[columns.len() - 1] - columns[0]
    };
    let (land, bar) = (span(500.5, |it| it.z < 250.0), span(959.5, |it| it.z < 160.0));
    assert_near(bar / land * 1300.0, 200.0, 3.0);
    assert!(
        picture
            .pixels()
            .filter(|(at, value)| at.y < 70.0 && at.x < 300.0 && value.x < 60.0)
            .count()
            > 500
    );
}

#[test]
fn a_map_draws_roads_in_their_colour() {
    let studio = Studio::new();
    studio.write_dem(10.0, |at| 100.0 + 0.02 * at.y);
    let road =
        "--set terrain.steps=[{kind='road',points=[[-200,0],[200,0]],width=20,color='#c02010'}]";
    studio.succeed(&format!("map dem.asc {road} --size 130x130 -o a.png"));
    let map = Picture::from_png(&studio.path("a.png"));
    let is_road = |at: [f64; 2]| map.at(at.into()) == dvec3(192.0, 32.0, 16.0);
    assert!(
        is_road([65.0, 65.0])
            && is_road([30.0, 64.0])
            && !is_road([65.0, 70.0])
            && !is_road([10.0, 65.0])
    );
}

#[test]
fn the_style_or_the_layers_show_where_a_drape_is_transparent() {
    let studio = Studio::new();
    studio.write_dem(10.0, |at| 500.0 + 0.2 * at.y);
    let drape = image::RgbaImage::from_fn(64, 64, |x, _| {
        [255, 0, 255, if x < 32 { 255 } else { 0 }].into()
    });
    drape.save(studio.path("drape.png")).unwrap();
    let camera = Camera::new([0.0, 1800.0, 1.0], [0.0, 500.0, 0.0], 15.0).flags();
    for command in [
        "map dem.asc --size 100x100".into(),
        "map dem.asc --size 100x100 --style natural".into(),
        "convert dem.asc --map composite".into(),
        format!("render dem.asc --device {} --aov albedo {camera}", device()),
    ] {
        let [bare, draped] = ["", "--color-map drape.png"].map(|flag| {
            studio.succeed(&format!("{command} {flag} -o a.png"));
            Picture::from_png(&studio.path("a.png"))
        });
        for (at, color) in draped.pixels() {
            match at.x / draped.width as f64 {
                ..0.45 => assert!(color.y < 0.5 * color.x.min(color.z), "{command}: {color}"),
                0.55.. => {
                    assert!(color.abs_diff_eq(bare.at(at), 3.0), "{command}: {color} at {at}")
                }
                _ => {}
            }
        }
    }
}
