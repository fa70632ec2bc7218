//! The names of the images and buffers that outlive a frame.

use tarnfall_gpu::Format;

use crate::view::ViewRole;

pub(crate) const HDR: Format = Format::Rgba16Float;
/// Of a finished picture, whose bytes are sRGB.
pub(crate) const PICTURE: Format = Format::Rgba8;

/// An image that is kept from frame to frame. Views of one role share theirs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Albedo(ViewRole),
    Normal(ViewRole),
    Depth(ViewRole),
    Lit(ViewRole),
    Spare(ViewRole),
    GroundMarks(ViewRole),
    GroundTiers(ViewRole),
    /// With the layer that the view draws into.
    ChunkTable(ViewRole, u32),
    ClusterTable,
    LightTable,
    LightRings,
    LightHorizons,
    Crowns,
    InstanceShadows,
    Shelter,
    WeatherGround,
    CloudColumns,
    CloudShadows,
    WeatherDome,
    WeatherCells(ViewRole),
    WeatherNear(ViewRole),
    WeatherFar(ViewRole),
    WeatherEnds(ViewRole),
    /// One level of its pyramid.
    Bloom(usize),
    ToneMapped,
    Antialiased,
    /// One of the two that take turns.
    History(usize),
}

/// A buffer that each culling of instances fills anew.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scratch {
    Offsets,
    VisibleInstances,
    DrawCommands,
}

/// A layer of a target that is drawn again only when what it shows has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct KeptMap(pub Target, pub u32);
