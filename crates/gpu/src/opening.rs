//! Opens a device, with its queue and any swapchain.

use std::path::PathBuf;
use std::sync::Arc;

use crate::device::create_logical_device;
use crate::instance::Instance;
use crate::surface::Surface;
use crate::{Device, Error, Queue, Swapchain, Window, adapter};

/// Which device to open, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// Part of the device's name, in any letter case. Without it a real GPU is preferred.
    pub name: Option<String>,
    /// Turns every message of the validation layer into an [`Error::Validation`], and fills what a
    /// pass discards with NaN, as a real GPU may.
    pub validation: bool,
    /// A folder that keeps compiled pipelines for later runs. It is written when the queue is dropped.
    pub pipeline_cache: Option<PathBuf>,
}

impl Device {
    /// Opens a device with no window, and returns its one queue.
    pub fn headless(options: &DeviceOptions) -> Result<Queue, Error> {
        let instance = Arc::new(Instance::new(options.validation, &[])?);
        Self::open(&instance, options, None)
    }

    /// Opens a device that can show `window`, and returns its one queue and the swapchain.
    pub fn windowed(
        options: &DeviceOptions,
        window: Arc<dyn Window>,
    ) -> Result<(Queue, Swapchain), Error> {
        let instance = Instance::new(options.validation, &Surface::extensions(&*window)?);
        if let Err(Error::NoWindowSupport(_)) = instance {
            // With no driver at all the loader offers no window support either, so say that first.
            adapter::open_best(&Instance::new(false, &[])?, None, None, Ok)?;
        }
        let instance = Arc::new(instance?);
        let surface = Surface::new(instance.clone(), window)?;
        let queue = Self::open(&instance, options, Some(&surface))?;
        let swapchain = Swapchain::new(queue.device().clone(), surface);
        Ok((queue, swapchain))
    }

    fn open(
        instance: &Arc<Instance>,
        options: &DeviceOptions,
        surface: Option<&Surface>,
    ) -> Result<Queue, Error> {
        adapter::open_best(instance, options.name.as_deref(), surface, |adapter| {
            let raw = create_logical_device(instance, &adapter, surface.is_some())?;
            Queue::new(Self::from_raw(
                instance.clone(),
                adapter,
                raw,
                options.pipeline_cache.as_deref(),
            )?)
        })
    }
}
