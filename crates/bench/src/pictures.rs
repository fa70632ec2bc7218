//! Tarnfall's side of the rows that draw. They run the `tarnfall` built beside this program.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::clock::{Cost, time};
use crate::land::{CELL, Land};
use crate::process::{number, output_of};

/// The eye and target of each of Ogre's cameras.
const CAMERAS: [[&str; 2]; 3] =
    [["0,5000,9000", "0,500,0"], ["-4500,1500,4500", "0,700,0"], ["0,3000,500", "0,700,0"]];
pub const PIXEL_ERRORS: [f64; 2] = [1.0, 3.0];

fn render(land: &Land, heights: &Path, [eye, target]: [&str; 2]) -> Result<Command> {
    let name = format!("tarnfall{}", env::consts::EXE_SUFFIX);
    let mut command = Command::new(env::current_exe()?.with_file_name(name));
    command.arg("render").arg(heights).arg("-o").arg(land.scratch("picture.png"));
    command.args(["--cell-size", &CELL.to_string(), "--height-scale", "1", "--size", "1280x720"]);
    command.args(["--eye", eye, "--target", target, "--fov", "60"]);
    Ok(command)
}

/// At the default quality, once the driver has cached its shaders.
pub fn first_picture(land: &Land) -> Result<Cost> {
    let mut command = render(land, &land.write_from_north()?, CAMERAS[0])?;
    output_of(&mut command)?;
    let (cost, _) = time(land.runs, || (), |()| output_of(&mut command))?;
    Ok(Cost { cpu: None, ..cost })
}

pub fn frames(land: &Land) -> Result<Cost> {
    let (heights, stats) = (land.write_from_north()?, land.scratch("stats.json"));
    let (mut milliseconds, mut triangles) = (0.0, 0.0);
    for camera in CAMERAS {
        for error in PIXEL_ERRORS {
            let mut command = render(land, &heights, camera)?;
            command.args([
                "--quality",
                "low",
                "--frames",
                "8",
                "--pixel-error",
                &error.to_string(),
            ]);
            output_of(command.arg("--stats").arg(&stats))?;
            let figures = serde_json::from_slice(&fs::read(&stats)?)?;
            milliseconds += number(&figures, "frame_ms")?;
            triangles += number(&figures, "triangles")?;
        }
    }
    Ok(Cost { triangles: Some(triangles as u64), ..Cost::of_milliseconds(milliseconds)? })
}
