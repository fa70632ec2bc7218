//! The library alone: opening, and typed edits.

use std::sync::Arc;

use tarnfall_scene::keys::river::RiverKeys;
use tarnfall_scene::keys::*;
use tarnfall_scene::*;
use tarnfall_terrain::Surface;
use tarnfall_terrain::glam::{DVec2, Vec3Swizzles, dvec2};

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

#[test]
fn keys_come_back_from_their_text() {
    let built_in = ["lake", "island", "alps", "new"].map(|it| open(it, &[]).unwrap().draft.keys);
    let with_files = [
        "material = { macro = 'a.png', detail = 'b.png' }\nsky.faces = ['c.png']",
        "material = { ramp = [{ height = 1, color = [0, 1, 0] }] }\nwater = {}\nsun.shadows = false",
        r#"material.layers = [{ albedo = "it's \"x\".png", blend = { file = 'b.png', channels = 'a' } }]"#,
    ];
    for keys in built_in.into_iter().chain(with_files.map(|it| it.parse().unwrap())) {
        let text = keys.to_text().unwrap();
        assert!(text.starts_with("version = 1\n") && !text.contains('$'), "{text}");
        assert_eq!(text.parse::<SceneKeys>().unwrap(), keys);
    }
}

#[test]
fn second_spellings_of_version_1_become_the_documented_ones() {
    for [old, new] in [
        ["sky.kind = 'day'", "sky.kind = 'atmosphere'"],
        ["sky.kind = 'box'", "sky.kind = 'image'"],
        ["sky.kind = 'faces'", "sky.kind = 'image'"],
        ["material.ramp = 'gray'", "material.ramp = 'grey'"],
        ["waterfalls = [{ mode = 'cutout' }]", "waterfalls = [{ mode = 'cut-out' }]"],
    ] {
        assert_eq!(old.parse::<SceneKeys>().unwrap(), new.parse().unwrap());
    }
}

#[test]
fn a_key_that_cannot_be_set_is_an_error_and_changes_nothing() {
    let mut draft = open("lake", &[]).unwrap().draft;
    let before = draft.clone();
    for (key, words) in [
        ("water.level.deep", "plain value"),
        ("lights.99.range", "index"),
        ("water.colour", "unknown key"),
        ("sun.elevation", "-90 to 90"),
        ("", "parts"),
    ] {
        let error = draft.set(key, 100.0).unwrap_err();
        assert!(error.problem.contains(words) && draft == before, "{error}");
    }
    draft.set("terrain.steps.0.height", 7).unwrap();
    let StepKind::Bowl(bowl) = &draft.keys.terrain.steps[0].kind else { panic!() };
    assert_eq!(bowl.height, Some(Number::nearest(7.0)));
}

#[test]
fn errors_say_what_went_wrong_and_where_as_types() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, "terrain.size = [9, 9]\n[[terrain.steps]]\nkind = 'noise'\noctaves = 99")
        .unwrap();
    let error = Scene::open(&path, &LoadOptions::default(), &Silent).err().unwrap();
    assert_eq!(error.blame, Blame::Input { name: path.display().to_string(), line: Some(4) });
    assert!(
        matches!(error.problem, Problem::Key(it) if it.key == "terrain.steps.0.octaves".into())
    );
    assert_eq!(open(&path, &["sun.up=1"]).err().unwrap().blame, Blame::Override("sun.up".into()));
    assert!(matches!(open("nowhere", &[]).err().unwrap().problem, Problem::NoSuchInput));
}

#[test]
fn an_edit_remakes_only_what_depends_on_it() {
    let scene = hills();
    for (change, keeps_ground, keeps_look) in [
        ("sun.azimuth=10", true, true),
        ("lights.0.range=9", true, true),
        ("camera.fov=20", true, true),
        ("render.exposure=2", true, true),
        ("terrain.steps.1={ kind = 'river', points = [[-90, 0], [90, 0]] }", true, true),
        ("material.dryness=1", true, false),
        ("water.level=2", true, false),
        ("terrain.edge='fade'", true, false),
        ("terrain.steps.0.seed=5", false, false),
        ("terrain.cell_size=3", false, false),
        ("terrain.max_batch=33", false, false),
    ] {
        let ((key, value), mut draft) = (change.split_once('=').unwrap(), scene.draft().clone());
        draft.set(key, value.parse::<toml::Value>().unwrap()).unwrap();
        let blueprint = scene.blueprint().with_draft(draft);
        let revised = scene.revised(&blueprint, &Silent).unwrap().scene;
        assert_eq!(
            Arc::ptr_eq(revised.fitted_terrain(), scene.fitted_terrain()),
            keeps_ground,
            "{change}"
        );

        let [old, new] = [&scene, &revised].map(|own| own.landscape().material.kind());
        assert_eq!(std::ptr::addr_eq(old, new), keeps_look, "{change}");

        let rebuilt = Scene::build(blueprint, &Silent).unwrap();
        let parts = |it: &Scene| {
            let landscape = it.landscape().clone();
            let look = (landscape.material, landscape.water, landscape.haze, landscape.plinth);
            (landscape.terrain.to_heightfield().unwrap(), look, it.frame_at(1.0))
        };
        assert!(parts(&revised) == parts(&rebuilt), "{change}");
    }
}

#[test]
fn every_step_on_offer_changes_the_ground_and_rivers_stay_last() {
    let scene = hills();
    let mut with_river = scene.draft().clone();
    let points = vec![dvec2(-90.0, 0.0).into(), dvec2(90.0, 0.0).into()];
    with_river.add_step(StepKind::River(RiverKeys { points, ..RiverKeys::default() }));
    let heights = |draft: &Draft| {
        let revision = scene.revised(&scene.blueprint().with_draft(draft.clone()), &Silent);
        revision.unwrap().scene.landscape().terrain.to_heightfield().unwrap()
    };
    let offered = with_river.steps_on_offer(scene.land_size());
    assert!(offered.len() >= 4);
    for kind in offered {
        let (mut draft, name) = (with_river.clone(), format!("{} 1", kind.kind()));
        // Beds lie under all the other steps, and change no height themselves.
        let is_bedrock = matches!(kind, StepKind::Strata(_));
        assert_eq!(draft.add_step(kind), usize::from(!is_bedrock));
        let names =
            Vec::from_iter(draft.keys.terrain.steps.iter().flat_map(|step| step.name.clone()));
        assert_eq!(names, [&name, "river 1"]);
        assert_eq!(heights(&draft) == heights(&with_river), is_bedrock, "{name}");
    }
}

#[test]
fn the_lakes_lights_move_smoothly_and_stay_above_the_ground() {
    let scene = Scene::open("lake", &LoadOptions::default(), &Silent).unwrap();
    let keys = &scene.draft().keys;
    assert!(keys.orbs.iter().map(|orb| orb.count).sum::<u32>() >= 64);
    assert!(keys.fireflies.iter().map(|firefly| firefly.count).sum::<u32>() >= 1000);
    assert!(keys.waterfalls[0].particles.unwrap() >= 20_000);
    let lights = |time: f64| scene.frame_at(time).lights;
    for time in (0..200).map(|step| f64::from(step) * 3.7) {
        for (light, later) in
            lights(time).into_iter().zip(lights(time + 0.02)).skip(keys.lights.len())
        {
            let place: DVec2 = light.position.xz();
            let ground = scene.landscape().terrain.height_at(place).unwrap();
            assert!(light.position.y - f64::from(light.radius) >= ground);
            assert!((1e-9..1.0).contains(&light.position.distance(later.position)));
        }
    }
    assert_eq!(lights(5.0), lights(5.0));
}
