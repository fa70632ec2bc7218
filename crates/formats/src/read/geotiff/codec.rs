//! From a strip or tile's stored bytes to its samples.
//!
//! The tiff crate parses the file, but its own chunk reader (0.11) fails on valid LZW tiles, and
//! changes or refuses the stored values of white-is-zero and palette images.

use std::io::Read;

use super::super::limits::DEFLATE_RATIO;
use crate::{ByteOrder, Problem};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
    Jpeg,
}

impl Compression {
    pub fn of_tag(code: u16) -> Option<Self> {
        Some(match code {
            1 => Self::None,
            5 => Self::Lzw,
            7 => Self::Jpeg,
            8 | 32_946 => Self::Deflate,
            32_773 => Self::PackBits,
            50_000 => Self::Zstd,
            _ => return None,
        })
    }

    /// The most bytes that one stored byte can give.
    pub fn best_ratio(self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate | Self::Jpeg => DEFLATE_RATIO,
            Self::Lzw => 4096,
            Self::Zstd => 1 << 15,
        }
    }

    /// Fills `bytes`; what `stored` holds beyond that is padding. JPEG is left to the tiff crate.
    pub fn unpack(self, mut stored: &[u8], bytes: &mut [u8]) -> Result<(), Problem> {
        let short = || Problem::damaged("a strip or tile ends early");
        match self {
            Self::None | Self::Jpeg => stored.read_exact(bytes).map_err(|_| short()),
            Self::Deflate => flate2::bufread::ZlibDecoder::new(stored)
                .read_exact(bytes)
                .map_err(Problem::damaged),
            Self::Zstd => {
                zstd::Decoder::with_buffer(stored)?.read_exact(bytes).map_err(Problem::damaged)
            }
            Self::PackBits => unpack_runs(stored, bytes).ok_or_else(short),
            Self::Lzw => {
                let settings =
                    weezl::decode::Configuration::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                let (mut decoder, mut filled) =
                    (settings.with_yield_on_full_buffer(true).build(), 0);
                while filled < bytes.len() {
                    let step = decoder.decode_bytes(stored, &mut bytes[filled..]);
                    (stored, filled) = (&stored[step.consumed_in..], filled + step.consumed_out);
                    if filled < bytes.len()
                        && (step.status.is_err() || step.consumed_in + step.consumed_out == 0)
                    {
                        return Err(short());
                    }
                }
                Ok(())
            }
        }
    }
}

fn unpack_runs(mut stored: &[u8], mut bytes: &mut [u8]) -> Option<()> {
    while !bytes.is_empty() {
        let control = stored.split_off_first()?.cast_signed();
        let length = (usize::from(control.unsigned_abs()) + 1).min(bytes.len());
        match control {
            0.. => bytes.split_off_mut(..length)?.copy_from_slice(stored.split_off(..length)?),
            -127.. => bytes.split_off_mut(..length)?.fill(*stored.split_off_first()?),
            _ => {}
        }
    }
    Some(())
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predictor {
    None,
    /// Each sample is stored as its difference from the one to its left.
    Horizontal,
    /// A row's bytes are split into planes, highest first, and then stored as differences.
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct SampleLayout {
    pub number: Number,
    /// 1, 8, 16, 32 or 64.
    pub bits: usize,
    /// Samples in each pixel of a chunk.
    pub channels: usize,
    pub order: ByteOrder,
    pub predictor: Predictor,
}

impl SampleLayout {
    /// Turns one channel of an unpacked `row` into `values`, which may be fewer than its pixels.
    pub fn read_row<T>(
        &self,
        row: &mut [u8],
        channel: usize,
        values: &mut [T],
        convert: impl Fn(f64) -> T,
    ) {
        match self.bits {
            1 => {
                for (value, index) in values.iter_mut().zip((channel..).step_by(self.channels)) {
                    *value = convert((row[index / 8] >> (7 - index % 8) & 1).into());
                }
            }
            8 => self.read_sized::<T, 1>(row, channel, values, convert),
            16 => self.read_sized::<T, 2>(row, channel, values, convert),
            32 => self.read_sized::<T, 4>(row, channel, values, convert),
            _ => self.read_sized::<T, 8>(row, channel, values, convert),
        }
    }

    fn read_sized<T, const N: usize>(
        &self,
        row: &mut [u8],
        channel: usize,
        values: &mut [T],
        convert: impl Fn(f64) -> T,
    ) {
        let (plane, unused) = (row.len() / N, 64 - 8 * N);
        if self.predictor == Predictor::Float {
            for start in 0..self.channels {
                row[start..].iter_mut().step_by(self.channels).fold(0, |sum: u8, byte| {
                    *byte = byte.wrapping_add(sum);
                    *byte
                });
            }
        }
        let join = |high: u64, byte: &u8| high << 8 | u64::from(*byte);
        let mut bits = 0_u64;
        for (value, index) in values.iter_mut().zip((channel..).step_by(self.channels)) {
            let sample = &row.as_chunks::<N>().0[index];
            let stored = match (self.predictor, self.order) {
                (Predictor::Float, _) => {
                    (0..N).map(|byte| &row[byte * plane + index]).fold(0, join)
                }
                (_, ByteOrder::Big) => sample.iter().fold(0, join),
                (_, ByteOrder::Little) => sample.iter().rev().fold(0, join),
            };
            bits = if self.predictor == Predictor::Horizontal {
                bits.wrapping_add(stored)
            } else {
                stored
            };
            *value = convert(match (self.number, N) {
                (Number::Unsigned, _) => (bits << unused >> unused) as f64,
                (Number::Signed, _) => ((bits << unused).cast_signed() >> unused) as f64,
                (Number::Float, 8) => f64::from_bits(bits),
                (Number::Float, 4) => f32::from_bits(bits as u32).into(),
                (Number::Float, _) => half::f16::from_bits(bits as u16).into(),
            });
        }
    }
}
