use std::sync::Arc;

use ash::vk;

use crate::reflect::{ImageKind, Slot};
use crate::{Buffer, BufferSlice, Format, Image, ImageLayer, Sampler};

/// One resource that a shader can read.
#[derive(Clone)]
pub(crate) enum Binding {
    /// A uniform or storage buffer.
    Buffer(BufferSlice),
    /// A whole image.
    Image(Image, Sampler),
    /// One layer of a target, as a `sampler2D`.
    Layer(ImageLayer, Sampler),
}

impl Binding {
    /// Whether Vulkan defines what a shader reads from it through `slot`, on every device.
    pub fn suits(&self, slot: &Slot) -> bool {
        let (view, desc, sampler) = match self {
            Self::Buffer(slice) => {
                return slot.image.is_none() && (slice.is_on_device || !slot.is_written);
            }
            Self::Image(image, sampler) => (image.desc().view_type(), image.desc(), sampler),
            Self::Layer(layer, sampler) => (vk::ImageViewType::TYPE_2D, layer.desc(), sampler),
        };
        let is_integer =
            matches!(desc.format, Format::R16Uint | Format::R32Uint | Format::Rgba32Uint);
        let format = slot.is_written.then_some(desc.format);
        slot.image == Some(ImageKind { view, is_integer, format })
            && (desc.is_storage || !slot.is_written)
            && (desc.format.interpolates() || *sampler == Sampler::Nearest)
    }
}

/// Resources by the names that shaders give them. A pipeline takes those it declares.
///
/// A buffer's name is that of its block; an image's is that of its variable. A `texture2D` or an
/// `image2D` ignores its sampler. A copy is cheap, since it shares all that was added before it.
#[derive(Clone, Default)]
pub struct Bindings(Option<Arc<Entry>>);

struct Entry {
    name: &'static str,
    binding: Binding,
    earlier: Bindings,
}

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

    fn with(self, name: &'static str, binding: Binding) -> Self {
        Self(Some(Arc::new(Entry { name, binding, earlier: self })))
    }

    /// The last one added under `name`.
    pub(crate) fn get(&self, name: &str) -> Option<&Binding> {
        let mut entries =
            std::iter::successors(self.0.as_deref(), |entry| entry.earlier.0.as_deref());
        entries.find(|entry| entry.name == name).map(|entry| &entry.binding)
    }
}
