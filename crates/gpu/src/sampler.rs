use ash::vk;

use crate::adapter::Adapter;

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
    /// Bilinear or, in a volume, trilinear within the nearest mip level, and repeating.
    Tiling,
    /// Trilinear, and anisotropic on all but lavapipe. It is addressed so across, and down.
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
        [Self::Nearest, Self::Bilinear, Self::Trilinear, Self::Tiling]
            .into_iter()
            .chain(pairs.map(Self::Anisotropic))
    }

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Nearest => 0,
            Self::Bilinear => 1,
            Self::Trilinear => 2,
            Self::Tiling => 3,
            Self::Anisotropic([across, down]) => 4 + 3 * across as usize + down as usize,
        }
    }

    pub(crate) fn create_info(self, adapter: &Adapter) -> vk::SamplerCreateInfo<'static> {
        let filter = if self == Self::Nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let between_mips = match self {
            Self::Nearest | Self::Bilinear | Self::Tiling => vk::SamplerMipmapMode::NEAREST,
            _ => vk::SamplerMipmapMode::LINEAR,
        };
        let modes = match self {
            Self::Anisotropic(modes) => modes,
            Self::Tiling => [AddressMode::Repeat; 2],
            _ => [AddressMode::Clamp; 2],
        };
        let [across, down] = modes.map(|mode| match mode {
            AddressMode::Repeat => vk::SamplerAddressMode::REPEAT,
            AddressMode::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            AddressMode::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let anisotropic = adapter.has_anisotropy && !adapter.workarounds.shuns_anisotropy();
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
