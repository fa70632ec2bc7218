//! The jobs of a map maker, each as a whole process.

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;
use tarnfall_terrain::glam::DVec2;

use crate::land::ridges;
use crate::table::{describe, duration, print_table, times};
use crate::{process, program};

/// The tile's south-west corner, as its name says.
const CORNER: DVec2 = DVec2::new(8.0, 46.0);
const TILE: &str = "N46E008.hgt";

/// The work, its command, its output and its flags. The first of each command is the bare one.
const JOBS: [[&str; 4]; 21] = [
    ["A bare picture", "render", "a.png", ""],
    ["A walk, with a title", "render", "a.png", "--overlay walk.json --title Walk"],
    ["A track of 100,000 vertices", "render", "a.png", "--overlay long.json"],
    ["A polygon of 100,000", "render", "a.png", "--overlay wiggly.json"],
    ["200 labels", "render", "a.png", "--overlay peaks.json"],
    ["10,000 labels", "render", "a.png", "--overlay crowd.json"],
    ["A walk with its profile", "render", "a.png", "--overlay walk.json --profile"],
    ["Slopes in classes", "render", "a.png", "--data slope"],
    [
        "A park on white paper",
        "render",
        "a.png",
        "--clip park.json --background white --title Park",
    ],
    [
        "A 3600 × 540 panorama",
        "render",
        "a.png",
        "--stand 46.5,8.5 --summit=3000 --panorama --size 3600x540 --overlay peaks.json",
    ],
    ["30 frames of a 640 × 360 turntable", "render", "a.mp4", "--turntable 1 --size 640x360"],
    ["A bare sheet map, 2,402 high", "map", "a.png", ""],
    [
        "Swiss, with contours and a title",
        "map",
        "a.png",
        "--style swiss --contours auto --title Sheet",
    ],
    ["With the track of 100,000", "map", "a.png", "--overlay long.json"],
    ["With 10,000 labels", "map", "a.png", "--overlay crowd.json"],
    ["With a raster's values", "map", "a.png", "--data N46E008.hgt"],
    ["With hours of sun", "map", "a.png", "--data sun"],
    ["With a flood", "map", "a.png", "--water-level 1900 --flood 2000"],
    ["With contours, as an A3 PDF", "map", "a.pdf", "--contours auto --paper A3 --title Sheet"],
    ["As a GeoTIFF in UTM", "map", "a.tif", "--crs EPSG:32632"],
    ["A clipped 3D print", "convert", "a.stl", "--clip park.json --print-width 150"],
];

pub fn report(runs: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let heights = ridges(1201)?
        .into_heights()
        .into_iter()
        .flat_map(|into_height| ((into_height + 2000.0) as i16).to_be_bytes());
    fs::write(scratch.path().join(TILE), Vec::from_iter(heights))?;
    let peak = |(index, at)| json!({ "type": "Feature", "properties": { "name": format!("Peak {index}") }, "geometry": { "type": "Point", "coordinates": at } });
    for (name, contents) in [
        ("walk.json", json!({ "type": "LineString", "coordinates": loop_of(1000) })),
        ("long.json", json!({ "type": "LineString", "coordinates": loop_of(100_000) })),
        ("park.json", json!({ "type": "Polygon", "coordinates": [loop_of(1000)] })),
        ("wiggly.json", json!({ "type": "Polygon", "coordinates": [loop_of(100_000)] })),
        (
            "peaks.json",
            json!({ "type": "FeatureCollection", "features": Vec::from_iter(loop_of(200).into_iter().enumerate().map(peak)) }),
        ),
        (
            "crowd.json",
            json!({ "type": "FeatureCollection", "features": Vec::from_iter((0..10_000).map(scattered).enumerate().map(peak)) }),
        ),
    ] {
        fs::write(scratch.path().join(name), contents.to_string())?;
    }
    let mut lines = Vec::new();
    for jobs in JOBS.chunk_by(|a, b| a[1] == b[1]) {
        let mut bare = None;
        for [work, verb, output, flags] in jobs {
            let mut command = program::tarnfall(verb, TILE, output.as_ref())?;
            let cost = process::time_warm(
                command.current_dir(&scratch).args(flags.split_whitespace()),
                runs,
            )?;
            let bare = *bare.get_or_insert(cost.wall);
            lines.push([
                (*work).into(),
                describe(cost),
                times(cost.wall, bare),
                duration(cost.wall.saturating_sub(bare)),
            ]);
        }
    }
    print_table(
        ["On an SRTM tile of 1201²", "Whole process", "Against the bare one", "More than it"],
        &lines,
    );
    viewsheds(scratch.path(), runs)?;
    sites(scratch.path(), runs)
}

fn gdal(scratch: &Path, program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(scratch).arg("-q").args(arguments.split_whitespace());
    command
}

/// Beside `gdal2tiles`, which is given the finished picture and makes only the tiles of colour.
fn sites(scratch: &Path, runs: usize) -> Result<()> {
    let cores = std::thread::available_parallelism()?;
    let mut lines = Vec::new();
    for (side, zoom) in [(1201, 11), (4801, 13)] {
        let warp = format!("-overwrite -r cubic -ot Float32 -ts {side} {side} {TILE} dem.tif");
        process::output_of(&mut gdal(scratch, "gdalwarp", &warp))?;
        let mut command = program::tarnfall("map", "dem.tif", "lit.tif".as_ref())?;
        process::output_of(
            command.current_dir(scratch).args(["--size", &format!("{side}x{side}")]),
        )?;
        let mut command = program::tarnfall("export", "dem.tif", format!("site{side}").as_ref())?;
        let own = process::time_warm(command.current_dir(scratch).args(["--for", "web"]), runs)?;
        let tiles = format!("--xyz -w none -z 0-{zoom} --processes={cores} lit.tif tiles{side}");
        let theirs = process::time_warm(&mut gdal(scratch, "gdal2tiles.py", &tiles), runs)?;
        lines.push([
            format!("{side}²"),
            describe(own),
            describe(theirs),
            times(theirs.wall, own.wall),
        ]);
    }
    print_table(["A site", "Tarnfall", "gdal2tiles", "Faster by"], &lines);
    Ok(())
}

/// Beside `gdal_viewshed`, on the tile in UTM at two spacings.
fn viewsheds(scratch: &Path, runs: usize) -> Result<()> {
    let mut lines = Vec::new();
    for side in [1001, 8001] {
        let frame =
            format!("-t_srs EPSG:32632 -te 426000 5114000 496000 5184000 -ts {side} {side}");
        let warp = format!("-overwrite -r cubic -ot Float32 -co TILED=YES {frame} {TILE} dem.tif");
        process::output_of(&mut gdal(scratch, "gdalwarp", &warp))?;
        let mut command = program::tarnfall("convert", "dem.tif", "own.tif".as_ref())?;
        command.current_dir(scratch).args(["--map", "viewshed", "--from", "46.5,8.5,100"]);
        let own = process::time_warm(&mut command, runs)?;
        let from = "-ox 461633 -oy 5149724 -oz 100 -cc 0.87 dem.tif theirs.tif";
        let theirs = process::time_warm(&mut gdal(scratch, "gdal_viewshed", from), runs)?;
        lines.push([
            format!("{side}²"),
            describe(own),
            describe(theirs),
            times(theirs.wall, own.wall),
        ]);
    }
    print_table(["A viewshed", "Tarnfall", "gdal_viewshed", "Faster by"], &lines);
    Ok(())
}

/// Evenly over the tile, by Roberts' sequence.
fn scattered(index: u32) -> [f64; 2] {
    (CORNER + (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(index)).fract()).to_array()
}

/// Longitudes and latitudes round the tile's middle, wavering at every scale.
fn loop_of(count: u32) -> Vec<[f64; 2]> {
    let point = |index: u32| {
        let angle = TAU * f64::from(index) / f64::from(count);
        let waver: f64 = [7.0_f64, 41.0, 293.0, 2111.0]
            .iter()
            .map(|rate| 0.4 * (rate * angle).sin() / rate)
            .sum();
        (CORNER + 0.5 + DVec2::from_angle(angle) * (0.35 + waver)).to_array()
    };
    (0..count).map(point).collect()
}
