//! What an editor does to a draft leaves finished work as it was made.

use glam::{DVec2, Vec3Swizzles, dvec2};
use tarnfall_scene::keys::{StepKind, river::RiverKeys};
use tarnfall_scene::{Blueprint, Draft, LoadOptions, Scene, Silent};
use tarnfall_terrain::{Brush, Sculpt, Surface};

fn level_ground() -> Scene {
    let mut blueprint = Blueprint::open("new", &LoadOptions::default(), &Silent).unwrap();
    blueprint.draft.set("terrain.size", vec![129, 129]).unwrap();
    blueprint.draft.set("material.kind", "flat").unwrap();
    Scene::build(blueprint, &Silent).unwrap()
}

fn edited(scene: &Scene, edit: impl FnOnce(&mut Draft)) -> Scene {
    let mut draft = scene.draft().clone();
    edit(&mut draft);
    scene.revised(&scene.blueprint().with_draft(draft), &Silent).unwrap().scene
}

fn brushed(scene: &Scene, at: DVec2, tool: Sculpt) -> Scene {
    let dabs = vec![Brush::new(60.0).dab(at).unwrap(); 10];
    edited(scene, |draft| scene.sculpt(draft, &dabs, tool).unwrap())
}

fn height(scene: &Scene, at: DVec2) -> f64 {
    scene.ground().height_at(at).unwrap()
}

#[test]
fn a_river_cuts_through_a_new_hill_and_leaves_no_mound_when_it_goes() {
    let (hill, pad) = (dvec2(-150.0, 0.0), dvec2(100.0, 0.0));
    let points = [-220.0, 220.0].map(|x| dvec2(x, 0.0).into()).into();
    let river = StepKind::River(RiverKeys { points, ..RiverKeys::default() });
    let scene = edited(&level_ground(), |draft| _ = draft.add_step(river));
    let scene =
        brushed(&brushed(&scene, hill, Sculpt::Raise), pad, Sculpt::Flatten { height: 0.0 });
    let scene = brushed(&scene, DVec2::ZERO, Sculpt::Smooth);
    let stations = scene.landscape().rivers[0].stations();
    assert!(stations.last().unwrap().position.x > 200.0);
    assert!(
        stations.iter().all(|station| height(&scene, station.position.xz()) < station.position.y)
    );

    let dry = edited(&scene, |draft| draft.keys.terrain.steps[1].muted = true);
    let left = [hill, pad, DVec2::ZERO].map(|at| height(&dry, at));
    assert!(left[0] > 25.0 && left[1..] == [0.0; 2], "{left:?}");
}

#[test]
fn brush_work_follows_its_step_and_a_world_scales_as_a_whole() {
    let at = dvec2(100.0, 40.0);
    let scene = brushed(&level_ground(), at, Sculpt::Raise);
    let twice = edited(&scene, |draft| {
        draft.rename_step(0, "hill").unwrap();
        draft.duplicate_step(0).unwrap();
        assert!(draft.rename_step(1, "hill").is_err());
    });
    assert_eq!(height(&twice, at), 2.0 * height(&scene, at));

    // New noise roughens the hill and does not bury it.
    let noise = scene.draft().steps_on_offer(scene.land_size()).remove(0);
    let rough = edited(&scene, |draft| _ = draft.add_step(noise));
    assert!((30.0..40.0).contains(&rough.land_size().relief.max(height(&rough, at))));

    let folder = tempfile::tempdir().unwrap();
    let (path, mut options) = (folder.path().join("hill.tarn"), LoadOptions::default());
    tarnfall_scene::store::ExportSource::of_scene(&rough, &Silent)
        .write_world(&path, false)
        .unwrap();
    options.overrides.push("terrain.height_scale=3".parse().unwrap());
    let scaled = Scene::open(&path, &options, &Silent).unwrap();
    for place in [at, -at] {
        assert!((height(&scaled, place) - 3.0 * height(&rough, place)).abs() < 1e-4);
    }
}
