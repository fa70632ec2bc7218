//! Figures as Markdown.

use std::time::Duration;

use crate::clock::Cost;

pub fn describe(cost: Cost) -> String {
    let triangles = cost.triangles.map(|count| format!(", {count} triangles"));
    let memory = cost.peak_bytes.map(|bytes| format!(", {} MiB", bytes >> 20));
    duration(cost.wall) + &triangles.unwrap_or_default() + &memory.unwrap_or_default()
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{} s", three_digits(seconds)),
        seconds => format!("{} ms", three_digits(seconds * 1e3)),
    }
}

pub fn times(longer: Duration, shorter: Duration) -> String {
    format!("{}×", three_digits(longer.div_duration_f64(shorter)))
}

pub fn percent(share: f32) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

pub fn print_table<const COLUMNS: usize>(titles: [&str; COLUMNS], lines: &[[String; COLUMNS]]) {
    println!("\n| {} |\n|{}", titles.join(" | "), "---|".repeat(COLUMNS));
    for cells in lines {
        println!("| {} |", cells.join(" | "));
    }
}
