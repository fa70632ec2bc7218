//! Gets the blocks that some layers need, several at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tarnfall_formats::TiffBlock;
use tarnfall_scene::{Reporter, Stage};

use crate::Result;
use crate::client::Client;
use crate::layer::Layer;
use crate::tile::Tile;

struct Job<'a> {
    tile: &'a Tile,
    block: TiffBlock,
    /// To download: 0 if it is at hand.
    bytes: u64,
}

/// Tells `reporter` how much there is before it begins, and refuses too much.
pub fn all(layers: &[Layer], client: &Client, reporter: &dyn Reporter) -> Result<()> {
    let mut jobs = Vec::new();
    for layer in layers {
        for tile in layer.tiles() {
            for block in tile.level().blocks(&tile.samples, layer.kind.bands()) {
                let is_same =
                    |job: &Job<'_>| Arc::ptr_eq(&job.tile.file, &tile.file) && job.block == block;
                if jobs.iter().any(is_same) {
                    continue;
                }
                let is_at_hand = tile.file.has(&block, client);
                let bytes = if is_at_hand { 0 } else { block.bytes.end - block.bytes.start };
                jobs.push(Job { tile, block, bytes });
            }
        }
    }
    let total: u64 = jobs.iter().map(|job| job.bytes).sum();
    client.require_room(total)?;
    reporter.note(&match client.received() + total {
        0 => "all of it is in the cache".into(),
        bytes => format!("downloading {:.1} MB", bytes as f64 / 1e6),
    });
    let done = AtomicU64::new(0);
    client.for_each(&jobs, |Job { tile, block, bytes }| {
        tile.file.load(tile.level(), block, client)?;
        let so_far = done.fetch_add(*bytes, Relaxed) + bytes;
        Ok(Stage::Downloading.reach(reporter, so_far as f64 / total.max(1) as f64)?)
    })?;
    Ok(())
}
