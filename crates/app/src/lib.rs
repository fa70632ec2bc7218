//! Tarnfall's command line, scene files, viewer and editor.
//!
//! This is a program; its only public item is its entry point. To build on the engine, use
//! `tarnfall-terrain`, `tarnfall-formats` and `tarnfall-render`.

mod cli;
mod commands;
mod editor;
mod lights;
mod progress;
mod scene;
mod viewer;

use std::process::ExitCode;

use cli::{Command, UsageError};

/// Runs the command line. A bad input exits 1 and a bad command line 2.
pub fn main() -> ExitCode {
    let outcome = match cli::parse() {
        Command::View(arguments) => viewer::run(&arguments),
        Command::Render(arguments) => commands::render(&arguments),
        Command::Convert(arguments) => commands::convert(&arguments),
        Command::Info(arguments) => commands::info(&arguments),
        Command::Completions { shell } => cli::print_completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
        }
    }
}
