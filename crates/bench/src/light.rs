//! The light on eroded mountains, beside a path tracer's.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use tarnfall_terrain::glam::Vec3;

use crate::process::{output_of, time_warm};
use crate::program::tarnfall;
use crate::table::{duration, percent, print_table, times};
use crate::traced::{Traced, blocks, read_exr};

const SIDE: usize = 320;
/// Pixels a side that are averaged before comparing, which takes out the tracer's noise.
const BLOCK: usize = 4;
const CELL: f64 = 20.0;
const GROUND: &str = r#"
[terrain]
size = [257, 257]
cell_size = 20.0
edge = "none"
steps = [
    { kind = "noise", style = "ridged", seed = 7, amplitude = 1100.0, wavelength = 2300.0 },
    { kind = "erode" },
]
"#;
const GREY: [[f32; 3]; 2] = [[0.6; 3]; 2];
/// Red valleys under pale blue peaks.
const COLORED: [[f32; 3]; 2] = [[0.8, 0.15, 0.05], [0.3, 0.6, 0.9]];

struct Case {
    name: &'static str,
    /// At the lowest ground and the highest.
    albedos: [[f32; 3]; 2],
    sky: f32,
    sun: f32,
    elevation: f64,
}

const CASES: [Case; 4] = [
    Case { name: "Overcast", albedos: GREY, sky: 1.0, sun: 0.0, elevation: 25.0 },
    Case { name: "Sun at 25°", albedos: GREY, sky: 0.15, sun: 3.0, elevation: 25.0 },
    Case { name: "Sun at 7°", albedos: GREY, sky: 0.1, sun: 3.0, elevation: 7.0 },
    Case {
        name: "Coloured ground, sun at 15°",
        albedos: COLORED,
        sky: 0.1,
        sun: 3.0,
        elevation: 15.0,
    },
];

pub fn report(python: &Path, runs: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [scene, heights, ours] =
        ["scene.toml", "heights.r32", "ours.exr"].map(|name| scratch.path().join(name));
    fs::write(&scene, GROUND)?;
    output_of(&mut tarnfall("convert", &scene, &heights)?)?;
    let (eye, target, fov, azimuth) = ([600.0, 5600.0, 2200.0], [0.0, 400.0, 0.0], 28.0, 250.0);
    let mut lines = Vec::new();
    for Case { name, albedos, sky, sun, elevation } in CASES {
        eprintln!("tracing `{name}`");
        let text = format!(
            "terrain = {{ source = 'heights.r32', cell_size = {CELL}, height_scale = 1, edge = 'none' }}
            material = {{ ramp = {albedos:?} }}
            sky = {{ color = {:?} }}
            sun = {{ azimuth = {azimuth}, elevation = {elevation}, intensity = {sun}, color = [1, 1, 1] }}
            camera = {{ eye = {eye:?}, target = {target:?}, fov = {fov} }}",
            [sky; 3]
        );
        fs::write(&scene, text)?;
        let mut render = tarnfall("render", &scene, &ours)?;
        let own = time_warm(render.args(["--size", &format!("{SIDE}x{SIDE}")]), runs)?.wall;

        let job = json!({
            "heights": heights, "cell": CELL, "albedos": albedos, "sky": sky, "sun": sun,
            "azimuth": azimuth, "elevation": elevation, "eye": eye, "target": target, "fov": fov,
            "side": SIDE,
        });
        let Traced { pixels: truth, wall: peer, .. } =
            Traced::by(python, include_str!("peers/path_tracer.py"), job)?;
        let [error, shade] = compare(&read_exr(&ours)?, &truth).map(percent);
        lines.push([name.into(), error, shade, duration(own), duration(peer), times(peer, own)]);
    }
    print_table(
        ["Light", "Error", "Light in the shade", "Tarnfall", "Mitsuba", "Speed ratio"],
        &lines,
    );
    Ok(())
}

/// The mean difference over the mean, and our share of the true light in the darkest quarter.
fn compare(ours: &[Vec3], truth: &[Vec3]) -> [f32; 2] {
    let mut pairs = Vec::from_iter(blocks(ours, BLOCK).into_iter().zip(blocks(truth, BLOCK)));
    pairs.sort_by(|a, b| a.1.element_sum().total_cmp(&b.1.element_sum()));
    let over_truth = |pairs: &[(Vec3, Vec3)], value: fn(&(Vec3, Vec3)) -> Vec3| {
        pairs.iter().map(value).sum::<Vec3>().element_sum()
            / pairs.iter().map(|pair| pair.1).sum::<Vec3>().element_sum()
    };
    [
        over_truth(&pairs, |(ours, truth)| (ours - truth).abs()),
        over_truth(&pairs[..pairs.len() / 4], |pair| pair.0),
    ]
}
