//! The editor's frame rate in a real window, as Mesa's overlay layer counts its presents.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::land::Land;
use crate::pictures::{CAMERAS, look_from};
use crate::process::output_of;
use crate::program;
use crate::table::print_table;

/// Seconds for which a window is open, and of those the ones in which it loads and finds its scale.
const SECONDS: usize = 16;
const SETTLING: usize = 6;
/// Prints the window's title, which tells its scale, and closes it.
const SCRIPT: &str =
    r#""$@" & sleep "$OPEN_FOR"; xdotool search --name Tarnfall: getwindowname; kill $!; wait"#;

pub fn report(land: &Land) -> Result<()> {
    let (heights, log, mut lines) =
        (land.write_from_north()?, land.scratch("rates.csv"), Vec::new());
    for camera in CAMERAS {
        let mut command = Command::new("xvfb-run");
        command.args(["-a", "-s", "-screen 0 1280x720x24", "sh", "-c", SCRIPT, "sh"]);
        command.arg(program::path()?).arg(&heights).args(["--size", "1280x720"]);
        let config = format!("no_display,fps_sampling_period=1000,output_file={}", log.display());
        command.env("OPEN_FOR", SECONDS.to_string()).env("VK_LAYER_MESA_OVERLAY_CONFIG", config);
        command.env("VK_INSTANCE_LAYERS", "VK_LAYER_MESA_overlay").env_remove("WAYLAND_DISPLAY");
        let title = String::from_utf8(output_of(look_from(&mut command, camera))?)?;
        let scale = title.split([' ', '(']).find(|word| word.ends_with('%')).unwrap_or("100%");
        let rates =
            rates(&fs::read_to_string(&log)?).context("the overlay layer counted no frames")?;
        let [slowest, median] = [0, rates.len() / 2].map(|at| format!("{:.1}", rates[at]));
        lines.push([camera.name.into(), median, slowest, scale.into()]);
    }
    print_table(
        ["Frames a second at 1280×720", "Median second", "Slowest", "Render scale"],
        &lines,
    );
    Ok(())
}

/// Each second's, in ascending order.
fn rates(log: &str) -> Option<Vec<f64>> {
    let mut lines = log.lines().map(|line| line.split(',').map(str::trim));
    let column = lines.next()?.position(|name| name == "fps")?;
    let mut rates: Vec<f64> =
        lines.skip(SETTLING).filter_map(|mut line| line.nth(column)?.parse().ok()).collect();
    rates.sort_by(f64::total_cmp);
    (!rates.is_empty()).then_some(rates)
}
