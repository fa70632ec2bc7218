//! Runs rows, and prints each as a line of a Markdown table.

use anyhow::{Context, Result};

use crate::clock::Cost;
use crate::land::Land;
use crate::peers::Peers;
use crate::rows::Row;
use crate::table::{describe, duration, print_table, times};

pub fn against_peers(rows: &[&Row], land: &Land, peers: &mut Peers) -> Result<()> {
    let mut lines = Vec::new();
    for row in rows {
        let ours = run(row, land)?;
        let peer = row.peer;
        let theirs = peer.map(|peer| peers.time(peer, land)).transpose()?.flatten();
        let their_cell = peer.map(|peer| {
            format!("{} {}", peer.name(), theirs.map_or("is not installed".into(), describe))
        });
        lines.push([
            row.work.into(),
            describe(ours),
            ours.cpu.map(duration).unwrap_or_default(),
            their_cell.unwrap_or_default(),
            theirs.map(|theirs| times(theirs.wall, ours.wall)).unwrap_or_default(),
        ]);
    }
    let work = format!("Work on {}² samples", land.side());
    print_table([&work, "Tarnfall", "Its CPU time", "Peer", "Speed ratio"], &lines);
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
