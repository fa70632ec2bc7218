use serde_json::{Value, json};

use crate::support::*;

struct Placed {
    text: String,
    dot: DVec2,
    corners: [DVec2; 2],
    has_leader: bool,
    opacity: f64,
}

impl Placed {
    fn distance(&self, point: DVec2) -> f64 {
        point.clamp(self.corners[0], self.corners[1]).distance(point)
    }
}

fn placed(stats: &Value) -> Vec<Placed> {
    let one = |label: &Value| {
        let side = |index: usize| label["box"][index].as_f64().unwrap();
        Placed {
            text: label["text"].as_str().unwrap().into(),
            dot: dvec2(label["x"].as_f64().unwrap(), label["y"].as_f64().unwrap()),
            corners: [dvec2(side(0), side(1)), dvec2(side(2), side(3))],
            has_leader: label["leader"] == true,
            opacity: label["opacity"].as_f64().unwrap(),
        }
    };
    stats["labels"].as_array().unwrap().iter().map(one).collect()
}

/// On a sheet of 1,000 pixels, 1.3 m each. Returns them with the notes.
fn on_a_sheet(studio: &Studio, flags: &str) -> (Vec<Placed>, String) {
    let arguments =
        format!("map dem.asc --no-sea --size 1000x1000 {flags} -o a.png --stats a.json");
    let notes = studio.succeed(&arguments).errors;
    (placed(&studio.json("a.json")), notes)
}

fn slope() -> Studio {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 1000.0 + 0.1 * at.x);
    studio
}

/// `count` places in a sunflower's spiral, the later ones more populous.
fn write_places(studio: &Studio, name: &str, count: u32, radius: f64) -> Vec<DVec2> {
    let place = |index: u32| {
        let share = (f64::from(index) + 0.5) / f64::from(count);
        DVec2::from_angle(2.39996 * f64::from(index)) * radius * share.sqrt()
    };
    let points = Vec::from_iter((0..count).map(|index| [place(index).to_array()]));
    let runs = Vec::from_iter(points.iter().map(|point| [&point[..]]));
    let features = runs.iter().enumerate().map(|(index, run)| {
        ("Point", json!({ "name": format!("{name} {index}"), "population": index }), &run[..])
    });
    studio.write_shapes(&format!("{name}.json"), &Vec::from_iter(features));
    (0..count).map(place).collect()
}

#[test]
fn crowded_labels_keep_clear_of_all_else_and_those_left_out_are_counted() {
    let studio = slope();
    let places = write_places(&studio, "Town", 900, 640.0);
    let dots = Vec::from_iter(places.iter().map(|place| *place / 1.3 + 500.0));
    let (labels, notes) = on_a_sheet(&studio, "--overlay Town.json");
    let left_out = studio.json("a.json")["labels_left_out"].as_array().unwrap().len();
    assert!(labels.len() > 60 && labels.len() + left_out == 900, "{} {left_out}", labels.len());
    assert!(notes.contains(&format!("{left_out} of the labels")), "{notes}");
    assert_eq!(labels[0].text, "Town 899");
    for (index, label) in labels.iter().enumerate() {
        let [min, max] = label.corners;
        assert!(min.min_element() >= 0.0 && max.max_element() <= 1000.0, "{}", label.text);
        let nearest = dots.iter().map(|dot| label.distance(*dot)).fold(f64::MAX, f64::min);
        assert!(nearest > 3.0, "{} covers a marker", label.text);
        assert!(label.has_leader || label.distance(label.dot) < nearest + 0.5, "{}", label.text);
        let overlaps =
            |other: &Placed| min.cmplt(other.corners[1]).all() && max.cmpgt(other.corners[0]).all();
        assert!(!labels[..index].iter().any(overlaps), "{}", label.text);
    }
}

#[test]
fn an_overlay_with_a_higher_priority_chooses_first() {
    let studio = slope();
    write_places(&studio, "Farm", 300, 200.0);
    write_places(&studio, "Hut", 20, 210.0);
    let huts = |flags: &str| {
        let (labels, _) =
            on_a_sheet(&studio, &format!("--overlay Farm.json --overlay Hut.json {flags}"));
        labels.iter().filter(|label| label.text.starts_with("Hut")).count()
    };
    assert!(huts("--set overlays.1.priority=1") > huts("") + 2);
}

#[test]
fn a_road_in_many_pieces_is_named_once_along_its_line_and_others_keep_off_it() {
    let studio = slope();
    let on_road = |step: u32| [-300.0 + 15.0 * f64::from(step); 2];
    // Out of order, and every other one backwards.
    let piece =
        |index: u32| [index * 7 % 40 + index % 2, index * 7 % 40 + 1 - index % 2].map(on_road);
    let pieces = Vec::from_iter((0..40).map(piece));
    let runs = Vec::from_iter(pieces.iter().map(|piece| [&piece[..]]));
    let features = runs.iter().map(|run| ("LineString", json!({ "ref": "Route 66" }), &run[..]));
    studio.write_shapes("road.json", &Vec::from_iter(features));
    studio.write_shapes(
        "inn.json",
        &[("Point", json!({ "name": "The Old Inn" }), &[&[[180.0, 200.0]]])],
    );
    let (labels, _) = on_a_sheet(&studio, "--overlay road.json --label ref --overlay inn.json");
    let [inn, road] = &labels[..] else { panic!("{} labels", labels.len()) };
    let size = road.corners[1] - road.corners[0];
    assert_eq!(road.text, "Route 66");
    assert_near(size.x / size.y, 1.0, 0.2);
    let from_road =
        (270..730).map(|step| inn.distance(DVec2::splat(step.into()))).fold(f64::MAX, f64::min);
    assert!(from_road > 2.0, "{from_road}");
}

#[test]
fn templates_take_properties_or_the_grounds_height_and_a_label_can_be_nudged() {
    let studio = slope();
    studio.write_shapes(
        "peaks.json",
        &[
            ("Point", json!({ "name": "Horn", "ele": 1234 }), &[&[[-260.0, 0.0]]]),
            ("Point", json!({ "name": "Dome", "ele": null }), &[&[[260.0, 0.0]]]),
        ],
    );
    let flags = "--overlay peaks.json --label {name}/{ele} --set overlays.0.nudge={Dome=[-80,60]}";
    let (labels, _) = on_a_sheet(&studio, flags);
    assert_eq!([&labels[0].text, &labels[1].text], ["Dome/1026", "Horn/1234"]);
    let middle = labels[0].corners[0].midpoint(labels[0].corners[1]);
    assert!(middle.distance(dvec2(620.0, 560.0)) < 1.0 && labels[0].has_leader, "{middle}");
    studio.refuse("map dem.asc --overlay peaks.json --label {nmae} -o a.png", 1, &["nmae", "name"]);
}

#[test]
fn in_a_film_labels_keep_their_side_of_their_dots() {
    let studio = slope();
    write_places(&studio, "Town", 40, 500.0);
    let path = "[{time=0,eye=[0,1900,1300],target=[0,1000,0]},{time=1,eye=[700,1900,1100],target=[0,1000,0]}]";
    // The same flight, cut short at each frame.
    let frames = Vec::from_iter((2..=6).map(|frames| {
        let film = format!(
            "--set camera.path={path} --fps 10 --frames {frames} -o f%04d.png --stats a.json"
        );
        studio.render(&format!(
            "dem.asc --no-sea --quality low --size 320x200 --overlay Town.json {film}"
        ));
        placed(&studio.json("a.json"))
    }));
    let mut held = 0;
    for pair in frames.windows(2) {
        for now in &pair[1] {
            let before = pair[0].iter().find(|label| label.text == now.text);
            assert!(
                (now.opacity - before.map_or(0.0, |label| label.opacity)).abs() < 0.6,
                "{}",
                now.text
            );
            if let Some(before) = before {
                let jump = (now.corners[0] - now.dot).distance(before.corners[0] - before.dot);
                assert!(jump < 0.5, "{} jumps {jump} pixels", now.text);
                held += 1;
            }
        }
    }
    assert!(held > 80, "{held}");
}

#[test]
fn a_panorama_gives_heights_and_does_not_name_where_it_is_taken() {
    let studio = slope();
    studio.write_shapes(
        "peaks.json",
        &[
            ("Point", json!({ "name": "Here" }), &[&[[12.0, 5.0]]]),
            ("Point", json!({ "name": "There" }), &[&[[500.0, 0.0]]]),
        ],
    );
    studio.render(
        "dem.asc --no-sea --stand 45,3,10 --panorama --size 720x180 --overlay peaks.json -o a.pdf",
    );
    let text = studio.tool("pdftotext a.pdf -");
    assert!(text.contains("There") && text.contains("1,050 m") && !text.contains("Here"), "{text}");
}
