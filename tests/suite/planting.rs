//! Where plants and objects stand, and how they are drawn.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// 26 hectares of level white ground, under a high sun from the south and a grey sky.
const LAWN: &str = r#"
terrain = { size = [129, 129], cell_size = 4.0 }
material = { kind = "flat", color = [0.5, 0.5, 0.5] }
sky = { kind = "color", color = [0.2, 0.2, 0.2] }
sun = { azimuth = 180, elevation = 45 }
"#;
const HILLS: &str = r#"
terrain = { size = [129, 129], cell_size = 8.0, steps = [{ kind = "noise", amplitude = 130.0, wavelength = 600.0 }] }
material = { tree_line = 45.0, snow_line = 90.0, cliff_angle = 38.0 }
water = { level = -25.0 }
"#;

#[derive(Debug, PartialEq)]
pub struct Row {
    pub model: String,
    pub at: DVec3,
    pub rotation: f64,
    pub scale: f64,
}

pub fn rows(studio: &Studio, input: &str) -> Vec<Row> {
    studio.succeed(&format!("convert {input} -o out.csv"));
    let text = fs::read_to_string(studio.path("out.csv")).unwrap();
    assert_eq!(text.lines().next(), Some("model,x,y,z,rotation,scale"));
    let row = |line: &str| {
        let fields = Vec::from_iter(line.rsplitn(6, ','));
        let [scale, rotation, z, y, x] = [0, 1, 2, 3, 4].map(|at| fields[at].parse().unwrap());
        Row { model: fields[5].into(), at: dvec3(x, y, z), rotation, scale }
    };
    text.lines().skip(1).map(row).collect()
}

/// A red wall with no normals, 8 m wide and 6 m high, that its nodes stand 2 m north of its origin.
fn write_wall(studio: &Studio, change: impl FnOnce(&mut Value)) {
    let corners = [[-2_f32, 0.0], [2.0, 0.0], [-2.0, 3.0], [2.0, 3.0]];
    let bytes = corners.iter().flat_map(|&[x, y]| [x, y, 0.0]).flat_map(f32::to_le_bytes);
    studio.write("wall data.bin", Vec::from_iter(bytes));
    let mut model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "scale": [2, 2, 2], "children": [1] }, { "translation": [0, 0, -1], "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5, "material": 0 }] }],
        "materials": [{ "doubleSided": true, "pbrMetallicRoughness": { "baseColorFactor": [0.8, 0, 0, 1] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "buffers": [{ "uri": "wall%20data.bin", "byteLength": 48 }],
    });
    change(&mut model);
    studio.write("wall.gltf", model.to_string());
}

fn lawn_with_wall(more: &str) -> Studio {
    let studio = Studio::with_scene(&format!(
        "{LAWN}[[objects]]\nmodel = 'wall.gltf'\nposition = [0, 0]\n{more}"
    ));
    write_wall(&studio, |_| {});
    studio
}

#[test]
fn a_scatter_has_its_density_and_keeps_its_distance_inside_its_mask() {
    let studio =
        Studio::with_scene(&format!("{LAWN}[[scatter]]\nmodel = 'conifer'\ndensity = 200\n"));
    let all = rows(&studio, "scene.toml");
    assert_near(all.len() as f64 / (200.0 * 26.2144), 1.0, 0.03);
    let nearest = |own: &Row| {
        all.iter()
            .map(|it| it.at.distance(own.at))
            .filter(|&gap| gap > 0.0)
            .fold(f64::MAX, f64::min)
    };
    // Points at random would come as close as they liked, and a grid's would all be 7.07 m apart.
    let gaps = Vec::from_iter(all.iter().step_by(9).map(nearest));
    assert!(gaps.iter().all(|&gap| gap > 3.5) && gaps.iter().any(|&gap| gap > 8.0));

    let ring = rows(
        &studio,
        "scene.toml --set scatter.0.mask={circle={center=[50,0],radius=100},invert=true}",
    );
    let outside = all.iter().filter(|it| it.at.distance(dvec3(50.0, 0.0, 0.0)) > 100.0);
    assert!(ring.iter().eq(outside));
    assert_ne!(rows(&studio, "scene.toml --set scatter.0.seed=2")[0], all[0]);
}

#[test]
fn vegetation_keeps_to_its_ground_and_to_its_places_when_other_ground_changes() {
    let studio = Studio::with_scene(HILLS);
    let all = rows(&studio, "scene.toml --vegetation");
    let of = |model: &'static str| all.iter().filter(move |it| it.model == model);
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    assert!(["conifer", "broadleaf", "shrub", "boulder"].iter().all(|it| of(it).count() > 100));
    assert_eq!(of("grass").count() + of("palm").count(), 0);
    assert!(all.iter().all(|it| it.at.y > -25.0) && of("conifer").all(|it| it.at.y < 60.0));
    let [conifers, broadleaves] =
        ["conifer", "broadleaf"].map(|it| mean(of(it).map(|it| it.at.y).collect()));
    assert!(broadleaves + 10.0 < conifers);
    let [high, low] = [true, false].map(|is_high| {
        mean(of("conifer").filter(|it| (it.at.y > 35.0) == is_high).map(|it| it.scale).collect())
    });
    assert!(high < 0.85 * low, "{high} against {low}");

    let pit = "terrain.steps.1={kind='carve',radius=60,points=[[300,0,300],[310,0,300],[320,0,300],[330,0,300]]}";
    let carved = rows(&studio, &format!("scene.toml --vegetation --set {pit}"));
    let is_far = |it: &&Row| it.at.xz().distance(dvec2(315.0, 300.0)) > 150.0;
    assert!(carved != all && carved.iter().filter(is_far).eq(all.iter().filter(is_far)));
    studio.succeed("convert scene.toml --vegetation -o paged.tarn");
    assert_eq!(rows(&studio, "paged.tarn"), all);
}

#[test]
fn an_object_stands_where_its_nodes_and_keys_put_it_and_casts_a_shadow() {
    let (studio, camera) =
        (lawn_with_wall("rotation = 90"), Camera::new([30.0, 3.0, 0.0], [0.0, 3.0, 0.0], 30.0));
    // A quarter turn clockwise takes north to east.
    let [depth, normal] =
        ["depth", "normal"].map(|it| studio.linear(&camera, &format!("--aov {it}")));
    let middle = camera.project(dvec3(2.0, 3.0, 3.5));
    assert_near(depth.at(middle).x, 28.0, 0.01);
    assert!(normal.at(middle).abs_diff_eq(DVec3::X, 0.02));
    assert!(depth.at(camera.project(dvec3(2.0, 3.0, 4.5))).x > 100.0);

    let above = Camera::new([0.0, 60.0, -5.0], [0.0, 0.0, -5.01], 30.0);
    let lit = lawn_with_wall("").linear(&above, "");
    let light = |x: f64, z: f64| lit.at(above.project(dvec3(x, 0.0, z))).y;
    assert!(light(0.0, -7.3) < 0.4 * light(12.0, -7.3));
    assert_near(light(0.0, -8.8) / light(12.0, -8.8), 1.0, 0.03);
    assert!(light(0.0, 0.0) < 0.97 * light(12.0, 0.0), "it hides some of the sky");
}

#[test]
fn a_moving_sun_casts_the_shadows_of_a_still_one_from_trees_out_of_view() {
    let studio =
        Studio::with_scene(&format!("{LAWN}scatter = [{{ model = 'conifer', density = 12 }}]"));
    let views = [
        (Camera::new([0.0, 4.0, 0.0], [0.0, 0.0, -40.0], 40.0), 180),
        (Camera::new([0.0, 4.0, 0.0], [30.0, 0.0, -30.0], 30.0), 310),
        (Camera::new([20.0, 90.0, 10.0], [0.0, 0.0, 0.0], 50.0), 80),
        (Camera::new([0.0, 40.0, 0.0], [0.0, 10.0, -90.0], 25.0), 200),
    ];
    for (camera, azimuth) in views {
        let [still, moving] = [0, 1].map(|speed| {
            let sun = format!("sun={{azimuth={azimuth},elevation=12,speed={speed}}}");
            studio.linear(&camera, &format!("--set {sun}"))
        });
        let pairs = || still.pixels().zip(moving.pixels()).map(|(one, other)| (one.1, other.1));
        // Open ground has 0.1 from the sky alone.
        let is_shaded_ground = |own: DVec3| (0.04..0.13).contains(&own.z) && own.y < 1.3 * own.z;
        assert!(still.count(is_shaded_ground) > 500, "{}", still.count(is_shaded_ground));
        assert_eq!(pairs().filter(|(one, other)| (one.y - other.y).abs() > 0.02).count(), 0);
    }
}

#[test]
fn a_moving_sun_casts_the_same_shadows_in_a_mirror() {
    let pond =
        "{ kind = 'level', height = -3, mask = { circle = { center = [0, -15], radius = 22 } } }";
    let lawn = LAWN.replace("4.0 }", &format!("4.0, steps = [{pond}] }}"));
    let studio = Studio::with_scene(&format!(
        "{lawn}scatter = [{{ model = 'conifer', density = 60 }}]\n\
         water = {{ level = -0.5, waves = 0, reflectance = 1 }}"
    ));
    let camera = Camera::new([0.0, 6.0, 0.0], [0.0, 0.0, -14.0], 25.0);
    let [still, moving] = [0, 1].map(|speed| {
        studio.linear(&camera, &format!("--set sun={{azimuth=120,elevation=15,speed={speed}}}"))
    });
    let is_tree = |own: DVec3| own.y > own.z;
    assert!(still.count(is_tree) > 500, "{}", still.count(is_tree));
    let pairs = still.pixels().zip(moving.pixels());
    assert_eq!(pairs.filter(|(one, other)| (one.1.y - other.1.y).abs() > 0.02).count(), 0);
}

#[test]
fn a_world_keeps_its_models_and_both_reflections_show_them() {
    let studio = lawn_with_wall("[water]\nlevel = 0.5\nwaves = 0\nreflectance = 1\n");
    studio.refuse(
        "convert scene.toml -o x.png --set objects.0.model=conifr --map composite",
        2,
        &["conifer"],
    );
    studio.succeed("convert scene.toml -o kept.tarn");
    ["wall.gltf", "wall data.bin"].iter().for_each(|it| fs::remove_file(studio.path(it)).unwrap());
    let camera = Camera::new([0.0, 3.0, 30.0], [0.0, 0.0, 0.0], 35.0);
    for mode in ["planar", "cube"] {
        let picture =
            studio.png(&format!("kept.tarn {} --set water.reflection={mode}", camera.flags()));
        let redness =
            |x: f64| picture.at(camera.project(dvec3(x, -3.0, -2.0))).dot(dvec3(1.0, -1.0, 0.0));
        assert!(redness(0.0) > 40.0 && redness(7.0) < 10.0, "{mode}: {}", redness(0.0));
    }
}

#[test]
fn a_bad_model_or_density_is_refused_with_its_cause() {
    let studio = lawn_with_wall("");
    type Damage = fn(&mut Value);
    let faults: [(Damage, &str); 6] = [
        (|it| it["accessors"][0]["count"] = json!(5), "past the end"),
        (|it| it["accessors"][0]["count"] = json!(4_000_000_000_u64), "2,000,000"),
        (|it| it["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]), "draco"),
        (|it| it["nodes"][1]["children"] = json!([0]), "loop"),
        (|it| it["buffers"][0]["uri"] = json!("gone.bin"), "gone.bin"),
        (|it| it["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = json!(7), "accessor"),
    ];
    for (fault, cause) in faults {
        write_wall(&studio, fault);
        studio.refuse("convert scene.toml -o out.csv", 1, &["wall.gltf", cause]);
    }
    for scatter in ["{model='grass',density=1e9}", "{model='conifer',density=1e5}"] {
        studio.write("dense.toml", format!("scatter = [{scatter}]\n{LAWN}"));
        studio.refuse("convert dense.toml -o out.csv", 1, &["scatter.0.density"]);
    }
}

#[test]
fn a_forest_is_the_same_in_tiles_and_sways_with_time() {
    let studio =
        Studio::with_scene(&format!("{LAWN}[[scatter]]\nmodel = 'conifer'\ndensity = 40\n"));
    let view = "scene.toml --size 200x120 --quality medium --stand-at 0,200 --heading 10 --pitch 5";
    let count = || {
        serde_json::from_slice::<Value>(&fs::read(studio.path("s.json")).unwrap()).unwrap()["instances"].as_u64()
    };
    let (whole, instances) = (studio.png(&format!("{view} --stats s.json")), count());
    let tiled = studio.png(&format!("{view} --stats s.json --set render.tile_size=100"));
    let changed =
        |other: &Picture| whole.differences(other).iter().filter(|&&gap| gap > 6.0).count();
    assert!(instances > Some(20) && count() == instances);
    assert!(changed(&tiled) < 40, "{} pixels differ", changed(&tiled));
    assert!(changed(&studio.png(&format!("{view} --time 1.5"))) > 100);
    studio.refuse("render scene.toml -o x.png --stand-at 900,0", 2, &["--stand-at", "no ground"]);
}

#[test]
fn the_built_in_forest_is_seen_from_eye_height() {
    let studio = Studio::new();
    let foot = "--set vegetation.density=0 --set objects=[{model='shrub',position=[-12,268]}]";
    assert_near(7.5 - rows(&studio, &format!("forest {foot}"))[0].at.y, 1.7, 0.2);
}

#[test]
fn the_exposure_rises_inside_a_wood_and_not_above_it() {
    let studio =
        Studio::with_scene(&format!("{LAWN}[[scatter]]\nmodel = 'conifer'\ndensity = 400\n"));
    let sky = |height: f64| {
        let view = format!("--size 96x96 --quality medium --stand-at 0,0,{height} --pitch 89");
        let picture = studio.png(&format!("scene.toml {view} --set sun.intensity=0"));
        picture.values.iter().map(|value| value.z).fold(0.0, f64::max)
    };
    assert_near(sky(40.0), sky(400.0), 2.0);
    assert!(sky(1.7) > sky(400.0) + 40.0);
}
