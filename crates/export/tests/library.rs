//! The library alone: exports, their reports, and saving.

use std::ops::ControlFlow;
use std::sync::Mutex;

use tarnfall_export::*;
use tarnfall_scene::*;
use tarnfall_terrain::glam::UVec2;

fn open(input: impl AsRef<std::path::Path>, changes: &[&str]) -> Result<Blueprint, Error> {
    let mut options = LoadOptions::default();
    options.overrides = changes.iter().map(|change| change.parse().unwrap()).collect();
    Blueprint::open(input, &options, &Silent)
}

fn hills() -> Scene {
    let steps = "terrain.steps=[{ kind = 'noise' }]";
    Scene::build(
        open("new", &["terrain.size=129,129", "terrain.cell_size=2", steps]).unwrap(),
        &Silent,
    )
    .unwrap()
}

#[derive(Default)]
struct Log {
    notes: Mutex<Vec<String>>,
    stages: Mutex<Vec<Stage>>,
    cancels: Option<Stage>,
}

impl Reporter for Log {
    fn note(&self, text: &str) {
        self.notes.lock().unwrap().push(text.into());
    }

    fn progress(&self, stage: Stage, share: f64) -> ControlFlow<()> {
        assert!((0.0..=1.0).contains(&share), "{stage} at {share}");
        let mut stages = self.stages.lock().unwrap();
        stages.push(stage);
        stages.dedup();
        if self.cancels == Some(stage) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

#[test]
fn a_scene_and_its_blueprint_export_every_format_alike() {
    let (folder, log) = (tempfile::tempdir().unwrap(), Log::default());
    let mut heights = hills().landscape().terrain.to_heightfield().unwrap().into_heights();
    heights[5000] = f32::NAN;
    let source = folder.path().join("voids.r32");
    std::fs::write(&source, bytemuck::cast_slice(&heights)).unwrap();
    let scene = Scene::open(&source, &LoadOptions::default(), &log).unwrap();
    assert!(log.notes.lock().unwrap().iter().any(|note| note.contains("--height-scale")));
    assert!(!scene.landscape().terrain.has_holes());
    for format in Format::ALL {
        let path = folder.path().join("a").with_extension(format.extensions[0]);
        let options = ExportOptions::default();
        let first = (scene.export(&path, &options, &log).unwrap(), std::fs::read(&path).unwrap());
        let second = scene.blueprint().export(&path, &options, &log).unwrap();
        assert!(first == (second, std::fs::read(&path).unwrap()), "{format:?}");
    }
    for name in ["a.tif", "a.tarn"] {
        let description =
            open(folder.path().join(name), &[]).unwrap().describe(&[UVec2::ZERO], &log);
        assert_eq!(description.unwrap().summary.nodata_count, 1);
    }
}

#[test]
fn a_reporter_hears_each_stage_and_can_cancel_it() {
    let (folder, blueprint) = (tempfile::tempdir().unwrap(), hills().blueprint().clone());
    let (path, mut options) = (folder.path().join("a.stl"), ExportOptions::default());
    options.mesh.max_error = Some(0.5);
    let stages = [Stage::Shaping, Stage::Meshing, Stage::Writing];
    for stage in stages {
        let error =
            blueprint.export(&path, &options, &Log { cancels: Some(stage), ..Log::default() });
        assert!(matches!(error.unwrap_err().problem, Problem::Cancelled));
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    }
    let log = Log::default();
    blueprint.export(&path, &options, &log).unwrap();
    assert_eq!(*log.stages.lock().unwrap(), stages);
}

#[cfg(unix)]
#[test]
fn saving_as_a_then_b_then_a_keeps_both_whole_and_convert_spares_them() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a.tarn", "b.tarn"].map(|it| folder.path().join(it));
    let large = open("new", &["terrain.size=700,700", "terrain.steps.0.kind=noise"]).unwrap();
    large.export(&a, &ExportOptions::default(), &Silent).unwrap();
    let mut options = LoadOptions::default();
    (options.is_for_editing, options.memory_budget) = (true, Some(1));
    let scene = Scene::open(&a, &options, &Silent).unwrap();
    let (mut world, camera) = (scene.blueprint().take_world(), scene.frame_at(0.0).camera);
    for path in [&a, &b, &a, &a] {
        scene.save(path, camera, &mut world, &Silent).unwrap();
    }
    drop(world);
    let summary = |it: &Blueprint| it.describe(&[], &Silent).unwrap().summary;
    let wanted = summary(&large);
    for found in [&open(&a, &[]).unwrap(), &open(&b, &[]).unwrap(), scene.blueprint()].map(summary)
    {
        assert!((found.mean - wanted.mean).abs() < 1e-9 && found.max == wanted.max);
    }
    let refusal = large.export(&b, &ExportOptions::default(), &Silent).unwrap_err();
    assert!(matches!(refusal.problem, Problem::ReplacesWork { .. }));
}
