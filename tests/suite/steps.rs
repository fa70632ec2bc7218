//! What holds for every step: equal inputs, endless and streamed land, and shapes from files.

use serde_json::json;

use crate::levels::heights;
use crate::support::*;

const NOISE: &str = "kind = 'noise', seed = 8, amplitude = 90, wavelength = 170";
/// Steps of finite reach, of which two read their neighbours.
const NEARBY: &str = "{ kind = 'dunes' }, { kind = 'terrace', mask.slope.above = 12 }, \
    { kind = 'scale', factor = 1.5, mask.curvature.above = 0 }";

fn scene(ground: &str, steps: &str) -> Studio {
    Studio::with_scene(&format!("[terrain]\n{ground}\nsteps = [{steps}]"))
}

/// The heights round the sample at `middle` in X and Z.
fn samples(studio: &Studio, input: &str, middle: i64) -> Vec<f64> {
    let offsets = [[0, 0], [-57, 31], [40, -3], [12, 60], [-1, -1], [25, 25]];
    let places = offsets.map(|[x, z]| format!("--at {},{}", middle + x, middle + z));
    let info = studio.info(&format!("{input} {}", places.join(" ")));
    info["samples"].as_array().unwrap().iter().map(|height| height.as_f64().unwrap()).collect()
}

#[test]
fn equal_heights_erode_equally() {
    let ground = "size = [193, 193]\ncell_size = 4";
    let plain = scene(ground, &format!("{{ {NOISE} }}, {{ kind = 'erode' }}"));
    let masked = scene(ground, &format!("{{ {NOISE}, mask.opacity = 1 }}, {{ kind = 'erode' }}"));
    let expected = heights(&plain, "scene.toml");
    assert!(heights(&masked, "scene.toml") == expected);

    let noise = scene(ground, &format!("{{ {NOISE} }}"));
    noise.succeed("convert scene.toml -o noise.r32");
    let flags = "--cell-size 4 --height-scale 1 --set terrain.steps=[{kind='erode'}]";
    assert!(heights(&noise, &format!("noise.r32 {flags}")) == expected);
}

#[test]
fn endless_land_takes_any_step_of_finite_reach_and_its_world_keeps_it() {
    let pad = "{ kind = 'level', height = 7, mask.circle = { center = [0, 0], radius = 9 } }";
    let steps = format!("{{ {NOISE}, octaves = 3 }}, {NEARBY}, {pad}");
    let bounded = samples(&scene("size = [257, 257]", &steps), "scene.toml", 128);
    let studio = scene("endless = true", &steps);
    let endless = samples(&studio, "scene.toml", 1 << 21);
    assert_eq!(endless[0], 7.0);
    bounded
        .iter()
        .zip(&endless)
        .for_each(|(bounded, endless)| assert_near(*endless, *bounded, 0.1));

    studio.succeed("convert scene.toml -o world.tarn");
    studio.succeed("convert world.tarn -o again.tarn");
    for middle in [1 << 21, 900_000] {
        assert_eq!(samples(&studio, "again.tarn", middle), samples(&studio, "scene.toml", middle));
    }
    let view = "--size 96x64 --quality low";
    assert!(studio.png(&format!("world.tarn {view}")) == studio.png(&format!("scene.toml {view}")));
    studio.refuse("info scene.toml --set terrain.steps.5.kind=dunes", 1, &["steps.4", "endless"]);
}

#[test]
fn a_large_file_is_streamed_through_steps_of_finite_reach() {
    let studio = scene(
        "source = 'big.r16'\nraw_size = [4200, 4000]\ncell_size = 2\nheight_scale = 0.01",
        NEARBY,
    );
    let height = |at: u32| {
        9000.0 + 4000.0 * (f64::from(at % 4200) / 50.0).sin() * (f64::from(at / 4200) / 37.0).cos()
    };
    studio.write(
        "big.r16",
        Vec::from_iter((0..4200 * 4000).flat_map(|at| (height(at) as u16).to_le_bytes())),
    );
    studio.succeed("convert scene.toml -o world.tarn");
    assert!(heights(&studio, "world.tarn") == heights(&studio, "scene.toml"));
    let change = "--set terrain.steps.0.height=3";
    assert_eq!(
        samples(&studio, &format!("world.tarn {change}"), 2048),
        samples(&studio, &format!("scene.toml {change}"), 2048)
    );
}

/// Level ground of 129 × 129 samples, a metre apart, after `steps`. `shapes.geojson` is in local metres.
fn with_shapes(steps: &str, geometries: serde_json::Value) -> Studio {
    let studio = scene("size = [129, 129]", steps);
    let collection = json!({ "type": "GeometryCollection", "geometries": geometries });
    studio.write("shapes.geojson", collection.to_string());
    studio
}

const FILE: &str = "file = { name = 'shapes.geojson', crs = 'local' }";

fn at(heights: &[f64], x: i32, z: i32) -> f64 {
    heights[((z + 64) * 129 + x + 64) as usize]
}

#[test]
fn a_mask_takes_the_polygons_of_a_file_and_its_world_keeps_them() {
    let square = |x: f64, half: f64| {
        [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]
            .map(|[east, north]| [x + half * f64::from(east), 20.0 + half * f64::from(north)])
    };
    let polygons = json!([
        { "type": "Polygon", "coordinates": [square(-20.0, 15.5), square(-20.0, 4.5)] },
        { "type": "Polygon", "coordinates": [square(0.0, 10.5)] },
    ]);
    let studio =
        with_shapes(&format!("{{ kind = 'level', height = 5, mask.polygon.{FILE} }}"), polygons);
    let ground = heights(&studio, "scene.toml");
    // In the first, in its hole, in both, in the second, and in neither.
    let found =
        [[-30, -20], [-20, -20], [-8, -20], [8, -20], [-30, 20]].map(|[x, z]| at(&ground, x, z));
    assert_eq!(found, [5.0, 0.0, 5.0, 5.0, 0.0]);

    studio.succeed("convert scene.toml -o world.tarn");
    std::fs::remove_file(studio.path("shapes.geojson")).unwrap();
    assert_eq!(at(&heights(&studio, "world.tarn --set terrain.steps.0.height=9"), 8, -20), 9.0);
    let both = "--set terrain.steps.0.mask.polygon.points=[[0,0],[1,0],[0,1]]";
    studio.refuse(&format!("info world.tarn {both}"), 1, &["polygon.file", "not both"]);
}

#[test]
fn each_line_of_a_file_is_a_road_or_a_river_cut_to_the_terrain() {
    let line = |north: f64| json!({ "type": "LineString", "coordinates": [[-500, north], [0, north], [40, north]] });
    for kind in ["road", "river"] {
        let bowl = "{ kind = 'bowl', radius = 60, height = 12 }";
        let typed =
            |z: i32| format!("{{ kind = '{kind}', points = [[-64, {z}], [0, {z}], [40, {z}]] }}");
        let expected = heights(
            &scene("size = [129, 129]", &format!("{bowl}, {}, {}", typed(-30), typed(25))),
            "scene.toml",
        );
        let studio = with_shapes(
            &format!("{bowl}, {{ kind = '{kind}', {FILE} }}"),
            json!([line(30.0), line(-25.0)]),
        );
        let found = heights(&studio, "scene.toml");
        expected
            .iter()
            .zip(&found)
            .for_each(|(expected, found)| assert_near(*found, *expected, 1e-4));
        assert!(found != heights(&scene("size = [129, 129]", bowl), "scene.toml"));
    }
    let point = json!([{ "type": "Point", "coordinates": [0, 0] }]);
    with_shapes(&format!("{{ kind = 'road', {FILE} }}"), point).refuse(
        "info scene.toml",
        1,
        &["steps.0.file", "no line"],
    );
}

#[test]
fn masks_are_joined_by_or_in_steps_layers_and_scatters() {
    let circle = |x: i32| format!("{{ circle = {{ center = [{x}, 0], radius = 12 }} }}");
    let any = format!("any = [{}, {}]", circle(-30), circle(30));
    let studio = scene(
        "size = [129, 129]",
        &format!("{{ kind = 'level', height = 8, mask = {{ opacity = 0.5, {any} }} }}"),
    );
    let ground = heights(&studio, "scene.toml");
    assert_eq!([-30, 0, 30].map(|x| at(&ground, x, 0)), [4.0, 0.0, 4.0]);

    studio.write("scene.toml", format!(
        "terrain.size = [129, 129]\nscatter = [{{ model = 'shrub', density = 3000, mask = {{ {any} }} }}]\n\
         material.layers = [{{ color = [1, 0, 0] }}, {{ color = [0, 0, 1], {any} }}]"
    ));
    studio.succeed("convert scene.toml -o plants.csv");
    let text = studio.text("plants.csv");
    let mut lines = text.lines().map(|line| Vec::from_iter(line.split(',')));
    let column = lines.next().unwrap().iter().position(|name| *name == "x").unwrap();
    let xs = Vec::from_iter(lines.map(|line| line[column].parse::<f64>().unwrap()));
    assert!(xs.iter().all(|x| (x.abs() - 30.0).abs() <= 12.0));
    assert!([-1.0, 1.0].iter().all(|side| xs.iter().filter(|x| **x * side > 0.0).count() > 10));

    studio.succeed("convert scene.toml --map composite -o albedo.png");
    let map = Picture::from_png(&studio.path("albedo.png"));
    let is_blue = |x: f64| {
        let color = map.at(dvec2(0.5 + x / 128.0, 0.5) * map.width as f64);
        color.z > color.x
    };
    assert_eq!([-30.0, 0.0, 30.0].map(is_blue), [true, false, true]);
}
