use std::sync::Arc;

use ash::{khr, vk};

use crate::barrier::{History, Usage};
use crate::encoder::ImageUse;
use crate::error::require;
use crate::instance::lock;
use crate::objects::Owned;
use crate::surface::Surface;
use crate::{
    Device, Encoder, Error, Extent, Format, Image, ImageDesc, ImageLayer, Queue, Submission,
};

/// A hidden window may never hand out an image, and its events must still be served.
const ACQUIRE_TIMEOUT_NANOSECONDS: u64 = 250_000_000;
/// Best first. An X server at depth 30 offers only the last two.
const FORMATS: [Format; 6] = [
    Format::Bgra8,
    Format::Rgba8,
    Format::Bgra8Srgb,
    Format::Rgba8Srgb,
    Format::Bgr10A2,
    Format::Rgb10A2,
];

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
    acquired: vk::Semaphore,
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
    /// Whether it replaced one of the same size. If it too is suboptimal, another would be.
    is_second_try: bool,
}

/// The handles that submissions in flight refer to; each image holds them.
struct Chain {
    functions: khr::swapchain::Device,
    raw: Owned<vk::SwapchainKHR>,
    acquired: Vec<Owned<vk::Semaphore>>,
    /// One for each image: only reacquiring an image proves that its last present has waited.
    drawn: Vec<Owned<vk::Semaphore>>,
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
        require(self.device.is(queue.device()), "the queue is from another device")?;
        // Some drivers never report a resized window as out of date.
        if self.is_stale
            || self.current.as_ref().is_none_or(|current| current.window_size != window_size)
        {
            queue.wait_idle()?;
            self.is_stale = true;
            let Some(generation) = self.create(window_size)? else { return Ok(None) };
            (self.current, self.is_stale) = (Some(generation), false);
        }
        let Some(current) = &mut self.current else { return Ok(None) };
        queue.wait(current.acquire_users[current.next_acquire])?;
        let (chain, acquired) = (&current.chain, *current.chain.acquired[current.next_acquire]);
        // SAFETY: the last wait on this semaphore has just been seen to finish.
        let result = unsafe {
            let timeout = ACQUIRE_TIMEOUT_NANOSECONDS;
            chain.functions.acquire_next_image(*chain.raw, timeout, acquired, vk::Fence::null())
        };
        match result {
            Ok((index, _)) => {
                queue.await_image(acquired, chain.clone());
                // Only a new swapchain takes back an image that is never presented.
                self.is_stale = true;
                let image = &current.images[index as usize];
                *lock(&image.0.history) = History::ACQUIRED;
                Ok(Some(SwapchainImage { target: image.layer(0), index, acquired }))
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
        require(self.device.is(encoder.device()), "the encoder is from another device")?;
        let current = (self.current.as_mut())
            .filter(|current| *current.chain.acquired[current.next_acquire] == image.acquired)
            .ok_or(Error::Misuse("only the image last acquired can be presented"))?;
        encoder.prepare(&[ImageUse { image: &image.target.image, usage: Usage::PRESENT }])?;
        let drawn = *current.chain.drawn[image.index as usize];
        let (queue, submission) = encoder.finish(Some(drawn))?;
        current.acquire_users[current.next_acquire] = submission;
        current.next_acquire = (current.next_acquire + 1) % current.acquire_users.len();
        let (waits, chains, indices) = ([drawn], [*current.chain.raw], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&indices);
        // SAFETY: the image was acquired, and the submission leaves it in the present layout.
        self.is_stale = match unsafe { current.chain.functions.queue_present(queue.raw, &info) } {
            Ok(suboptimal) => suboptimal && !current.is_second_try,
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
        if extent.area() == 0 || window_size.area() == 0 {
            return Ok(None);
        }
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let format = FORMATS
            .into_iter()
            .find(|it| formats.contains(&vk::SurfaceFormatKHR { format: it.raw(), color_space }))
            .ok_or_else(|| Error::Unsupported("sRGB windows of 8 or 10 bits".into()))?;
        // Any other transform would leave it to us to turn the picture with the display.
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        let transform = if limits.supported_transforms.contains(upright) {
            upright
        } else {
            limits.current_transform
        };
        // It is retired even if its successor cannot be made.
        let old = self.current.take();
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
            .pre_transform(transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alphas & alphas.wrapping_neg()))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or(vk::SwapchainKHR::null(), |old| *old.chain.raw));
        let mut generation = self.build(&info, ImageDesc::target(format, extent), window_size)?;
        generation.is_second_try = old.is_some_and(|old| old.window_size == window_size);
        Ok(Some(generation))
    }

    fn build(
        &self,
        info: &vk::SwapchainCreateInfoKHR<'_>,
        desc: ImageDesc,
        window_size: Extent,
    ) -> Result<Generation, Error> {
        let device = &self.device;
        let functions = khr::swapchain::Device::new(&device.0.instance.raw, device.raw());
        // SAFETY: `info` keeps within what the surface reported, and the queue holds the chain
        // from its first acquire until it has been idle.
        let (chain, images) = unsafe {
            let raw = device.own(functions.create_swapchain(info, None))?;
            let images = functions.get_swapchain_images(*raw)?;
            let semaphore =
                |_| device.own(device.raw().create_semaphore(&Default::default(), None));
            let acquired = images.iter().map(semaphore).collect::<Result<_, _>>()?;
            let drawn = images.iter().map(semaphore).collect::<Result<_, _>>()?;
            let _surface = self.surface.clone();
            (Arc::new(Chain { functions, raw, acquired, drawn, _surface }), images)
        };
        let wrap = |raw: vk::Image| Image::of_swapchain(device, raw, desc, chain.clone());
        let images = images.into_iter().map(wrap).collect::<Result<Vec<_>, _>>()?;
        let acquire_users = vec![Submission::default(); images.len()];
        Ok(Generation {
            chain,
            images,
            window_size,
            acquire_users,
            next_acquire: 0,
            is_second_try: false,
        })
    }
}
