//! A model's JSON as the gltf crate's types, checked so that they can be read without a panic.

use gltf::Document;
use gltf::json::validation::Validate;
use serde_json::{Value, json};

use super::container::entries;
use super::paths::{each, retain};
use crate::Problem;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const WEBP: &str = "EXT_texture_webp";

/// Whether a model can be drawn with this extension: it is read, or it leaves the shape and the
/// base colour as they are.
pub fn is_understood(extension: &str) -> bool {
    const OTHERS: [&str; 6] = [
        INSTANCING,
        WEBP,
        "KHR_lights_punctual",
        "KHR_mesh_quantization",
        "KHR_texture_transform",
        "KHR_xmp_json_ld",
    ];
    OTHERS.contains(&extension) || extension.starts_with("KHR_materials_")
}

pub fn of(json: &Value) -> Result<Document, Problem> {
    let required = entries(&json["extensionsRequired"]).iter().filter_map(Value::as_str);
    let is_needed = |name: &&str| !is_understood(name) && *name != "KHR_animation_pointer";
    if let Some(name) = required.into_iter().find(is_needed) {
        return Err(Problem::Unsupported(format!(
            "the model needs {name}, which Tarnfall cannot read; export it without that"
        )));
    }
    let invalid = |cause: String| Problem::damaged(format!("this is not valid glTF: {cause}"));
    let root: gltf::json::Root =
        serde_json::from_value(plain(json.clone())).map_err(|error| invalid(error.to_string()))?;
    // The crate's own check reads these before it has checked them.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut accessors = primitives.flat_map(|primitive| primitive.attributes.values());
    if accessors.any(|accessor| root.get(*accessor).is_none()) {
        return Err(invalid("a mesh names an accessor that is not there".into()));
    }
    let mut fault = None;
    root.validate(&root, gltf::json::Path::new, &mut |path, error| {
        // Many programs leave out an accessor's range, and one with no view is all zeros.
        let path = path().to_string();
        let lacks_view =
            path.ends_with(".bufferView") && error == gltf::json::validation::Error::Missing;
        if !path.ends_with(".min") && !path.ends_with(".max") && !lacks_view {
            fault.get_or_insert(format!("{path}: {error}"));
        }
    });
    fault.map_or(Ok(Document::from_json_without_validation(root)), |cause| Err(invalid(cause)))
}

/// Without what is not drawn, and in the forms that the crate takes. It refuses several that the
/// specification allows.
fn plain(mut json: Value) -> Value {
    retain(&mut json, |key, _| !matches!(key, "animations" | "cameras" | "extensionsRequired"));
    each(&mut json, "nodes/*", |node| retain(node, |key, _| key != "camera"));
    each(&mut json, "scenes/*", |scene| {
        if let Some(members) = scene.as_object_mut() {
            members.entry("nodes").or_insert(json!([]));
        }
    });
    each(&mut json, "meshes/*/primitives", |primitives| {
        if let Some(list) = primitives.as_array_mut() {
            list.retain(|primitive| !primitive["attributes"]["POSITION"].is_null());
        }
    });
    each(&mut json, "meshes/*/primitives/*/attributes", |attributes| {
        const SETS: [&str; 4] = ["TEXCOORD_", "COLOR_", "JOINTS_", "WEIGHTS_"];
        let is_set = |name: &str| SETS.iter().any(|set| name.starts_with(set));
        retain(attributes, |name, _| matches!(name, "POSITION" | "NORMAL") || is_set(name));
    });
    each(&mut json, "textures/*", |texture| {
        let webp = texture["extensions"][WEBP]["source"].clone();
        if let Some(members) = texture.as_object_mut().filter(|_| !webp.is_null()) {
            members.entry("source").or_insert(webp);
        }
    });
    json
}
