//! Follows `docs/tutorial.md` in the real window, with the mouse alone.
//!
//! Each of its steps ends in a comment that spells out the clicks. With `TARNFALL_SCREENSHOTS` set to a
//! folder, its pictures are taken too.

use std::path::PathBuf;

use crate::support::desktop::{Desktop, Viewer};
use crate::support::mouse::{Mouse, Place, view};
use crate::support::*;

const TUTORIAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tutorial.md");
const MOST_ACTIONS: u64 = 39;

/// Follows the section with this `heading`, saves the world, and returns its folder and its scene as text.
fn follow(heading: &str) -> (Studio, String) {
    let tutorial = std::fs::read_to_string(TUTORIAL).unwrap();
    let section = tutorial.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let screenshots = std::env::var_os("TARNFALL_SCREENSHOTS").map(PathBuf::from);
    let (desktop, studio) = (Desktop::of_size("1280x720"), Studio::new());
    let viewer = Viewer::open(
        &desktop,
        &studio,
        if screenshots.is_some() { "--quality medium" } else { "" },
    );
    let mut mouse = Mouse::new(&desktop, &studio);
    for step in section.split_inclusive("-->").filter(|step| step.ends_with("-->")) {
        let (prose, script) = step.trim_end_matches("-->").split_once("<!--").unwrap();
        for action in script.split(';').map(str::trim) {
            let (verb, object) = action.split_once(' ').unwrap();
            let place = match verb {
                "menu" => Place::Menus,
                "tool" => Place::Toolbar,
                "list" => Place::List,
                "click" => Place::Any,
                "drag" => {
                    mouse.drag(&Vec::from_iter(object.split(' ').map(share)));
                    continue;
                }
                "tick" => {
                    mouse.slide(object, 0.0);
                    continue;
                }
                "slide" => {
                    let (label, share) = object.rsplit_once(' ').unwrap();
                    mouse.slide(label, share.parse().unwrap());
                    continue;
                }
                "shot" => {
                    if let Some(folder) = &screenshots {
                        mouse.wait_until_drawn();
                        desktop.photograph(&folder.join(format!("{object}.jpg")));
                    }
                    continue;
                }
                _ => panic!("{action}"),
            };
            assert!(
                prose.replace("\n   ", " ").contains(&format!("**{object}**")),
                "{object} is not in: {prose}"
            );
            mouse.click(place, object);
        }
    }
    assert!(mouse.actions <= MOST_ACTIONS, "{} actions", mouse.actions);
    println!(
        "{heading}: {} actions, held for {} ms at most",
        mouse.actions,
        mouse.layout()["longest_hold_ms"]
    );
    viewer.press("ctrl+s", "asking");
    wait_for("a world", || {
        viewer.press("Return", "");
        studio.path("new.tarn").exists().then_some(())
    });
    viewer.expect("new.tarn (");
    assert!(
        !viewer.log().contains("error") && !viewer.log().contains("warning"),
        "{}",
        viewer.log()
    );
    drop(viewer);
    studio.succeed("convert new.tarn -o scene.toml");
    let text = studio.text("scene.toml");
    (studio, text)
}

fn share(text: &str) -> DVec2 {
    let (across, down) = text.split_once(',').unwrap();
    dvec2(across.parse().unwrap(), down.parse().unwrap())
}

#[track_caller]
fn assert_has(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "{words:?} are not all in: {text}");
}

#[test]
fn it_leads_to_a_village_among_autumn_fields() {
    let (studio, text) = follow("A village");
    assert_has(&text, &["\"autumn\"", "[[farmland]]", "\"river\"", "\"road\"", "pad = true"]);
    studio.succeed("convert new.tarn -o list.csv");
    let count =
        |model: &str| studio.text("list.csv").lines().filter(|row| row.starts_with(model)).count();
    assert!(count("cottage") >= 6 && count("bridge") >= 1 && count("shrub") > 5000);
}

#[test]
#[ignore = "takes minutes; `cargo xtask screenshots` runs it"]
fn it_leads_to_a_canyon_a_fjord_and_a_volcano() {
    assert_has(&follow("A desert").1, &["\"desert\"", "\"strata\"", "dry = true"]);
    assert_has(&follow("A fjord").1, &["\"winter\"", "\"glacier\"", "[water]"]);
    assert_has(&follow("A volcano").1, &["\"storm\"", "\"volcano\""]);
}

#[test]
fn in_a_small_window_commands_are_found_a_lake_is_foreseen_and_an_export_stays_on_screen() {
    let scene = "terrain = { size = [65, 65], cell_size = 4, steps = [{ kind = 'bowl', radius = 30, height = 9 }] }\n\
                 camera = { eye = [0, 260, 90], target = [0, 0, 0] }";
    let (desktop, studio) = (Desktop::of_size("960x540"), Studio::with_scene(scene));
    let viewer = Viewer::open(&desktop, &studio, "scene.toml --size 960x540");
    let mut mouse = Mouse::new(&desktop, &studio);
    viewer.press("space", "paused");
    let [corner, size] = view(&mouse.layout());
    assert!(corner.min_element() > 50.0 && size.x > 500.0 && size.y > 400.0, "{corner} {size}");
    let find = |mouse: &mut Mouse<'_>, text: &str, name: &str| {
        mouse.click(Place::Menus, "Find a command (Ctrl+K)");
        desktop.xdotool(&format!("type {text}"));
        // The list moves with each letter.
        mouse.expect(text);
        mouse.click(Place::Any, name);
    };
    find(&mut mouse, "walkab", "On the ground: walkable slopes");
    mouse.expect("Slope, degrees");
    mouse.click(Place::Any, "Hide");

    let blue = |mouse: &Mouse<'_>| {
        mouse.wait_until_drawn();
        desktop.photograph(&studio.path("screen.jpg"));
        let screen = image::open(studio.path("screen.jpg")).unwrap().to_rgb8();
        let is_in_view =
            |x: u32, y: u32| (dvec2(x.into(), y.into()) - corner - size / 2.0).length() < 190.0;
        screen
            .enumerate_pixels()
            .filter(|(x, y, rgb)| is_in_view(*x, *y) && rgb[2] > rgb[0].saturating_add(50))
            .count()
    };
    viewer.press("7", "lake");
    let before = blue(&mouse);
    mouse.hover(DVec2::splat(0.5));
    wait_for("a shore", || (blue(&mouse) > before + 200).then_some(()));
    assert!(!viewer.title().contains('*'));

    find(&mut mouse, "keep", "Keep this camera");
    viewer.press("y", "orbit");
    mouse.click(Place::Any, "Keep this view");
    for word in ["Join the cameras", "Follow the ground", "Export…", "one file", "Write it…"] {
        mouse.click(Place::Any, word);
    }
    viewer.expect("asking");
    wait_for("the export", || {
        viewer.press("Return", "");
        studio.path("scene-edited.tif").exists().then_some(())
    });
    mouse.expect("RESULTS");
    mouse.expect("scene-edited.tif");
}
