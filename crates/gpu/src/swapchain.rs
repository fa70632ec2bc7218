use std::ffi::c_char;
use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};

use crate::barrier::{History, Usage};
use crate::encoder::ImageUse;
use crate::instance::{Instance, lock};
use crate::queue::PresentSync;
use crate::{
    Device, Encoder, Error, Extent, Format, Image, ImageDesc, ImageLayer, Queue, Submission,
};

/// A hidden window may never hand out an image, and its events must still be served.
const ACQUIRE_TIMEOUT_NANOSECONDS: u64 = 250_000_000;

/// Anything that has a native window.
pub trait Window: HasWindowHandle + HasDisplayHandle + Send + Sync {}
impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> Window for T {}

pub(crate) struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _instance: Arc<Instance>,
    _window: Arc<dyn Window>,
}

fn no_handle(error: HandleError) -> Error {
    Error::Driver(error.to_string())
}

impl Surface {
    pub fn extensions(window: &dyn Window) -> Result<&'static [*const c_char], Error> {
        let display = window.display_handle().map_err(no_handle)?;
        Ok(ash_window::enumerate_required_extensions(display.as_raw())?)
    }

    pub fn new(instance: Arc<Instance>, window: Arc<dyn Window>) -> Result<Self, Error> {
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();
        let Instance { entry, raw, .. } = &*instance;
        let functions = khr::surface::Instance::new(entry, raw);
        // SAFETY: the instance has the window's extensions, and the surface keeps both alive.
        let raw = unsafe { ash_window::create_surface(entry, raw, display, handle, None) }?;
        Ok(Self { raw, functions, _instance: instance, _window: window })
    }

    pub fn accepts(&self, device: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the device and its queue family came from the surface's instance.
        unsafe {
            self.functions.get_physical_device_surface_support(device, queue_family, self.raw)
        }
        .unwrap_or(false)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: each swapchain holds its surface, so none is left.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

/// A window's images. It rebuilds itself when the window changes.
pub struct Swapchain {
    device: Device,
    surface: Arc<Surface>,
    current: Option<Generation>,
    is_stale: bool,
}

/// An image to draw into and then give to [`Swapchain::present`].
pub struct SwapchainImage {
    target: ImageLayer,
    index: u32,
    sync: PresentSync,
}

impl SwapchainImage {
    /// The layer to draw into.
    pub fn target(&self) -> &ImageLayer {
        &self.target
    }
}

struct Generation {
    chain: Arc<Chain>,
    images: Vec<Image>,
    window_size: Extent,
    /// For each acquire semaphore, the submission that last waited on it.
    acquire_users: Vec<Submission>,
    next_acquire: usize,
}

/// The handles that submissions in flight refer to; each image holds them.
struct Chain {
    device: Device,
    functions: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    acquired: Vec<vk::Semaphore>,
    /// One for each image: only reacquiring an image proves that its last present has waited.
    drawn: Vec<vk::Semaphore>,
    _surface: Arc<Surface>,
}

impl Swapchain {
    pub(crate) fn new(device: Device, surface: Surface) -> Self {
        Self { device, surface: Arc::new(surface), current: None, is_stale: false }
    }

    /// The next image, or `None` while there is nothing to draw into, as when minimised.
    pub fn acquire(
        &mut self,
        queue: &mut Queue,
        window_size: Extent,
    ) -> Result<Option<SwapchainImage>, Error> {
        // Some drivers never report a resized window as out of date.
        if self.is_stale || self.current.as_ref().is_none_or(|it| it.window_size != window_size) {
            queue.wait_idle()?;
            self.current = self.create(window_size)?;
            self.is_stale = false;
        }
        let Some(current) = &mut self.current else { return Ok(None) };
        queue.wait(current.acquire_users[current.next_acquire])?;
        let (chain, acquired) = (&current.chain, current.chain.acquired[current.next_acquire]);
        // SAFETY: the last wait on this semaphore has just been seen to finish.
        let result = unsafe {
            let timeout = ACQUIRE_TIMEOUT_NANOSECONDS;
            chain.functions.acquire_next_image(chain.raw, timeout, acquired, vk::Fence::null())
        };
        match result {
            Ok((index, _)) => {
                // Until it is presented the semaphore is signalled, and cannot be used again.
                self.is_stale = true;
                let image = &current.images[index as usize];
                *lock(&image.0.history) = History::ACQUIRED;
                let sync = PresentSync { acquired, drawn: chain.drawn[index as usize] };
                Ok(Some(SwapchainImage { target: image.layer(0), index, sync }))
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.is_stale = true;
                Ok(None)
            }
            Err(other) => Err(other.into()),
        }
    }

    /// Submits `encoder`, and shows `image` once it is drawn.
    pub fn present(
        &mut self,
        mut encoder: Encoder<'_>,
        image: SwapchainImage,
    ) -> Result<Submission, Error> {
        let current = (self.current.as_mut())
            .filter(|current| current.chain.acquired[current.next_acquire] == image.sync.acquired)
            .ok_or(Error::Misuse("only the image last acquired can be presented"))?;
        encoder.prepare(&[ImageUse { image: &image.target.image, usage: Usage::PRESENT }])?;
        let (queue, submission) = encoder.finish(Some(image.sync))?;
        queue.hold_until_idle(current.chain.clone());
        current.acquire_users[current.next_acquire] = submission;
        current.next_acquire = (current.next_acquire + 1) % current.acquire_users.len();
        let (waits, chains, indices) = ([image.sync.drawn], [current.chain.raw], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&indices);
        // SAFETY: the image was acquired, and the submission leaves it in the present layout.
        self.is_stale = match unsafe { current.chain.functions.queue_present(queue.raw, &info) } {
            Ok(suboptimal) => suboptimal,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            Err(other) => return Err(other.into()),
        };
        Ok(submission)
    }

    fn create(&mut self, window_size: Extent) -> Result<Option<Generation>, Error> {
        let (surface, adapter) = (&self.surface, self.device.0.adapter.raw);
        // SAFETY: the adapter was chosen for this surface.
        let (limits, formats) = unsafe {
            (
                surface.functions.get_physical_device_surface_capabilities(adapter, surface.raw)?,
                surface.functions.get_physical_device_surface_formats(adapter, surface.raw)?,
            )
        };
        let (least, most) = (limits.min_image_extent, limits.max_image_extent);
        let extent = match limits.current_extent {
            vk::Extent2D { width: u32::MAX, .. } => Extent::new(
                window_size.width.min(most.width).max(least.width),
                window_size.height.min(most.height).max(least.height),
            ),
            vk::Extent2D { width, height } => Extent::new(width, height),
        };
        let old = self.current.take();
        if extent.area() == 0 || window_size.area() == 0 {
            return Ok(None);
        }
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let format = [Format::Bgra8, Format::Rgba8, Format::Bgra8Srgb, Format::Rgba8Srgb]
            .into_iter()
            .find(|it| formats.contains(&vk::SurfaceFormatKHR { format: it.raw(), color_space }))
            .ok_or_else(|| Error::Unsupported("8-bit sRGB windows".into()))?;
        let most_images =
            if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The lowest bit is opaque, where that is offered.
        let alphas = limits.supported_composite_alpha.as_raw();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(limits.min_image_count.max(3).min(most_images))
            .image_format(format.raw())
            .image_color_space(color_space)
            .image_extent(extent.raw())
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alphas & alphas.wrapping_neg()))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or(vk::SwapchainKHR::null(), |old| old.chain.raw));
        self.build(&info, ImageDesc::target(format, extent), window_size).map(Some)
    }

    fn build(
        &self,
        info: &vk::SwapchainCreateInfoKHR<'_>,
        desc: ImageDesc,
        window_size: Extent,
    ) -> Result<Generation, Error> {
        let device = &self.device;
        let functions = khr::swapchain::Device::new(&device.0.instance.raw, device.raw());
        // SAFETY: `info` keeps within what the surface reported.
        let raw = unsafe { functions.create_swapchain(info, None) }?;
        let mut chain = Chain {
            device: device.clone(),
            functions,
            raw,
            acquired: Vec::new(),
            drawn: Vec::new(),
            _surface: self.surface.clone(),
        };
        // SAFETY: the swapchain is alive, and `Chain` destroys the semaphores.
        let images = unsafe {
            let images = chain.functions.get_swapchain_images(raw)?;
            for _ in &images {
                chain.acquired.push(device.raw().create_semaphore(&Default::default(), None)?);
                chain.drawn.push(device.raw().create_semaphore(&Default::default(), None)?);
            }
            images
        };
        let chain = Arc::new(chain);
        let wrap = |raw: vk::Image| Image::of_swapchain(device, raw, desc, chain.clone());
        let images = images.into_iter().map(wrap).collect::<Result<Vec<_>, _>>()?;
        let acquire_users = vec![Submission::default(); images.len()];
        Ok(Generation { chain, images, window_size, acquire_users, next_acquire: 0 })
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        // SAFETY: the queue holds the chain from its first present until it has been idle.
        unsafe {
            self.functions.destroy_swapchain(self.raw, None);
            for &semaphore in self.acquired.iter().chain(&self.drawn) {
                self.device.raw().destroy_semaphore(semaphore, None);
            }
        }
    }
}
