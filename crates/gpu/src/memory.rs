use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use crate::instance::lock;
use crate::{Device, Error};

/// Device memory that is freed when dropped. What the host can see of it is always coherent, so
/// it needs no flush.
pub(crate) struct Memory {
    device: Device,
    pub allocation: Allocation,
}

impl Memory {
    /// `linear` is true for a buffer. Some devices need those kept apart from images.
    pub fn new(
        device: &Device,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self, Error> {
        let allocation = lock(&device.0.allocator).allocate(&AllocationCreateDesc {
            name: "",
            requirements,
            location,
            linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        })?;
        Ok(Self { device: device.clone(), allocation })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // This fails only for an allocation from another allocator.
        let _ = lock(&self.device.0.allocator).free(std::mem::take(&mut self.allocation));
    }
}
