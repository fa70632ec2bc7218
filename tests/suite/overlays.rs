//! Overlays, labels, clips and backgrounds in rendered pictures.

use serde_json::json;

use crate::support::*;

const RED: DVec3 = dvec3(255.0, 0.0, 0.0);
const PLAIN: &str = "dem.asc --no-sea --set material.color=#808080";

/// Level ground with a wall 150 m high across its middle.
fn walled() -> Studio {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| if at.y.abs() < 30.0 { 250.0 } else { 100.0 });
    studio
}

fn over_the_wall() -> Camera {
    Camera {
        size: dvec2(400.0, 250.0),
        ..Camera::new([0.0, 500.0, 1000.0], [0.0, 100.0, 0.0], 45.0)
    }
}

fn on_ground(camera: &Camera, x: f64, z: f64) -> DVec2 {
    camera.project(dvec3(x, 100.0, z))
}

#[test]
fn ink_lies_on_the_ground_in_its_own_colours_and_ridges_hide_it() {
    let (studio, camera) = (walled(), over_the_wall());
    let square = |half: f64| {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[x, z]| [200.0 + half * x, 250.0 + half * z])
    };
    studio.write_shapes(
        "a.geojson",
        &[
            ("LineString", json!({ "kind": "path" }), &[&[[-200.0, 400.0], [-200.0, -2000.0]]]),
            ("Polygon", json!({ "kind": "wood" }), &[&square(140.0), &square(50.0)]),
            ("Point", json!({ "kind": "path" }), &[&[[-50.0, 300.0]]]),
            ("Point", json!({ "kind": "other" }), &[&[[-50.0, 150.0]]]),
        ],
    );
    let style = "--overlay a.geojson --set overlays.0.width=16 --set overlays.0.marker=24 --set overlays.0.opacity=1 \
        --set overlays.0.color_by=kind --set overlays.0.colors={path='#ff0000',wood='#00ff00'} \
        --set overlays.0.filter.kind=['path','wood']";
    let view = format!("{PLAIN} {style} {}", camera.flags());
    let picture = studio.png(&view);
    let at = |x: f64, z: f64| picture.at(on_ground(&camera, x, z));
    assert_eq!([at(-200.0, 300.0), at(-200.0, -600.0), at(-50.0, 300.0)], [RED; 3]);
    assert_eq!(at(290.0, 250.0), dvec3(0.0, 255.0, 0.0));
    // Behind the wall, in the hole, and filtered out.
    for grey in [at(-200.0, -200.0), at(200.0, 250.0), at(-50.0, 150.0)] {
        assert!(grey.max_element() - grey.min_element() < 60.0, "{grey}");
    }
    // 16 of 1,000 is 4 of these pixels, near or far.
    let is_red = |value: DVec3| value.x - value.y > 128.0;
    for z in [300.0, -600.0] {
        let middle = on_ground(&camera, -200.0, z);
        assert_near(
            (-9..9).filter(|x| is_red(picture.at(middle + DVec2::X * f64::from(*x)))).count()
                as f64,
            4.5,
            1.0,
        );
    }

    let dashed = format!("{view} --set overlays.0.dash=40,40");
    let whole = studio.png(&dashed);
    assert!((0.4..0.8).contains(&(whole.count(is_red) as f64 / picture.count(is_red) as f64)));
    let gaps = whole.differences(&studio.png(&format!("{dashed} --set render.tile_size=300")));
    assert!(gaps[gaps.len() - 10] < 12.0, "tiles differ by {}", gaps[gaps.len() - 10]);
}

#[test]
fn labels_keep_apart_hide_with_their_place_and_live_on_in_a_world() {
    let (studio, camera) = (walled(), over_the_wall());
    let places = [
        ("<b>One</b>", [0.0, 300.0]),
        ("Два", [12.0, 300.0]),
        ("Three", [24.0, 300.0]),
        ("Hidden", [0.0, -200.0]),
    ];
    let runs = places.map(|(_, at)| [at]);
    let runs = runs.each_ref().map(|run| [&run[..]]);
    studio.write_shapes(
        "a.geojson",
        &[0, 1, 2, 3].map(|it| ("Point", json!({ "name": places[it].0 }), &runs[it][..])),
    );
    let top = "--set labels=[{text='Top',at={lat=45,lon=3}}]";
    studio.succeed(&format!("convert {PLAIN} --overlay a.geojson {top} -o a.tarn"));
    std::fs::remove_file(studio.path("a.geojson")).unwrap();

    let labels = |camera: &Camera| {
        studio.render(&format!("a.tarn {} --quality low -o a.png --stats a.json", camera.flags()));
        let stats = studio.json("a.json");
        let read = |it: &serde_json::Value| {
            let bounds: [f64; 4] = serde_json::from_value(it["box"].clone()).unwrap();
            (
                it["text"].as_str().unwrap().to_owned(),
                dvec2(it["x"].as_f64().unwrap(), it["y"].as_f64().unwrap()),
                bounds,
            )
        };
        Vec::from_iter(stats["labels"].as_array().unwrap().iter().map(read))
    };
    let shown = labels(&camera);
    assert_eq!(
        Vec::from_iter(shown.iter().map(|it| it.0.as_str())),
        ["Top", "<b>One</b>", "Два", "Three"]
    );
    assert!(shown[0].1.distance(camera.project(DVec3::Y * 250.0)) < 0.5);
    assert!(shown[1].1.distance(on_ground(&camera, 0.0, 300.0)) < 0.01);
    for (index, (_, _, a)) in shown.iter().enumerate() {
        assert!(
            shown[..index]
                .iter()
                .all(|(_, _, b)| a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1])
        );
    }
    for (small, large) in shown.iter().zip(labels(&Camera { size: camera.size * 2.0, ..camera })) {
        (0..4).for_each(|side| assert_near(large.2[side], 2.0 * small.2[side], 0.01));
    }
}

#[test]
fn a_clipped_park_stands_on_exact_paper_and_keeps_its_shadow_as_alpha() {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 100.0 + 0.01 * at.x);
    let round = Vec::from_iter(
        (0..90)
            .map(|step| (DVec2::from_angle(f64::from(4 * step).to_radians()) * 333.0).to_array()),
    );
    studio.write_shapes("park.geojson", &[("Polygon", json!({}), &[&round])]);
    let camera = Camera {
        size: dvec2(200.0, 200.0),
        ..Camera::new([0.0, 2100.0, 0.001], [0.0, 100.0, 0.0], 40.0)
    };
    let view = format!("{PLAIN} --clip park.geojson {}", camera.flags());
    studio.render(&format!("{view} --aov depth -o depth.exr"));
    for (pixel, depth) in Picture::from_exr(&studio.path("depth.exr")).pixels() {
        let reach = (camera.ray(pixel) * 2000.0).xz().length();
        assert!(
            (reach - 333.0).abs() < 2.5 || depth.x.is_finite() == (reach < 333.0),
            "at {reach} m"
        );
    }

    let paper = studio.png(&format!("{view} --background #fff8e7 --dpi 254"));
    assert!(paper.count(|it| it == dvec3(255.0, 248.0, 231.0)) > 24_000);
    let density = [&b"pHYs"[..], &10_000_u32.to_be_bytes()].concat();
    assert!(std::fs::read(studio.path("out.png")).unwrap().windows(8).any(|it| it == density));
    studio.render(&format!("{view} --background transparent -o clear.png"));
    let clear = image::open(studio.path("clear.png")).unwrap().into_rgba8();
    assert!(
        clear.pixels().filter(|it| it.0[..3] == [0; 3] && (10..200).contains(&it[3])).count() > 300
    );
    for (pixel, on_paper) in clear.pixels().zip(&paper.values) {
        let alpha = f64::from(pixel[3]) / 255.0;
        assert_near(f64::from(pixel[1]) * alpha + 248.0 * (1.0 - alpha), on_paper.y, 2.0);
    }
    studio.refuse(
        &format!("render {view} --background transparent -o a.jpg"),
        2,
        &["cannot be transparent"],
    );
}

#[test]
fn a_file_that_shows_nothing_says_why() {
    let studio = walled();
    studio.write("empty.gpx", " \n");
    studio.write("none.kml", "<kml><Placemark><name>A</name></Placemark></kml>");
    studio.write("far.gpx", "<gpx><wpt lat='3' lon='45'/></gpx>");
    studio.write("near.gpx", "<gpx><wpt lat='45' lon='3'><name>A</name></wpt></gpx>");
    for (flags, words) in [
        ("dem.asc --overlay empty.gpx", "is empty"),
        ("dem.asc --overlay none.kml", "has no coordinates"),
        ("dem.asc --overlay far.gpx", "misses the terrain"),
        ("dem.asc --clip near.gpx", "no polygon"),
        ("dem.asc --overlay near.gpx --label title", "they have `name`"),
        ("new --overlay near.gpx", "terrain has no coordinates"),
    ] {
        studio.refuse(&format!("map {flags} -o a.png"), 1, &[words]);
        studio.refuse(&format!("convert {flags} -o a.tarn"), 1, &[words]);
    }
    for key in
        ["width=1e30", "width=101", "dash=[-1,1]", "opacity=nan", "color=#12", "label_size=0"]
    {
        studio.refuse(
            &format!("map dem.asc --overlay near.gpx --set overlays.0.{key} -o a.png"),
            2,
            &["overlays.0."],
        );
    }
    studio.refuse(
        "map dem.asc --overlay near.gpx -o a.png --stats near.gpx",
        1,
        &["this is an input"],
    );
}

#[test]
fn a_label_is_for_the_overlay_before_it() {
    let studio = Studio::new();
    studio.write_dem(10.0, |_| 100.0);
    for (name, x) in [("west", -150.0), ("east", 150.0)] {
        let properties = json!({ "name": name, "code": name.to_uppercase() });
        studio.write_shapes(name, &[("Point", properties, &[&[[x, 0.0]]])]);
    }
    for (flags, expected) in [
        ("--overlay west --label code --overlay east", ["WEST", "east"]),
        ("--overlay west --overlay east --label code", ["west", "EAST"]),
        ("--overlay west --label code --overlay east --label code", ["WEST", "EAST"]),
    ] {
        studio.succeed(&format!("map dem.asc {flags} --size 300x300 -o a.png --stats a.json"));
        let labels = &studio.json("a.json")["labels"];
        assert_eq!([&labels[0]["text"], &labels[1]["text"]], expected);
    }
    studio.refuse("map dem.asc --label code --overlay west --overlay east -o a.png", 2, &["after"]);
}

#[test]
fn a_followed_track_is_red_beside_any_other_overlay() {
    let studio = Studio::new();
    studio.write_dem(10.0, |_| 100.0);
    studio.write_shapes("walk", &[("LineString", json!({}), &[&[[0.0, 200.0], [0.0, -200.0]]])]);
    studio.write_shapes("hut", &[("Point", json!({}), &[&[[300.0, 310.0]]])]);
    let reds = |flags: &str| {
        let picture = studio
            .png(&format!("dem.asc --follow walk --time 6 {flags} --size 300x600 --quality low"));
        picture.count(|color| color.x > color.y + 100.0 && color.x > color.z + 100.0)
    };
    let alone = reds("");
    assert!(
        alone > 100
            && reds("--overlay hut") == alone
            && reds("--overlay hut --overlay ./walk") == alone
    );
}

#[test]
fn a_character_that_no_font_has_is_left_out_with_a_warning() {
    let studio = Studio::new();
    studio.write_dem(10.0, |_| 100.0);
    let [plain, odd] = ["Camp", "Camp\\U0010FFFD"].map(|text| {
        let notes = studio
            .succeed(&format!(
                "map dem.asc --set labels=[{{text=\"{text}\",at=[0,0]}}] --size 300x300 -o a.png"
            ))
            .errors;
        (Picture::from_png(&studio.path("a.png")), notes.contains("no font"))
    });
    assert!(plain.0 == odd.0 && odd.1 && !plain.1);
}
