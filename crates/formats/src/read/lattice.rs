//! Bare binary samples at fixed places in a file, read a band at a time.

use glam::UVec2;
use rayon::prelude::*;

use super::reader::{Reading, Samples};
use super::sample_layout::{Number, Predictor, SampleLayout};
use super::store::Store;
use crate::ByteOrder;
use crate::Problem;

const BYTES_PER_READ: usize = 1 << 18;
/// Reading through this much that is not wanted is quicker than reading again.
const SKIPPED_BYTES: u64 = 1 << 12;

#[derive(Clone)]
pub(super) struct Lattice {
    pub store: Store,
    pub layout: SampleLayout,
    /// Bytes before the first sample.
    pub start: u64,
    /// Bytes from one row to the next.
    pub row_bytes: u64,
}

impl Lattice {
    /// Rows of `columns` samples and nothing else. `bits` is 8, 16, 32 or 64.
    pub fn plain(
        store: &Store,
        columns: u32,
        number: Number,
        bits: usize,
        order: ByteOrder,
    ) -> Self {
        let layout = SampleLayout { number, bits, channels: 1, order, predictor: Predictor::None };
        Self {
            store: store.clone(),
            layout,
            start: 0,
            row_bytes: u64::from(columns) * bits as u64 / 8,
        }
    }

    /// Fails unless the file has all of a grid of `size`.
    pub fn checked(self, size: UVec2) -> Result<Self, Problem> {
        let last_row = u128::from(self.row_bytes) * u128::from(size.y - 1);
        let needed =
            u128::from(self.start) + last_row + u128::from(size.x) * self.pixel_bytes() as u128;
        let length = self.store.length();
        if needed > length.into() {
            return Err(Problem::damaged(format!(
                "it has {length} bytes, and its header needs {needed}"
            )));
        }
        Ok(self)
    }

    fn pixel_bytes(&self) -> usize {
        self.layout.channels * self.layout.bits / 8
    }
}

impl Samples for Lattice {
    fn read(&mut self, reading: Reading<'_>) -> Result<Vec<f32>, Problem> {
        let Reading { window, levels, .. } = reading;
        let convert = levels.converter(self.layout.number == Number::Float);
        let (width, wanted) = (window.width(), window.width() * self.pixel_bytes());
        let is_dense = self.row_bytes <= wanted as u64 + SKIPPED_BYTES;
        let stride = if is_dense { self.row_bytes as usize } else { wanted };
        let rows_per_read = if is_dense { BYTES_PER_READ.div_ceil(stride.max(1)) } else { 1 };
        let left = self.start + u64::from(window.start.x) * self.pixel_bytes() as u64;
        let mut values = vec![0.0; window.len()];
        let parts = values.par_chunks_mut(rows_per_read * width).enumerate();
        parts.try_for_each_init(Vec::new, |bytes, (part, values)| {
            let first = u64::from(window.start.y) + (part * rows_per_read) as u64;
            bytes.resize((values.len() / width - 1) * stride + wanted, 0);
            self.store.fill(left + first * self.row_bytes, bytes)?;
            for (row, values) in values.chunks_mut(width).enumerate() {
                self.layout.read_row(&mut bytes[row * stride..][..wanted], 0, 0, values, convert);
            }
            Ok::<_, Problem>(())
        })?;
        Ok(values)
    }
}
