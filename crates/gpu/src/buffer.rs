use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::memory::Memory;
use crate::objects::Owned;
use crate::{Device, Error};

/// Data that stays on the device. Copies and compute shaders may write to it.
#[derive(Clone)]
pub struct Buffer(pub(crate) BufferSlice);

impl Buffer {
    /// Its contents are undefined until they are written.
    pub fn new(device: &Device, bytes: u64) -> Result<Self, Error> {
        // A descriptor's range cannot be empty.
        let bytes = bytes.max(16);
        let memory = Arc::new(BufferMemory::new(device, bytes, MemoryLocation::GpuOnly)?);
        Ok(Self(BufferSlice { memory, offset: 0, bytes, is_on_device: true }))
    }

    /// Its size.
    pub fn bytes(&self) -> u64 {
        self.0.bytes
    }
}

/// Data for one submission only; made by [`crate::Encoder::upload`].
#[derive(Clone)]
pub struct BufferSlice {
    pub(crate) memory: Arc<BufferMemory>,
    pub(crate) offset: u64,
    pub(crate) bytes: u64,
    pub(crate) is_on_device: bool,
}

pub(crate) struct BufferMemory {
    pub device: Device,
    pub raw: Owned<vk::Buffer>,
    pub bytes: u64,
    memory: Memory,
}

impl BufferMemory {
    pub fn new(device: &Device, bytes: u64, location: MemoryLocation) -> Result<Self, Error> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes.max(1)).usage(usage);
        // SAFETY: the size is not zero, the buffer is bound once to memory that meets its
        // requirements, and a submission holds the buffers that it uses.
        unsafe {
            let raw = device.own(device.raw().create_buffer(&info, None))?;
            let requirements = device.raw().get_buffer_memory_requirements(*raw);
            let memory = Memory::new(device, requirements, location, true)?;
            let allocation = &memory.allocation;
            device.raw().bind_buffer_memory(*raw, allocation.memory(), allocation.offset())?;
            Ok(Self { device: device.clone(), raw, bytes, memory })
        }
    }

    /// The contents of a host-visible buffer.
    pub fn mapped(&self) -> &[u8] {
        self.memory.allocation.mapped_slice().map_or(&[], |all| &all[..self.bytes as usize])
    }
}

/// Hands out slices of host-visible blocks, and reuses the blocks once the device has read them.
#[derive(Default)]
pub(crate) struct UploadArena {
    blocks: Vec<Arc<BufferMemory>>,
    current: usize,
    used: u64,
}

impl UploadArena {
    const BLOCK_BYTES: u64 = 1 << 20;
    /// The largest offset alignment that Vulkan lets a device demand.
    const ALIGNMENT: u64 = 256;
    /// Blocks past these were for a burst of loading, and are given back.
    const KEPT_BLOCKS: usize = 3;

    pub fn push(&mut self, device: &Device, data: &[u8]) -> Result<BufferSlice, Error> {
        // A descriptor's range cannot be empty.
        let bytes = (data.len() as u64).max(16);
        while self.blocks.get(self.current).is_some_and(|block| self.used + bytes > block.bytes) {
            (self.current, self.used) = (self.current + 1, 0);
        }
        if self.current == self.blocks.len() {
            let size = bytes.max(Self::BLOCK_BYTES);
            self.blocks.push(Arc::new(BufferMemory::new(device, size, MemoryLocation::CpuToGpu)?));
        }
        let (block, offset) = (self.blocks[self.current].clone(), self.used);
        let start = block.memory.allocation.mapped_ptr().ok_or(Error::OutOfMemory)?.cast::<u8>();
        // SAFETY: the range is inside the mapping, and nothing has been handed it since `reset`.
        unsafe { start.add(offset as usize).as_ptr().copy_from(data.as_ptr(), data.len()) };
        self.used = (offset + bytes).next_multiple_of(Self::ALIGNMENT);
        Ok(BufferSlice { memory: block, offset, bytes, is_on_device: false })
    }

    /// What it has handed out since the last reset, with the gaps between.
    pub fn bytes(&self) -> u64 {
        self.blocks.iter().take(self.current).map(|block| block.bytes).sum::<u64>() + self.used
    }

    pub fn reset(&mut self) {
        // A block that someone still holds a slice of must keep its contents.
        self.blocks
            .retain(|block| Arc::strong_count(block) == 1 && block.bytes == Self::BLOCK_BYTES);
        self.blocks.truncate(Self::KEPT_BLOCKS);
        (self.current, self.used) = (0, 0);
    }
}
