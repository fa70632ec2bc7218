//! Tarnfall's side of the rows that draw.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::clock::Cost;
use crate::land::{CELL, Land};
use crate::{process, program};

#[derive(Clone, Copy)]
pub struct Camera {
    pub name: &'static str,
    eye: [i32; 3],
    target: [i32; 3],
}

/// Those of Ogre's side.
pub const CAMERAS: [Camera; 3] = [
    Camera { name: "From afar", eye: [0, 5000, 9000], target: [0, 500, 0] },
    Camera { name: "From low down", eye: [-4500, 1500, 4500], target: [0, 700, 0] },
    Camera { name: "From above", eye: [0, 3000, 500], target: [0, 700, 0] },
];
/// Metres that the eye moves in a second, so that no frame is the one before.
const DRIFT: i32 = 20;
/// `low` turns to the composite map at 1.83 km, and Ogre at 4 km.
const AS_FAR_AS_OGRE: &str = "render.texture_distance=2.19";
pub const PIXEL_ERRORS: [f64; 2] = [1.0, 3.0];

/// Adds the flags that give the land's heights their scale, and show them through a camera.
pub fn look_from(command: &mut Command, Camera { eye, target, .. }: Camera) -> &mut Command {
    command.args(["--cell-size", &CELL.to_string(), "--height-scale", "1"]);
    let later = [eye[0] + DRIFT, eye[1], eye[2]];
    let path = format!("[{{time=0,eye={eye:?},target={target:?}}},{{time=1,eye={later:?}}}]");
    command.args(["--set", &format!("camera.path={path}"), "--fov", "60"])
}

fn render(land: &Land, heights: &Path, camera: Camera) -> Result<Command> {
    let mut command = program::render(heights, &land.scratch(""))?;
    look_from(&mut command, camera);
    Ok(command)
}

/// At the default quality, once the driver has cached its shaders.
pub fn first_picture(land: &Land) -> Result<Cost> {
    process::time_warm(&mut render(land, &land.write_from_north()?, CAMERAS[0])?, land.runs)
}

/// The same on a machine that has never drawn one.
pub fn very_first_picture(land: &Land) -> Result<Cost> {
    process::time_cold(&mut render(land, &land.write_from_north()?, CAMERAS[0])?, land.runs)
}

pub fn frames(land: &Land) -> Result<Cost> {
    six_frames(land, &[])
}

pub fn detailed_frames(land: &Land) -> Result<Cost> {
    six_frames(land, &[AS_FAR_AS_OGRE])
}

/// Without the two things that cost most and that Ogre does not draw.
pub fn plain_frames(land: &Land) -> Result<Cost> {
    six_frames(land, &[AS_FAR_AS_OGRE, "sky.clouds.cover=0", "terrain.edge='none'"])
}

fn six_frames(land: &Land, keys: &[&str]) -> Result<Cost> {
    let (heights, mut frames) = (land.write_from_north()?, Vec::new());
    for camera in CAMERAS {
        for error in PIXEL_ERRORS {
            let mut command = render(land, &heights, camera)?;
            command.args(["--pixel-error", &error.to_string()]);
            command.args(keys.iter().flat_map(|&key| ["--set", key]));
            frames.push(program::frame(&mut command, "low", &land.scratch(""))?);
        }
    }
    Ok(Cost {
        wall: frames.iter().map(|frame| frame.wall).sum(),
        triangles: frames.iter().map(|frame| frame.triangles).sum(),
        ..Cost::default()
    })
}
