//! All that is done for lavapipe alone. Each of the two is worth at least a tenth of a frame on it.

mod live;
mod relay;

use ash::vk;

use crate::reflect::Slot;
use crate::spirv::Module;

/// The ways in which a device is treated unlike a GPU.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Workarounds {
    is_lavapipe: bool,
    rewrites_shaders: bool,
}

impl Workarounds {
    /// A device that `validates` runs the shaders as a GPU gets them, so that tests cover those.
    pub fn for_device(properties: &vk::PhysicalDeviceProperties, validates: bool) -> Self {
        let is_lavapipe = properties.vendor_id == vk::VendorId::MESA.as_raw() as u32
            && properties.device_type == vk::PhysicalDeviceType::CPU;
        Self { is_lavapipe, rewrites_shaders: is_lavapipe && !validates }
    }

    /// It makes lavapipe's fetches up to twenty times dearer.
    pub fn shuns_anisotropy(self) -> bool {
        self.is_lavapipe
    }

    /// For shaders whose pixels cost more than their vertices; see [`relay`].
    pub fn adapt_shaders(
        self,
        [vertex, fragment]: &mut [Module; 2],
        constants: &[u32],
        slots: &mut [Slot],
    ) {
        if self.rewrites_shaders {
            let relayed = relay::relay_uniforms(vertex, fragment, constants);
            for slot in slots.iter_mut().filter(|slot| relayed.contains(&slot.binding)) {
                slot.stages |= vk::ShaderStageFlags::VERTEX;
            }
        }
    }
}
