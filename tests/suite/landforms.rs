//! Ranges, glaciers and streams through the whole program: worlds, maps, exports and warnings.

use crate::levels::heights;
use crate::support::*;

fn range(more: &str) -> Studio {
    Studio::with_scene(&format!(
        "[terrain]\nsize = [321, 321]\ncell_size = 30\n\
         steps = [{{ kind = 'strata' }}, {{ kind = 'uplift', height = 1300 }}, {more}]"
    ))
}

#[test]
fn a_world_and_a_level_have_the_streams_and_the_tarns() {
    let studio = range("{ kind = 'glacier', snow_line = 300 }, { kind = 'streams' }");
    studio.succeed("convert scene.toml -o world.tarn");
    let [scene, world] = ["scene.toml", "world.tarn"].map(|input| {
        studio.succeed(&format!("export {input} --for unity -o level --force"));
        studio.succeed(&format!("convert {input} --map ice -o ice.tif"));
        let manifest = studio.json("level/manifest.json");
        let waters = ["rivers", "lakes"].map(|list| manifest[list].as_array().unwrap().clone());
        (waters, studio.bytes("ice.tif"), studio.png(&format!("{input} --size 160x90")))
    });
    assert!(scene == world);
    let [rivers, lakes] = scene.0;
    assert!(rivers.len() > 20 && lakes.len() > 2, "{} and {}", rivers.len(), lakes.len());
    assert!(studio.info("ice.tif")["max"].as_f64().unwrap() > 50.0);
}

#[test]
fn a_dry_bed_is_cut_and_holds_no_water() {
    let [wet, dry] =
        [0.0, 1e12].map(|area| range(&format!("{{ kind = 'streams', wet_catchment = {area:e} }}")));
    assert!(heights(&wet, "scene.toml") == heights(&dry, "scene.toml"));
    dry.succeed("export scene.toml --for unity -o level");
    assert!(dry.json("level/manifest.json")["rivers"].as_array().unwrap().is_empty());
}

#[test]
fn a_step_that_does_nothing_says_why() {
    for (step, cause) in [
        ("{ kind = 'glacier', snow_line = 9000 }", "`snow_line`"),
        ("{ kind = 'streams', catchment = 9e8 }", "`catchment`"),
        ("{ kind = 'talus', angle = 85 }", "no cliff"),
        ("{ kind = 'erode', base_level = 9000 }", "base level"),
    ] {
        let warnings = range(step).succeed("convert scene.toml -o out.r32").errors;
        assert!(warnings.contains("terrain.steps.2") && warnings.contains(cause), "{warnings}");
    }
    let warnings = range("{ kind = 'gullies' }").succeed("convert scene.toml -o out.r32").errors;
    assert!(!warnings.contains("terrain.steps"), "{warnings}");
}

#[test]
fn a_lake_keeps_its_sill_through_erosion_unless_it_says_otherwise() {
    let studio = Studio::with_scene(
        "terrain = { size = [193, 193], cell_size = 20, steps = [\
         { kind = 'volcano', radius = 1700, height = 600, crater = 0.25 }, { kind = 'erode' }] }\n\
         [[lakes]]\nat = [0, 0]",
    );
    let [kept, breached] = [true, false].map(|keeps_sill| {
        let scene = format!("scene.toml --set lakes.0.keeps_sill={keeps_sill}");
        studio.succeed(&format!("export {scene} --for unity -o level --force"));
        let floor = studio.info(&format!("{scene} --at 96,96"))["samples"][0].as_f64().unwrap();
        studio.json("level/manifest.json")["lakes"][0]["level"].as_f64().unwrap_or(floor) - floor
    });
    assert!(kept > 50.0 && breached < 2.0, "{kept} and {breached} m deep");
}
