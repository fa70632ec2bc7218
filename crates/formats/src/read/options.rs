use crate::ByteOrder;
use glam::{DVec2, UVec2};

use crate::{Crop, Problem};

/// What the user knows of a file. It beats any guess.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// How a colour image holds heights.
    pub encoding: Option<Encoding>,
    /// Columns and rows of a headerless file.
    pub raw_size: Option<UVec2>,
    /// The samples of a headerless file.
    pub raw_type: Option<RawType>,
    /// The byte order of a headerless file.
    pub raw_endian: Option<ByteOrder>,
    /// The only part that is read.
    pub crop: Option<Crop>,
    /// A stored value that is no-data, besides any that the file declares. With one, no sample is
    /// taken for no-data only because it is wild.
    pub nodata_value: Option<f64>,
    /// Metres across the cells that a point cloud is gridded on. By default they suit its density.
    pub cell_size: Option<DVec2>,
    /// Takes the top of a point cloud, with its trees and roofs, and not its bare ground.
    pub surface: bool,
    /// Bytes of memory that can be had. What needs more is refused before it takes any.
    pub room: Option<u64>,
}

impl ReadOptions {
    /// Fails unless there is room for the heights of a grid of `size`, and `extra` bytes.
    pub(super) fn check_room(&self, size: UVec2, extra: u64) -> Result<(), Problem> {
        let needed = 4 * size.as_u64vec2().element_product() + extra;
        match self.room {
            Some(room) if room < needed => {
                Err(Problem::NoRoom { columns: size.x, rows: size.y, needed })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn describes_raw(&self) -> bool {
        self.raw_size.is_some() || self.raw_type.is_some() || self.raw_endian.is_some()
    }
}

/// Metres packed into red, green and blue bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Mapbox's: (R × 65536 + G × 256 + B) / 10 − 10000.
    TerrainRgb,
    /// Mapzen's: R × 256 + G + B / 256 − 32768.
    Terrarium,
    /// That of Japan's survey: R, G and B are a signed count of centimetres, and 2²³ is no-data.
    Gsi,
}

impl Encoding {
    /// A transparent pixel is no-data.
    pub(super) fn metres(self, [red, green, blue, alpha]: [u8; 4]) -> f32 {
        let packed = f64::from(u32::from_be_bytes([0, red, green, blue]));
        match self {
            _ if alpha == 0 => f32::NAN,
            Self::TerrainRgb => ((packed - 100_000.0) / 10.0) as f32,
            Self::Terrarium => (packed / 256.0 - 32_768.0) as f32,
            Self::Gsi if [red, green, blue] == [0x80, 0, 0] => f32::NAN,
            Self::Gsi => (f64::from(i32::from_be_bytes([red, green, blue, 0]) >> 8) / 100.0) as f32,
        }
    }
}

/// A sample of a headerless file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RawType {
    /// One unsigned byte.
    U8,
    /// Two bytes, unsigned.
    U16,
    /// Two bytes, signed.
    I16,
    /// A four-byte float.
    F32,
}
