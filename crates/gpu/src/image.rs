use std::any::Any;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use crate::barrier::History;
use crate::error::require;
use crate::{Device, Error, Extent, Format};

/// How a shader sees a whole image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageShape {
    /// `sampler2D`.
    Flat,
    /// `sampler2DArray`, with this many layers.
    Array(u32),
    /// `samplerCube`; its layers are +X, −X, +Y, −Y, +Z, −Z.
    Cube,
}

/// Describes an [`Image`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageDesc {
    /// How texels are stored.
    pub format: Format,
    /// The size of the finest mip level.
    pub extent: Extent,
    /// Its layers.
    pub shape: ImageShape,
    /// Mip levels, at least 1.
    pub mips: u32,
    /// Whether passes may draw into it.
    pub is_target: bool,
}

impl ImageDesc {
    /// A flat image that is written from the CPU and sampled.
    pub fn texture(format: Format, extent: Extent) -> Self {
        Self { format, extent, shape: ImageShape::Flat, mips: 1, is_target: false }
    }

    /// A flat image that passes draw into.
    pub fn target(format: Format, extent: Extent) -> Self {
        Self { is_target: true, ..Self::texture(format, extent) }
    }

    /// The same with another shape.
    pub fn shaped(self, shape: ImageShape) -> Self {
        Self { shape, ..self }
    }

    /// The same with `mips` levels.
    pub fn with_mips(self, mips: u32) -> Self {
        Self { mips, ..self }
    }

    pub(crate) fn layers(&self) -> u32 {
        match self.shape {
            ImageShape::Flat => 1,
            ImageShape::Array(layers) => layers,
            ImageShape::Cube => 6,
        }
    }

    pub(crate) fn mip_extent(&self, mip: u32) -> Extent {
        Extent::new((self.extent.width >> mip).max(1), (self.extent.height >> mip).max(1))
    }

    pub(crate) fn whole_range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.format.aspect())
            .level_count(self.mips)
            .layer_count(self.layers())
    }

    fn create_info(&self) -> vk::ImageCreateInfo<'static> {
        use vk::ImageUsageFlags as Usage;
        let attachment = match (self.is_target, self.format) {
            (false, _) => Usage::empty(),
            (true, Format::Depth32Float) => Usage::DEPTH_STENCIL_ATTACHMENT,
            (true, _) => Usage::COLOR_ATTACHMENT,
        };
        let flags = match self.shape {
            ImageShape::Cube => vk::ImageCreateFlags::CUBE_COMPATIBLE,
            _ => vk::ImageCreateFlags::empty(),
        };
        vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(vk::ImageType::TYPE_2D)
            .format(self.format.raw())
            .extent(self.extent.raw().into())
            .mip_levels(self.mips)
            .array_layers(self.layers())
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | attachment)
    }
}

/// A shared handle to an image on the device.
#[derive(Clone)]
pub struct Image(pub(crate) Arc<ImageMemory>);

/// The finest mip level of one layer of a target, seen as a flat image.
#[derive(Clone)]
pub struct ImageLayer {
    pub(crate) image: Image,
    pub(crate) index: u32,
}

pub(crate) struct ImageMemory {
    pub device: Device,
    pub raw: vk::Image,
    pub desc: ImageDesc,
    /// The whole image, then each layer of a target.
    views: Vec<vk::ImageView>,
    /// As of the last submission.
    pub history: Mutex<History>,
    owner: Owner,
}

enum Owner {
    Allocator(Allocation),
    Swapchain { _keep_alive: Arc<dyn Any + Send + Sync> },
}

impl Image {
    /// Creates an image with undefined contents, after checking the device's formats and limits.
    pub fn new(device: &Device, desc: ImageDesc) -> Result<Self, Error> {
        let Extent { width, height } = desc.extent;
        require(width > 0 && height > 0 && desc.layers() > 0, "an image cannot be empty")?;
        require((1..=width.max(height).ilog2() + 1).contains(&desc.mips), "bad mip count")?;
        require(desc.shape != ImageShape::Cube || width == height, "a cube's faces are square")?;
        let info = desc.create_info();
        // SAFETY: the physical device came from this instance.
        let supported = unsafe {
            device.0.instance.raw.get_physical_device_image_format_properties(
                device.0.adapter.raw,
                info.format,
                info.image_type,
                info.tiling,
                info.usage,
                info.flags,
            )
        };
        if !supported.is_ok_and(|limits| {
            width <= limits.max_extent.width
                && height <= limits.max_extent.height
                && desc.layers() <= limits.max_array_layers
        }) {
            let (layers, format) = (desc.layers(), desc.format);
            return Err(Error::Unsupported(format!(
                "{width} × {height} × {layers} {format:?} images"
            )));
        }
        // SAFETY: the parameters were checked above.
        let raw = unsafe { device.raw().create_image(&info, None) }?;
        let mut image =
            ImageMemory::new(device, raw, desc, Owner::Allocator(Allocation::default()));
        // SAFETY: the image is new, and is bound once to memory that meets its requirements.
        unsafe {
            let requirements = device.raw().get_image_memory_requirements(raw);
            let allocation = device.allocate(requirements, MemoryLocation::GpuOnly, false)?;
            let (memory, offset) = (allocation.memory(), allocation.offset());
            image.owner = Owner::Allocator(allocation);
            device.raw().bind_image_memory(raw, memory, offset)?;
        }
        image.with_views()
    }

    pub(crate) fn of_swapchain(
        device: &Device,
        raw: vk::Image,
        desc: ImageDesc,
        swapchain: Arc<dyn Any + Send + Sync>,
    ) -> Result<Self, Error> {
        ImageMemory::new(device, raw, desc, Owner::Swapchain { _keep_alive: swapchain })
            .with_views()
    }

    /// What it was created with.
    pub fn desc(&self) -> &ImageDesc {
        &self.0.desc
    }

    /// One of its layers. An index out of range fails where the layer is used.
    pub fn layer(&self, index: u32) -> ImageLayer {
        ImageLayer { image: self.clone(), index }
    }

    pub(crate) fn view(&self) -> vk::ImageView {
        self.0.views[0]
    }
}

impl ImageLayer {
    /// What its image was created with.
    pub fn desc(&self) -> &ImageDesc {
        self.image.desc()
    }

    pub(crate) fn view(&self) -> Result<vk::ImageView, Error> {
        let view = self.image.0.views.get(1 + self.index as usize);
        view.copied().ok_or(Error::Misuse("not a layer of a target"))
    }

    pub(crate) fn subresource(&self, mip: u32) -> Result<vk::ImageSubresourceLayers, Error> {
        let desc = self.desc();
        require(self.index < desc.layers() && mip < desc.mips, "no such layer or mip level")?;
        let is_copyable = matches!(self.image.0.owner, Owner::Allocator(_));
        require(is_copyable, "a swapchain image can only be drawn into")?;
        Ok(vk::ImageSubresourceLayers {
            aspect_mask: desc.format.aspect(),
            mip_level: mip,
            base_array_layer: self.index,
            layer_count: 1,
        })
    }
}

impl ImageMemory {
    fn new(device: &Device, raw: vk::Image, desc: ImageDesc, owner: Owner) -> Self {
        let history = Mutex::new(History::NEW);
        Self { device: device.clone(), raw, desc, views: Vec::new(), history, owner }
    }

    fn with_views(mut self) -> Result<Image, Error> {
        let whole = self.desc.whole_range();
        let kind = match self.desc.shape {
            ImageShape::Flat => vk::ImageViewType::TYPE_2D,
            ImageShape::Array(_) => vk::ImageViewType::TYPE_2D_ARRAY,
            ImageShape::Cube => vk::ImageViewType::CUBE,
        };
        self.add_view(kind, whole)?;
        for layer in 0..if self.desc.is_target { self.desc.layers() } else { 0 } {
            let range = whole.base_array_layer(layer).layer_count(1).level_count(1);
            self.add_view(vk::ImageViewType::TYPE_2D, range)?;
        }
        Ok(Image(Arc::new(self)))
    }

    fn add_view(
        &mut self,
        kind: vk::ImageViewType,
        range: vk::ImageSubresourceRange,
    ) -> Result<(), Error> {
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(kind)
            .format(self.desc.format.raw())
            .subresource_range(range);
        // SAFETY: the image has memory, and the range is within it.
        self.views.push(unsafe { self.device.raw().create_image_view(&info, None) }?);
        Ok(())
    }
}

impl Drop for ImageMemory {
    fn drop(&mut self) {
        // SAFETY: a submission holds the images it uses until it has finished.
        unsafe {
            for &view in &self.views {
                self.device.raw().destroy_image_view(view, None);
            }
            if let Owner::Allocator(allocation) = &mut self.owner {
                self.device.raw().destroy_image(self.raw, None);
                self.device.free(std::mem::take(allocation));
            }
        }
    }
}
