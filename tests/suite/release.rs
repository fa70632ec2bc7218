//! What a release stored gives what it gave. Every figure here is that release's.

use crate::support::*;

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("old.toml", include_bytes!("../fixtures/version-1.toml"));
    studio.write("old.tarn", include_bytes!("../fixtures/converted-version-1.tarn"));
    let blend = image::RgbImage::from_fn(8, 8, |x, _| [0, 255 * u8::from(x >= 6), 0].into());
    blend.save(studio.path("blend.png")).unwrap();
    studio
}

/// The heights at three samples, and their mean over all.
fn assert_heights(studio: &Studio, input: &str, [samples @ .., mean]: [f64; 4]) {
    let info = studio.info(&format!("{input} --at 32,8 --at 17,34 --at 60,40"));
    for (sample, height) in samples.into_iter().enumerate() {
        assert_near(info["samples"][sample].as_f64().unwrap(), height, 1e-4);
    }
    assert_near(info["mean"].as_f64().unwrap(), mean, 1e-4);
}

#[test]
fn a_scene_and_its_world_have_their_heights_and_colours_and_keep_them_when_stored_again() {
    let studio = studio();
    studio.succeed("convert old.toml -o new.tarn");
    studio.succeed("convert old.tarn -o copy.tarn");
    for world in ["old.tarn", "copy.tarn"] {
        assert_heights(&studio, world, [24.373_254, 2.320_945, 48.799_568, 36.345_352]);
    }
    // Text is built again, and the release's erosion dug basins that are not kept.
    let uneroded = "old.toml --set terrain.steps.3.muted=true";
    assert_heights(&studio, uneroded, [24.410_139, 34.649_643, 48.922_821, 38.479_889]);
    for input in [uneroded, "old.tarn", "copy.tarn"] {
        studio.succeed(&format!("convert {input} --map composite -o map.png"));
        let map = Picture::from_png(&studio.path("map.png"));
        assert_eq!(map.at(dvec2(60.5, 40.5)), dvec3(178.0, 93.0, 82.0));
        // This place is coloured by its slope, which erosion made.
        assert!(input == uneroded || map.at(dvec2(10.5, 10.5)) == dvec3(84.0, 103.0, 60.0));
    }
    let [scene, new, old, copy] = ["old.toml", "new.tarn", "old.tarn", "copy.tarn"]
        .map(|input| studio.png(&format!("{input} --size 160x90 --time 2")));
    assert!(scene == new && old == copy);
}

#[test]
fn an_eroded_world_keeps_its_valleys_and_its_river_s_bends() {
    let studio = level();
    studio.succeed("convert eroded.tarn -o again.tarn");
    for world in ["eroded.tarn", "again.tarn"] {
        studio.succeed(&format!("convert {world} --map flow -o flow.exr"));
        studio.succeed(&format!("convert {world} --set sun.azimuth=10 -o now.r32"));
        assert!(studio.bytes("now.r32") == studio.bytes("eroded.r32"), "{world}");
    }
}

/// With all that commit a8e2e6f wrote in `fixtures/a8e2e6f`.
pub fn level() -> Studio {
    let studio = Studio::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/a8e2e6f");
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), studio.path("").join(entry.file_name())).unwrap();
    }
    studio
}

/// The rows of a list, without the models' names.
fn places(studio: &Studio, list: &str) -> Vec<String> {
    studio.text(list).lines().map(|row| row.split_once(',').unwrap().1.to_owned()).collect()
}

#[test]
fn a_level_keeps_its_ground_lake_road_overlays_models_and_brush_work() {
    let studio = level();
    studio.succeed("convert level.tarn -o again.tarn");
    studio.succeed("convert level.tarn -o again.toml");
    studio.succeed("convert scene.toml -o scene.tarn");
    for (input, expected) in [
        ("level.tarn", "level"),
        ("level-as-text.toml", "level"),
        ("again.tarn", "level"),
        ("again.toml", "level"),
        ("scene.toml", "scene"),
        ("scene.tarn", "scene"),
    ] {
        studio.succeed(&format!("convert {input} -o now.r32"));
        assert!(studio.bytes("now.r32") == studio.bytes(&format!("{expected}.r32")), "{input}");
        studio.succeed(&format!("convert {input} -o now.csv"));
        assert_eq!(places(&studio, "now.csv"), places(&studio, &format!("{expected}.csv")));

        studio.succeed(&format!("map {input} --size 400x400 -o map.png --stats map.json"));
        let labels = &studio.json("map.json")["labels"];
        assert_eq!([&labels[0]["text"], &labels[1]["text"]], ["Cairn", "Étable"], "{input}");
        let lake = Picture::from_png(&studio.path("map.png")).at(dvec2(200.0, 200.0));
        assert_eq!(lake, dvec3(98.0, 152.0, 202.0), "{input} lacks the tint of its deepest water");
        if expected == "level" {
            studio.succeed(&format!("convert {input} --map composite -o now.png"));
            let [now, then] = ["now.png", "level-composite.png"]
                .map(|name| Picture::from_png(&studio.path(name)));
            // The painted snow, the painted colour, the lake's bed and the road. The rest follows the climate.
            for (x, y, slack) in
                [(7.5, 35.5, 1.0), (52.5, 10.5, 1.0), (32.5, 32.5, 6.0), (32.5, 52.5, 12.0)]
            {
                let gap = now.at(dvec2(x, y)) - then.at(dvec2(x, y));
                assert!(gap.abs().max_element() <= slack, "{input}: {gap} at {x}, {y}");
            }
        }
    }
}
