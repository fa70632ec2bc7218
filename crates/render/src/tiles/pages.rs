//! The page table: from a place and a level to the slot of the tile there. `lib/pages.glsl` reads it.

use glam::{DVec2, UVec2};
use tarnfall_gpu::{Encoder, Extent, Format, Image, ImageDesc};
use tarnfall_terrain::{Grid, Tile, TileId};

use crate::Error;
use crate::shader::shared::{
    PAGE_BITS, PAGE_IS_LIT, PAGE_IS_LOADED, PAGE_TAG_BITS, PAGE_TAG_SHIFT, PIXELS_PER_PAGE_TEXEL,
};

const SIDE: u32 = 1 << PAGE_BITS;
pub(super) const MOST_SLOTS: u32 = PAGE_IS_LIT;

/// One tile that is on the device.
pub(super) struct Page {
    pub id: TileId,
    pub slot: u32,
    /// Whether it has its ambient light.
    pub is_lit: bool,
}

/// A square of entries for each level, one under the other. Each repeats across the ground, so
/// endless land needs no more than a small terrain.
pub(super) struct PageTable {
    pub image: Image,
}

impl PageTable {
    pub fn new(encoder: &mut Encoder<'_>, root: TileId) -> Result<Self, Error> {
        let extent = Extent::new(SIDE, SIDE * (root.level + 1));
        Ok(Self {
            image: Image::new(encoder.device(), ImageDesc::texture(Format::R32Uint, extent))?,
        })
    }

    /// Of two tiles that share an entry the later has it, and the other's parent stands in.
    pub fn write(
        &self,
        encoder: &mut Encoder<'_>,
        pages: impl Iterator<Item = Page>,
    ) -> Result<(), Error> {
        let mut entries = vec![0_u32; self.image.desc().extent.area()];
        for Page { id, slot, is_lit } in pages {
            let at = UVec2::new(id.column, id.row);
            let (within, repeat) = (at % SIDE, (at / SIDE) % (1 << PAGE_TAG_BITS));
            let tag = (repeat.y << PAGE_TAG_BITS | repeat.x) << PAGE_TAG_SHIFT;
            entries[((id.level * SIDE + within.y) * SIDE + within.x) as usize] =
                tag | PAGE_IS_LOADED | (PAGE_IS_LIT * u32::from(is_lit)) | slot;
        }
        Ok(encoder.write_image(&self.image.layer(0), 0, &entries)?)
    }
}

/// The level at which shaders look up ground where a pixel is `pixel_size` metres across. Between
/// two levels they read both. `page_level` in GLSL is its twin.
pub(crate) fn page_level(grid: &Grid, pixel_size: f64) -> f64 {
    (pixel_size * PIXELS_PER_PAGE_TEXEL / grid.cell_size().max_element()).max(1.0).log2()
}

/// The tiles of `level` under the grid samples from `min` to `max`.
pub(crate) fn tiles_under(
    grid: &Grid,
    level: u32,
    [min, max]: [DVec2; 2],
) -> impl Iterator<Item = TileId> + use<> {
    let [first, last] =
        [min, max].map(|at| (at.as_uvec2().min(grid.cells() - 1) / Tile::CELLS) >> level);
    (first.y..=last.y)
        .flat_map(move |row| (first.x..=last.x).map(move |column| TileId { level, column, row }))
}
