//! glTF models stand and are coloured as the specification says.

use serde_json::json;

use crate::support::*;

const YARD: &str =
    "terrain.size = [33, 33]\nmaterial.color = [0, 0, 0]\nsky.color = [0, 0, 0]\nsun.intensity = 0
    objects = [{ model = 'square.gltf', position = [0, 0] }]";
const RED: DVec3 = DVec3::X;
const GREEN: DVec3 = DVec3::Y;
const BLUE: DVec3 = DVec3::Z;
const WHITE: DVec3 = DVec3::ONE;

fn camera() -> Camera {
    Camera::new([0.0, 2.0, 12.0], [0.0, 2.0, 0.0], 40.0)
}

/// Checks the colour at each X and Y of the square's plane: from the scene, and from a world of it.
#[track_caller]
fn assert_shows(model: Model, channel: &str, expected: &[([f64; 2], DVec3)]) {
    let studio = Studio::with_scene(YARD);
    model.write(&studio, ".");
    studio.succeed("convert scene.toml -o yard.tarn");
    for input in ["scene.toml", "yard.tarn"] {
        studio.render(&format!("{input} --aov {channel} -o out.exr {}", camera().flags()));
        let picture = Picture::from_exr(&studio.path("out.exr"));
        for &([x, y], color) in expected {
            let found = picture.at(camera().project(dvec3(x, y, 0.0)));
            assert!(found.abs_diff_eq(color, 0.03), "{input}: {found} for {color} at {x}, {y}");
        }
    }
}

#[track_caller]
fn assert_is_the_square(model: Model) {
    let corners =
        [([-1.0, 3.0], RED), ([1.0, 3.0], GREEN), ([-1.0, 1.0], BLUE), ([1.0, 1.0], WHITE)];
    let beside = [([2.4, 2.0], DVec3::ZERO), ([0.0, 4.4], DVec3::ZERO)];
    assert_shows(model, "albedo", &[&corners[..], &beside].concat());
}

#[test]
fn a_skinned_model_stands_where_its_joints_put_it() {
    // It is stored lying down, at twice its size, and its own node's transform counts for nothing.
    let mut model = Model::square();
    model.set_attribute("POSITION", &Model::CORNERS.map(|[x, y, _]| [2.0 * x, 0.0, 2.0 * y]));
    model.set_attribute("WEIGHTS_0", &[[0.25, 0.75, 0.0, 0.0]; 4]);
    let joints = json!({ "componentType": 5121, "count": 4, "type": "VEC4" });
    model.primitive()["attributes"]["JOINTS_0"] =
        model.accessor(&[0, 1, 0, 0].repeat(4), joints).into();
    let half = glam::Mat4::from_scale(glam::Vec3::splat(0.5));
    let lowered = glam::Mat4::from_translation(glam::Vec3::NEG_Z) * half;
    let inverse_binds = model.floats(&[half, lowered].map(|matrix| matrix.to_cols_array()));
    let upright = glam::Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2).to_array();
    model.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": inverse_binds }]);
    model.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [9, 0, 0] },
        { "rotation": upright, "children": [2] },
        { "translation": [0, 0, 1] },
    ]);
    model.json["scenes"][0]["nodes"] = json!([0, 1]);
    assert_is_the_square(model);
}

#[test]
fn morph_targets_have_their_default_weights() {
    let mut model = Model::square();
    model.set_attribute("POSITION", &Model::CORNERS.map(|[x, y, z]| [x + 3.0, y, z]));
    model.primitive()["targets"] = json!([{ "POSITION": model.floats(&[[-6.0, 0.0, 0.0]; 4]) }]);
    model.json["meshes"][0]["weights"] = json!([0.5]);
    assert_is_the_square(model);
}

#[test]
fn each_instance_is_drawn_within_its_node() {
    let mut model = Model::square();
    let attributes = json!({
        "TRANSLATION": model.floats(&[[-3.0, 0.0, 0.0], [3.0, 4.0, 0.0]]),
        "ROTATION": model.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]),
        "SCALE": model.floats(&[[0.5; 3], [1.0; 3]]),
    });
    model.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    model.json["nodes"][0] = json!({
        "mesh": 0, "translation": [0, 0.5, 0], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } },
    });
    let expected =
        [([-3.5, 2.0], RED), ([2.0, 3.5], WHITE), ([4.0, 1.5], RED), ([0.0, 2.0], DVec3::ZERO)];
    assert_shows(model, "albedo", &expected);
}

#[test]
fn each_axis_of_a_texture_wraps_in_its_own_way() {
    let [clamp, mirror, repeat] = [33071, 33648, 10497];
    // The texture fills the top left quarter.
    for (across, down, [right, below]) in [
        (repeat, mirror, [RED, BLUE]),
        (mirror, repeat, [GREEN, RED]),
        (clamp, repeat, [GREEN, RED]),
    ] {
        let mut model = Model::square();
        model.set_attribute("TEXCOORD_0", &Model::UVS.map(|uv| uv.map(|part| 2.0 * part)));
        model.json["samplers"][0] = json!({ "wrapS": across, "wrapT": down });
        let furthest = if across == mirror { RED } else { GREEN };
        assert_shows(
            model,
            "albedo",
            &[([0.5, 3.5], right), ([1.5, 3.5], furthest), ([-1.5, 1.5], below)],
        );
    }
}

#[test]
fn emission_reads_its_own_set_of_coordinates() {
    let mut model = Model::square();
    model.set_attribute("TEXCOORD_1", &Model::UVS.map(|[u, v]| [1.0 - u, v]));
    model.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    model.json["materials"][0]["emissiveTexture"] = json!({ "index": 0, "texCoord": 1 });
    assert_shows(model, "color", &[([-1.0, 3.0], GREEN), ([1.0, 3.0], RED)]);
}

#[test]
fn a_normal_map_tilts_the_surface_and_an_occlusion_map_shades_it() {
    let mapped = |key: &str| {
        let mut model = Model::square();
        model.json["materials"][0] = json!({ key: { "index": 0, "scale": 0.01 } });
        model
    };
    // Red, green and blue are (1, -1, -1), (-1, 1, -1) and (-1, -1, 1); a normal is never turned inwards.
    let [red, green] = [dvec3(1.0, -1.0, 1.0).normalize(), dvec3(-1.0, 1.0, 1.0).normalize()];
    assert_shows(mapped("normalTexture"), "normal", &[([-1.0, 3.0], red), ([1.0, 3.0], green)]);

    let studio = Studio::with_scene(YARD);
    mapped("occlusionTexture").write(&studio, ".");
    let picture = studio
        .linear(&camera(), "--set sun.intensity=0 --set sky.color=0.5,0.5,0.5 --set air.ambient=1");
    let [open, closed] = [-1.0, 1.0].map(|x| picture.at(camera().project(dvec3(x, 3.0, 0.0))).y);
    assert!(closed < 0.05 * open, "{closed} against {open}");
}

#[test]
fn webp_glossy_materials_lamps_and_custom_attributes_are_no_obstacle() {
    let mut model = Model::square();
    model.set_attribute("_WEAR", &[[0.5]; 4]);
    let glossy =
        json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0 } } });
    model.json["materials"][0] = json!({ "extensions": glossy });
    model.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    model.json["images"][0]["uri"] = "skin.webp".into();
    model.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    model.json["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    model.json["extensionsRequired"] =
        json!(["KHR_materials_pbrSpecularGlossiness", "EXT_texture_webp", "KHR_lights_punctual"]);
    model.push("scenes", json!({}));
    assert_is_the_square(model);
}
