//! What the processor does for a frame, which bounds the frame rate on any GPU.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::process::number;
use crate::table::{duration, print_table, times};
use crate::{forest, program};

pub fn report() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    let trees = scratch.join("trees.toml");
    fs::write(&trees, forest::text(1e6, 5.0))?;
    let mut lines = Vec::new();
    for (name, input) in [("A million trees at 5 m/s", &*trees), ("lake", Path::new("lake"))] {
        let figures = program::stats(&mut program::render(input, scratch)?, "medium", scratch)?;
        let host = Duration::try_from_secs_f64(number(&figures, "host_ms")? / 1e3)?;
        let kibibytes = number(&figures, "upload_bytes")? / 1024.0;
        lines.push([name.into(), duration(host), format!("{kibibytes:.0} KiB")]);
    }
    print_table(["A `medium` frame", "`host_ms`", "`upload_bytes`"], &lines);

    let mut lines = Vec::new();
    for scene in ["alps", "forest"] {
        let frame = |hours_a_second: f64| {
            let mut command = program::render(scene, scratch)?;
            command.args(["--set", &format!("sun.speed={hours_a_second}")]);
            anyhow::Ok(program::frame(&mut command, "medium", scratch)?.wall)
        };
        let (still, moving) = (frame(0.0)?, frame(1.0)?);
        lines.push([scene.into(), duration(still), duration(moving), times(moving, still)]);
    }
    print_table(["A `medium` frame", "A still sun", "An hour a second", "Ratio"], &lines);
    Ok(())
}
