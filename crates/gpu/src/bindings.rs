use ash::vk;

use crate::adapter::Adapter;
use crate::reflect::{ImageKind, Slot};
use crate::{Buffer, BufferSlice, Format, Image, ImageLayer};

/// How a shader filters an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampler {
    /// The nearest texel; the only choice for depth and 32-bit floats.
    Nearest,
    /// Bilinear within the nearest mip level, clamped at the edges.
    Bilinear,
    /// Trilinear, clamped at the edges.
    Trilinear,
    /// Trilinear, and anisotropic on a real GPU. It is addressed so across, and down.
    Anisotropic([AddressMode; 2]),
}

/// What a [`Sampler`] reads past an image's edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AddressMode {
    /// The image again.
    Repeat,
    /// The image again, turned over at each edge.
    Mirror,
    /// Its last texel.
    Clamp,
}

impl Sampler {
    /// For an image that lies once over a surface.
    pub const DRAPED: Self = Self::Anisotropic([AddressMode::Clamp; 2]);
    /// For one that tiles it.
    pub const REPEATING: Self = Self::Anisotropic([AddressMode::Repeat; 2]);

    /// In the order of their [`Sampler::index`].
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let modes = [AddressMode::Repeat, AddressMode::Mirror, AddressMode::Clamp];
        let pairs = modes.into_iter().flat_map(move |across| modes.map(|down| [across, down]));
        [Self::Nearest, Self::Bilinear, Self::Trilinear]
            .into_iter()
            .chain(pairs.map(Self::Anisotropic))
    }

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Nearest => 0,
            Self::Bilinear => 1,
            Self::Trilinear => 2,
            Self::Anisotropic([across, down]) => 3 + 3 * across as usize + down as usize,
        }
    }

    pub(crate) fn create_info(self, adapter: &Adapter) -> vk::SamplerCreateInfo<'static> {
        let filter = if self == Self::Nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let between_mips = match self {
            Self::Nearest | Self::Bilinear => vk::SamplerMipmapMode::NEAREST,
            _ => vk::SamplerMipmapMode::LINEAR,
        };
        let modes =
            if let Self::Anisotropic(modes) = self { modes } else { [AddressMode::Clamp; 2] };
        let [across, down] = modes.map(|mode| match mode {
            AddressMode::Repeat => vk::SamplerAddressMode::REPEAT,
            AddressMode::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            AddressMode::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        // Anisotropy makes a software device's fetch up to twenty times dearer.
        let anisotropic = adapter.has_anisotropy && !adapter.info.is_software;
        vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_mips)
            .address_mode_u(across)
            .address_mode_v(down)
            .address_mode_w(down)
            .anisotropy_enable(anisotropic && matches!(self, Self::Anisotropic(_)))
            .max_anisotropy(adapter.limits.max_sampler_anisotropy.min(8.0))
            .max_lod(vk::LOD_CLAMP_NONE)
    }
}

/// One resource that a shader can read.
#[derive(Clone)]
pub(crate) enum Binding {
    /// A uniform or read-only storage buffer.
    Buffer(BufferSlice),
    /// A whole image.
    Image(Image, Sampler),
    /// One layer of a target, as a `sampler2D`.
    Layer(ImageLayer, Sampler),
}

impl Binding {
    /// Whether Vulkan defines what a shader reads from it through `slot`, on every device.
    pub fn suits(&self, slot: &Slot) -> bool {
        let (view, format, sampler) = match self {
            Self::Buffer(_) => return slot.image.is_none(),
            Self::Image(image, sampler) => (image.desc().view_type(), image.desc().format, sampler),
            Self::Layer(layer, sampler) => {
                (vk::ImageViewType::TYPE_2D, layer.desc().format, sampler)
            }
        };
        slot.image
            == Some(ImageKind {
                view,
                is_integer: matches!(format, Format::R32Uint | Format::Rgba32Uint),
            })
            && (format.interpolates() || *sampler == Sampler::Nearest)
    }
}

/// Resources by the names that shaders give them. A pipeline takes those it declares.
///
/// A buffer's name is that of its block; an image's is that of its variable.
#[derive(Clone, Default)]
pub struct Bindings(Vec<(&'static str, Binding)>);

impl Bindings {
    /// Adds data uploaded for this submission.
    pub fn slice(self, name: &'static str, slice: BufferSlice) -> Self {
        self.with(name, Binding::Buffer(slice))
    }

    /// Adds a lasting buffer.
    pub fn buffer(self, name: &'static str, buffer: &Buffer) -> Self {
        self.slice(name, buffer.0.clone())
    }

    /// Adds a whole image.
    pub fn image(self, name: &'static str, image: &Image, sampler: Sampler) -> Self {
        self.with(name, Binding::Image(image.clone(), sampler))
    }

    /// Adds one layer of a target.
    pub fn layer(self, name: &'static str, layer: &ImageLayer, sampler: Sampler) -> Self {
        self.with(name, Binding::Layer(layer.clone(), sampler))
    }

    fn with(mut self, name: &'static str, binding: Binding) -> Self {
        self.0.push((name, binding));
        self
    }

    /// The last one added under `name`.
    pub(crate) fn get(&self, name: &str) -> Option<&Binding> {
        self.0.iter().rev().find(|(known, _)| *known == name).map(|(_, binding)| binding)
    }
}
