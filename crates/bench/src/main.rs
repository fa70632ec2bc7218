//! `cargo xtask bench`: times Tarnfall and its peers on the same work, and prints Markdown tables.

mod clock;
mod editing;
mod features;
mod forest;
mod host;
mod jobs;
mod lakes;
mod land;
mod landforms;
mod large;
mod lidar;
mod light;
mod maps;
mod notebook;
mod peers;
mod pictures;
mod process;
mod program;
mod publishing;
mod reading;
mod refining;
mod report;
mod rows;
mod scenes;
mod table;
mod traced;
mod weather;
mod window;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;

use land::Land;
use peers::Peers;
use rows::{ROWS, Row};

/// Samples on a side, at the size of the comparison with peers and at ten times the area.
const SIDES: [u32; 2] = [2049, 6481];

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench", about)]
struct Arguments {
    /// The rows to run; all of them by default
    #[arg(value_parser = ROWS.map(|row| row.name))]
    rows: Vec<String>,
    /// A program that drives Ogre Terrain; see docs/development.md
    #[arg(long, value_name = "PROGRAM")]
    ogre: Option<PathBuf>,
    /// A Python that may have pydelatin, Mitsuba, forge3d and Tarnfall
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// Compares each job with itself on ten times the work, and not with a peer
    #[arg(long, group = "table")]
    growth: bool,
    /// Times the built-in scenes and many lights, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    scenes: bool,
    /// Converts and draws a world of 16385² samples, which takes 2 GiB of disk, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    large: bool,
    /// Holds the light against Mitsuba's path tracer, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    light: bool,
    /// Times gridding a point cloud beside laspy, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    lidar: bool,
    /// Times a frame in each weather, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    weather: bool,
    /// Holds one cloud's light against Mitsuba's path tracer, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    cloud: bool,
    /// Times a frame with a million trees and with ten million, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    forest: bool,
    /// Times what the processor does for a frame, and a time-lapse, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    host: bool,
    /// Times refining a DEM, and a view from its ground, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    refining: bool,
    /// Times each job of a map maker, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    publishing: bool,
    /// Times a frame with one lake and with ten, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    lakes: bool,
    /// Times a dab of the brush and a range as the editor takes them, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    editing: bool,
    /// Counts the editor's frames in a window under Xvfb, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    window: bool,
    /// Times pictures of an array in Python beside forge3d's, and no rows
    #[arg(long, group = "table", conflicts_with = "rows")]
    notebook: bool,
    /// Runs of each job, of which the median counts
    #[arg(long, default_value_t = 5)]
    runs: usize,
}

fn main() -> Result<()> {
    let asked = Arguments::parse();
    let Arguments { rows: names, ogre, python, runs, .. } = &asked;
    ensure!(*runs > 0, "--runs must be 1 or more");
    let is_chosen = |row: &&Row| names.is_empty() || names.iter().any(|name| name == row.name);
    let rows: Vec<&Row> = ROWS.iter().filter(is_chosen).collect();
    let land = || Land::generate(SIDES[0], *runs);
    match asked {
        Arguments { scenes: true, .. } => scenes::report(*runs),
        Arguments { light: true, .. } => light::report(python, *runs),
        Arguments { lidar: true, .. } => lidar::report(python, *runs),
        Arguments { weather: true, .. } => weather::report_frames(),
        Arguments { cloud: true, .. } => weather::report_cloud(python, *runs),
        Arguments { forest: true, .. } => forest::report(),
        Arguments { host: true, .. } => host::report(),
        Arguments { refining: true, .. } => refining::report(),
        Arguments { publishing: true, .. } => publishing::report(*runs),
        Arguments { lakes: true, .. } => lakes::report(),
        Arguments { large: true, .. } => large::report(),
        Arguments { editing: true, .. } => editing::report(&land()?),
        Arguments { window: true, .. } => window::report(&land()?),
        Arguments { notebook: true, .. } => notebook::report(python, &land()?),
        Arguments { growth: true, .. } => {
            report::growth(&rows, &land()?, &Land::generate(SIDES[1], (*runs).min(3))?)?;
            if names.is_empty() { features::report((*runs).min(3)) } else { Ok(()) }
        }
        _ => report::against_peers(&rows, &land()?, &mut Peers::new(ogre.as_deref(), python)?),
    }
}
