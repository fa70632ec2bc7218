//! `tarnfall export`, read back as each engine would.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// A plane that rises to the east and, twice as fast, to the south, over 400 by 200 m.
fn slope() -> Studio {
    let studio = Studio::with_scene(
        "terrain = { source = 'slope.png', cell_size = 4.0, height_scale = 0.01, height_offset = -20.0 }
        [[material.layers]]
        name = 'low'
        texture = 'sand'
        [[material.layers]]
        name = '../High, \"up\"'
        texture = 'rock'
        altitude = { above = 20.0, fade = 30.0 }
        [[scatter]]
        model = 'boulder'
        density = 20",
    );
    studio.write_heights("slope.png", [101, 51], |x, y| (40 * x + 80 * y) as u16);
    studio
}

fn true_height(at: DVec2) -> f64 {
    0.1 * (at.x + 200.0) + 0.2 * (at.y + 100.0) - 20.0
}

struct Level<'a> {
    studio: &'a Studio,
    manifest: Value,
    printed: String,
}

fn pair(value: &Value) -> DVec2 {
    dvec2(value[0].as_f64().unwrap(), value[1].as_f64().unwrap())
}

impl<'a> Level<'a> {
    fn export(studio: &'a Studio, arguments: &str) -> Self {
        let printed = studio.succeed(&format!("export -o out {arguments}")).out;
        let manifest: Value =
            serde_json::from_slice(&fs::read(studio.path("out/manifest.json")).unwrap()).unwrap();
        let level = Self { studio, manifest, printed };
        assert!(
            level.manifest["files"]
                .as_array()
                .unwrap()
                .iter()
                .all(|it| !level.bytes(it).is_empty())
        );
        level
    }

    fn bytes(&self, name: &Value) -> Vec<u8> {
        fs::read(self.studio.path("out").join(name.as_str().unwrap())).unwrap()
    }

    fn image(&self, name: &Value) -> image::DynamicImage {
        image::load_from_memory(&self.bytes(name)).unwrap()
    }

    /// Row by row, in the file's order.
    fn levels(&self, tile: &Value) -> Vec<Vec<u16>> {
        let (name, size) = (&tile["heightmap"], pair(&tile["size"]).as_usizevec2());
        let levels = match name.as_str().unwrap().ends_with(".png") {
            true => self.image(name).as_luma16().unwrap().to_vec(),
            false => {
                self.bytes(name).as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)).collect()
            }
        };
        assert_eq!(levels.len(), size.element_product());
        levels.chunks(size.x).map(Vec::from).collect()
    }

    fn setting(&self, name: &str) -> Vec<f64> {
        let line =
            self.printed.lines().find_map(|it| it.strip_prefix(&format!("{name}: "))).unwrap();
        line.split(", ").map(|it| it.parse().unwrap()).collect()
    }

    /// `place` gives a sample's X, height and Z from its column, its row in the file and its level.
    fn assert_true(&self, place: impl Fn(f64, f64, f64) -> DVec3) {
        for (row, levels) in self.levels(&self.manifest).iter().enumerate() {
            for (column, &level) in levels.iter().enumerate() {
                let point = place(column as f64, row as f64, level.into());
                // Padding repeats the edge.
                assert_near(point.y, true_height(point.xz().min(dvec2(200.0, 100.0))), 0.003);
            }
        }
    }
}

#[test]
fn the_printed_values_put_each_engine_s_ground_where_it_belongs() {
    let studio = slope();
    let unreal = Level::export(&studio, "scene.toml --for unreal");
    let (scale, at) = (unreal.setting("Scale"), unreal.setting("Location"));
    assert_eq!(unreal.manifest["size"], json!([127, 127]));
    unreal.assert_true(|column, row, level| {
        let z = at[2] + (level - 32768.0) / 128.0 * scale[2];
        dvec3(at[0] + (column - 63.0) * scale[0], z, at[1] + (row - 63.0) * scale[1]) / 100.0
    });

    let unity = Level::export(&studio, "scene.toml --for unity");
    let (size, at) = (unity.setting("Terrain Size"), unity.setting("Position"));
    assert_eq!(unity.setting("Resolution"), [129.0]);
    unity.assert_true(|column, row, level| {
        let north = at[2] + row / 128.0 * size[2];
        dvec3(at[0] + column / 128.0 * size[0], at[1] + level / 65536.0 * size[1], -north)
    });
    assert!(
        studio.path("out/Editor/Import_out.cs").exists()
            && !studio.path("out/heightmap.png").exists()
    );

    let godot = Level::export(&studio, "scene.toml --for godot --height-range -100,100");
    let cell = pair(&godot.manifest["cell_size"]);
    assert_eq!(
        (godot.setting("R16 Range"), godot.setting("R16 Size")),
        (vec![-100.0, 100.0], vec![256.0, 256.0])
    );
    assert!(
        godot.setting("Vertex Spacing") == [4.0]
            && cell == DVec2::splat(4.0)
            && scale[..2] == [400.0; 2]
    );
    godot.assert_true(|column, row, level| {
        dvec3(column * cell.x - 200.0, level / 65535.0 * 200.0 - 100.0, row * cell.y - 100.0)
    });
    let control = Picture::from_exr(&studio.path("out/control.exr"));
    let base = |at: usize| (control.values[at].x as f32).to_bits() >> 27;
    assert_eq!([base(0), base(256 * 50 + 100)], [0, 1]);
}

#[test]
fn weights_sum_to_one_in_every_form_and_instances_stand_on_the_ground() {
    let studio = slope();
    let level = Level::export(&studio, "scene.toml --for unreal --map-size 300");
    assert_eq!(level.image(&level.manifest["maps"]["color"]).width(), 300);
    let (layers, maps) = (&level.manifest["layers"], &level.manifest["maps"]);
    assert_eq!(
        (&layers[1]["name"], &layers[1]["file"]),
        (&json!("../High, \"up\""), &json!("weights/01-high-up.png"))
    );
    let [low, high] = [0, 1].map(|it| level.image(&layers[it]["file"]).into_luma8());
    let packed = level.image(&level.manifest["splat"][0]).into_rgba8();
    assert_eq!((low.dimensions(), low[(0, 0)].0, high[(100, 50)].0), ((127, 127), [255], [255]));
    for (x, y, texel) in packed.enumerate_pixels() {
        assert_eq!(texel.0, [255 - high[(x, y)][0], 255 - low[(x, y)][0], 0, 0]);
    }
    // It faces north-west, and Unreal's green is to the south.
    let normal = level.image(&maps["normal"]).into_rgb8()[(100, 50)].0.map(f64::from);
    assert!(
        (DVec3::from(normal) / 127.5 - 1.0).abs_diff_eq(dvec3(-0.1, -0.2, 1.0).normalize(), 0.01)
    );

    let rows = crate::planting::rows(&studio, "scene.toml");
    let (listed, plain) = (studio.text("out/instances.csv"), studio.text("out.csv"));
    assert!(listed.starts_with(
        "id,model,x,y,z,rotation,scale,shape,tint_r,tint_g,tint_b,sunk,lean_x,lean_z\n"
    ));
    assert_eq!(listed.lines().count(), plain.lines().count());
    for (id, (own, plain)) in listed.lines().zip(plain.lines()).enumerate().skip(1) {
        assert!(own.starts_with(&format!("{id},{plain},")), "{own}");
    }
    assert!(
        rows.len() > 100
            && rows.iter().all(|row| (row.at.y - true_height(row.at.xz())).abs() < 0.01)
    );
}

#[test]
fn tiles_of_a_world_meet_to_the_bit_and_so_do_files_with_one_range() {
    let studio = Studio::with_scene(
        "terrain = { size = [300, 200], steps = [{ kind = 'noise', amplitude = 30.0, wavelength = 90.0 }] }",
    );
    studio.succeed("convert scene.toml -o hills.tarn");
    let level = Level::export(&studio, "hills.tarn --for unity --tile-size 129 --memory-budget 16");
    let tiles = level.manifest["tiles"].as_array().unwrap();
    let [first, east, south] = [0, 1, 3].map(|it| level.levels(&tiles[it]));
    assert_eq!((tiles.len(), &first[0]), (6, &south[128]));
    assert!(first.iter().zip(&east).all(|(west, east)| west[128] == east[0]));
    let [west, east] = [0, 1].map(|it| level.image(&tiles[it]["splat"][0]).into_rgba8());
    assert!((0..129).all(|row| west[(128, row)] == east[(0, row)]));

    let corner = |offset: i32| {
        studio.succeed(&format!(
            "convert scene.toml -o a.raw --height-offset {offset} --height-range -100,555.35"
        ));
        i32::from(u16::from_le_bytes(
            fs::read(studio.path("a.raw")).unwrap()[..2].try_into().unwrap(),
        ))
    };
    assert_eq!(corner(7) - corner(0), 700);
    studio.refuse("convert scene.toml -o a.png --height-range 0,1", 1, &["cut it off"]);
    studio.refuse("convert scene.toml -o a.tif --height-range 0,1", 2, &["16 bits"]);
    studio.refuse("export scene.toml --for unity -o b --tile-size 100", 1, &["129, 257"]);
}

#[test]
fn a_gltf_level_has_its_normal_map_water_and_instances() {
    let studio = slope();
    let level = Level::export(&studio, "scene.toml --for gltf --water-level 0");
    let bytes = level.bytes(&level.manifest["mesh"]);
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let gltf: Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    let nodes = gltf["nodes"].as_array().unwrap();
    assert!(gltf["materials"][0]["normalTexture"].is_object() && nodes[1]["name"] == "lake");
    assert!(gltf["extensionsUsed"].is_null());
    let listed = crate::planting::rows(&studio, "scene.toml --water-level 0").len();
    assert_eq!(nodes.iter().filter(|node| node["translation"].is_array()).count(), listed);

    let shore = level.manifest["lakes"][0]["outlines"][0].as_array().unwrap();
    let inland = Vec::from_iter(shore.iter().map(pair).filter(|it| it.x > -199.0 && it.y > -99.0));
    assert!(shore.len() >= 3 && inland.iter().all(|&at| true_height(at).abs() < 0.01));
    assert!(
        [dvec2(0.0, -100.0), dvec2(-200.0, 0.0)]
            .iter()
            .all(|end| shore.iter().any(|it| pair(it).distance(*end) < 4.0))
    );
}

#[test]
fn an_export_replaces_only_its_own_files_and_a_failed_one_leaves_nothing() {
    let studio = slope();
    fs::create_dir(studio.path("out")).unwrap();
    studio.write("out/README.txt", "mine");
    studio.refuse("export scene.toml --for unreal -o out", 1, &["README.txt", "--force"]);
    assert_eq!(fs::read_dir(studio.path("out")).unwrap().count(), 1);

    studio.write(
        "out/manifest.json",
        json!({ "generator": "Tarnfall", "files": ["README.txt", "../slope.png", "../kept"] })
            .to_string(),
    );
    studio.write("kept", "mine");
    studio.refuse("export scene.toml --for unreal -o out", 1, &["README.txt", "no checksum"]);
    Level::export(&studio, "scene.toml --for unreal --force");
    assert!(studio.path("kept").exists());
    studio.refuse("export out/heightmap.png --for unreal -o out --force", 1, &["input"]);
    studio.write("endless.toml", "terrain.endless = true");
    studio.refuse("export endless.toml --for unity -o never", 1, &["endless"]);
    assert!(!studio.path("never").exists());
}

#[test]
fn a_void_that_is_drawn_filled_is_a_hole_in_the_level() {
    let studio = Studio::new();
    studio.write_dem(10.0, |at| if at.length() < 15.0 { f64::NAN } else { 100.0 + 0.1 * at.x });
    let level = Level::export(&studio, "dem.asc --for gltf");
    let holes = level.image(&level.manifest["maps"]["holes"]).into_luma8();
    assert_eq!(
        (holes[(32, 32)].0, holes.pixels().filter(|texel| texel[0] > 0).count()),
        ([255], 9)
    );
    assert!(
        Level::export(&studio, "dem.asc --for gltf --nodata fill").manifest["maps"]["holes"]
            .is_null()
    );
}

#[test]
fn a_list_agrees_with_the_heights_under_every_flag() {
    let studio = slope();
    for flags in ["--exaggerate 3", "--exaggerate 0.5 --resample 201x101", "--height-offset 70"] {
        let input =
            format!("scene.toml {flags} --set objects=[{{model='boulder',position=[-200,-100]}}]");
        let listed = crate::planting::rows(&studio, &input)[0].at.y;
        studio.succeed(&format!("convert {input} -o a.tif"));
        assert_near(listed, studio.info("a.tif --at 0,0")["samples"][0].as_f64().unwrap(), 1e-3);
    }
}

#[test]
fn a_clip_cuts_objects_roads_and_rivers() {
    let studio = Studio::with_scene(
        "objects = [{ model = 'boulder', position = [-200, 0] }, { model = 'boulder', position = [200, 0] }]
        [terrain]
        source = 'dem.asc'
        steps = [
            { kind = 'road', points = [[-250, 100], [250, 100]] },
            { kind = 'river', points = [[250, -100], [-250, -100]] },
        ]",
    );
    studio.write_dem(10.0, |at| 100.0 + 0.05 * at.x);
    let west = [[-400.0, -400.0], [0.0, -400.0], [0.0, 400.0], [-400.0, 400.0]];
    studio.write_shapes("west.geojson", &[("Polygon", json!({}), &[&west])]);
    let level = Level::export(&studio, "scene.toml --clip west.geojson --for gltf");
    assert_eq!(studio.text("out/instances.csv").lines().count(), 2);
    for kind in ["roads", "rivers"] {
        let points = level.manifest[kind][0]["points"].as_array().unwrap();
        let eastmost =
            points.iter().map(|point| point[0].as_f64().unwrap()).fold(f64::MIN, f64::max);
        assert!((-10.0..=0.0).contains(&eastmost), "{kind} end at {eastmost}");
    }
}

#[test]
fn godot_is_given_only_values_that_terrain3d_takes() {
    let studio = Studio::with_scene("material.kind = 'flat'");
    let export = |flags: &str| {
        Level::export(&studio, &format!("scene.toml --for godot --map-size 16 {flags}"))
    };
    for (own, taken) in [(0.5, 0.5), (0.3, 0.3), (1.0279, 1.0), (0.1, 0.25), (250.0, 100.0)] {
        let level = export(&format!("--set terrain.size=64,64 --cell-size {own}"));
        assert_eq!(level.setting("Vertex Spacing"), [taken]);
        assert_eq!(level.image(&level.manifest["maps"]["color"]).width(), 256);
    }

    let level = export("--set terrain.size=9216,33 --cell-size 30 --tile-size 1024");
    assert_eq!(level.setting("Region Size"), [512.0]);
    let position =
        |tile: i32| level.setting(&format!("Import Position of heightmap_x{tile}_y0.r16"));
    assert_eq!([0, 1, 8].map(position), [[-4096.0, 0.0], [-3072.0, 0.0], [4096.0, 0.0]]);
    let west = level.setting("Add to the X and Z of instances")[0] - 30.0 * 9215.0 / 2.0;
    assert_near(west, -4096.0 * level.setting("Vertex Spacing")[0], 0.1);
}

#[test]
fn cells_keep_their_spacing_and_a_crop_takes_what_stood_there() {
    let studio = Studio::with_scene(
        "terrain = { source = 'slope.png', cell_size = 2.0, height_scale = 0.01 }
        scatter = [{ model = 'boulder', density = 900 }]",
    );
    studio.write_heights("slope.png", [131, 131], |x, _| 100 * x as u16);
    let level = Level::export(&studio, "scene.toml --for unreal");
    let stated = ["cell_size", "origin", "size"].map(|field| pair(&level.manifest[field]).x);
    assert_eq!(stated, [2.0, -126.0, 127.0]);
    assert_near(f64::from(level.levels(&level.manifest)[0][0]) / 65535.0 * 130.0, 2.0, 0.01);
    let list = studio.text("out/instances.csv");
    let eastings =
        list.lines().skip(1).map(|row| row.split(',').nth(2).unwrap().parse::<f64>().unwrap());
    assert_near(eastings.fold(0.0, f64::max), 125.5, 0.5);

    let level = Level::export(&studio, "scene.toml --for unity --cell-size 2,3");
    let holes = level.image(&level.manifest["maps"]["holes"]).into_luma8();
    assert_eq!(pair(&level.manifest["cell_size"]), DVec2::splat(2.0));
    assert_eq!([(130, 195), (131, 195), (130, 196)].map(|at| holes[at][0]), [0, 255, 255]);

    let level =
        Level::export(&studio, "scene.toml --for unreal --resample 250x250 --tile-size 127");
    assert_eq!(level.manifest["tiles"][1]["heightmap"], "heightmap_col1_row0.png");
}

#[test]
fn roads_and_beds_have_layers_and_rivers_have_flow_and_few_points() {
    let studio = Studio::with_scene(
        "material.layers = [{ name = 'turf', texture = 'grass' }, { name = 'snow', texture = 'snow', altitude = { above = 900.0 } }]
        scatter = [{ model = 'conifer', density = 2 }]
        [terrain]
        source = 'dem.asc'
        steps = [
            { kind = 'road', points = [[-250, 100], [250, 100]], width = 20 },
            { kind = 'river', points = [[250, -100], [-250, -100]], width = 20 },
        ]",
    );
    studio.write_dem(10.0, |at| 100.0 + 0.05 * at.x);
    let level = Level::export(&studio, "scene.toml --for unity");
    let layers = level.manifest["layers"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(layers.iter().map(|layer| &layer["name"])),
        ["turf", "riverbed", "road"]
    );
    for (layer, row) in layers.iter().zip([58, 22, 42]) {
        assert!(level.image(&layer["file"]).into_luma8()[(32, row)][0] > 240, "{layer}");
        assert!(["height", "roughness"].iter().all(|map| level.image(&layer[map]).width() >= 256));
    }
    for kind in ["roads", "rivers"] {
        assert!(
            (2..30).contains(&level.manifest[kind][0]["points"].as_array().unwrap().len()),
            "{kind}"
        );
    }

    let bytes = level.bytes(&level.manifest["water"]);
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let gltf: Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let flows =
        &gltf["accessors"][index(&gltf["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"])];
    let start =
        28 + length + index(&gltf["bufferViews"][index(&flows["bufferView"])]["byteOffset"]);
    let eastwards = bytes[start..]
        .chunks(8)
        .take(index(&flows["count"]))
        .map(|flow| f32::from_le_bytes(flow[..4].try_into().unwrap()));
    assert!(eastwards.sum::<f32>() / (index(&flows["count"]) as f32) < -0.2);

    let model = &level.manifest["models"][0];
    assert!(level.bytes(&model["levels"][0]["file"]).len() < level.bytes(&model["file"]).len());
}

#[test]
fn unity_classes_differ_for_folders_with_no_ascii() {
    let studio = slope();
    let script = |folder: &str| {
        studio.succeed(&format!("export scene.toml --for unity -o {folder}"));
        fs::read_dir(studio.path(folder).join("Editor"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .file_name()
    };
    assert_ne!(script("山"), script("川"));
}

#[test]
fn a_site_has_true_heights_at_every_zoom_from_a_world_too() {
    let studio = Studio::new();
    studio.write_dem(100.0, |at| 500.0 + 0.1 * at.x - 0.05 * at.y);
    studio
        .write_shapes("walk.json", &[("LineString", json!({}), &[&[[0.0, 0.0], [90_000.0, 0.0]]])]);
    studio.succeed("convert dem.asc -o a.tarn");
    for input in ["dem.asc", "a.tarn --memory-budget 8"] {
        let level = Level::export(&studio, &format!("{input} --overlay walk.json --for web"));
        let tiles = studio.json("out/terrain.json");
        assert_eq!((&tiles["encoding"], &tiles["maxzoom"]), (&json!("terrarium"), &json!(10)));
        for zoom in [8, 10] {
            let across = f64::from(256 << zoom);
            let mercator = 45_f64.to_radians().tan().asinh() / std::f64::consts::TAU;
            let centre = dvec2(183.0 / 360.0, 0.5 - mercator) * across;
            let pixel = centre.as_uvec2() + 3;
            let name = tiles["tiles"][0].as_str().unwrap().replace("{z}", &zoom.to_string());
            let name = name
                .replace("{x}", &(pixel.x / 256).to_string())
                .replace("{y}", &(pixel.y / 256).to_string());
            let stored = level.image(&name.into()).into_rgb8()[(pixel.x % 256, pixel.y % 256)]
                .0
                .map(f64::from);
            let at = (pixel.as_dvec2() + 0.5 - centre) / across * 28_337_000.0;
            let height = DVec3::from(stored).dot(dvec3(256.0, 1.0, 1.0 / 256.0)) - 32_768.0;
            assert_near(height, 500.0 + 0.1 * at.x - 0.05 * at.y, 0.5);
        }
        // What lies beyond the land is not published.
        let track =
            &studio.json("out/features.geojson")["features"][0]["geometry"]["coordinates"][0];
        assert_near(pair(track.as_array().unwrap().last().unwrap()).x, 3.0406, 0.001);
    }
    studio.write("endless.toml", "terrain.endless = true");
    studio.refuse("export endless.toml --for web -o never", 1, &["size"]);
}
