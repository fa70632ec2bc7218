//! `convert`.

use std::fs;

use crate::support::*;

/// 30 × 20 cells of 2 × 3 m, rough, with a 90 m spike at the north-west corner.
fn land() -> Studio {
    let studio = Studio::with_scene(
        "terrain = { source = 'land.png', cell_size = [2, 3], height_scale = 0.01 }",
    );
    studio.write_heights("land.png", [31, 21], |x, y| {
        if x + y == 0 { 9000 } else { (x * x * 7 + y * y * y * 13) as u16 % 900 }
    });
    studio
}

fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word).into()).collect()
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

#[test]
fn the_printed_flags_restore_every_height_format() {
    let studio = land();
    let original = studio.info("scene.toml --at 0,0 --at 29,3");
    for name in ["a.png", "a.r16", "a.R32", "a.exr", "a.tif"] {
        let flags = studio.succeed(&format!("convert scene.toml -o {name}")).out;
        let copy = studio.info(&format!("{name} {flags} --at 0,0 --at 29,3"));
        assert_eq!(
            (&copy["cell_size"], &copy["width"]),
            (&original["cell_size"], &31.into()),
            "{name}"
        );
        for sample in 0..2 {
            assert_near(
                copy["samples"][sample].as_f64().unwrap(),
                original["samples"][sample].as_f64().unwrap(),
                1e-3,
            );
        }
    }
}

#[test]
fn every_mesh_format_has_the_spike_in_the_north_west() {
    let studio = land();
    let export = |name: &str| {
        assert!(
            studio
                .succeed(&format!("convert scene.toml -o {name}"))
                .out
                .starts_with("1200 triangles")
        );
        fs::read(studio.path(name)).unwrap()
    };
    let obj = String::from_utf8(export("a.obj")).unwrap();
    assert!(
        obj.contains("\nv -30 90 -30\n")
            && obj.contains("\nvt 0 1\n")
            && obj.contains("\nf 1/1/1 32/32/32 2/2/2\n")
    );

    let stl = export("a.stl");
    assert_eq!((word(&stl, 80), stl.len()), (1200, 84 + 50 * 1200));
    let first = floats(&stl[84..132]);
    assert!(first[2] > 0.0 && first[3..6] == [-30.0, 30.0, 90.0]);

    let glb = export("a.glb");
    assert_eq!((&glb[..4], word(&glb, 8)), (&b"glTF"[..], glb.len()));
    let json: serde_json::Value = serde_json::from_slice(&glb[20..20 + word(&glb, 12)]).unwrap();
    let view = |index: &serde_json::Value| {
        let view = &json["bufferViews"][index.as_u64().unwrap() as usize];
        let [start, length] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        &glb[28 + word(&glb, 12) + start..][..length]
    };
    assert_eq!(floats(view(&json["accessors"][0]["bufferView"]))[..3], [-30.0, 90.0, -30.0]);
    let texture =
        image::load_from_memory(view(&json["images"][0]["bufferView"])).unwrap().into_rgb8();
    assert!(
        texture.dimensions() == (31, 21) && texture.pixels().any(|pixel| pixel[1] > pixel[2] + 20)
    );
}

#[test]
fn a_solid_keeps_within_its_triangle_budget_and_mistakes_are_refused() {
    let studio = land();
    studio.succeed("convert scene.toml -o a.stl --solid --max-triangles 400");
    assert!((360..=400).contains(&word(&fs::read(studio.path("a.stl")).unwrap(), 80)));
    studio.refuse("convert scene.toml -o b.stl --solid --max-triangles 11", 1, &["too few"]);
    studio.refuse("convert scene.toml -o b.fbx", 2, &[".glb"]);
    studio.refuse("convert scene.toml -o b.png --solid", 2, &["--solid"]);
    studio.refuse("convert scene.toml -o land.png", 1, &["input"]);
    assert_eq!(studio.files(), ["a.stl", "land.png", "scene.toml"]);
}
