//! The `tarnfall` program again, because Cargo gives tests only their own package's binaries.

fn main() -> std::process::ExitCode {
    tarnfall::main()
}
