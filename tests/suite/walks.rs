use serde_json::json;

use crate::support::*;

const INK: &str = "--set overlays.0.color=#ff00ff --set overlays.0.width=20";

/// A ridge 200 m high from north to south, and a kilometre's walk over it.
fn walk() -> Studio {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 1000.0 + (200.0 - 0.5 * at.x.abs()).max(0.0));
    studio
        .write_shapes("walk.json", &[("LineString", json!({}), &[&[[-500.0, 0.0], [500.0, 0.0]]])]);
    studio
}

#[test]
fn a_profile_gives_true_figures_in_either_unit_whatever_the_exaggeration() {
    let studio = walk();
    let figures = |flags: &str| {
        studio.succeed(&format!(
            "map dem.asc --no-sea --overlay walk.json --profile {flags} -o a.pdf"
        ));
        let text = studio.tool("pdftotext -layout a.pdf -");
        let line = text.lines().find(|line| line.contains("highest")).unwrap().replace(',', "");
        Vec::from_iter(line.split_whitespace().filter_map(|word| word.parse::<f64>().ok()))
    };
    for (flags, expected) in [
        ("--exaggerate 2", [1.0, 200.0, 200.0, 1200.0]),
        ("--units imperial", [3281.0, 656.0, 656.0, 3937.0]),
    ] {
        let found = figures(flags);
        assert_eq!(found.len(), 4, "{found:?}");
        found
            .iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(found / expected, 1.0, 0.04));
    }
    studio.refuse("map dem.asc --profile -o a.png", 1, &["profile"]);
}

#[test]
fn a_route_shows_faintly_behind_a_ridge() {
    let studio = walk();
    let camera = Camera::new([-1200.0, 1150.0, 500.0], [0.0, 1100.0, 0.0], 40.0);
    let [near, hidden] =
        [dvec3(-200.0, 1100.0, 0.0), dvec3(300.0, 1050.0, 0.0)].map(|point| camera.project(point));
    let picture = |opacity: f64| {
        let flags = format!("--overlay walk.json {INK} --set overlays.0.hidden_opacity={opacity}");
        studio.png(&format!("dem.asc --no-sea {flags} {}", camera.flags()))
    };
    let (plain, shown) = (picture(0.0), picture(0.35));
    assert_eq!(shown.at(near), plain.at(near));
    let share = (shown.at(hidden).z - plain.at(hidden).z) / (255.0 - plain.at(hidden).z);
    assert!((0.15..0.7).contains(&share), "{share}");
}

#[test]
fn a_followed_route_is_drawn_as_far_as_it_is_walked_and_then_seen_whole() {
    let studio = walk();
    let ends = "--set labels=[{text='A',at=[-500,0]},{text='B',at=[500,0]}]";
    let frame = |time: f64| {
        let flags = format!(
            "--overlay walk.json --follow walk.json --duration 10 --time {time} {INK} {ends} --stats a.json"
        );
        let picture = studio.png(&format!("dem.asc --no-sea --size 320x200 {flags}"));
        let inked = picture.count(|color| color.x > 240.0 && color.y < 20.0 && color.z > 240.0);
        (inked, studio.json("a.json")["labels"].as_array().unwrap().len())
    };
    let [start, end] = [0.0, 10.0].map(frame);
    assert!(end.0 > 8 * start.0 && end.0 > 200 && end.1 == 2, "{start:?} {end:?}");
}
