//! The `tarnfall` program.

fn main() -> std::process::ExitCode {
    tarnfall::main()
}
