//! Edits in the real window, and checks what was saved.

use std::fs;

use crate::support::desktop::*;
use crate::support::*;

const DEM: &str = "dem.png --cell-size 2 --height-scale 0.01";

/// A plane of 600 m that falls to the east, wider than one tile.
fn studio_with_dem() -> Studio {
    let studio = Studio::new();
    studio.write_heights("dem.png", [301, 301], |column, _| 3000 - 10 * column as u16);
    studio
}

fn plane(x: f64) -> f64 {
    15.0 - 0.05 * x
}

fn camera() -> Camera {
    Camera { size: dvec2(480.0, 360.0), ..Camera::new([0.0, 750.0, 120.0], [0.0, 15.0, 0.0], 45.0) }
}

fn pixels(places: &[[f64; 2]]) -> Vec<DVec2> {
    places.iter().map(|&[x, z]| camera().project(dvec3(x, plane(x), z))).collect()
}

/// Metres above the plane, in a saved world.
fn rise(studio: &Studio, [x, z]: [f64; 2]) -> f64 {
    let info = studio.info(&format!("dem.tarn --at {},{}", 150.0 + x / 2.0, 150.0 + z / 2.0));
    info["samples"][0].as_f64().unwrap() - plane(x)
}

fn save_first_time(viewer: &Viewer<'_>) {
    viewer.press("ctrl+s", "asking");
    // The name field takes the focus a frame or two after the dialog shows.
    wait_for("the dialog to close", || {
        viewer.press("Return", "");
        (!viewer.title().contains("asking")).then_some(())
    });
    viewer.expect("dem.tarn (");
}

#[test]
fn a_user_plants_clears_places_moves_turns_deletes_and_undoes() {
    let (desktop, studio) = (Desktop::start(), studio_with_dem());
    let [wood, undone, first, moved, deleted] =
        [[-150.0, -150.0], [150.0, -150.0], [0.0, 100.0], [120.0, 100.0], [-150.0, 150.0]];
    let viewer = Viewer::open(&desktop, &studio, &format!("{DEM} {}", camera().flags()));
    viewer.press("space j", "plant");
    viewer.drag(&pixels(&[[-200.0, -150.0], wood]));
    viewer.expect("dem.png*");
    viewer.drag(&pixels(&[[100.0, -150.0], undone]));
    viewer.press("ctrl+z u", "object");
    viewer.drag(&pixels(&[first, [100.0, 100.0]]));
    viewer.drag(&pixels(&[first, moved]));
    viewer.drag(&pixels(&[deleted, deleted]));
    viewer.press("Delete v", "");
    save_first_time(&viewer);
    viewer.press("Escape", "");
    viewer.expect_exit();

    let rows = crate::planting::rows(&studio, "dem.tarn");
    let (object, trees) = rows.split_first().unwrap();
    assert!(object.at.xz().distance(moved.into()) < 5.0, "{object:?}");
    assert_near(object.rotation, 90.0, 3.0);
    assert!(
        trees.len() > 20 && trees.iter().all(|tree| tree.at.xz().distance(wood.into()) < 110.0)
    );
}

#[test]
fn a_user_sculpts_undoes_redoes_draws_a_river_saves_and_reopens() {
    let (desktop, studio) = (Desktop::start(), studio_with_dem());
    let source = fs::read(studio.path("dem.png")).unwrap();
    let [hill, undone, bed, moved_bed] =
        [[212.0, -150.0], [-150.0, -150.0], [0.0, 100.0], [0.0, 190.0]];

    let viewer = Viewer::open(&desktop, &studio, &format!("{DEM} {}", camera().flags()));
    viewer.press("space b", "raise");
    viewer.drag(&pixels(&[[160.0, -150.0], hill, [260.0, -150.0]]));
    viewer.expect("dem.png*");
    viewer.press("ctrl+z", "dem.png (");
    viewer.press("ctrl+y", "dem.png*");
    viewer.drag(&pixels(&[[-190.0, -150.0], undone]));
    viewer.press("ctrl+z i", "river");
    viewer.drag(&pixels(&[[-240.0, 100.0], [-120.0, 100.0], bed, [120.0, 100.0], [240.0, 100.0]]));
    viewer.press("Escape Escape", "asking");
    viewer.press("Escape", "paused)");
    save_first_time(&viewer);
    viewer.press("Escape", "");
    viewer.expect_exit();

    let raised = rise(&studio, hill);
    assert!(raised > 4.0, "the hill is {raised} m high");
    assert_near(rise(&studio, undone), 0.0, 1e-4);
    assert!(rise(&studio, bed) < -1.0);
    assert_near(rise(&studio, moved_bed), 0.0, 1e-4);

    // The world opens at the camera that it was saved with.
    let viewer = Viewer::open(&desktop, &studio, "dem.tarn --size 480x360");
    viewer.press("space i", "river");
    viewer.drag(&pixels(&[bed, [0.0, 150.0], moved_bed]));
    viewer.expect("dem.tarn*");
    viewer.press("ctrl+s", "dem.tarn (");
    assert_near(rise(&studio, bed), 0.0, 1e-4);
    assert!(rise(&studio, moved_bed) < -1.0);
    viewer.press("Delete", "dem.tarn*");
    viewer.press("ctrl+q", "asking");
    viewer.press("Return", "");
    viewer.expect_exit();

    assert_near(rise(&studio, moved_bed), 0.0, 1e-4);
    assert_eq!(rise(&studio, hill), raised);
    // The world has kept light maps from before the last edits, and a copy has none.
    studio.succeed("convert dem.tarn -o copy.tarn");
    let [world, copy] =
        ["dem", "copy"].map(|it| studio.png(&format!("{it}.tarn --size 480x360 --quality low")));
    assert!(world == copy);
    assert!(fs::read(studio.path("dem.png")).unwrap() == source);
    assert_eq!(fs::read_dir(studio.path("data/tarnfall/recovery")).unwrap().count(), 0);
}

#[test]
fn work_is_recovered_after_the_program_is_killed() {
    let (desktop, studio) = (Desktop::start(), studio_with_dem());
    let arguments = format!("{DEM} {}", camera().flags());
    let viewer = Viewer::open(&desktop, &studio, &arguments);
    viewer.press("space x", "lower");
    viewer.drag(&pixels(&[[-50.0, 0.0], [50.0, 0.0]]));
    wait_for("the work to be kept", || {
        let mut files = fs::read_dir(studio.path("data/tarnfall/recovery")).ok()?.flatten();
        files.find(|file| file.path().extension().is_some_and(|it| it == "tarn"))
    });
    drop(viewer);

    let viewer = Viewer::open(&desktop, &studio, &arguments);
    viewer.expect("asking");
    viewer.press("Return", "dem.png*");
    save_first_time(&viewer);
    assert!(rise(&studio, [0.0, 0.0]) < -4.0);
}

#[test]
fn every_way_out_asks_about_unsaved_work_or_keeps_it() {
    let (desktop, studio) = (Desktop::start(), studio_with_dem());
    let arguments = format!("{DEM} {}", camera().flags());
    let viewer = Viewer::open(&desktop, &studio, &arguments);
    viewer.press("space x", "lower");
    viewer.drag(&pixels(&[[-50.0, 0.0], [50.0, 0.0]]));
    viewer.expect("dem.png*");
    for keys in ["super+q", "ctrl+q", "ctrl+n"] {
        viewer.press(keys, "asking");
        viewer.press("Escape", "lower)");
    }
    viewer.signal("INT");
    viewer.expect("asking");
    viewer.press("Escape", "lower)");
    viewer.signal("TERM");
    viewer.expect_exit();

    let viewer = Viewer::open(&desktop, &studio, &arguments);
    viewer.expect("asking");
    viewer.press("Return", "dem.png*");
    save_first_time(&viewer);
    assert!(rise(&studio, [0.0, 0.0]) < -4.0);
    drop(viewer);
    studio.refuse(&format!("convert {DEM} -o dem.tarn"), 1, &["brush work", "--force"]);
}

#[test]
fn a_scene_file_reloads_and_a_mistake_leaves_the_last_good_scene() {
    let scene =
        |height: &str| format!("{DARK}terrain = {{ size = [65, 65], height_offset = {height} }}");
    let (desktop, studio) = (Desktop::start(), Studio::with_scene(&scene("1")));
    let viewer = Viewer::open(&desktop, &studio, "scene.toml --size 480x360");
    viewer.press("space", "paused");
    studio.write("scene.toml", scene("25"));
    wait_for("a reload", || viewer.log().contains("reloaded").then_some(()));
    studio.write("scene.toml", scene("'high'"));
    viewer.expect("scene.toml (fly, paused, error");
    assert!(viewer.log().contains("line 5: terrain.height_offset"), "{}", viewer.log());
    viewer.press("ctrl+s", "asking");
    wait_for("a world", || {
        viewer.press("Return", "");
        studio.path("scene.tarn").exists().then_some(())
    });
    viewer.expect("scene.tarn (");
    assert_eq!(studio.info("scene.tarn")["max"], 25.0);
}

#[test]
fn saving_keeps_no_data_brush_work_after_an_unnamed_sculpt_and_an_image_that_has_moved() {
    let (desktop, studio) = (Desktop::start(), Studio::new());
    let height = |at: usize| {
        if at == 20 * 301 + 20 { f32::NAN } else { plane((at % 301) as f64 * 2.0 - 300.0) as f32 }
    };
    studio.write("dem.r32", Vec::from_iter((0..301 * 301).flat_map(|at| height(at).to_le_bytes())));
    studio.write_heights("photo.png", [4, 4], |_, _| 30_000);
    let flags =
        "--cell-size 2 --height-scale 1 --color-map photo.png --set terrain.steps.0.kind=sculpt";
    let viewer = Viewer::open(&desktop, &studio, &format!("dem.r32 {flags} {}", camera().flags()));
    viewer.press("space b", "raise");
    viewer.drag(&pixels(&[[-50.0, 0.0], [50.0, 0.0]]));
    save_first_time(&viewer);
    let raised = rise(&studio, [0.0, 0.0]);
    fs::remove_file(studio.path("photo.png")).unwrap();
    viewer.drag(&pixels(&[[-50.0, 200.0], [50.0, 200.0]]));
    viewer.expect("dem.tarn*");
    viewer.press("ctrl+s", "dem.tarn (");
    drop(viewer);

    let viewer = Viewer::open(&desktop, &studio, "dem.tarn --size 480x360");
    viewer.press("space b", "raise");
    viewer.drag(&pixels(&[[0.0, 20.0]]));
    viewer.expect("dem.tarn*");
    viewer.press("ctrl+s", "dem.tarn (");
    assert!(raised > 4.0 && rise(&studio, [0.0, 0.0]) > raised);
    assert_eq!(studio.info("dem.tarn")["nodata_count"], 1);
}

#[test]
fn recovery_takes_in_later_changes_to_the_scene_and_outlives_a_failure() {
    let scene = |keys: &str| {
        format!("[terrain]\nsource = 'dem.png'\ncell_size = 2\nheight_scale = 0.01\n{keys}")
    };
    let (desktop, studio) = (Desktop::start(), studio_with_dem());
    let kept = || {
        Vec::from_iter(
            fs::read_dir(studio.path("data/tarnfall/recovery"))
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.path())
                .filter(|it| it.extension().is_some_and(|it| it == "tarn")),
        )
    };
    let open = |flags: &str| {
        Viewer::open(&desktop, &studio, &format!("dem.toml {} {flags}", camera().flags()))
    };
    studio.write("dem.toml", scene(""));
    studio.write_heights("photo.png", [4, 4], |_, _| 30_000);
    let viewer = open("--color-map photo.png");
    viewer.press("space x", "lower");
    viewer.drag(&pixels(&[[-50.0, 0.0], [50.0, 0.0]]));
    let first = wait_for("the work to be kept", || kept().pop());
    drop(viewer);

    fs::rename(studio.path("photo.png"), studio.path("moved.png")).unwrap();
    let viewer = open("");
    viewer.expect("asking");
    viewer.press("Return", "error");
    viewer.press("space b", "raise");
    viewer.drag(&pixels(&[[0.0, 200.0]]));
    wait_for("other work to be kept", || kept().into_iter().find(|path| *path != first));
    viewer.press("ctrl+z", "dem.toml (");
    viewer.press("ctrl+q", "");
    viewer.expect_exit();
    assert_eq!(kept(), [first]);

    fs::rename(studio.path("moved.png"), studio.path("photo.png")).unwrap();
    studio.write("dem.toml", scene("height_offset = 100"));
    let viewer = open("");
    viewer.expect("asking");
    viewer.press("Return", "dem.toml*");
    save_first_time(&viewer);
    assert_near(rise(&studio, [0.0, 200.0]), 100.0, 1e-3);
    assert!(rise(&studio, [0.0, 0.0]) < 96.0);
}

#[test]
fn a_user_makes_a_lake_a_pad_a_road_and_a_mask_and_the_level_is_rebuilt_finer() {
    let scene = "terrain = { size = [151, 151], cell_size = 4, steps = [{ kind = 'noise', amplitude = 1 }] }";
    let (desktop, studio) = (Desktop::start(), Studio::new());
    studio.write("dem.toml", scene);
    let on_ground = |places: &[[f64; 2]]| {
        Vec::from_iter(places.iter().map(|&[x, z]| camera().project(dvec3(x, 0.0, z))))
    };
    let viewer = Viewer::open(&desktop, &studio, &format!("dem.toml {}", camera().flags()));
    for (keys, tool, places) in [
        ("space x", "lower", &[[-170.0, -100.0], [-130.0, -100.0]][..]),
        ("7", "lake", &[[-150.0, -100.0]]),
        ("9", "pad", &[[150.0, -100.0], [210.0, -100.0]]),
        ("i", "river", &[[-240.0, 180.0], [0.0, 180.0], [240.0, 180.0]]),
        ("b", "raise", &[[0.0, 130.0], [0.0, 230.0]]),
        ("8", "road", &[[-200.0, 50.0], [0.0, 50.0], [200.0, 50.0]]),
        ("minus", "mask", &[[0.0, 50.0], [90.0, 50.0]]),
    ] {
        viewer.press(keys, tool);
        viewer.drag(&on_ground(places));
    }
    viewer.press("v", "dem.toml*");
    save_first_time(&viewer);
    assert!(
        !viewer.log().contains("error") && !viewer.log().contains("warning"),
        "{}",
        viewer.log()
    );
    drop(viewer);

    studio.succeed("convert dem.tarn -o text.toml");
    let text = fs::read_to_string(studio.path("text.toml")).unwrap();
    let places =
        ["\"level\"", "\"river\"", "\"road\"", "[[lakes]]"].map(|it| text.find(it).unwrap());
    assert!(places.is_sorted() && text.matches("mask.circle").count() == 2, "{text}");
    let finer = "text.toml --set terrain.size=301,301 --cell-size 2 --set terrain.steps.0.seed=9";
    let [coarse, fine] = [("dem.tarn", 4.0), (finer, 2.0)].map(|(input, cell)| {
        let places = [[-148.0, -100.0], [148.0, -100.0], [0.0, 148.0]]
            .map(|it| it.map(|metres: f64| (metres + 300.0) / cell));
        let flags = places.map(|[column, row]| format!("--at {column},{row}")).join(" ");
        let info = studio.info(&format!("{input} {flags}"));
        [0, 1, 2].map(|at| info["samples"][at].as_f64().unwrap())
    });
    assert!(
        coarse[0] < -3.0 && (coarse[0] - fine[0]).abs() < 1.5 && coarse[1] == fine[1],
        "{coarse:?} {fine:?}"
    );
}
