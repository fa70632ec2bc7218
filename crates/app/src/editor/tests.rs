//! The editor with no window: its tools are pressed with rays from above.

use std::fs;
use std::time::{Duration, Instant};

use clap::Parser;
use glam::{DVec2, DVec3, dvec2};
use tarnfall_scene::Silent;
use tarnfall_scene::handles::Part;
use tarnfall_scene::keys::Amount;
use tarnfall_scene::schema::Value;
use tarnfall_terrain::{Ray, Surface};
use tempfile::TempDir;

use super::*;

const SLOPE: &str = "terrain = { size = [129, 129], cell_size = 2, \
    steps = [{ kind = 'bowl', radius = 300, height = 200 }] }";

#[derive(Parser)]
struct NoFlags {
    #[command(flatten)]
    picture: PictureArguments,
}

pub fn no_flags() -> PictureArguments {
    NoFlags::parse_from([""]).picture
}

/// An editor of `scene.toml` in a folder of its own.
pub struct Bench {
    pub editor: Editor,
    pub tools: Tools,
    pub folder: TempDir,
}

impl Bench {
    pub fn new(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), scene).unwrap();
        Self::open(folder, "scene.toml")
    }

    fn open(folder: TempDir, name: &str) -> Self {
        let input = InputArguments::of(folder.path().join(name));
        let recovery = Some(folder.path().join("recovery"));
        let editor = Editor::open_with(&input, &no_flags(), recovery, &Silent).unwrap();
        Self { tools: Tools::suiting(&editor.scene), editor, folder }
    }

    fn until(&mut self, is_done: impl Fn(&Editor) -> bool) {
        let start = Instant::now();
        while !is_done(&self.editor) {
            assert!(start.elapsed().as_secs() < 120, "it never ended");
            self.editor.catch_up();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn settle(&mut self) {
        self.until(Editor::is_caught_up);
        self.editor.end_gesture();
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.editor.change_key(KeyChange::Set {
            path: key.into(),
            value: value.into(),
            replaced: vec![],
        });
        self.settle();
    }

    fn height(&self, x: f64, z: f64) -> f64 {
        self.editor.scene.ground().height_at(dvec2(x, z)).unwrap()
    }

    /// The screen has ten points to a metre.
    fn press_at(&self, at: DVec2) -> Press {
        let is_there = |owned: &OwnedHandle| owned.handle.position.distance(at) < 1.0;
        Press {
            ray: Ray { origin: DVec3::new(at.x, 1000.0, at.y), direction: DVec3::NEG_Y },
            on_screen: 10.0 * at,
            handle: self.tools.handles(&self.editor).into_iter().find(is_there),
            object: None,
            is_shifted: false,
            is_removing: false,
        }
    }

    fn drag(&mut self, points: &[[f64; 2]]) {
        self.drag_with(points, |_| {});
    }

    fn drag_with(&mut self, points: &[[f64; 2]], modify: fn(&mut Press)) {
        let mut press = self.press_at(points[0].into());
        modify(&mut press);
        self.tools.press(&mut self.editor, press).unwrap();
        for &point in &points[1..] {
            press = self.press_at(point.into());
            self.tools.drag(&mut self.editor, press).unwrap();
            self.tools.apply(&mut self.editor, 0.1).unwrap();
            self.editor.catch_up();
        }
        self.tools.release(&mut self.editor, press.on_screen).unwrap();
        self.settle();
    }

    fn points(&self) -> Vec<[f64; 2]> {
        let handles = self.tools.handles(&self.editor).into_iter().map(|owned| owned.handle);
        let points = handles.filter(|handle| matches!(handle.part, Part::Point(_)));
        points.map(|handle| handle.position.into()).collect()
    }
}

#[test]
fn a_key_is_changed_removed_undone_and_redone() {
    let mut bench = Bench::new(SLOPE);
    let before = bench.height(100.0, 0.0);
    bench.set("terrain.steps.0.height", 400);
    assert_eq!(bench.height(100.0, 0.0), 2.0 * before);
    bench.editor.change_key(KeyChange::Remove("terrain.steps.0".into()));
    bench.settle();
    assert_eq!(bench.height(100.0, 0.0), 0.0);

    for expected in [2.0 * before, before] {
        bench.editor.undo();
        bench.settle();
        assert_eq!(bench.height(100.0, 0.0), expected);
    }
    assert!(!bench.editor.can_undo() && !bench.editor.has_unsaved_work());
    bench.editor.redo();
    bench.settle();
    assert_eq!(bench.height(100.0, 0.0), 2.0 * before);
}

#[test]
fn a_change_that_cannot_be_read_or_built_is_taken_back_with_its_cause() {
    let mut bench = Bench::new(SLOPE);
    let draft = bench.editor.draft.clone();
    bench.set("terrain.steps.0.radius", -1);
    assert!(bench.editor.problem.take().unwrap().contains("terrain.steps.0.radius"));
    bench.set("terrain.steps.1.kind", "level");
    assert!(bench.editor.problem.take().unwrap().contains("terrain.steps.1.height"));
    assert!(bench.editor.draft == draft && !bench.editor.can_undo());
}

#[test]
fn a_road_is_drawn_and_its_points_are_moved_added_and_removed() {
    let mut bench = Bench::new("terrain = { size = [129, 129], cell_size = 2 }");
    bench.tools.pick(Tool::Road);
    bench.drag(&[[-60.0, 0.0], [0.0, 0.0], [60.0, 0.0]]);
    assert_eq!(bench.editor.scene.landscape().roads.len(), 1);
    bench.drag(&[[0.0, 0.0], [0.0, 30.0]]);
    bench.drag_with(&[[30.0, 40.0]], |press| press.is_shifted = true);
    assert_eq!(bench.points(), [[-60.0, 0.0], [0.0, 30.0], [30.0, 40.0], [60.0, 0.0]]);

    for point in [[0.0, 30.0], [30.0, 40.0]] {
        bench.drag_with(&[point], |press| press.is_removing = true);
    }
    assert_eq!(bench.points(), [[-60.0, 0.0], [60.0, 0.0]]);
    bench.drag_with(&[[60.0, 0.0]], |press| press.is_removing = true);
    assert!(bench.editor.draft.keys.terrain.steps.is_empty());
}

#[test]
fn a_pad_is_drawn_and_the_move_tool_holds_it() {
    let mut bench = Bench::new(SLOPE);
    let ground = bench.height(-80.0, 10.0);
    bench.tools.pick(Tool::Pad);
    bench.drag(&[[40.0, 0.0], [70.0, 0.0]]);
    let level = bench.height(40.0, 0.0);
    assert_eq!(bench.height(50.0, 10.0), level);

    bench.tools.pick(Tool::Move);
    bench.drag(&[[40.0, 0.0], [-80.0, 0.0]]);
    assert!(bench.height(-80.0, 10.0) == level && level != ground);
    assert!(bench.height(50.0, 10.0) != level);
}

#[test]
fn brush_work_is_saved_and_opens_again() {
    let mut bench = Bench::new(SLOPE);
    let before = bench.height(0.0, 0.0);
    bench.tools.pick(Tool::Raise);
    bench.drag(&[[-10.0, 0.0], [0.0, 0.0], [10.0, 0.0]]);
    let raised = bench.height(0.0, 0.0);
    assert!(raised > before + 0.1 && bench.editor.has_unsaved_work());

    let camera = bench.editor.scene.frame_at(0.0).camera;
    bench.editor.save_as(bench.folder.path().join("hill"), camera).unwrap();
    bench.until(|editor| !editor.is_saving());
    assert!(!bench.editor.has_unsaved_work());
    drop(bench.editor);
    assert_eq!(Bench::open(bench.folder, "hill.tarn").height(0.0, 0.0), raised);
}

#[test]
fn work_that_was_left_behind_is_recovered() {
    let mut bench = Bench::new(SLOPE);
    bench.set("terrain.steps.0.height", 400);
    let expected = bench.height(100.0, 0.0);
    assert!(bench.editor.rescue().unwrap());

    let mut bench = Bench::open(bench.folder, "scene.toml");
    assert!(
        bench.editor.age_of_recoverable_work().is_some() && bench.height(100.0, 0.0) < expected
    );
    bench.editor.recover();
    bench.settle();
    assert_eq!(bench.height(100.0, 0.0), expected);
}

#[test]
fn a_change_to_the_file_joins_the_work_in_the_window() {
    let mut bench = Bench::new(SLOPE);
    bench.set("sun.azimuth", 12);
    fs::write(bench.folder.path().join("scene.toml"), format!("{SLOPE}\nwater.level = 3")).unwrap();
    bench.until(|editor| editor.scene.landscape().water.is_some());
    assert_eq!(bench.editor.scene.draft().keys.sun.azimuth.map(f64::from), Some(12.0));
}

#[test]
fn a_painted_range_shows_coarsely_first_and_is_one_step_to_undo() {
    let mut bench = Bench::new("terrain = { size = [513, 513], cell_size = 8 }");
    bench.tools.pick(Tool::Range);
    bench.drag(&[[-600.0, 0.0], [0.0, 100.0], [600.0, 0.0]]);
    let top = |scene: &Scene| scene.ground().bounds().max.y;
    // With no height given it is as high as the stroke is wide enough to bear.
    let fitted = top(&bench.editor.scene);
    assert!((100.0..512.0).contains(&fitted), "{fitted} m");
    assert_eq!(bench.height(0.0, 1500.0), 0.0);
    assert_eq!(bench.editor.shown().ground().grid().columns(), 513);

    let mut higher = bench.editor.scene.blueprint().clone();
    higher.draft.set("terrain.steps.0.height", 700).unwrap();
    let preview = bench.editor.scene.preview(&higher).unwrap();
    assert!(preview.ground().grid().columns() == 257 && (top(&preview) - 700.0).abs() < 10.0);
    assert_eq!(preview.ground().height_at(dvec2(0.0, 1500.0)), Some(0.0));

    bench.editor.undo();
    bench.settle();
    assert!(top(&bench.editor.scene) == 0.0 && !bench.editor.can_undo());
}

#[test]
fn a_ramp_joins_the_ends_of_its_drag() {
    let mut bench = Bench::new(SLOPE);
    let middle = bench.height(-100.0, 0.0).midpoint(bench.height(100.0, 0.0));
    bench.tools.pick(Tool::Ramp);
    bench.drag(&[[-100.0, 0.0], [0.0, 60.0], [100.0, 0.0]]);
    assert!((bench.height(0.0, 0.0) - middle).abs() < 0.1 && middle > 5.0);
    bench.editor.undo();
    bench.settle();
    assert!(bench.height(0.0, 0.0) == 0.0 && !bench.editor.can_undo());
}

#[test]
fn each_tool_keeps_its_own_settings() {
    let mut bench = Bench::new(SLOPE);
    bench.tools.pick(Tool::Lower);
    let gentle = bench.tools.settings().brush;
    bench.tools.pick(Tool::Flatten);
    bench.tools.settings_mut().brush.radius = 77.0;
    bench.tools.pick(Tool::Lower);
    assert!(bench.tools.settings().brush == gentle && gentle.strength < 1.0);
    bench.tools.pick(Tool::Flatten);
    assert_eq!(bench.tools.settings().brush.radius, 77.0);
}

#[test]
fn a_hole_is_painted_saved_and_rubbed_out() {
    let mut bench = Bench::new(SLOPE);
    let before = bench.height(20.0, 0.0);
    let is_hole = |bench: &Bench| bench.editor.scene.ground().height_at(dvec2(20.0, 0.0)).is_none();
    bench.tools.pick(Tool::Hole);
    bench.drag(&[[20.0, 0.0], [24.0, 0.0]]);
    assert!(is_hole(&bench) && bench.height(40.0, 0.0) > before);

    let camera = bench.editor.scene.frame_at(0.0).camera;
    bench.editor.save_as(bench.folder.path().join("cave"), camera).unwrap();
    bench.until(|editor| !editor.is_saving());
    drop(bench.editor);
    let mut bench = Bench::open(bench.folder, "cave.tarn");
    assert!(is_hole(&bench));
    bench.tools.pick(Tool::Hole);
    bench.drag_with(&[[20.0, 0.0], [24.0, 0.0]], |press| press.is_shifted = true);
    assert_eq!(bench.height(20.0, 0.0), before);
}

#[test]
fn many_objects_are_moved_copied_and_deleted_at_once() {
    let mut bench = Bench::new(SLOPE);
    let places = |bench: &Bench| {
        let objects = &bench.editor.scene.landscape().planting.objects;
        Vec::from_iter(
            objects.iter().map(|object| [object.instance.position.x, object.instance.position.z]),
        )
    };
    bench.tools.pick(Tool::Object);
    for place in [[-60.0, 0.0], [-30.0, 0.0], [0.0, 60.0]] {
        bench.drag(&[place]);
    }
    assert_eq!(bench.height(-63.0, 0.0), bench.height(-57.0, 0.0), "a cottage has no pad");
    bench.tools.select(Selection::of_objects([0, 1]), &bench.editor);
    bench.drag_with(&[[-30.0, 0.0], [-30.0, -40.0]], |press| press.object = Some(1));
    bench.tools.duplicate(&mut bench.editor);
    bench.settle();
    assert_eq!(
        places(&bench),
        [[-60.0, -40.0], [-30.0, -40.0], [0.0, 60.0], [-15.0, -40.0], [15.0, -40.0]]
    );
    bench.tools.delete(&mut bench.editor);
    bench.settle();
    assert_eq!(places(&bench).len(), 3);
}

#[test]
fn farmland_and_a_row_are_drawn_and_their_points_are_held() {
    let mut bench = Bench::new("terrain = { size = [129, 129], cell_size = 2 }");
    let is_farmed = |bench: &Bench, at: [f64; 2]| {
        let farmland = bench.editor.scene.landscape().farmland.as_ref();
        farmland.is_some_and(|own| own.parcel_at(at.into()).is_some())
    };
    bench.tools.pick(Tool::Farm);
    bench.drag(&[[-80.0, -80.0], [0.0, -80.0], [0.0, 0.0], [-80.0, 0.0]]);
    assert!(is_farmed(&bench, [-40.0, -40.0]) && !is_farmed(&bench, [10.0, -10.0]));
    bench.drag(&[[0.0, 0.0], [60.0, 20.0]]);
    assert!(is_farmed(&bench, [10.0, -10.0]) && bench.editor.draft.keys.farmland.len() == 1);

    bench.tools.pick(Tool::Row);
    bench.drag(&[[-50.0, 70.0], [50.0, 70.0]]);
    bench.drag_with(&[[0.0, 90.0]], |press| press.is_shifted = true);
    assert_eq!(bench.points(), [[-50.0, 70.0], [0.0, 90.0], [50.0, 70.0]]);
    bench.tools.delete(&mut bench.editor);
    assert!(bench.editor.draft.keys.scatter.is_empty());
}

#[test]
fn a_road_that_ends_near_another_is_drawn_on_to_it() {
    let mut bench = Bench::new("terrain = { size = [129, 129], cell_size = 2 }");
    bench.tools.pick(Tool::Road);
    bench.drag(&[[-60.0, 0.0], [60.0, 0.0]]);
    bench.drag(&[[20.0, 90.0], [20.0, 9.0]]);
    let end = *bench.editor.scene.landscape().roads[1].line().last().unwrap();
    assert!(end.z.abs() < 0.01 && (end.x - 20.0).abs() < 1.0, "{end}");
}

#[test]
fn a_lakes_shore_is_where_the_lake_then_stands() {
    let mut bench = Bench::new(
        "terrain = { size = [129, 129], cell_size = 2, steps = [{ kind = 'bowl', radius = 60, height = 9 }] }",
    );
    let shore = shore::Shore::find(bench.editor.scene.ground(), dvec2(10.0, 5.0)).unwrap();
    bench.tools.pick(Tool::Lake);
    bench.drag(&[[10.0, 5.0]]);
    let level = bench.editor.scene.landscape().lakes[0].water.level;
    assert!(shore.pieces.len() > 100);
    for end in shore.pieces.as_flattened() {
        assert!(end.y == level && (bench.height(end.x, end.z) - level).abs() < 0.05, "{end}");
    }
}

#[test]
fn a_gesture_is_warned_of_only_as_it_ends() {
    let farmland = "[[farmland]]\npoints = [[0, 0], [90, 0], [0, 90]]\nmax_slope = 44";
    let mut bench = Bench::new(&format!("{SLOPE}\n{farmland}"));
    let slide_to = |bench: &mut Bench, slope: f64| {
        bench.editor.draft.keys.farmland[0].max_slope = Some(Amount::nearest(slope));
        bench.until(Editor::is_caught_up);
    };
    slide_to(&mut bench, 0.0);
    slide_to(&mut bench, 45.0);
    bench.settle();
    assert!(bench.editor.news.is_empty());

    slide_to(&mut bench, 0.0);
    assert!(bench.editor.news.is_empty());
    bench.settle();
    assert!(bench.editor.news.take().concat().contains("no parcel"));
}
