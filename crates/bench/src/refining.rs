//! What refining costs: to write, and to look at from the ground.

use std::fs;

use anyhow::Result;

use crate::clock::Cost;
use crate::process::watch;
use crate::program;
use crate::table::{describe, duration, print_table, times};

/// A range with the samples of an SRTM tile.
const LAND: &str =
    "terrain = { size = [1201, 1201], cell_size = 80, steps = [{ kind = 'uplift' }] }";

pub fn report() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    let [scene, dem, part] = ["range.toml", "range.tif", "part.tif"].map(|name| scratch.join(name));
    fs::write(&scene, LAND)?;
    watch(&mut program::tarnfall("convert", &scene, &dem)?)?;

    let mut lines = Vec::new();
    for side in [513, 257] {
        watch(
            program::tarnfall("convert", &dem, &part)?
                .args(["--resample", &format!("{side}x{side}")]),
        )?;
        let mut command = program::tarnfall("convert", &part, &scratch.join("fine.r32"))?;
        let cost = watch(command.args(["--refine", &(96_000.0 / 4096.0).to_string()]))?;
        lines.push([format!("From {side}²"), describe(cost)]);
    }
    print_table(["To 4097² samples", "Whole process"], &lines);

    let view = |flags: &[&str]| -> Result<[Cost; 2]> {
        let command = || {
            let mut command = program::render(&dem, scratch)?;
            command.args(["--stand-at", "9000,-7000,15"]).args(flags);
            anyhow::Ok(command)
        };
        // The driver keeps the shaders that this compiles.
        watch(&mut command()?)?;
        Ok([watch(&mut command()?)?, program::frame(&mut command()?, "medium", scratch)?])
    };
    let (coarse, mut lines) = (view(&[])?, Vec::new());
    for (name, flags) in
        [("As it is", &[][..]), ("At 4 m", &["--refine"]), ("At 1 m", &["--refine", "1"])]
    {
        let [picture, frame] = if flags.is_empty() { coarse } else { view(flags)? };
        let ratios = [times(picture.wall, coarse[0].wall), times(frame.wall, coarse[1].wall)];
        let [picture_ratio, frame_ratio] = ratios;
        lines.push([
            name.into(),
            describe(picture),
            picture_ratio,
            duration(frame.wall),
            frame_ratio,
        ]);
    }
    print_table(
        ["From the ground", "A first picture", "Ratio", "A `medium` frame", "Ratio"],
        &lines,
    );
    Ok(())
}
