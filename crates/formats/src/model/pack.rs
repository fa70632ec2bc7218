//! A model as one `.glb`, for a world or an export to hold. It has what the default scene uses and
//! nothing else, so that no model carries off a file that it only names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::container::{Container, entries, require_small, whole_number};
use super::document::{self, WEBP};
use super::paths::{each, retain};
use super::placement::Hierarchy;
use crate::{Error, Problem};

const MATERIAL_TEXTURES: &str = "materials/**/*Texture/index";
const TEXTURE_IMAGES: &str = "textures/*/**/source";
const ACCESSOR_USES: [&str; 7] = [
    "meshes/*/primitives/*/attributes/*",
    "meshes/*/primitives/*/targets/*/*",
    "meshes/*/primitives/*/indices",
    "nodes/*/extensions/*/attributes/*",
    "skins/*/inverseBindMatrices",
    "animations/*/samplers/*/input",
    "animations/*/samplers/*/output",
];

/// An image's file, and its media type.
type Image = (Vec<u8>, &'static str);

/// The model at `path` as one `.glb` that needs no other file. Fails if it cannot be read, or if a
/// texture that is drawn lies outside its folder.
pub fn pack_model(path: &Path) -> Result<Vec<u8>, Error> {
    let packed = Container::open(path).and_then(|container| pack(&container));
    packed.map_err(|problem| problem.in_file(path))
}

fn pack(container: &Container) -> Result<Vec<u8>, Problem> {
    for index in super::read(container)?.images {
        container
            .require_own(container.json["images"][index]["uri"].as_str().unwrap_or_default())?;
    }
    let mut json = container.json.clone();
    keep_understood_extensions(&mut json);
    keep_default_scene(&mut json, container)?;
    keep_used(&mut json, "meshes", &["nodes/*/mesh"])?;
    keep_used(&mut json, "skins", &["nodes/*/skin"])?;
    keep_used(&mut json, "materials", &["meshes/*/primitives/*/material"])?;
    keep_used(&mut json, "accessors", &ACCESSOR_USES)?;
    let images = keep_own_images(&mut json, container)?;
    let old_views = keep_used(&mut json, "bufferViews", &["accessors/**/bufferView"])?;

    let mut binary = Vec::new();
    let mut views = Vec::new();
    let mut add_view = |mut view: Value, bytes: &[u8]| {
        view["buffer"] = 0.into();
        view["byteOffset"] = binary.len().into();
        view["byteLength"] = bytes.len().into();
        binary.extend_from_slice(bytes);
        binary.resize(binary.len().next_multiple_of(4), 0);
        views.push(view);
        require_small(binary.len() as u64, "with its files, the model").map(|()| views.len() - 1)
    };
    for (old, view) in old_views.into_iter().zip(entries(&json["bufferViews"])) {
        add_view(view.clone(), container.view(old)?)?;
    }
    for (index, (bytes, media_type)) in images.iter().enumerate() {
        let view = add_view(json!({}), bytes)?;
        json["images"][index] = json!({ "bufferView": view, "mimeType": media_type });
    }
    json["bufferViews"] = views.into();
    json["buffers"] = json!([{ "byteLength": binary.len() }]);
    // glTF allows no empty list.
    retain(&mut json, |_, value| value.as_array().is_none_or(|list| !list.is_empty()));

    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = Glb { header, json: json.to_string().into_bytes().into(), bin: Some(binary.into()) };
    let packed = glb.to_vec().map_err(Problem::damaged)?;
    require_small(packed.len() as u64, "with its files, the model")?;
    Ok(packed)
}

/// Others may point at data in ways that are not followed here, as variants do at materials.
fn keep_understood_extensions(json: &mut Value) {
    let is_kept = |name: &str| document::is_understood(name) && name != "KHR_materials_variants";
    each(json, "**/extensions", |extensions| retain(extensions, |name, _| is_kept(name)));
    for list in ["extensionsUsed", "extensionsRequired"] {
        if let Some(names) = json.get_mut(list).and_then(Value::as_array_mut) {
            names.retain(|name| name.as_str().is_some_and(is_kept));
        }
    }
}

/// Other nodes keep their places in the list, and lose all that they show.
fn keep_default_scene(json: &mut Value, container: &Container) -> Result<(), Problem> {
    let transforms = Hierarchy::of(&document::of(&container.json)?, container)?.transforms;
    let is_shown = |node: usize| transforms.get(node).is_some_and(Option::is_some);
    let scene = json["scenes"][whole_number(&json["scene"]).unwrap_or(0)].clone();
    json["scenes"] = json!([scene]);
    json["scene"] = 0.into();
    for node in (0..transforms.len()).filter(|node| !is_shown(*node)) {
        let shows = |key: &str| matches!(key, "mesh" | "skin" | "weights" | "extensions");
        retain(&mut json["nodes"][node], |key, _| !shows(key));
    }
    if let Some(animations) = json.get_mut("animations").and_then(Value::as_array_mut) {
        let moves_scene =
            |channel: &Value| whole_number(&channel["target"]["node"]).is_some_and(is_shown);
        animations.retain(|animation| entries(&animation["channels"]).iter().all(moves_scene));
    }
    Ok(())
}

/// Takes from the materials each texture that is missing, lies elsewhere or is no picture. Returns
/// the images that are left, in their new order.
fn keep_own_images(json: &mut Value, container: &Container) -> Result<Vec<Image>, Problem> {
    keep_used(json, "textures", &[MATERIAL_TEXTURES])?;
    let mut images: BTreeMap<usize, Option<Image>> = BTreeMap::new();
    let mut can_be_had = |source: &Value| {
        whole_number(source).is_some_and(|index| {
            images.entry(index).or_insert_with(|| own_image(container, index)).is_some()
        })
    };
    let mut has_image = Vec::new();
    each(json, "textures/*", |texture| {
        let has_plain = can_be_had(&texture["source"]);
        let has_webp = can_be_had(&texture["extensions"][WEBP]["source"]);
        retain(texture, |key, _| {
            (key != "source" || has_plain) && (key != "extensions" || has_webp)
        });
        has_image.push(has_plain || has_webp);
    });
    each(json, "materials/**", |holder| {
        let is_lost = |slot: &Value| whole_number(&slot["index"]).is_some_and(|at| !has_image[at]);
        retain(holder, |key, slot| !(key.ends_with("Texture") && is_lost(slot)));
    });
    keep_used(json, "textures", &[MATERIAL_TEXTURES])?;
    let old_images = keep_used(json, "images", &[TEXTURE_IMAGES])?;
    Ok(old_images.iter().map(|old| images.remove(old).flatten().unwrap_or_default()).collect())
}

fn own_image(container: &Container, index: usize) -> Option<Image> {
    container
        .require_own(container.json["images"][index]["uri"].as_str().unwrap_or_default())
        .ok()?;
    let bytes = container.image(index).ok()?;
    let media_type = image::guess_format(&bytes).ok()?.to_mime_type();
    Some((bytes, media_type))
}

/// Drops the entries of `list` whose index stands at none of `paths`, and numbers the rest anew.
/// Returns their old indices.
fn keep_used(json: &mut Value, list: &str, paths: &[&str]) -> Result<Vec<usize>, Problem> {
    let mut used = BTreeSet::new();
    for path in paths {
        each(json, path, |index| used.extend(whole_number(index)));
    }
    let used = Vec::from_iter(used);
    for path in paths {
        each(json, path, |index| {
            if let Some(old) = whole_number(index) {
                *index = used.partition_point(|other| *other < old).into();
            }
        });
    }
    let old_entries = entries(&json[list]);
    let kept: Option<Vec<Value>> = used.iter().map(|old| old_entries.get(*old).cloned()).collect();
    let missing =
        || Problem::damaged(format!("the model names one of its {list} that is not there"));
    json[list] = kept.ok_or_else(missing)?.into();
    Ok(used)
}
