//! Progress on standard error. It shows only on a terminal.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tarnfall_formats::Progress;

use crate::scene::Report;

/// A bar for `steps` steps of work, which clears itself when dropped.
pub fn bar(label: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% · {eta} left");
    let bar = ProgressBar::new(steps)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// Runs `work` under a bar, which it tells the share that is done.
pub fn watch<T>(label: &'static str, work: impl FnOnce(Progress<'_>) -> T) -> T {
    const STEPS: u64 = 1000;
    let bar = bar(label, STEPS);
    work(&|share| bar.set_position((share * STEPS as f64) as u64))
}

/// The same for a terrain's steps.
pub fn watch_steps<T>(work: impl FnOnce(Report<'_>) -> T) -> T {
    watch("shaping", |done| {
        work(&|share| {
            done(share.into());
            ControlFlow::Continue(())
        })
    })
}
