//! From a row's unpacked bytes to its samples.

use crate::ByteOrder;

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
    /// 8, 16, 32 or 64, or anything under 32 if unsigned.
    pub bits: usize,
    /// Samples in each pixel of a chunk.
    pub channels: usize,
    pub order: ByteOrder,
    pub predictor: Predictor,
}

impl SampleLayout {
    /// Turns one channel of an unpacked `row` into `values`, from the pixel after `skipped` on.
    pub fn read_row<T>(
        &self,
        row: &mut [u8],
        channel: usize,
        skipped: usize,
        values: &mut [T],
        convert: impl Fn(f64) -> T,
    ) {
        let first = channel + skipped * self.channels;
        match self.bits {
            8 => self.read_sized::<T, 1>(row, first, values, convert),
            16 => self.read_sized::<T, 2>(row, first, values, convert),
            32 => self.read_sized::<T, 4>(row, first, values, convert),
            64 => self.read_sized::<T, 8>(row, first, values, convert),
            bits => {
                let with_bit =
                    |high: u32, at: usize| high << 1 | u32::from(row[at / 8] >> (7 - at % 8) & 1);
                for (value, index) in values.iter_mut().zip((first..).step_by(self.channels)) {
                    *value = convert((index * bits..(index + 1) * bits).fold(0, with_bit).into());
                }
            }
        }
    }

    /// `first` counts samples.
    fn read_sized<T, const N: usize>(
        &self,
        row: &mut [u8],
        first: usize,
        values: &mut [T],
        convert: impl Fn(f64) -> T,
    ) {
        let (plane, unused) = (row.len() / N, 64 - 8 * N);
        if self.predictor == Predictor::Float {
            let add = |sum: u8, byte: &mut u8| {
                *byte = byte.wrapping_add(sum);
                *byte
            };
            // Most elevation models are stored so, and with nothing to decide this vectorises.
            if (self.number, N, self.channels) == (Number::Float, 4, 1) {
                row.iter_mut().fold(0, add);
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|byte| &row[byte * plane + first..][..values.len()]);
                for (at, value) in values.iter_mut().enumerate() {
                    *value = convert(f32::from_be_bytes([a[at], b[at], c[at], d[at]]).into());
                }
                return;
            }
            for start in 0..self.channels {
                row[start..].iter_mut().step_by(self.channels).fold(0, add);
            }
        }
        let is_plain =
            (self.predictor, self.order, self.channels) == (Predictor::None, ByteOrder::Little, 1);
        if is_plain && (self.number, N) == (Number::Float, 4) {
            for (value, &bytes) in values.iter_mut().zip(&row.as_chunks().0[first..]) {
                *value = convert(f32::from_le_bytes(bytes).into());
            }
            return;
        }
        let join = |high: u64, byte: &u8| high << 8 | u64::from(*byte);
        let stored_at = |index: usize| {
            let sample = &row.as_chunks::<N>().0[index];
            match (self.predictor, self.order) {
                (Predictor::Float, _) => {
                    (0..N).map(|byte| &row[byte * plane + index]).fold(0, join)
                }
                (_, ByteOrder::Big) => sample.iter().fold(0, join),
                (_, ByteOrder::Little) => sample.iter().rev().fold(0, join),
            }
        };
        let summed = if self.predictor == Predictor::Horizontal { first } else { 0 };
        let before = (first % self.channels..summed).step_by(self.channels);
        let mut bits = before.map(stored_at).fold(0, u64::wrapping_add);
        for (value, index) in values.iter_mut().zip((first..).step_by(self.channels)) {
            let stored = stored_at(index);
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
