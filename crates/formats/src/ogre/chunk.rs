//! The 14 bytes that precede each part of a page.

/// Four letters, the first in the lowest byte.
pub(super) type Id = [u8; 4];

pub(super) const STREAM: Id = [1, 0, 0, 0];
pub(super) const TERRAIN: Id = *b"TERR";
pub(super) const GENERAL: Id = *b"TGIN";
pub(super) const LEVEL: Id = *b"TLDA";
pub(super) const DECLARATION: Id = *b"TDCL";
pub(super) const SAMPLER: Id = *b"TSAM";
pub(super) const ELEMENT: Id = *b"TSEL";
pub(super) const LAYER: Id = *b"TLIN";
pub(super) const DERIVED_MAP: Id = *b"TDDA";

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub id: Id,
    pub version: u16,
    /// Of the body, as stored.
    pub length: u32,
}

impl Header {
    /// Paul Hsieh's SuperFastHash, chained over the three fields.
    pub fn checksum(self) -> u32 {
        let fields = [(u32::from_le_bytes(self.id), 4), (self.version.into(), 2), (self.length, 4)];
        fields.into_iter().fold(0, |hash, (field, bytes)| {
            let hash = if hash == 0 { bytes } else { hash }.wrapping_add(field & 0xFFFF);
            let (hash, shift) = match bytes {
                4 => (hash << 16 ^ (field >> 16) << 11 ^ hash, 11),
                _ => (hash << 11 ^ hash, 17),
            };
            let spread = |hash: u32, shift: u32| hash.wrapping_add(hash >> shift);
            let mix = |hash: u32, (left, right): (u32, u32)| spread(hash ^ hash << left, right);
            [(3, 5), (4, 17), (25, 6)].into_iter().fold(spread(hash, shift), mix)
        })
    }

    /// Little-endian.
    pub fn to_bytes(self) -> Vec<u8> {
        let [length, checksum] = [self.length, self.checksum()].map(u32::to_le_bytes);
        [&self.id[..], &self.version.to_le_bytes(), &length, &checksum].concat()
    }
}
