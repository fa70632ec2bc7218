//! The instances that are on the device, in blocks of one size. A square of them is sent once.

use std::sync::Arc;

use glam::Vec3;
use tarnfall_gpu::{Buffer, Encoder};

use crate::Error;
use crate::shader::shader_struct;
use crate::shader::shared::INSTANCES_PER_BLOCK;

pub(super) const BLOCK: usize = INSTANCES_PER_BLOCK as usize;
const BLOCK_BYTES: u64 = (BLOCK * size_of::<Placed>()) as u64;
const LEAST_BLOCKS: u64 = 256;

shader_struct! {
    /// `offset` is in metres from its square's origin, and `rotation` in radians. `until` is the share of
    /// its scatter's reach at which it has gone. `look` has its tint in 64ths, and its crowding.
    pub(super) struct Placed as Placed {
        offset: Vec3,
        scale: f32,
        until: f32,
        rotation: f32,
        look: u32,
        shape_and_lean: u32,
    }
}

/// Part of a square's instances.
struct Contents {
    square: Arc<[Placed]>,
    first: usize,
}

pub(super) struct Blocks {
    pub buffer: Option<Buffer>,
    /// By block; `None` for one that is free.
    contents: Vec<Option<Contents>>,
    free: Vec<u32>,
    /// Those that the device does not have yet.
    unsent: Vec<u32>,
    most: usize,
}

impl Blocks {
    /// It never takes more than `most_bytes`.
    pub fn new(most_bytes: u64) -> Self {
        let most = (most_bytes / BLOCK_BYTES) as usize;
        Self { buffer: None, contents: Vec::new(), free: Vec::new(), unsent: Vec::new(), most }
    }

    /// The blocks that will hold `square`, in order; none if there is no room.
    pub fn allocate(&mut self, square: &Arc<[Placed]>) -> Vec<u32> {
        if square.len().div_ceil(BLOCK) > self.free.len() + self.most - self.contents.len() {
            return Vec::new();
        }
        let fill = |first: usize| {
            let block = self.free.pop().unwrap_or_else(|| {
                self.contents.push(None);
                self.contents.len() as u32 - 1
            });
            self.contents[block as usize] = Some(Contents { square: square.clone(), first });
            self.unsent.push(block);
            block
        };
        (0..square.len()).step_by(BLOCK).map(fill).collect()
    }

    pub fn release(&mut self, blocks: &[u32]) {
        blocks.iter().for_each(|&block| self.contents[block as usize] = None);
        self.free.extend(blocks);
    }

    /// Sends the blocks that were filled since the last time.
    pub fn upload(&mut self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        let count = self.contents.len() as u64;
        if count > self.buffer.as_ref().map_or(0, |buffer| buffer.bytes() / BLOCK_BYTES) {
            let capacity = count.next_power_of_two().max(LEAST_BLOCKS).min(self.most as u64);
            self.buffer = Some(Buffer::new(encoder.device(), capacity * BLOCK_BYTES)?);
            self.unsent = Vec::from_iter(0..count as u32);
        }
        let Some(buffer) = &self.buffer else { return Ok(()) };
        self.unsent.sort_unstable();
        self.unsent.dedup();
        let part = |block: u32| {
            let Contents { square, first } = self.contents[block as usize].as_ref()?;
            Some((block as usize * BLOCK, &square[*first..square.len().min(first + BLOCK)]))
        };
        Ok(encoder.write_buffer(buffer, &Vec::from_iter(self.unsent.drain(..).filter_map(part)))?)
    }
}
