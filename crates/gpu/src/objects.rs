//! Owns Vulkan objects, and counts them.

use std::ops::Deref;

use ash::prelude::VkResult;
use ash::{khr, vk};

use crate::instance::lock;
use crate::{Device, Error};

pub(crate) trait Object: Copy {
    const KIND: &'static str;

    /// # Safety
    /// It came from `device`, and nothing uses it any more.
    unsafe fn destroy(self, device: &Device);
}

macro_rules! objects {
    ($($kind:ident: $destroy:ident,)*) => {$(
        impl Object for vk::$kind {
            const KIND: &'static str = stringify!($kind);

            unsafe fn destroy(self, device: &Device) {
                // SAFETY: the caller's promise is all that Vulkan asks.
                unsafe { device.raw().$destroy(self, None) }
            }
        }
    )*};
}

objects! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}

impl Object for vk::SwapchainKHR {
    const KIND: &'static str = "Swapchain";

    unsafe fn destroy(self, device: &Device) {
        let functions = khr::swapchain::Device::new(&device.0.instance.raw, device.raw());
        // SAFETY: the caller's promise is all that Vulkan asks.
        unsafe { functions.destroy_swapchain(self, None) }
    }
}

/// Destroys its object when dropped.
pub(crate) struct Owned<T: Object> {
    device: Device,
    raw: T,
}

impl Device {
    /// # Safety
    /// `created` is a new object of this device, and the result outlives every use of it. For work
    /// on the device, that means that the submission holds it.
    pub(crate) unsafe fn own<T: Object>(&self, created: VkResult<T>) -> Result<Owned<T>, Error> {
        let raw = created?;
        *lock(&self.0.objects).entry(T::KIND).or_default() += 1;
        Ok(Owned { device: self.clone(), raw })
    }
}

impl<T: Object> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.raw
    }
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: promised to `Device::own`.
        unsafe { self.raw.destroy(&self.device) };
        let mut objects = lock(&self.device.0.objects);
        objects.entry(T::KIND).and_modify(|count| *count -= 1);
        objects.retain(|_, count| *count > 0);
    }
}
