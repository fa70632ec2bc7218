//! What a forest adds to a frame.

use std::fs;

use anyhow::Result;

use crate::program;
use crate::table::{duration, print_table, times};

/// Gentle land of 20 km, seen from eye height 40 m south of where the forest begins.
const LAND: &str = r#"
terrain = { size = [1281, 1281], cell_size = 16.0, steps = [{ kind = "noise", amplitude = 25.0, wavelength = 1500.0 }] }
material = { tree_line = 2000.0, snow_line = 3000.0 }
"#;
/// Metres from the terrain's middle to the forest's south edge.
const EDGE: f64 = 9500.0;
/// To a hectare.
const DENSITY: f64 = 300.0;

pub fn report() -> Result<()> {
    let (scratch, mut lines) = (tempfile::tempdir()?, Vec::new());
    let scene = scratch.path().join("forest.toml");
    // At a run, so that the maps of shadows have to follow.
    for (camera, metres) in [("Still", 0.0), ("At 5 m/s", 5.0)] {
        let frame = |trees: f64| {
            fs::write(&scene, text(trees, metres))?;
            let mut command = program::render(&scene, scratch.path())?;
            anyhow::Ok(program::frame(&mut command, "medium", scratch.path())?.wall)
        };
        let (bare, million, more) = (frame(0.0)?, frame(1e6)?, frame(1e7)?);
        let [one, ten] = [times(million, bare), times(more, million)];
        lines.push([camera.into(), duration(bare), duration(million), one, duration(more), ten]);
    }
    print_table(
        ["A `medium` frame", "Bare", "A million trees", "Ratio", "Ten million", "Ratio"],
        &lines,
    );
    Ok(())
}

pub fn text(trees: f64, metres_a_second: f64) -> String {
    let side = (trees / DENSITY * 1e4).sqrt();
    let (half, north, eye) = (side / 2.0, EDGE - side, EDGE + 40.0);
    let forest = format!(
        "scatter = [{{ model = \"conifer\", density = {DENSITY}, mask.polygon.points = \
         [[-{half}, {EDGE}], [{half}, {EDGE}], [{half}, {north}], [-{half}, {north}]] }}]"
    );
    let waypoint = |time: f64| {
        let x = time * metres_a_second;
        format!("{{ time = {time}, eye = [{x}, 1.7, {eye}], target = [{x}, 8, {EDGE}] }}")
    };
    let level = format!(
        "{{ kind = \"carve\", radius = 300.0, points = [[-90, 0, {eye}], [-30, 0, {eye}], [30, 0, {eye}], [90, 0, {eye}]] }}"
    );
    let land = LAND.replace("}] }", &format!("}}, {level}] }}"));
    let (start, end) = (waypoint(-1.0), waypoint(1.0));
    format!("{land}camera.path = [{start}, {end}]\n{}", if trees > 0.0 { &forest } else { "" })
}
