//! What weather adds to a frame, and one cloud's light beside a path tracer's.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use tarnfall_landscape::bake::Billows;
use tarnfall_terrain::glam::Vec3;

use crate::process::time_warm;
use crate::program;
use crate::table::{duration, percent, print_table, times};
use crate::traced::{Traced, blocks, read_exr};

/// Pixels a side of the cloud's picture, and of the blocks that are compared.
const SIDE: usize = 64;
const BLOCK: usize = 8;
/// Metres.
const SIZE: f64 = 1000.0;
const ALTITUDE: f64 = 2000.0;
const THICKNESS: f64 = 600.0;
const COVER: f64 = 0.12;
const FOV: f64 = 24.0;

struct Case {
    name: &'static str,
    /// Of the clouds. The shader's weights were fitted to none of these.
    seed: u32,
    /// The azimuth and elevation of the sun and of the eye, in degrees.
    sun: [f64; 2],
    from: [f64; 2],
}

const CASES: [Case; 4] = [
    Case { name: "Sun behind the eye", seed: 11, sun: [170.0, 35.0], from: [190.0, 10.0] },
    Case { name: "Sun from the side", seed: 12, sun: [100.0, 25.0], from: [190.0, 0.0] },
    Case { name: "Against the sun", seed: 13, sun: [20.0, 25.0], from: [170.0, -5.0] },
    Case { name: "From below", seed: 14, sun: [250.0, 50.0], from: [150.0, -30.0] },
];

pub fn report_frames() -> Result<()> {
    let (scratch, mut lines) = (tempfile::tempdir()?, Vec::new());
    for (scene, quality) in
        ["alps", "island"].into_iter().flat_map(|scene| [(scene, "medium"), (scene, "high")])
    {
        let frame = |kind: &str| {
            let mut command = program::render(scene, scratch.path())?;
            let frame = program::frame(command.args(["--weather", kind]), quality, scratch.path());
            anyhow::Ok(frame?.wall)
        };
        let clear = frame("clear")?;
        let beside_clear = |kind: &str| {
            let own = frame(kind)?;
            anyhow::Ok(format!("{}, {}", duration(own), times(own, clear)))
        };
        let [fair, fog, storm] = ["fair", "fog", "storm"].map(beside_clear);
        lines.push([format!("`{scene}`, `{quality}`"), duration(clear), fair?, fog?, storm?]);
    }
    print_table(["A frame", "Clear", "Fair", "Fog", "Storm"], &lines);
    Ok(())
}

pub fn report_cloud(python: &Path, runs: usize) -> Result<()> {
    let (scratch, mut lines) = (tempfile::tempdir()?, Vec::new());
    let [scene, billows, ours] =
        ["scene.toml", "billows.u8", "ours.exr"].map(|name| scratch.path().join(name));
    fs::write(&billows, Billows::get().texels())?;
    for Case { name, seed, sun, from } in CASES {
        eprintln!("tracing `{name}`");
        let job = json!({
            "seed": seed, "cover": COVER, "size": SIZE, "thickness": THICKNESS, "altitude": ALTITUDE,
            "extinction": 60.0 / SIZE, "billows": billows, "billow_side": Billows::SIDE,
            "fov": FOV, "side": SIDE, "sun": sun, "from": from,
        });
        let traced = Traced::by(python, include_str!("peers/cloud_tracer.py"), job)?;
        let ([azimuth, elevation], figures) = (sun, &traced.figures);
        let text = format!(
            "terrain = {{ size = [2, 2], height_offset = -9000, edge = 'none' }}
            material = {{ kind = 'flat', color = [0, 0, 0] }}
            air.density = 0
            sun = {{ azimuth = {azimuth}, elevation = {elevation}, intensity = 1, color = [1, 1, 1] }}
            camera = {{ eye = {}, target = {}, fov = {FOV} }}
            render.weather_scale = 1
            sky.color = [0, 0, 0]
            [sky.clouds]
            seed = {seed}
            cover = {COVER}
            size = {SIZE}
            thickness = {THICKNESS}
            altitude = {ALTITUDE}
            cirrus = 0",
            figures["eye"], figures["target"]
        );
        fs::write(&scene, text)?;
        let mut render = program::tarnfall("render", &scene, &ours)?;
        let own = time_warm(render.args(["--size", &format!("{SIDE}x{SIDE}")]), runs)?.wall;
        let [total, error] = compare(&read_exr(&ours)?, &traced.pixels).map(percent);
        let peer = traced.wall;
        lines.push([name.into(), total, error, duration(own), duration(peer), times(peer, own)]);
    }
    print_table(["Cloud", "Its light", "Error", "Tarnfall", "Mitsuba", "Speed ratio"], &lines);
    Ok(())
}

/// Our share of the true light, and the mean difference of a block over the mean. `truth` is black beside its cloud.
fn compare(ours: &[Vec3], truth: &[Vec3]) -> [f32; 2] {
    let on_cloud = |(ours, truth): (&Vec3, &Vec3)| ours * f32::from(*truth != Vec3::ZERO);
    let ours = &Vec::from_iter(ours.iter().zip(truth).map(on_cloud));
    let total = |pixels: &[Vec3]| pixels.iter().sum::<Vec3>().element_sum();
    let pairs = blocks(ours, BLOCK).into_iter().zip(blocks(truth, BLOCK));
    let differences = Vec::from_iter(pairs.map(|(ours, truth)| (ours - truth).abs()));
    [total(ours) / total(truth), total(&differences) / total(truth)]
}
