//! The flags of `export`.

use std::path::PathBuf;

use clap::Args;
use tarnfall_export::{Engine, EngineOptions, HeightRange};
use tarnfall_scene::LoadOptions;

use super::page::CaptionArguments;
use super::{InputArguments, values};

#[derive(Args)]
pub struct ExportArguments {
    /// What will import it
    #[arg(long = "for", value_name = "ENGINE", value_parser = values::choice::<Engine>(), ignore_case = true)]
    engine: Engine,
    /// The folder to write; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Cut it into tiles with this many heights on a side
    #[arg(long, value_name = "N")]
    tile_size: Option<u32>,
    /// Texels on the longer side of each tile's weights and maps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(16..=8192))]
    map_size: Option<u32>,
    /// The metres at stored 0 and 65535
    #[arg(long, value_name = "MIN,MAX", value_parser = values::height_range, allow_hyphen_values = true)]
    height_range: Option<HeightRange>,
    /// For glTF: use as few triangles as keep every sample within this
    #[arg(long, value_name = "METRES", value_parser = values::within(0.0, 1e12), allow_hyphen_values = true)]
    max_error: Option<f64>,
    /// For glTF: the most triangles of ground; a million by default
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    max_triangles: Option<u32>,
    /// The most memory for a world's tiles, and for tracing its flow
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory_budget: Option<u32>,
    /// Replace even files that no export wrote, or that were changed since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub input: InputArguments,
    #[command(flatten, next_help_heading = "For the web")]
    pub captions: CaptionArguments,
}

impl ExportArguments {
    pub fn options(&self) -> EngineOptions {
        let mut options = EngineOptions::new(self.engine);
        (options.tile_size, options.map_size) = (self.tile_size, self.map_size);
        (options.height_range, options.force) = (self.height_range, self.force);
        (options.mesh.max_error, options.mesh.max_triangles) = (self.max_error, self.max_triangles);
        options
    }

    pub fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.memory_budget = self.memory_budget.map(|mebibytes| u64::from(mebibytes) << 20);
        options
    }
}
