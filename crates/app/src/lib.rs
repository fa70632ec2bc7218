//! Tarnfall's command line, viewer and editor.
//!
//! This is a program; its only public item is its entry point. To build on the engine, use
//! `tarnfall-scene` and `tarnfall-render`.

mod cli;
mod commands;
mod editor;
mod exported;
mod failure;
mod signals;
mod terminal;
mod viewer;

use std::process::ExitCode;

use cli::Command;

/// Runs the command line. A bad input exits 1 and a bad command line 2.
pub fn main() -> ExitCode {
    let command = cli::parse();
    let outcome = signals::watch().and_then(|()| match command {
        Command::View(arguments) => viewer::run(&arguments),
        Command::Render(arguments) => commands::render(&arguments),
        Command::Map(arguments) => commands::map(&arguments),
        Command::Convert(arguments) => commands::convert(&arguments),
        Command::Export(arguments) => commands::export(&arguments),
        Command::Info(arguments) => commands::info(&arguments),
        Command::Fetch(arguments) => commands::fetch(&arguments),
        Command::Schema => cli::print_schema(),
        Command::Completions { shell } => cli::print_completions(shell),
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", failure::message(&error));
            ExitCode::from(if failure::is_of_usage(&error) { 2 } else { 1 })
        }
    }
}
