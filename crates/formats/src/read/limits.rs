//! Checks on a header's claims, made before memory is taken for them.

use glam::{DVec2, UVec2};
use tarnfall_terrain::Grid;

use crate::Problem;

/// Of a file, once unpacked from a zip or gzip: enough for the largest grid as text.
pub(super) const MAX_FILE_BYTES: u64 = 4 << 30;
/// Of one decoded image, strip or tile: the largest grid in four 16-bit channels.
pub(super) const MAX_DECODED_BYTES: u64 = Grid::MAX_SAMPLES * 8;
/// Deflate cannot do better than this.
pub(super) const DEFLATE_RATIO: u64 = 1040;

pub(super) fn grid_size(columns: u64, rows: u64) -> Result<UVec2, Problem> {
    let [columns, rows] = [columns, rows].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    Grid::new(columns, rows, DVec2::ONE)?;
    Ok(UVec2::new(columns, rows))
}

/// A picture may be one pixel wide; otherwise it has a grid's limits.
pub(super) fn picture_size(width: u32, height: u32) -> Result<UVec2, Problem> {
    let pad = |side: u32| if side == 1 { 2 } else { u64::from(side) };
    grid_size(pad(width), pad(height)).map(|_| UVec2::new(width, height))
}

/// Fails if `stored` bytes cannot unpack to `claimed`, when one gives at most `ratio`.
pub(super) fn can_hold(stored: u64, ratio: u64, claimed: u64) -> Result<(), Problem> {
    if claimed <= stored.saturating_mul(ratio).min(MAX_DECODED_BYTES) {
        return Ok(());
    }
    Err(Problem::damaged(format!(
        "its header claims {claimed} bytes of samples, more than {stored} bytes can hold"
    )))
}
