//! Gridding ten million points, as whole processes, beside laspy and numpy.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::table::{describe, print_table, times};
use crate::{process, program};

/// Each file, and its format of point.
const CLOUDS: [[&str; 2]; 3] = [["plain.las", "6"], ["layered.laz", "6"], ["older.laz", "1"]];

pub fn report(python: &Path, runs: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let peer = |arguments: [&str; 3]| {
        let mut command = Command::new(python);
        command.args(["-c", include_str!("peers/point_cloud.py")]).args(arguments);
        command.current_dir(&scratch);
        command
    };
    let mut lines = Vec::new();
    for [name, format] in CLOUDS {
        process::output_of(&mut peer(["write", name, format]))?;
        let mut command = program::tarnfall("convert", name, "own.r32".as_ref())?;
        let own =
            process::time_warm(command.current_dir(&scratch).args(["--cell-size", "1"]), runs)?;
        let theirs = process::time_warm(&mut peer(["grid", name, "theirs.r32"]), runs)?;
        let work = format!("`{name}`, format {format}");
        lines.push([work, describe(own), describe(theirs), times(theirs.wall, own.wall)]);
    }
    print_table(["Ten million points", "Tarnfall", "laspy and numpy", "Faster by"], &lines);
    Ok(())
}
