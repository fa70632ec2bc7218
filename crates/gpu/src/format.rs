use ash::vk;

/// A width and a height, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl Extent {
    /// `width` × `height` pixels.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// Pixels in all.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(crate) fn raw(self) -> vk::Extent2D {
        vk::Extent2D { width: self.width, height: self.height }
    }
}

/// A rectangle of pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    /// Pixels from the left edge.
    pub x: u32,
    /// Pixels from the top edge.
    pub y: u32,
    /// Its size.
    pub extent: Extent,
}

impl Rect {
    pub(crate) fn fits(self, whole: Extent) -> bool {
        self.extent.area() > 0
            && self.x.saturating_add(self.extent.width) <= whole.width
            && self.y.saturating_add(self.extent.height) <= whole.height
    }

    pub(crate) fn raw(self) -> vk::Rect2D {
        let offset = vk::Offset2D { x: self.x as i32, y: self.y as i32 };
        vk::Rect2D { offset, extent: self.extent.raw() }
    }
}

/// How an image stores a texel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One byte, read as 0 to 1.
    R8,
    /// Two bytes, read as 0 to 1.
    Rg8,
    /// Four bytes, read as 0 to 1.
    Rgba8,
    /// Four bytes, with the colour decoded from sRGB on reading.
    Rgba8Srgb,
    /// [`Format::Rgba8`] with blue first, as windows have it.
    Bgra8,
    /// [`Format::Rgba8Srgb`] with blue first.
    Bgra8Srgb,
    /// Ten bits a colour and two of alpha, red lowest, as some windows have it.
    Rgb10A2,
    /// [`Format::Rgb10A2`] with blue lowest.
    Bgr10A2,
    /// Two half floats.
    Rg16Float,
    /// Four half floats.
    Rgba16Float,
    /// One float, which cannot be filtered or blended.
    R32Float,
    /// Four floats, which cannot be filtered or blended.
    Rgba32Float,
    /// One 16-bit unsigned integer, which cannot be filtered or blended.
    R16Uint,
    /// One 32-bit unsigned integer, which cannot be filtered or blended.
    R32Uint,
    /// Four 32-bit unsigned integers.
    Rgba32Uint,
    /// Depth as one float, which cannot be filtered.
    Depth32Float,
}

impl Format {
    /// Bytes in one texel.
    pub fn texel_bytes(self) -> usize {
        match self {
            Self::R8 => 1,
            Self::Rg8 | Self::R16Uint => 2,
            Self::Rgba16Float => 8,
            Self::Rgba32Float | Self::Rgba32Uint => 16,
            _ => 4,
        }
    }

    /// Whether the hardware encodes what a shader writes as sRGB.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Rgba8Srgb | Self::Bgra8Srgb)
    }

    /// Whether every device can filter and blend it. Where only some can, none is allowed to.
    pub(crate) fn interpolates(self) -> bool {
        !matches!(
            self,
            Self::R32Float
                | Self::Rgba32Float
                | Self::R16Uint
                | Self::R32Uint
                | Self::Rgba32Uint
                | Self::Depth32Float
        )
    }

    pub(crate) fn raw(self) -> vk::Format {
        match self {
            Self::R8 => vk::Format::R8_UNORM,
            Self::Rg8 => vk::Format::R8G8_UNORM,
            Self::Rgba8 => vk::Format::R8G8B8A8_UNORM,
            Self::Rgba8Srgb => vk::Format::R8G8B8A8_SRGB,
            Self::Bgra8 => vk::Format::B8G8R8A8_UNORM,
            Self::Bgra8Srgb => vk::Format::B8G8R8A8_SRGB,
            Self::Rgb10A2 => vk::Format::A2B10G10R10_UNORM_PACK32,
            Self::Bgr10A2 => vk::Format::A2R10G10B10_UNORM_PACK32,
            Self::Rg16Float => vk::Format::R16G16_SFLOAT,
            Self::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
            Self::R32Float => vk::Format::R32_SFLOAT,
            Self::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
            Self::Rgba32Uint => vk::Format::R32G32B32A32_UINT,
            Self::R16Uint => vk::Format::R16_UINT,
            Self::R32Uint => vk::Format::R32_UINT,
            Self::Depth32Float => vk::Format::D32_SFLOAT,
        }
    }

    pub(crate) fn aspect(self) -> vk::ImageAspectFlags {
        match self {
            Self::Depth32Float => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }
}
