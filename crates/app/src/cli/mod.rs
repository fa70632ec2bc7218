//! The command line.

mod examples;
mod values;

use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use glam::{DVec2, DVec3, UVec2};
use tarnfall_gpu::{DeviceOptions, Extent};

use crate::scene::schema::{EncodingKey, EndianKey, HeightUnit, NoData, Quality, RawTypeKey};
use crate::scene::{Opening, Override};

/// A mistake on the command line that shows only once the input is known.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// Fly through landscapes, shape them and photograph them.
#[derive(Parser)]
#[command(name = "tarnfall", version, args_conflicts_with_subcommands = true, after_help = examples::GENERAL)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: ViewArguments,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open a window (the default)
    View(ViewArguments),
    /// Write a picture or a sequence; needs no display
    #[command(after_help = examples::RENDER)]
    Render(RenderArguments),
    /// Describe a terrain; needs no Vulkan
    #[command(after_help = examples::INFO)]
    Info(InfoArguments),
    /// Write heights, a derived map, a mesh, a world or Ogre pages; needs no Vulkan
    #[command(after_help = examples::CONVERT)]
    Convert(ConvertArguments),
    /// Print a script that completes commands and flags in your shell
    Completions { shell: Shell },
}

pub fn print_completions(shell: Shell) -> anyhow::Result<()> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tarnfall", &mut script);
    Ok(std::io::Write::write_all(&mut std::io::stdout(), &script)?)
}

pub fn parse() -> Command {
    let cli = Cli::parse();
    cli.command.unwrap_or(Command::View(cli.view))
}

#[derive(Args, Clone, Default)]
pub struct InputArguments {
    /// `lake` (the default), `island`, `alps`, `new`, a scene .toml, a height file, an Ogre page, a folder of tiles or pages, or a .tarn world
    pub input: Option<PathBuf>,
    /// Metres between samples
    #[arg(long, value_name = "X[,Z]", value_parser = values::cell_size, allow_hyphen_values = true, help_heading = "Input")]
    pub cell_size: Option<DVec2>,
    /// Metres of height for each stored unit
    #[arg(long, value_name = "SCALE", value_parser = values::number, allow_hyphen_values = true, help_heading = "Input")]
    pub height_scale: Option<f64>,
    /// Metres added to every height
    #[arg(long, value_name = "METRES", value_parser = values::number, allow_hyphen_values = true, help_heading = "Input")]
    pub height_offset: Option<f64>,
    /// The unit of the stored heights
    #[arg(long, value_name = "UNIT", ignore_case = true, help_heading = "Input")]
    pub height_unit: Option<HeightUnit>,
    /// How a colour image holds heights
    #[arg(long, ignore_case = true, help_heading = "Input")]
    pub encoding: Option<EncodingKey>,
    /// Columns and rows of a headerless file
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Input")]
    pub raw_size: Option<UVec2>,
    /// The samples of a headerless file
    #[arg(long, value_name = "TYPE", ignore_case = true, help_heading = "Input")]
    pub raw_type: Option<RawTypeKey>,
    /// The byte order of a headerless file
    #[arg(long, value_name = "ORDER", ignore_case = true, help_heading = "Input")]
    pub raw_endian: Option<EndianKey>,
    /// What becomes of samples with no data
    #[arg(long, value_name = "MODE", ignore_case = true, help_heading = "Input")]
    pub nodata: Option<NoData>,
    /// Smooth the steps of an 8-bit heightmap, by at most half a step
    #[arg(long, help_heading = "Input")]
    pub smooth_terraces: bool,
    /// Drape an image over the terrain
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub color_map: Option<PathBuf>,
    /// The file's first row is the south edge
    #[arg(long, help_heading = "Input")]
    pub flip_rows: bool,
    /// Flood the land up to this height
    #[arg(long, value_name = "METRES", value_parser = values::number, allow_hyphen_values = true, help_heading = "Input")]
    pub water_level: Option<f64>,
    /// Set any scene key, such as water.reflection=cube or lights.0.range=80
    #[arg(long = "set", value_name = "KEY=VALUE", help_heading = "Input")]
    pub overrides: Vec<Override>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Picture")]
pub struct PictureArguments {
    /// Pixels, up to 16384x16384
    #[arg(long, value_name = "WxH", default_value = PictureArguments::USUAL_SIZE, value_parser = values::picture_size)]
    pub size: Extent,
    /// Where the camera is, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub eye: Option<DVec3>,
    /// Where the camera looks, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub target: Option<DVec3>,
    /// Vertical field of view
    #[arg(long, value_name = "DEGREES", value_parser = values::within(0.01, 179.0), allow_hyphen_values = true)]
    pub fov: Option<f64>,
    /// The most that terrain may be off; beats the quality preset
    #[arg(long, value_name = "PIXELS", value_parser = values::within(0.0, 1e6), allow_hyphen_values = true)]
    pub pixel_error: Option<f64>,
    /// The scene's clock
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = values::number, allow_hyphen_values = true)]
    pub time: f64,
    /// A preset for whatever the scene leaves open
    #[arg(long, ignore_case = true)]
    pub quality: Option<Quality>,
    /// The most memory for terrain tiles and their maps
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    pub memory_budget: Option<u32>,
    /// Part of the name of the Vulkan device to use
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
    /// Fail on any message from the Vulkan validation layer
    #[arg(long, env = "TARNFALL_VALIDATE", value_parser = clap::builder::FalseyValueParser::new())]
    pub validate: bool,
}

impl PictureArguments {
    const USUAL_SIZE: &str = "1280x720";

    pub fn has_usual_size(&self) -> bool {
        values::picture_size(Self::USUAL_SIZE) == Ok(self.size)
    }

    pub fn memory_bytes(&self) -> Option<u64> {
        self.memory_budget.map(|mebibytes| u64::from(mebibytes) << 20)
    }

    /// A quarter of the budget is for the heights of a paged terrain, and the rest for the device.
    pub fn opening(&self, is_for_editing: bool) -> Opening {
        let tile_cache =
            self.memory_bytes().map_or(Opening::default().tile_cache, |bytes| bytes / 4);
        Opening { is_for_editing, tile_cache }
    }

    pub fn device_options(&self) -> DeviceOptions {
        let mut options = DeviceOptions::default();
        options.name.clone_from(&self.device);
        options.validation = self.validate;
        options
    }
}

#[derive(Args)]
pub struct ViewArguments {
    #[command(flatten)]
    pub input: InputArguments,
    #[command(flatten)]
    pub picture: PictureArguments,
}

#[derive(Args)]
pub struct RenderArguments {
    /// A .png or .exr; with %04d in its name, every frame is kept
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// What to show
    #[arg(long, default_value = "color", ignore_case = true)]
    pub aov: Aov,
    /// How many frames to render
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: u32,
    /// Frames in one second of the scene's clock
    #[arg(long, default_value = "30", value_parser = values::within(1e-6, 1e6), allow_hyphen_values = true)]
    pub fps: f64,
    /// Write frame and pass times as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputArguments,
    #[command(flatten)]
    pub picture: PictureArguments,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Aov {
    Color,
    Albedo,
    Normal,
    Depth,
}

#[derive(Args)]
pub struct ConvertArguments {
    /// Heights as .png, .r16, .r32, .exr or .tif; a mesh as .obj, .glb or .stl; a .tarn world; an Ogre .dat
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub mesh: MeshArguments,
    /// Write a derived map instead, as .png or .exr
    #[arg(long, value_name = "KIND", ignore_case = true, conflicts_with_all = ["max_error", "max_triangles", "solid"])]
    pub map: Option<MapKind>,
    #[command(flatten)]
    pub input: InputArguments,
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct MeshArguments {
    /// Use as few triangles as keep every sample within this
    #[arg(long, value_name = "METRES", value_parser = values::within(0.0, 1e12), allow_hyphen_values = true)]
    pub max_error: Option<f64>,
    /// Fit as well as this many triangles can
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    pub max_triangles: Option<u32>,
    /// Add walls and a floor, watertight for printing
    #[arg(long)]
    pub solid: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MapKind {
    /// Unit normals in world axes
    Normal,
    /// The share of the sun that arrives
    Light,
    /// The share of the sky that is open
    #[value(alias = "ao")]
    Occlusion,
    /// The material's colour from afar
    Composite,
    /// Square metres that drain through each sample
    Flow,
    /// Metres of sediment that erosion laid
    Sediment,
    /// Metres of rubble that erosion left below cliffs
    Scree,
}

#[derive(Args)]
pub struct InfoArguments {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also print the height of this sample; row 0 is north
    #[arg(long, value_name = "COL,ROW", value_parser = values::sample, allow_hyphen_values = true)]
    pub at: Vec<UVec2>,
    #[command(flatten)]
    pub input: InputArguments,
}
