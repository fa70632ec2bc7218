use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::{Arc, Mutex};

use ash::{khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use crate::adapter::Adapter;
use crate::instance::{Instance, lock};
use crate::pipeline_cache::PipelineCache;
use crate::{DeviceInfo, Error, Sampler};

const MEMORY_BLOCK_BYTES: u64 = 8 << 20;

/// What a device holds at one moment, from [`Device::census`].
#[derive(Debug, Clone, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Census {
    /// Live Vulkan objects by the name of their type, such as "ImageView".
    pub objects: BTreeMap<&'static str, usize>,
    /// Bytes that images and buffers take.
    pub used_bytes: u64,
    /// Bytes taken from the driver, in blocks that hold those.
    pub reserved_bytes: u64,
}

/// A shared handle to a Vulkan device, from which resources are made.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub raw: ash::Device,
    pub adapter: Adapter,
    pub allocator: ManuallyDrop<Mutex<Allocator>>,
    pub objects: Mutex<BTreeMap<&'static str, usize>>,
    samplers: Vec<vk::Sampler>,
    pub pipelines: PipelineCache,
    pub instance: Arc<Instance>,
}

impl Device {
    /// What the device is, and what it can do.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.adapter.info
    }

    /// Its live objects and its memory. What a submission used counts until [`Queue::wait`](crate::Queue::wait).
    pub fn census(&self) -> Census {
        let memory = lock(&self.0.allocator).generate_report();
        Census {
            objects: lock(&self.0.objects).clone(),
            used_bytes: memory.total_allocated_bytes,
            reserved_bytes: memory.total_capacity_bytes,
        }
    }

    pub(crate) fn from_raw(
        instance: Arc<Instance>,
        adapter: Adapter,
        raw: ash::Device,
        cache_folder: Option<&Path>,
    ) -> Result<Self, Error> {
        adapter.workarounds.pad_heaps();
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        })
        // SAFETY: nothing has been made from the device.
        .inspect_err(|_| unsafe { raw.destroy_device(None) })?;
        let allocator = ManuallyDrop::new(Mutex::new(allocator));
        let (objects, samplers, pipelines) = Default::default();
        let mut shared = Shared { raw, adapter, allocator, objects, samplers, pipelines, instance };
        if let Some(folder) = cache_folder {
            shared.pipelines = PipelineCache::load(&shared.raw, &shared.adapter, folder)?;
        }
        for sampler in Sampler::all() {
            let info = sampler.create_info(&shared.adapter);
            // SAFETY: anisotropy is asked for only where the feature was enabled.
            shared.samplers.push(unsafe { shared.raw.create_sampler(&info, None) }?);
        }
        Ok(Self(Arc::new(shared)))
    }

    pub(crate) fn raw(&self) -> &ash::Device {
        &self.0.raw
    }

    pub(crate) fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.0.adapter.limits
    }

    pub(crate) fn is(&self, other: &Device) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn sampler(&self, sampler: Sampler) -> vk::Sampler {
        self.0.samplers[sampler.index()]
    }
}

pub(crate) fn create_logical_device(
    instance: &Instance,
    adapter: &Adapter,
    presents: bool,
) -> Result<ash::Device, Error> {
    let mut extensions = Vec::new();
    extensions.extend(presents.then_some(khr::swapchain::NAME.as_ptr()));
    extensions
        .extend(adapter.is_portability_subset.then_some(khr::portability_subset::NAME.as_ptr()));
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let features = vk::PhysicalDeviceFeatures::default()
        .robust_buffer_access(true)
        .shader_clip_distance(true)
        .draw_indirect_first_instance(true)
        .sampler_anisotropy(adapter.has_anisotropy);
    let mut features_12 = vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true);
    let mut features_13 = vk::PhysicalDeviceVulkan13Features::default()
        .dynamic_rendering(true)
        // A fetch past an image's edge then gives zero, as it always does in software.
        .robust_image_access(true)
        // A user's material may come from a compiler that turns `discard` into either of these.
        .shader_demote_to_helper_invocation(true)
        .shader_terminate_invocation(true)
        .synchronization2(true);
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut features_12)
        .push_next(&mut features_13);
    // What a full driver always has, MoltenVK gives only if it is asked for.
    let mut portable = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
    if adapter.is_portability_subset {
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut portable);
        // SAFETY: the adapter has the extension that this structure belongs to.
        unsafe { instance.raw.get_physical_device_features2(adapter.raw, &mut all) };
        info = info.push_next(&mut portable);
    }
    // SAFETY: each feature and extension was checked when choosing the adapter.
    Ok(unsafe { instance.raw.create_device(adapter.raw, &info, None) }?)
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: every resource and the queue hold a `Device`, so all are gone and none is in use.
        unsafe {
            for &sampler in &self.samplers {
                self.raw.destroy_sampler(sampler, None);
            }
            self.raw.destroy_pipeline_cache(self.pipelines.raw, None);
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}
