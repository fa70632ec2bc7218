//! Chooses the physical device.

use ash::{khr, vk};

use crate::Error;
use crate::instance::{Instance, has_extension};
use crate::software::Workarounds;
use crate::surface::Surface;

/// What the device in use is, and what it can do.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The name its driver gives.
    pub name: String,
    /// Whether it draws on the CPU.
    pub is_software: bool,
    /// Most pixels on a side of a flat image.
    pub max_image_side: u32,
    /// Most layers in an image array.
    pub max_layers: u32,
    /// Most bytes in a storage block.
    pub max_storage_bytes: u64,
    /// Each device that would have been preferred to it, and why that could not be used.
    pub passed_over: Vec<String>,
}

impl DeviceInfo {
    /// What to tell the user, if a better device could not be used.
    pub fn fallback_warning(&self) -> Option<String> {
        let pace = if self.is_software { ", on the processor, which is far slower" } else { "" };
        let causes = self.passed_over.join("; ");
        (!causes.is_empty()).then(|| format!("{causes}; so drawing with {}{pace}", self.name))
    }
}

pub(crate) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub limits: vk::PhysicalDeviceLimits,
    pub workarounds: Workarounds,
    pub has_anisotropy: bool,
    pub is_portability_subset: bool,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    /// Differs for each device and driver whose pipelines differ.
    pub cache_name: String,
}

/// What `open` makes of the most capable device that it can, of those whose names contain `wanted`
/// in any letter case.
pub(crate) fn open_best<T>(
    instance: &Instance,
    wanted: Option<&str>,
    surface: Option<&Surface>,
    open: impl FnMut(Adapter) -> Result<T, Error>,
) -> Result<T, Error> {
    // SAFETY: the instance is alive.
    let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        other => other?,
    };
    let mut candidates: Vec<Candidate> =
        devices.into_iter().map(|raw| Candidate::new(instance, raw)).collect();
    if candidates.is_empty() {
        return Err(Error::NoDriver);
    }
    candidates.sort_by_key(|candidate| preference(candidate.properties.device_type));
    if let Some(wanted) = wanted {
        let names: Vec<String> = candidates.iter().map(Candidate::name).collect();
        candidates
            .retain(|candidate| candidate.name().to_lowercase().contains(&wanted.to_lowercase()));
        if candidates.is_empty() {
            return Err(Error::NoSuchDevice { wanted: wanted.into(), available: names.join(", ") });
        }
    }
    let qualified = candidates.iter().map(|own| (own.name(), own.qualify(instance, surface)));
    first_to_open(qualified, open)
}

/// Each of `candidates` is a device's name, and its adapter or what it lacks.
fn first_to_open<T>(
    candidates: impl IntoIterator<Item = (String, Result<Adapter, String>)>,
    mut open: impl FnMut(Adapter) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut shortfalls = Vec::new();
    for (name, qualified) in candidates {
        let shortfall = match qualified {
            Ok(mut adapter) => {
                adapter.info.passed_over.clone_from(&shortfalls);
                match open(adapter) {
                    Ok(opened) => return Ok(opened),
                    Err(error @ Error::Validation(_)) => return Err(error),
                    Err(error) => format!("{name} could not be opened ({error})"),
                }
            }
            Err(missing) => format!("{name} lacks {missing}"),
        };
        shortfalls.push(shortfall);
    }
    Err(Error::NoSuitableDevice(shortfalls.join("; ")))
}

/// Names the first limit that is under what desktop GPUs and MoltenVK all have. Shaders may count on these.
fn require_limits(limits: &vk::PhysicalDeviceLimits) -> Result<(), String> {
    let needed = [
        (limits.max_per_stage_descriptor_samplers, 16, "samplers a stage"),
        (limits.max_per_stage_descriptor_sampled_images, 32, "images a stage"),
        (limits.max_per_stage_descriptor_uniform_buffers, 12, "uniform blocks a stage"),
        (limits.max_per_stage_descriptor_storage_buffers, 8, "storage blocks a stage"),
        (limits.max_per_stage_descriptor_storage_images, 4, "storage images a stage"),
        (limits.max_compute_work_group_invocations, 256, "threads in a workgroup"),
        (limits.max_compute_work_group_size[0], 256, "threads along a workgroup"),
        (limits.max_image_dimension2_d, 8192, "pixels across an image"),
        (limits.max_image_dimension3_d, 2048, "texels across a volume"),
        (limits.max_image_array_layers, 2048, "layers in an image"),
    ];
    match needed.into_iter().find(|(has, least, _)| has < least) {
        Some((has, least, what)) => Err(format!("room for {least} {what} (it has {has})")),
        None => Ok(()),
    }
}

/// Lower is better.
fn preference(kind: vk::PhysicalDeviceType) -> u32 {
    match kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    }
}

struct Candidate {
    raw: vk::PhysicalDevice,
    properties: vk::PhysicalDeviceProperties,
}

impl Candidate {
    fn new(instance: &Instance, raw: vk::PhysicalDevice) -> Self {
        // SAFETY: `raw` came from this instance.
        Self { raw, properties: unsafe { instance.raw.get_physical_device_properties(raw) } }
    }

    fn name(&self) -> String {
        self.properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn qualify(&self, instance: &Instance, surface: Option<&Surface>) -> Result<Adapter, String> {
        if self.properties.api_version < vk::API_VERSION_1_3 {
            return Err("Vulkan 1.3".into());
        }
        let mut features_12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut features_13 = vk::PhysicalDeviceVulkan13Features::default();
        let mut all = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut features_12)
            .push_next(&mut features_13);
        // SAFETY: `raw` came from this instance, and its version knows these structures.
        let (families, extensions) = unsafe {
            instance.raw.get_physical_device_features2(self.raw, &mut all);
            (
                instance.raw.get_physical_device_queue_family_properties(self.raw),
                instance.raw.enumerate_device_extension_properties(self.raw).unwrap_or_default(),
            )
        };
        let features = all.features;
        // Most are mandatory in 1.3, but a portability driver need not conform.
        let needed = [
            (features.robust_buffer_access, "robust buffer access"),
            (features_13.robust_image_access, "robust image access"),
            (features.shader_clip_distance, "clip distances"),
            (features.draw_indirect_first_instance, "indirect draws from any instance"),
            (features_12.timeline_semaphore, "timeline semaphores"),
            (features_13.dynamic_rendering, "dynamic rendering"),
            (features_13.synchronization2, "synchronization2"),
            (features_13.shader_demote_to_helper_invocation, "demotion to helper invocations"),
            (features_13.shader_terminate_invocation, "terminating invocations"),
        ];
        if let Some((_, missing)) = needed.into_iter().find(|&(has, _)| has == vk::FALSE) {
            return Err(missing.into());
        }
        require_limits(&self.properties.limits)?;
        if surface.is_some() && !has_extension(&extensions, khr::swapchain::NAME) {
            return Err("swapchains".into());
        }
        let (queue_family, family) = (0..)
            .zip(families)
            .filter(|(_, family)| {
                family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
            })
            .find(|&(index, _)| surface.is_none_or(|surface| surface.accepts(self.raw, index)))
            .ok_or("a graphics and compute queue that can show this window")?;
        Ok(Adapter {
            raw: self.raw,
            info: DeviceInfo {
                name: self.name(),
                is_software: self.properties.device_type == vk::PhysicalDeviceType::CPU,
                max_image_side: self.properties.limits.max_image_dimension2_d,
                max_layers: self.properties.limits.max_image_array_layers,
                max_storage_bytes: self.properties.limits.max_storage_buffer_range.into(),
                passed_over: Vec::new(),
            },
            limits: self.properties.limits,
            workarounds: Workarounds::for_device(&self.properties, instance.validates()),
            has_anisotropy: features.sampler_anisotropy == vk::TRUE,
            is_portability_subset: has_extension(&extensions, khr::portability_subset::NAME),
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
            cache_name: format!(
                "{:x}-{:x}-{:032x}",
                self.properties.vendor_id,
                self.properties.device_id,
                u128::from_be_bytes(self.properties.pipeline_cache_uuid)
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use vk::PhysicalDeviceType as Kind;

    #[test]
    fn real_gpus_come_before_software() {
        let best_first = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::CPU];
        assert!(best_first.map(preference).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn a_low_limit_is_named_with_its_value() {
        let limits = vk::PhysicalDeviceLimits::default().max_per_stage_descriptor_samplers(8);
        assert_eq!(require_limits(&limits).unwrap_err(), "room for 16 samplers a stage (it has 8)");
    }

    #[test]
    fn a_device_that_lacks_something_or_fails_to_open_is_named_and_the_next_is_tried() {
        let instance = Instance::new(true, &[]).unwrap();
        let adapter = || open_best(&instance, None, None, Ok).map_err(|error| error.to_string());
        let candidates =
            || [("Old", Err("Vulkan 1.3".into())), ("Lost", adapter()), ("Soft", adapter())];
        let named = || candidates().map(|(name, adapter)| (name.to_owned(), adapter));
        let mut failures = vec![Error::DeviceLost];
        let info = first_to_open(named(), |adapter| failures.pop().map_or(Ok(adapter.info), Err));
        let passed_over = info.unwrap().passed_over;
        assert_eq!(passed_over[0], "Old lacks Vulkan 1.3");
        assert!(
            passed_over[1].starts_with("Lost could not be opened (the graphics device was lost")
        );

        let refusal = first_to_open(named(), |_| Err::<(), _>(Error::OutOfMemory)).unwrap_err();
        assert!(
            ["Old", "Lost", "Soft", "memory"].iter().all(|word| refusal.to_string().contains(word))
        );
    }
}
