use glam::{DVec2, UVec2};

use crate::Error;
use crate::error::require;

/// Half floats end at 65,504; a device may turn more into infinity.
pub const HALF_MAX: f32 = 60_000.0;

/// An image with 8 bits a channel.
#[derive(Debug, Clone, PartialEq)]
pub struct Texture {
    pub(crate) size: UVec2,
    pub(crate) pixels: Vec<[u8; 4]>,
}

/// What a [`Texture`]'s bytes stand for, and so how they are averaged and read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    /// Light, with a plain alpha.
    Srgb,
    /// Themselves, from 0 to 1.
    Stored,
}

impl Texture {
    /// Takes `size` pixels, row by row from the top.
    pub fn new(size: UVec2, pixels: Vec<[u8; 4]>) -> Result<Self, Error> {
        require_filled(size, pixels.len())?;
        Ok(Self { size, pixels })
    }

    /// One pixel.
    pub fn plain(pixel: [u8; 4]) -> Self {
        Self { size: UVec2::ONE, pixels: vec![pixel] }
    }

    /// Pixels across and down.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The pixel at a place from (0, 0), the top left corner, to (1, 1).
    pub fn pixel_at(&self, place: DVec2) -> [u8; 4] {
        let at = (place * self.size.as_dvec2()).as_uvec2().min(self.size - 1);
        self.pixels[at.y as usize * self.size.x as usize + at.x as usize]
    }
}

pub(crate) fn require_filled(size: UVec2, pixels: usize) -> Result<(), Error> {
    let fits = pixels > 0 && pixels as u64 == size.as_u64vec2().element_product();
    require(fits, "pixels", "as many as the size has")
}
