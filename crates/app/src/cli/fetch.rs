//! The flags of `fetch`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use tarnfall_fetch::{FetchOptions, Place};

use super::values;

#[derive(Args)]
pub struct FetchArguments {
    /// LAT,LON, or WEST,SOUTH,EAST,NORTH, or a vector file such as a GPX track
    #[arg(allow_hyphen_values = true)]
    pub place: Place,
    /// The folder for the GeoTIFFs and scene.toml
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// From the middle to each side [default: 5 for a point]
    #[arg(long, value_name = "KM", value_parser = values::within(0.001, 250.0), allow_hyphen_values = true)]
    radius: Option<f64>,
    /// Take coarse ground for 150 km all round, and not 12
    #[arg(long)]
    horizon: bool,
    /// Take a satellite picture too, and drape it
    #[arg(long)]
    imagery: bool,
    /// Ask for URL/BUCKET/KEY in place of the sources' own addresses [env: TARNFALL_MIRROR]
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
    /// Refuse to download more than this [default: 500]
    #[arg(long, value_name = "MB", value_parser = values::within(0.0, 1e6), allow_hyphen_values = true)]
    max_download: Option<f64>,
    /// Ask again when a server is silent for this long [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = values::within(0.01, 3600.0), allow_hyphen_values = true)]
    timeout: Option<f64>,
    /// Replace files in the folder that differ from the new ones
    #[arg(long)]
    force: bool,
}

impl FetchArguments {
    pub fn options(&self) -> FetchOptions {
        let mut options = FetchOptions::default();
        options.radius = self.radius;
        options.horizon = self.horizon;
        options.imagery = self.imagery;
        options.mirror = self.mirror.clone().or(options.mirror);
        options.max_download =
            self.max_download.map_or(options.max_download, |mb| (mb * 1e6) as u64);
        options.timeout = self.timeout.map_or(options.timeout, Duration::from_secs_f64);
        options.force = self.force;
        options
    }
}
