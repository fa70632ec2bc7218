//! Compression and checksums, the same for everything in the file.

use twox_hash::XxHash3_64;

use crate::Problem;

/// Higher levels gain little on predicted heights, and take several times as long.
const ZSTD_LEVEL: i32 = 1;

#[derive(Clone)]
pub(crate) struct Packed {
    /// Of the bytes before compression.
    pub checksum: i64,
    pub data: Vec<u8>,
}

pub(crate) fn checksum(bytes: &[u8]) -> i64 {
    XxHash3_64::oneshot(bytes).cast_signed()
}

impl Packed {
    pub fn new(bytes: &[u8]) -> Result<Self, Problem> {
        Ok(Self { checksum: checksum(bytes), data: zstd::bulk::compress(bytes, ZSTD_LEVEL)? })
    }

    /// From the first two columns of a query.
    pub fn from_row(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { checksum: row.get(0)?, data: row.get(1)? })
    }

    /// `None` if it is damaged, or holds more than `limit` bytes.
    pub fn unpack(&self, limit: u64) -> Option<Vec<u8>> {
        // Decoding in one call, straight into place, saves a copy.
        let size = zstd::zstd_safe::get_frame_content_size(&self.data).ok()?.unwrap_or(limit);
        let bytes = zstd::bulk::decompress(&self.data, size.min(limit).try_into().ok()?).ok()?;
        (checksum(&bytes) == self.checksum).then_some(bytes)
    }
}

/// Takes little-endian fields off the front of some bytes.
pub(crate) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }
}
