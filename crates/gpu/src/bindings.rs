use ash::vk;

use crate::reflect::{ImageKind, Slot};
use crate::{Buffer, BufferSlice, Format, Image, ImageLayer, Sampler};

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
