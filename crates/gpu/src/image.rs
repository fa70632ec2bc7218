use std::any::Any;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::barrier::History;
use crate::error::require;
use crate::memory::Memory;
use crate::objects::Owned;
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
    /// `sampler3D`, with this many slices. They all make its one layer.
    Volume(u32),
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
    /// Whether compute shaders may write to its finest level.
    pub is_storage: bool,
}

impl ImageDesc {
    /// A flat image that is written from the CPU and sampled.
    pub fn texture(format: Format, extent: Extent) -> Self {
        Self {
            format,
            extent,
            shape: ImageShape::Flat,
            mips: 1,
            is_target: false,
            is_storage: false,
        }
    }

    /// A flat image that passes draw into.
    pub fn target(format: Format, extent: Extent) -> Self {
        Self { is_target: true, ..Self::texture(format, extent) }
    }

    /// A flat image that compute shaders write to. It starts as zero.
    pub fn storage(format: Format, extent: Extent) -> Self {
        Self { is_storage: true, ..Self::texture(format, extent) }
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
            ImageShape::Flat | ImageShape::Volume(_) => 1,
            ImageShape::Array(layers) => layers,
            ImageShape::Cube => 6,
        }
    }

    pub(crate) fn mip_size(&self, mip: u32) -> vk::Extent3D {
        let depth = if let ImageShape::Volume(slices) = self.shape { slices } else { 1 };
        let [width, height, depth] =
            [self.extent.width, self.extent.height, depth].map(|side| (side >> mip).max(1));
        vk::Extent3D { width, height, depth }
    }

    pub(crate) fn layer_bytes(&self, mip: u32) -> usize {
        let vk::Extent3D { width, height, depth } = self.mip_size(mip);
        Extent::new(width, height).area() * depth as usize * self.format.texel_bytes()
    }

    pub(crate) fn whole_range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.format.aspect())
            .level_count(self.mips)
            .layer_count(self.layers())
    }

    pub(crate) fn view_type(&self) -> vk::ImageViewType {
        match self.shape {
            ImageShape::Flat => vk::ImageViewType::TYPE_2D,
            ImageShape::Array(_) => vk::ImageViewType::TYPE_2D_ARRAY,
            ImageShape::Cube => vk::ImageViewType::CUBE,
            ImageShape::Volume(_) => vk::ImageViewType::TYPE_3D,
        }
    }

    fn require_support(&self, device: &Device) -> Result<(), Error> {
        let (info, Extent { width, height }) = (self.create_info(), self.extent);
        let (layers, format) = (self.layers(), self.format);
        // SAFETY: the physical device came from this instance.
        let most = unsafe {
            device.0.instance.raw.get_physical_device_image_format_properties(
                device.0.adapter.raw,
                info.format,
                info.image_type,
                info.tiling,
                info.usage,
                info.flags,
            )
        };
        let most = match most {
            Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED) => Default::default(),
            other => other?,
        };
        let limits = device.limits();
        let can_be_drawn_into = width
            <= limits.max_framebuffer_width.min(limits.max_viewport_dimensions[0])
            && height <= limits.max_framebuffer_height.min(limits.max_viewport_dimensions[1]);
        let fits = width <= most.max_extent.width
            && height <= most.max_extent.height
            && info.extent.depth <= most.max_extent.depth
            && layers <= most.max_array_layers
            && self.mips <= most.max_mip_levels
            && (can_be_drawn_into || !self.is_target);
        if !fits {
            return Err(Error::Unsupported(format!(
                "{width} × {height} × {layers} {format:?} images"
            )));
        }
        let bytes =
            (0..self.mips).map(|mip| self.layer_bytes(mip) as u64).sum::<u64>() * u64::from(layers);
        (bytes <= most.max_resource_size).then_some(()).ok_or(Error::OutOfMemory)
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
        let storage = if self.is_storage { Usage::STORAGE } else { Usage::empty() };
        let kind = match self.shape {
            ImageShape::Volume(_) => vk::ImageType::TYPE_3D,
            _ => vk::ImageType::TYPE_2D,
        };
        vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(kind)
            .format(self.format.raw())
            .extent(self.mip_size(0))
            .mip_levels(self.mips)
            .array_layers(self.layers())
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(
                Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | attachment | storage,
            )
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
    views: Vec<Owned<vk::ImageView>>,
    /// As of the last submission.
    pub history: Mutex<History>,
    owner: Owner,
}

enum Owner {
    Allocator { _image: Owned<vk::Image>, _memory: Memory },
    Swapchain { _keep_alive: Arc<dyn Any + Send + Sync> },
}

impl Image {
    /// Creates an image, after checking the device's formats and limits. A texture's contents are
    /// undefined until written; a target starts as zero.
    pub fn new(device: &Device, desc: ImageDesc) -> Result<Self, Error> {
        let Extent { width, height } = desc.extent;
        require(width > 0 && height > 0 && desc.layers() > 0, "an image cannot be empty")?;
        require((1..=width.max(height).ilog2() + 1).contains(&desc.mips), "bad mip count")?;
        require(desc.shape != ImageShape::Cube || width == height, "a cube's faces are square")?;
        if let ImageShape::Volume(slices) = desc.shape {
            require(
                slices > 0 && !desc.is_target,
                "a volume has slices, and cannot be drawn into",
            )?;
        }
        desc.require_support(device)?;
        // SAFETY: the parameters were checked, the image is bound once to memory that meets its
        // requirements, and a submission holds the images that it uses.
        let (image, memory) = unsafe {
            let image = device.own(device.raw().create_image(&desc.create_info(), None))?;
            let requirements = device.raw().get_image_memory_requirements(*image);
            let memory = Memory::new(device, requirements, MemoryLocation::GpuOnly, false)?;
            let allocation = &memory.allocation;
            device.raw().bind_image_memory(*image, allocation.memory(), allocation.offset())?;
            (image, memory)
        };
        let raw = *image;
        ImageMemory::new(device, raw, desc, Owner::Allocator { _image: image, _memory: memory })
            .with_views()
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
        *self.0.views[0]
    }

    pub(crate) fn is_of_window(&self) -> bool {
        matches!(self.0.owner, Owner::Swapchain { .. })
    }
}

impl ImageLayer {
    /// What its image was created with.
    pub fn desc(&self) -> &ImageDesc {
        self.image.desc()
    }

    pub(crate) fn view(&self) -> Result<vk::ImageView, Error> {
        let view = self.image.0.views.get(1 + self.index as usize);
        view.map(|view| **view).ok_or(Error::Misuse("not a layer of a target"))
    }

    pub(crate) fn subresource(&self, mip: u32) -> Result<vk::ImageSubresourceLayers, Error> {
        let desc = self.desc();
        require(self.index < desc.layers() && mip < desc.mips, "no such layer or mip level")?;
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
        self.add_view(self.desc.view_type(), whole)?;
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
        // SAFETY: the image has memory, and the range is within it. The view goes before the image.
        self.views
            .push(unsafe { self.device.own(self.device.raw().create_image_view(&info, None)) }?);
        Ok(())
    }
}
