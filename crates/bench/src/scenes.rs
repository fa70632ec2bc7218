//! What the built-in scenes cost, and what many lights add.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::clock::Cost;
use crate::table::{describe, duration, print_table, times};
use crate::{process, program};

const QUALITIES: [&str; 3] = ["low", "medium", "high"];
/// Spreads the frames round the target, so that nothing is left over from the one before.
const ALL_ROUND: [&str; 2] = ["--turntable", "600"];
/// All of its lights are in view, and cast shadows.
const LIGHTS: &str = r#"
terrain = { size = [513, 513], steps = [{ kind = "noise", amplitude = 10.0 }] }
material = { kind = "flat" }
sky = { kind = "color" }
camera = { eye = [0, 160, 260], target = [0, 0, 20] }
fireflies = [{ count = 16, swarms = 4096, ring = [0, 170], range = 5.0, radius = 0.1, shadows = true }]
"#;

pub fn report(runs: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    built_in(runs, scratch.path())?;
    lights(scratch.path())
}

fn built_in(runs: usize, scratch: &Path) -> Result<()> {
    let mut lines = Vec::new();
    for scene in ["lake", "island", "alps", "forest", "tarn", "canyon", "fjord", "desert"] {
        eprintln!("drawing `{scene}`");
        let render = || program::render(scene, scratch);
        let picture = process::time_warm(&mut render()?, runs)?;
        let cold = process::time_cold(&mut render()?, 1)?;
        let frame = |quality| {
            anyhow::Ok(duration(program::frame(render()?.args(ALL_ROUND), quality, scratch)?.wall))
        };
        let [low, medium, high] = QUALITIES.map(frame);
        lines.push([scene.into(), describe(picture), duration(cold.wall), low?, medium?, high?]);
    }
    let titles = [
        "Scene at 1280×720",
        "Whole process",
        "On a first run",
        "A `low` frame",
        "`medium`",
        "`high`",
    ];
    print_table(titles, &lines);
    Ok(())
}

fn lights(scratch: &Path) -> Result<()> {
    let (scene, mut lines) = (scratch.join("lights.toml"), Vec::new());
    fs::write(&scene, LIGHTS)?;
    for quality in QUALITIES {
        let frame = |count: u32| -> Result<Cost> {
            let mut command = program::render(&scene, scratch)?;
            command.args(["--set", &format!("fireflies.0.count={count}")]);
            program::frame(&mut command, quality, scratch)
        };
        let (few, many) = (frame(16)?.wall, frame(4096)?.wall);
        lines.push([format!("`{quality}`"), duration(few), duration(many), times(many, few)]);
    }
    print_table(["A frame", "16 lights", "4,096 lights", "Ratio"], &lines);
    Ok(())
}
