//! Masks, pads, stamps, roads and resampling, from a scene file to heights.

use crate::support::*;

const HILLS: &str = "terrain.size = [129, 129]\nterrain.cell_size = 2\n\
    [[terrain.steps]]\nkind = 'noise'\nseed = 3\namplitude = 14\nwavelength = 120\noctaves = 3\n";

/// The finished heights of `input`, row by row.
pub fn heights(studio: &Studio, input: &str) -> Vec<f64> {
    studio.succeed(&format!("convert {input} -o out.r32"));
    let bytes = std::fs::read(studio.path("out.r32")).unwrap();
    bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it).into()).collect()
}

fn after(step: &str) -> Vec<f64> {
    heights(&Studio::with_scene(&format!("{HILLS}[[terrain.steps]]\n{step}")), "scene.toml")
}

/// The index of the sample at X and Z metres.
fn at(x: i32, z: i32) -> usize {
    ((z / 2 + 64) * 129 + x / 2 + 64) as usize
}

#[test]
fn a_mask_blends_any_step_with_the_ground_before_it() {
    let old = after("kind = 'bowl'\nmuted = true");
    let circle = "circle = { center = [20, 0], radius = 40, fade = 20 }";
    for kind in ["'bowl'", "'erode'", "'gullies'", "'terrace'", "'dunes'", "'level'\nheight = 30"] {
        let new = after(&format!("kind = {kind}"));
        let masked = after(&format!("kind = {kind}\nmask = {{ {circle} }}"));
        let inverted = after(&format!("kind = {kind}\nmask = {{ {circle}, invert = true }}"));
        assert!(new != old, "{kind}");
        for (place, share) in [(at(20, 10), 1.0), (at(60, 0), 0.5), (at(-60, 40), 0.0)] {
            let change = new[place] - old[place];
            assert_near(masked[place], old[place] + share * change, 1e-4);
            assert_near(inverted[place], new[place] - share * change, 1e-4);
        }
    }
    let capped = after("kind = 'level'\nheight = 50\nmask.altitude = { above = 2, fade = 0 }");
    assert!(old.iter().zip(&capped).all(|(&old, &new)| new == if old > 2.0 { 50.0 } else { old }));
    for rule in ["layer = 'grass'", "erosion = 'flow'", "shelter = { above = 0.01, fade = 0 }"] {
        let ruled = after(&format!("kind = 'level'\nheight = 50\nmask.{rule}"));
        let changed = old.iter().zip(&ruled).filter(|(old, new)| *new - *old > 10.0).count();
        assert!((50..old.len() - 50).contains(&changed), "{rule}: {changed}");
    }
}

#[test]
fn a_stamp_is_placed_turned_and_blended_and_its_world_keeps_the_file() {
    let stamp = "[[terrain.steps]]\nkind = 'stamp'\nfile = 'ramp.png'\nat = [40, 0]\nsize = 80\n\
        height = 20\nrotation = 90\nfade = 0\nblend = 'replace'\nbase = 100";
    let studio = Studio::with_scene(&format!("{HILLS}{stamp}"));
    studio.write_heights("ramp.png", [9, 9], |column, _| 1000 * column as u16);
    let new = heights(&studio, "scene.toml");
    // It rose to the east, and so now rises to the south.
    assert_near(new[at(40, -20)], 105.0, 1e-3);
    assert_near(new[at(60, 20)], 115.0, 1e-3);
    assert!(new[at(-10, 0)] < 15.0);
    studio.succeed("convert scene.toml -o world.tarn");
    std::fs::remove_file(studio.path("ramp.png")).unwrap();
    assert_near(
        heights(&studio, "world.tarn --set terrain.steps.1.base=0")[at(60, 20)],
        15.0,
        1e-3,
    );
}

#[test]
fn a_road_is_flat_across_within_its_grade_painted_and_clear_of_plants() {
    let road = "[[terrain.steps]]\nkind = 'road'\npoints = [[-110, 0], [110, 0]]\nwidth = 8\nmax_grade = 0.08\n\
        color = [1, 0, 0]\n[[scatter]]\nmodel = 'shrub'\ndensity = 900";
    let studio = Studio::with_scene(&format!("{HILLS}{road}"));
    let (old, new) = (after("kind = 'sculpt'"), heights(&studio, "scene.toml"));
    let grade = |of: &[f64], x: i32| (of[at(x + 2, 0)] - of[at(x, 0)]).abs() / 2.0;
    for x in (-110..110).step_by(2) {
        assert!(grade(&new, x) <= 0.08);
        [-4, 4].into_iter().for_each(|z| assert_near(new[at(x, z)], new[at(x, 0)], 1e-3));
        assert!((0..60).step_by(2).all(|z| (new[at(x, z + 2)] - new[at(x, z)]).abs() < 2.2));
    }
    assert!((-110..110).any(|x| grade(&old, x) > 0.16) && old[at(0, 100)] == new[at(0, 100)]);
    let rows = crate::planting::rows(&studio, "scene.toml");
    assert!(
        rows.len() > 3000 && rows.iter().all(|row| row.at.z.abs() > 4.0 || row.at.x.abs() > 110.0)
    );
    studio.succeed("convert scene.toml --map composite -o map.png");
    let color = Picture::from_png(&studio.path("map.png")).at(dvec2(64.5, 64.5));
    assert!(color.x > 2.0 * color.y, "{color}");
}

#[test]
fn what_cannot_be_made_says_why() {
    let studio = Studio::with_scene(
        "terrain.size = [65, 65]\n[[terrain.steps]]\nkind = 'bowl'\nradius = 20\nheight = -90",
    );
    for (keys, words) in [
        ("lakes=[{at=[9,9]}]", ["lakes", "no hollow"]),
        ("lakes=[{at=[900,9]}]", ["lakes", "no ground"]),
        ("lakes=[{at=[9,9],wavs=1}]", ["lakes", "wavs"]),
        ("terrain.steps.1={kind='road',points=[[0,0],[30,0]]}", ["steps.1", "too steep"]),
        (
            "terrain.steps.1={kind='road',points=[[90,0],[130,0]]}",
            ["steps.1", "crosses the ground"],
        ),
        ("terrain.steps.1={kind='level'}", ["steps.1", "metres"]),
        ("terrain.steps.0.mask.polygon.points=[[0,0],[1,1]]", ["polygon", "from 3"]),
        ("terrain.steps.0.mask.layer='lava'", ["mask.layer", "layers"]),
        ("terrain.resample=[1,5]", ["resample", "out of range"]),
    ] {
        studio.refuse(&format!("info scene.toml --set {keys}"), 2, &words);
    }
    let outcome = studio
        .succeed("info scene.toml --set terrain.steps.0.mask.circle={center=[500,0],radius=9}");
    assert!(outcome.errors.contains("does nothing"), "{}", outcome.errors);
}

#[test]
fn resampling_keeps_the_corners_a_plane_and_the_extent() {
    let studio = Studio::new();
    studio.write_heights("dem.png", [65, 33], |x, y| (100 * x + 7 * y) as u16);
    let dem = "dem.png --cell-size 3 --height-scale 1 --no-sea";
    for [columns, rows] in [[129, 65], [24, 10], [100, 7]] {
        let flags = format!("{dem} --resample {columns}x{rows}");
        studio.succeed(&format!("convert {flags} -o world.tarn"));
        for input in [&*flags, "world.tarn"] {
            assert_near(
                studio.info(input)["cell_size"][0].as_f64().unwrap() * f64::from(columns - 1),
                192.0,
                1e-9,
            );
            for (index, height) in (0..).zip(heights(&studio, input)) {
                let share = dvec2((index % columns).into(), (index / columns).into())
                    / dvec2((columns - 1).into(), (rows - 1).into());
                assert_near(height, share.dot(dvec2(6400.0, 224.0)), 2e-3);
            }
        }
    }
}

#[test]
fn a_released_worlds_brush_work_scales_and_goes_through_text() {
    let studio = Studio::new();
    studio.write("old.tarn", include_bytes!("../fixtures/edited-version-1.tarn"));
    let old = heights(&studio, "old.tarn");
    studio.succeed("convert old.tarn -o text.toml");
    assert!(heights(&studio, "text.toml") == old);
    studio.succeed("convert old.tarn -o text.toml");
    studio
        .write("text.toml", std::fs::read_to_string(studio.path("text.toml")).unwrap() + "# mine");
    studio.refuse("convert old.tarn -o text.toml", 1, &["by hand", "--force"]);
    let brushed = |flags: &str| {
        let [with, without] = ["false", "true"].map(|it| {
            heights(&studio, &format!("old.tarn {flags} --set terrain.steps.2.muted={it}"))
        });
        with.iter().zip(without).map(|(with, without)| (with - without).abs()).fold(0.0, f64::max)
    };
    assert!(brushed("") > 1.0);
    assert_near(brushed("--height-scale 2"), 2.0 * brushed(""), 1e-3);
}

#[test]
fn erosion_keeps_a_crater() {
    let bowl =
        |radius, height| format!("{{ kind = 'bowl', radius = {radius}, height = {height} }}");
    let bowls = [bowl(900, -500), bowl(400, -420), bowl(110, 330)].join(", ");
    for strength in [0.3, 0.6, 1.0] {
        let steps = format!("[{bowls}, {{ kind = 'erode', strength = {strength} }}]");
        let studio = Studio::with_scene(&format!(
            "terrain = {{ size = [257, 257], cell_size = 18, steps = {steps} }}"
        ));
        let new = heights(&studio, "scene.toml --set lakes=[{at=[0,0]}]");
        let rim = (0..20).map(|east| new[128 * 257 + 128 + east]).fold(0.0, f64::max);
        assert!(rim - new[128 * 257 + 128] > 150.0, "{strength}: {rim}");
    }
}
