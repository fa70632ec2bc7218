//! All that is done for lavapipe alone. Each of the three is worth at least a tenth of a frame on it.

mod live;
mod relay;

use ash::vk;

use crate::reflect::Slot;
use crate::spirv::Module;

/// The ways in which a device is treated unlike a GPU.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Workarounds {
    is_lavapipe: bool,
    is_tuned: bool,
}

impl Workarounds {
    /// A device that `validates` is not tuned, so that tests cover the shaders that a GPU gets, and see leaks.
    pub fn for_device(properties: &vk::PhysicalDeviceProperties, validates: bool) -> Self {
        let is_lavapipe = properties.vendor_id == vk::VendorId::MESA.as_raw() as u32
            && properties.device_type == vk::PhysicalDeviceType::CPU;
        Self { is_lavapipe, is_tuned: is_lavapipe && !validates }
    }

    /// It makes lavapipe's fetches up to twenty times dearer.
    pub fn shuns_anisotropy(self) -> bool {
        self.is_lavapipe
    }

    /// Lavapipe bins a pass's triangles in memory that it frees afterwards. glibc would hand that back to
    /// the kernel each time, and the page faults are a tenth of a frame of bare terrain. This has it keep
    /// 64 MiB at the top of each heap, for the whole process.
    pub fn pad_heaps(self) {
        if self.is_tuned {
            // SAFETY: it takes no pointers, and sets one number under the allocator's lock.
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            unsafe {
                libc::mallopt(libc::M_TOP_PAD, 64 << 20);
            }
        }
    }

    /// For shaders whose pixels cost more than their vertices; see [`relay`].
    pub fn adapt_shaders(
        self,
        [vertex, fragment]: &mut [Module; 2],
        constants: &[u32],
        slots: &mut [Slot],
    ) {
        if self.is_tuned {
            let relayed = relay::relay_uniforms(vertex, fragment, constants);
            for slot in slots.iter_mut().filter(|slot| relayed.contains(&slot.binding)) {
                slot.stages |= vk::ShaderStageFlags::VERTEX;
            }
        }
    }
}
