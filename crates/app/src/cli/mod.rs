//! The command line.

mod data;
mod examples;
mod export;
mod fetch;
mod input;
mod overlays;
mod page;
mod picture;
mod values;

use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use glam::UVec2;
use tarnfall_export::{ExportOptions, HeightRange, MapKind};
use tarnfall_scene::Blueprint;
use tarnfall_scene::keys::{OverlayKeys, SceneKeys, Seconds};

pub use export::ExportArguments;
pub use fetch::FetchArguments;
pub use input::InputArguments;
pub use page::MapArguments;
use page::PageArguments;
pub use picture::PictureArguments;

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
    /// Write a picture, a panorama or a film; needs no display
    #[command(after_help = examples::RENDER)]
    Render(Box<RenderArguments>),
    /// Write a sheet map, north up; needs no Vulkan
    #[command(after_help = examples::MAP)]
    Map(MapArguments),
    /// Describe a terrain; needs no Vulkan
    #[command(after_help = examples::INFO)]
    Info(InfoArguments),
    /// Write heights, a derived map, a mesh, a world or Ogre pages; needs no Vulkan
    #[command(after_help = examples::CONVERT)]
    Convert(ConvertArguments),
    /// Write a level as one folder for Unreal, Unity, Godot or glTF; needs no Vulkan
    #[command(after_help = examples::EXPORT)]
    Export(ExportArguments),
    /// Download the heights and land cover of any place on Earth, with a scene file for them
    #[command(after_help = examples::FETCH)]
    Fetch(FetchArguments),
    /// Print the JSON Schema of scene files, for a text editor to complete and check them
    Schema,
    /// Print a script that completes commands and flags in your shell
    Completions { shell: Shell },
}

pub fn print_completions(shell: Shell) -> anyhow::Result<()> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tarnfall", &mut script);
    Ok(std::io::Write::write_all(&mut std::io::stdout(), &script)?)
}

pub fn print_schema() -> anyhow::Result<()> {
    let text = format!("{:#}\n", SceneKeys::json_schema());
    Ok(std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes())?)
}

pub fn parse() -> Command {
    let cli = Cli::parse();
    cli.command.unwrap_or(Command::View(cli.view))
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
    /// A .png, .jpg, .exr, .pdf or .svg, or a film as .mp4, .webm or .gif; with %04d in its name, every frame is kept
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// What to show
    #[arg(long, default_value = "color", ignore_case = true)]
    pub aov: Aov,
    /// How many frames to render [default: 1, or for a film as many as the camera's motion takes]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: Option<u32>,
    /// Frames in one second of the scene's clock
    #[arg(long, default_value = "30", value_parser = values::within(1e-6, 1e6), allow_hyphen_values = true)]
    pub fps: f64,
    /// Go once round the land in this time, as a loop
    #[arg(long, value_name = "SECONDS", value_parser = values::numeric::<Seconds>, allow_hyphen_values = true)]
    turntable: Option<Seconds>,
    /// Fly along the track in this file, and draw it on the way
    #[arg(long, value_name = "FILE", conflicts_with_all = ["turntable", "eye", "target", "stance", "orbit"])]
    follow: Option<PathBuf>,
    /// How long that flight takes [default: 12]
    #[arg(long, value_name = "SECONDS", value_parser = values::numeric::<Seconds>, allow_hyphen_values = true, requires = "follow")]
    duration: Option<Seconds>,
    /// Show all 360° round the eye
    #[arg(long)]
    panorama: bool,
    /// Write frame and pass times, the sun and the labels' pixels as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputArguments,
    #[command(flatten)]
    pub picture: PictureArguments,
    #[command(flatten)]
    page: PageArguments,
}

impl RenderArguments {
    /// Nothing is saved, so even the picture's flags can become keys.
    pub fn lay_over(&self, blueprint: &mut Blueprint) {
        let track = self.follow.as_ref().map(|path| match blueprint.overlay_of(path) {
            Some(overlay) => overlay.file.clone(),
            None => {
                let file = blueprint.name_file(path);
                blueprint
                    .draft
                    .keys
                    .overlays
                    .push(OverlayKeys { file: file.clone(), ..OverlayKeys::default() });
                file
            }
        });
        let keys = &mut blueprint.draft.keys;
        self.page.lay_over(&mut keys.page);
        let camera = &mut keys.camera;
        self.picture.lay_over(camera);
        if self.turntable.is_some() {
            (camera.turntable, camera.follow) = (self.turntable, None);
            camera.path.truncate(1);
        }
        if track.is_some() {
            (camera.follow, camera.turntable) = (track, None);
        }
        (camera.duration, camera.panorama) =
            (self.duration.or(camera.duration), camera.panorama || self.panorama);
    }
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
    /// Heights as .png, .r16, .raw, .r32, .exr or .tif; a mesh as .obj, .glb or .stl; a .tarn world; its scene as .toml; an Ogre .dat
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Use as few triangles as keep every sample within this
    #[arg(long, value_name = "METRES", value_parser = values::within(0.0, 1e12), allow_hyphen_values = true)]
    max_error: Option<f64>,
    /// Fit as well as this many triangles can
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    max_triangles: Option<u32>,
    /// Add walls and a floor, watertight for printing
    #[arg(long)]
    solid: bool,
    /// Write one watertight body in millimetres, this long on its longer side
    #[arg(long, value_name = "MM", value_parser = values::within(1.0, 1e5), allow_hyphen_values = true)]
    print_width: Option<f64>,
    /// The thickness of a print under its lowest ground [default: 3]
    #[arg(long, value_name = "MM", value_parser = values::within(0.1, 1e3), allow_hyphen_values = true, requires = "print_width")]
    print_base: Option<f64>,
    /// Write a derived map instead, as .png or .exr
    #[arg(long, value_name = "KIND", value_parser = values::choice::<MapKind>(), ignore_case = true, conflicts_with_all = ["max_error", "max_triangles", "solid", "print_width"])]
    map: Option<MapKind>,
    /// The metres at stored 0 and 65535, so that tiles converted one by one meet
    #[arg(long, value_name = "MIN,MAX", value_parser = values::height_range, allow_hyphen_values = true, conflicts_with = "map")]
    height_range: Option<HeightRange>,
    /// Replace even a world that holds brush work, a repainted texture, or an older set of Ogre pages
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub input: InputArguments,
}

impl ConvertArguments {
    pub fn options(&self) -> ExportOptions {
        let mut options = ExportOptions::default();
        (options.map, options.force) = (self.map, self.force);
        options.height_range = self.height_range;
        let mesh = &mut options.mesh;
        (mesh.max_error, mesh.max_triangles, mesh.solid) =
            (self.max_error, self.max_triangles, self.solid);
        (mesh.print_width, mesh.print_base) = (self.print_width, self.print_base);
        options
    }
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
