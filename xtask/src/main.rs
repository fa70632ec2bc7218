//! Tarnfall's developer commands: `cargo xtask COMMAND`.

mod dist;
mod gallery;
mod notices;
mod pictures;
mod setup;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use setup::Need;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  run [-- ARGS]     Build in release and run tarnfall; with no ARGS, open the lake
  test [-- ARGS]    Run every test; ARGS go to the test programs
  bench [ARGS]      Time Tarnfall against its peers; `cargo xtask bench --help` lists the ARGS
  dist              Pack a release build into an archive
  wheel [ARGS]      Build the Python package with its licences; ARGS go to `maturin build`
  compile-shaders   Compile shaders/ to SPIR-V
  compile-material FILE
                    Compile a material of your own to a .spv beside it
  pictures          Render every picture in the docs again
  screenshots       Take only those of the editor again
  reference         Write docs/keys.md and Python's types from the keys' declarations
  golden            Replace the tests' reference pictures";

fn main() -> ExitCode {
    let mut words = env::args_os().skip(1).peekable();
    let command = words.next().unwrap_or_default();
    words.next_if(|word| word == "--");
    let arguments: Vec<OsString> = words.collect();
    let outcome = match command.to_str() {
        Some("run") => run(arguments),
        Some("test") => test(&arguments),
        Some("bench") => bench(&arguments),
        Some("dist") => dist::pack().map(|archive| {
            println!("{}", archive.display());
            ExitCode::SUCCESS
        }),
        Some("wheel") => dist::wheel(&arguments).map(|()| ExitCode::SUCCESS),
        Some("compile-shaders") => compile_shaders(&[]),
        Some("compile-material") if arguments.len() == 1 => compile_shaders(&arguments),
        Some("pictures") => pictures::regenerate().map(|()| ExitCode::SUCCESS),
        Some("screenshots") => pictures::screenshots().map(|()| ExitCode::SUCCESS),
        Some("reference") => reference(),
        Some("golden") => pictures::regenerate_golden().map(|()| ExitCode::SUCCESS),
        Some("help" | "--help" | "-h") => {
            println!("{USAGE}");
            Ok(ExitCode::SUCCESS)
        }
        _ => {
            eprintln!("{USAGE}");
            Ok(ExitCode::from(2))
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(mut arguments: Vec<OsString>) -> Result<ExitCode> {
    if arguments.is_empty() && !has_display() {
        eprintln!("There is no display, so the lake will be written to lake.png.");
        arguments = ["render", "lake", "-o", "lake.png"].map(OsString::from).to_vec();
    }
    match arguments.first().and_then(|word| word.to_str()) {
        Some(
            "info" | "schema" | "convert" | "export" | "help" | "--help" | "-h" | "--version"
            | "-V",
        ) => {}
        Some("render") => setup::ensure(&[Need::Vulkan])?,
        _ => setup::ensure(&[Need::Vulkan, Need::Window])?,
    }
    exit_code(tarnfall().args(arguments))
}

fn test(arguments: &[OsString]) -> Result<ExitCode> {
    setup::ensure(&[Need::Vulkan, Need::Window, Need::TestTools, Need::Ffmpeg])?;
    let mut command = cargo();
    command.args(["test", "--workspace", "--no-fail-fast", "--"]).args(arguments);
    if let Some(samples) = env::var_os("TARNFALL_SAMPLES") {
        // Tests run in their own crate's folder.
        command.env("TARNFALL_SAMPLES", std::path::absolute(samples)?).arg("--include-ignored");
    }
    exit_code(&mut command)
}

fn reference() -> Result<ExitCode> {
    let mut command = cargo();
    command.args(["test", "--workspace", "--test", "reference"]);
    exit_code(command.env("TARNFALL_WRITE_REFERENCE", "1"))
}

fn bench(arguments: &[OsString]) -> Result<ExitCode> {
    setup::ensure(&[Need::Vulkan])?;
    // The rows that draw run the program, which the benchmark finds beside itself.
    let packages = ["--package", "tarnfall", "--package", "tarnfall-bench"];
    succeed(cargo().args(["build", "--release"]).args(packages))?;
    exit_code(Command::new(target_folder().join("release/tarnfall-bench")).args(arguments))
}

fn compile_shaders(material: &[OsString]) -> Result<ExitCode> {
    if env::var_os("SHADERC_LIB_DIR").is_none() {
        setup::ensure(&[Need::Shaderc])?;
    }
    let mut command = cargo();
    // Through pkg-config, Debian offers a shared shaderc that does not link.
    command.env("SHADERC_NO_PKG_CONFIG", "1");
    command.args(["run", "--package", "tarnfall-shader-build", "--features", "compile", "--"]);
    exit_code(command.args(material))
}

fn has_display() -> bool {
    let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn target_folder() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace_root().join("target"), PathBuf::from)
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn tarnfall() -> Command {
    let mut command = cargo();
    command.args(["run", "--release", "--package", "tarnfall", "--"]);
    command
}

fn exit_code(command: &mut Command) -> Result<ExitCode> {
    let status = command.status().with_context(|| format!("could not start {command:?}"))?;
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}

fn succeed(command: &mut Command) -> Result<()> {
    ensure!(exit_code(command)? == ExitCode::SUCCESS, "{command:?} failed");
    Ok(())
}
