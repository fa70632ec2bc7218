//! No output carries a file that does not show in it, or says where its inputs lay.

use std::fs;

use serde_json::json;

use crate::planting::rows;
use crate::support::*;

const FLAT: &str = "terrain.size = [33, 33]\n";
const SECRET: &[u8] = b"MOCK-SECRET";

fn holds(bytes: &[u8], wanted: &[u8]) -> bool {
    bytes.windows(wanted.len()).any(|window| window == wanted)
}

/// With `private.txt` and `private.png` beside the folder `in`, which is a download.
fn download() -> Studio {
    let studio = Studio::new();
    fs::create_dir(studio.path("in")).unwrap();
    studio.write("private.txt", SECRET);
    studio.write_heights("in/own.png", [8, 8], |x, y| (x * y * 1000) as u16);
    studio.write("private.png", [&studio.bytes("in/own.png"), SECRET].concat());
    studio
}

fn attachments(studio: &Studio, world: &str) -> Vec<String> {
    studio.world_contents(world).attachments.into_keys().collect()
}

#[test]
fn a_world_takes_only_files_that_are_read_as_their_kind_and_show() {
    let studio = download();
    let stamp = |keys: &str| format!("terrain.steps = [{{ kind = 'stamp', {keys} }}]");
    for keys in [
        stamp("file = '../private.txt', muted = true"),
        stamp("file = '../private.png', muted = true"),
        "terrain.steps = [{ kind = 'noise', muted = true, mask.blend = '../private.png' }]".into(),
        "scatter = [{ model = '../private.glb', density = 0 }]".into(),
    ] {
        studio.write("in/scene.toml", format!("{FLAT}{keys}"));
        let notes = studio.succeed("convert in/scene.toml -o a.tarn").errors;
        assert!(attachments(&studio, "a.tarn").is_empty() && notes.contains("no copy"), "{keys}");
        studio.succeed("convert a.tarn -o a.r32");
    }
    for (keys, cause) in [
        (stamp("file = '../private.txt'"), "private.txt"),
        ("water.texture.image = '../private.txt'".into(), "private.txt"),
        ("material.shader = '../private.txt'".into(), "private.txt"),
        ("camera.follow = '../private.txt'".into(), "private.txt"),
        ("sky = { kind = 'image', image = '/dev/zero' }".into(), "dev/zero"),
        (stamp("file = '../private.png', at = [9000, 0]"), "hides it"),
        (stamp("file = '../private.png', mask.opacity = 0"), "hides it"),
        ("water.texture = { image = '../private.png', opacity = 0 }".into(), "hides it"),
        ("material.layers = [{}, { albedo = '../private.png', opacity = 0 }]".into(), "hides it"),
    ] {
        studio.write("in/scene.toml", format!("{FLAT}{keys}"));
        studio.refuse("convert in/scene.toml -o b.tarn", 1, &[cause]);
    }
    studio.refuse("export in/scene.toml --for gltf -o level", 1, &["hides it"]);
    assert!(!studio.path("b.tarn").exists() && !studio.path("level").exists());

    studio.write("in/scene.toml", format!("{FLAT}{}", stamp("file = '../private.png'")));
    assert!(
        studio.succeed("convert in/scene.toml -o b.tarn").errors.contains("outside its own folder")
    );
    assert_eq!(attachments(&studio, "b.tarn"), ["private.png"]);
}

#[cfg(unix)]
#[test]
fn no_link_or_virtual_raster_brings_another_file_along() {
    let studio = download();
    studio.write("in/scene.toml", format!("{FLAT}material.image = 'own.png'"));
    std::os::unix::fs::symlink("../private.txt", studio.path("in/own.prj")).unwrap();
    studio.refuse("convert in/scene.toml -o a.tarn", 1, &["own.prj", "link"]);

    let virtual_raster = format!(
        "<VRTDataset rasterXSize='8' rasterYSize='8'><VRTRasterBand dataType='Byte' band='1'><SimpleSource>\
         <SourceFilename>{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
        studio.path("private.png").display()
    );
    studio.write("in/private.img", &virtual_raster);
    studio.refuse(
        "convert in/scene.toml --set material.image=private.img -o a.tarn",
        1,
        &["other files"],
    );
    studio.write_world(
        "a.tarn",
        "material.image = 'a.img'",
        &[("a.img", virtual_raster.as_bytes())],
    );
    studio.refuse("convert a.tarn --map composite -o a.png", 1, &["other files"]);
}

#[test]
fn a_world_never_looks_outside_itself() {
    let studio = download();
    let absolute = studio.path("private.png").display().to_string();
    for name in ["private.png", &absolute] {
        for keys in [
            format!("material.image = '{name}'"),
            format!("terrain.source = '{name}'"),
            format!("terrain.steps = [{{ kind = 'stamp', file = '{name}' }}]"),
        ] {
            studio.write_world("a.tarn", &keys, &[]);
            for output in ["b.tarn", "b.glb", "b.toml"] {
                studio.refuse(&format!("convert a.tarn -o {output}"), 1, &["never looks outside"]);
            }
        }
    }
    // What its user names is theirs to give.
    studio.write_world("a.tarn", "material.image = 'private.png'", &[]);
    studio.succeed("convert a.tarn --set material.image=private.png -o b.tarn");

    let mut model = Model::square();
    model.json["images"][0]["uri"] = format!("{}{absolute}", "../".repeat(20)).into();
    let text = model.json.to_string();
    studio.write_world(
        "a.tarn",
        "objects = [{ model = 'a.gltf', position = [0, 0] }]",
        &[("a.gltf", text.as_bytes())],
    );
    studio.refuse("convert a.tarn -o b.csv", 1, &["does not hold"]);
}

#[test]
fn a_model_carries_only_what_it_draws_from_its_own_folder() {
    let studio = download();
    studio.write("in/notes.bin", SECRET);
    studio.write(
        "in/scene.toml",
        format!("{FLAT}objects = [{{ model = 'square.gltf', position = [0, 0] }}]"),
    );
    let mut model = Model::square();
    let image = model.push("images", json!({ "uri": "../private.png" }));
    let texture = model.push("textures", json!({ "source": image }));
    model.json["materials"][0]["normalTexture"] = json!({ "index": texture });
    model.json["materials"][0]["occlusionTexture"] = json!({ "index": 0 });
    let buffer = model.push("buffers", json!({ "uri": "notes.bin", "byteLength": SECRET.len() }));
    let view = model.push("bufferViews", json!({ "buffer": buffer, "byteLength": SECRET.len() }));
    let accessor = model.push(
        "accessors",
        json!({ "bufferView": view, "componentType": 5121, "count": 11, "type": "SCALAR" }),
    );
    let mesh = model.push(
        "meshes",
        json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": accessor }] }),
    );
    model.push("nodes", json!({ "mesh": mesh }));
    model.write(&studio, "in");
    studio.succeed("export in/scene.toml --for gltf -o level");
    let packed = studio.bytes("level/models/00-square.glb");
    assert!(
        !holds(&packed, SECRET) && !holds(&packed, b"normalTexture") && !holds(&packed, b"uri")
    );
    assert!(holds(&packed, b"occlusionTexture") && holds(&packed, &studio.bytes("in/skin.png")));

    let mut model = Model::square();
    model.json["images"][0]["uri"] = "../private.png".into();
    model.write(&studio, "in");
    studio.succeed("convert in/scene.toml -o a.csv");
    for command in ["export in/scene.toml --for gltf -o other", "convert in/scene.toml -o a.tarn"] {
        studio.refuse(command, 1, &["private.png", "not in its folder"]);
    }
    #[cfg(unix)]
    {
        Model::square().write(&studio, "in");
        fs::rename(studio.path("in/square.bin"), studio.path("data.bin")).unwrap();
        std::os::unix::fs::symlink("../data.bin", studio.path("in/square.bin")).unwrap();
        studio.refuse("convert in/scene.toml -o a.tarn", 1, &["square.bin", "not in its folder"]);
    }
}

#[test]
fn no_output_has_an_absolute_path_and_new_names_move_nothing() {
    let studio = Studio::new();
    studio.write_dem(4.0, |at| 100.0 + 0.1 * at.x);
    studio.write_shapes(
        "walk.geojson",
        &[("LineString", json!({}), &[&[[-50.0, 0.0], [50.0, 9.0]]])],
    );
    ["a", "b"].iter().for_each(|folder| Model::square().write(&studio, folder));
    let [first, second] = ["a", "b"].map(|folder| studio.path(folder).join("square.gltf"));
    let (first, second) = (first.display(), second.display());
    let scene = format!(
        "terrain.source = 'dem.asc'\nscatter = [{{ model = '{first}', density = 5 }}, {{ model = '{second}', density = 3 }}]"
    );
    studio.write("scene.toml", scene);
    fs::create_dir(studio.path("out")).unwrap();
    let input = "scene.toml --overlay walk.geojson";
    for name in ["a.tarn", "a.toml", "a.csv"] {
        studio.succeed(&format!("convert {input} -o out/{name}"));
    }
    studio.succeed(&format!("export {input} --for gltf -o out/level"));

    let folder = studio.path("").file_name().unwrap().to_str().unwrap().to_owned();
    for name in ["a.toml", "a.csv", "level/manifest.json", "level/instances.csv", "level/level.glb"]
    {
        assert!(!holds(&studio.bytes(&format!("out/{name}")), folder.as_bytes()), "{name}");
    }
    assert_eq!(
        attachments(&studio, "out/a.tarn"),
        ["2/square.gltf", "square.gltf", "walk.geojson"]
    );
    assert!(!studio.world_contents("out/a.tarn").scene.unwrap().contains(&folder));
    let own = rows(&studio, "scene.toml");
    assert!(
        own.len() > 30 && own == rows(&studio, "out/a.tarn") && own == rows(&studio, "out/a.toml")
    );
}

#[test]
fn a_released_world_loses_its_absolute_paths_when_it_is_stored_again() {
    let studio = crate::release::level();
    assert!(attachments(&studio, "level.tarn").iter().any(|name| name.starts_with("/srv")));
    studio.succeed("convert level.tarn -o new.tarn");
    studio.succeed("convert level.tarn -o new.toml");
    let new = studio.world_contents("new.tarn");
    let names = new.attachments.keys().chain(new.brushwork.paint.plants.keys());
    assert_eq!(new.brushwork.paint.plants.len(), 1);
    assert!(
        names.chain(&new.scene).chain([&studio.text("new.toml")]).all(|text| !text.contains("srv"))
    );
}

#[test]
fn the_file_that_the_user_names_beats_a_world_s_copy() {
    let studio = Studio::with_scene(&format!(
        "{FLAT}terrain.steps = [{{ kind = 'stamp', file = 'a.png', size = 20 }}]"
    ));
    let heights = |input: &str| {
        studio.succeed(&format!("convert {input} -o out.r32"));
        studio.bytes("out.r32")
    };
    studio.write_heights("a.png", [8, 8], |x, _| x as u16);
    studio.succeed("convert scene.toml -o a.tarn");
    studio.succeed("convert a.tarn -o a.toml");
    let old = heights("scene.toml");
    studio.write_heights("a.png", [8, 8], |_, y| y as u16);
    let new = heights("scene.toml");
    assert!(old != new && heights("a.tarn") == old);
    assert!(heights("a.toml") == new && heights("a.tarn --set terrain.steps.0.file=a.png") == new);
    fs::remove_file(studio.path("a.png")).unwrap();
    assert!(heights("a.toml") == old);
}
