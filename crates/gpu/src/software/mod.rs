//! All that is done for lavapipe alone. Each measure here is worth at least a tenth of a frame on it.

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
        if is_lavapipe && std::env::var_os("NO_MALLOC").is_none() {
            drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
        }
        Self {
            is_lavapipe,
            rewrites_shaders: is_lavapipe && !validates && std::env::var_os("NO_RELAY").is_none(),
        }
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

    /// Lavapipe sets a pass's triangles up on one thread, while the others wait for it to end. A
    /// timestamp sets them to work on what there is, so it gets one after this many vertices.
    pub fn vertices_per_timestamp(self) -> Option<u32> {
        (self.is_lavapipe && std::env::var_os("NO_BURST").is_none()).then_some(3 * 30_000)
    }

    /// Lavapipe 22 inlines the uniforms that a shader branches on. It compiles the shader again for
    /// every draw, and leaks over a megabyte each time. It stops for good once it finds nothing to
    /// inline, as when a pipeline is bound after its uniforms were.
    ///
    /// # Safety
    /// A pass is open in `commands`, and `pipeline` is bound with all that it needs.
    pub unsafe fn after_binding(
        self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        pipeline: vk::Pipeline,
    ) {
        if self.is_lavapipe && std::env::var_os("NO_NULL").is_none() {
            // SAFETY: the caller's promise, and the draw has no vertices.
            unsafe {
                device.cmd_draw(commands, 0, 0, 0, 0);
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            }
        }
    }
}
