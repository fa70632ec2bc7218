//! Runs rows, and prints each as a line of a Markdown table.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::clock::Cost;
use crate::land::Land;
use crate::peers::Peers;
use crate::rows::{Row, Target};

pub fn against_peers(rows: &[&Row], land: &Land, peers: &mut Peers) -> Result<()> {
    let mut lines = Vec::new();
    for row in rows {
        let ours = run(row, land)?;
        let peer = row.target.peer();
        let theirs = peer.map(|peer| peers.time(peer, land)).transpose()?.flatten();
        let their_cell = peer.map(|peer| {
            format!("{} {}", peer.name(), theirs.map_or("is not installed".into(), describe))
        });
        let verdict =
            is_met(row.target, ours, theirs).map(|is_met| if is_met { "yes" } else { "**no**" });
        lines.push([
            row.work.into(),
            describe(ours),
            ours.cpu.map(duration).unwrap_or_default(),
            their_cell.unwrap_or_default(),
            theirs.map(|theirs| times(theirs.wall, ours.wall)).unwrap_or_default(),
            goal(row.target),
            verdict.unwrap_or_default().into(),
        ]);
    }
    let work = format!("Work on {}² samples", land.side());
    print_table(
        [&work, "Tarnfall", "Its CPU time", "Peer", "Speed ratio", "Target", "Met"],
        &lines,
    );
    Ok(())
}

pub fn growth(rows: &[&Row], small: &Land, large: &Land) -> Result<()> {
    let mut lines = Vec::new();
    for row in rows {
        let (less, more) = (run(row, small)?, run(row, large)?);
        lines.push([
            row.work.into(),
            duration(less.wall),
            duration(more.wall),
            times(more.wall, less.wall),
            more.cpu.zip(less.cpu).map(|(more, less)| times(more, less)).unwrap_or_default(),
        ]);
    }
    let [small, large] = [small, large].map(|land| format!("{}²", land.side()));
    print_table(["Work", &small, &large, "Growth", "In CPU time"], &lines);
    Ok(())
}

fn run(row: &Row, land: &Land) -> Result<Cost> {
    let cost = (row.job)(land).with_context(|| format!("the row `{}`", row.name))?;
    eprintln!("{}: {}", row.name, duration(cost.wall));
    Ok(cost)
}

/// `None` without a target, or without the peer that it names.
fn is_met(target: Target, ours: Cost, theirs: Option<Cost>) -> Option<bool> {
    let is_faster = |ratio: f64| Some(theirs?.wall >= ours.wall.mul_f64(ratio));
    match target {
        Target::Faster(ratio, _) => is_faster(ratio),
        Target::FasterAndLean(ratio, _, most) => {
            Some(is_faster(ratio)? && ours.triangles? as f64 <= most * theirs?.triangles? as f64)
        }
        Target::Within(limit) => Some(ours.wall <= limit),
        Target::Unset => None,
    }
}

fn goal(target: Target) -> String {
    match target {
        Target::Faster(ratio, _) => format!("{ratio}×"),
        Target::FasterAndLean(ratio, _, most) => format!("{ratio}×, {most}× the triangles"),
        Target::Within(limit) => format!("{limit:?}"),
        Target::Unset => String::new(),
    }
}

fn describe(cost: Cost) -> String {
    let triangles = cost.triangles.map(|count| format!(", {count} triangles"));
    duration(cost.wall) + &triangles.unwrap_or_default()
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{} s", three_digits(seconds)),
        seconds => format!("{} ms", three_digits(seconds * 1e3)),
    }
}

fn times(longer: Duration, shorter: Duration) -> String {
    format!("{}×", three_digits(longer.div_duration_f64(shorter)))
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

fn print_table<const COLUMNS: usize>(titles: [&str; COLUMNS], lines: &[[String; COLUMNS]]) {
    println!("\n| {} |\n|{}", titles.join(" | "), "---|".repeat(COLUMNS));
    for cells in lines {
        println!("| {} |", cells.join(" | "));
    }
}
