use std::process::Command;

use serde_json::json;

use crate::support::*;

const SMALL: &str = "dem.asc --size 65x49 --quality low";

fn hill() -> Studio {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 100.0 + (300.0 - 0.6 * at.distance(dvec2(200.0, 100.0))).max(0.0));
    studio
}

#[test]
fn a_turntable_steps_from_its_last_frame_to_its_first_as_between_any_two() {
    let studio = hill();
    studio.render(&format!("{SMALL} --water-level 120 --turntable 2 --fps 6 -o f%02d.png"));
    assert_eq!(studio.files().iter().filter(|it| it.ends_with(".png")).count(), 12);
    let frames =
        Vec::from_iter((0..12).map(|it| Picture::from_png(&studio.path(&format!("f{it:02}.png")))));
    let step = |from: usize| frames[from].differences(&frames[(from + 1) % 12]).iter().sum::<f64>();
    assert!((0.6..1.6).contains(&(step(11) / step(5))), "{} {}", step(11), step(5));
}

#[test]
fn films_go_through_ffmpeg_and_say_when_it_is_missing() {
    let studio = hill();
    for name in ["a.mp4", "-b:%d.WEBM", "c.gif"] {
        studio.render(&format!("{SMALL} --turntable 1 --fps 5 --output={name}"));
        let mut decode = Command::new("ffmpeg");
        decode.args(["-v", "error", "-i"]).arg(studio.path(name));
        let frames = decode
            .args("-vsync 0 -s 4x4 -pix_fmt gray -f rawvideo -".split(' '))
            .output()
            .unwrap()
            .stdout;
        assert_eq!(frames.len(), 5 * 16, "{name}");
    }
    let before = studio.files();
    let outcome = Outcome::of(
        studio.command(&format!("render {SMALL} --turntable 1 -o d.mp4")).env("PATH", ""),
    );
    assert!(outcome.code == 1 && outcome.errors.contains("FFmpeg") && studio.files() == before);
}

#[test]
fn a_camera_follows_a_track_from_end_to_end() {
    let studio = hill();
    let track = [[-500.0, 500.0], [200.0, 100.0], [500.0, -500.0]];
    studio.write_shapes("walk.geojson", &[("LineString", json!({}), &[&track])]);
    let ends =
        "--set labels=[{text='A',at=[-500,500]},{text='B',at=[200,100]},{text='C',at=[500,-500]}]";
    // It draws back from the end for the last quarter of its time.
    for (time, name) in [(0.0, "A"), (1.67, "B"), (3.04, "C")] {
        studio.render(&format!("{SMALL} --follow walk.geojson --duration 4 --time {time} {ends} -o a.png --stats a.json"));
        let stats = studio.json("a.json");
        let label =
            stats["labels"].as_array().unwrap().iter().find(|it| it["text"] == name).unwrap();
        assert!(
            dvec2(label["x"].as_f64().unwrap(), label["y"].as_f64().unwrap())
                .distance(dvec2(32.5, 24.5))
                < 4.0,
            "{label}"
        );
    }
}

#[test]
fn a_gif_keeps_its_length_with_no_frame_too_short_to_play() {
    let studio = hill();
    let notes = studio
        .render("dem.asc --size 16x12 --quality low --turntable 0.5 --fps 120 -o a.gif")
        .errors;
    let mut probe = Command::new("ffprobe");
    probe
        .args("-v error -show_entries packet=duration_time -of csv=p=0".split(' '))
        .arg(studio.path("a.gif"));
    let delays = Vec::from_iter(Outcome::of(&mut probe).out.lines().flat_map(str::parse::<f64>));
    assert!(delays == [0.02; 25] && notes.contains("at most 50"), "{delays:?}");
}
