//! Brush work on a DEM whose grid changes under it.

use glam::{DVec2, dvec2};
use tarnfall_scene::{Blueprint, LoadOptions, Scene, Silent};
use tarnfall_terrain::{Brush, Sculpt, Surface};

fn with(scene: &Scene, key: &str, value: impl Into<toml::Value>) -> Scene {
    let mut draft = scene.draft().clone();
    draft.set(key, value).unwrap();
    scene.revised(&scene.blueprint().with_draft(draft), &Silent).unwrap().scene
}

fn raised(scene: &Scene, at: DVec2, radius: f64) -> Scene {
    let mut draft = scene.draft().clone();
    scene
        .sculpt(
            &mut draft,
            &[Brush::new(radius).dab(at).unwrap()],
            Sculpt::Flatten { height: 120.0 },
        )
        .unwrap();
    let revision = scene.revised(&scene.blueprint().with_draft(draft), &Silent).unwrap();
    assert!(revision.changed.is_some(), "a dab made all the ground again");
    revision.scene
}

#[test]
fn brush_work_keeps_its_place_through_refining_a_backdrop_and_a_world() {
    let folder = tempfile::tempdir().unwrap();
    let (dem, world) = (folder.path().join("dem.asc"), folder.path().join("level.tarn"));
    let header = "ncols 65\nnrows 65\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n";
    std::fs::write(&dem, format!("{header}{}", format!("{}\n", "100 ".repeat(65)).repeat(65)))
        .unwrap();
    std::fs::write(dem.with_extension("prj"), "EPSG:32631").unwrap();
    let mut blueprint = Blueprint::open(&dem, &LoadOptions::default(), &Silent).unwrap();
    blueprint.finds_sea = false;
    blueprint.draft.keys.terrain.setting.backdrop = Some(blueprint.name_file(&dem));
    blueprint.draft.set("terrain.exaggerate", 1).unwrap();
    let (hill, mound) = (dvec2(300.0, -210.0), dvec2(-405.0, 105.0));
    let drawn = |scene: &Scene, at: DVec2| scene.landscape().terrain.height_at(at).unwrap() - 100.0;

    let coarse = raised(&Scene::build(blueprint, &Silent).unwrap(), hill, 200.0);
    let top = drawn(&coarse, hill);
    assert!(top > 5.0);
    // The first is held whole, and the second is paged.
    for spacing in [3.0, 0.75] {
        let fine = raised(&with(&coarse, "terrain.refine", spacing), mound, 8.0);
        fine.save(&world, fine.frame_at(0.0).camera, &mut None, &Silent).unwrap();
        let opened = Scene::open(&world, &LoadOptions::default(), &Silent).unwrap();
        for scene in [&fine, &opened, &with(&opened, "terrain.refine", spacing / 2.0)] {
            assert!(
                (drawn(scene, hill) - top).abs() < 0.1 && (drawn(scene, mound) - top).abs() < 0.1
            );
            assert_eq!(drawn(scene, mound + 12.0), 0.0);
        }
        assert!((drawn(&with(&opened, "terrain.refine", false), hill) - top).abs() < 0.1);
    }
}
