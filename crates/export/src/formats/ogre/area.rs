//! A page's part of the terrain, and the maps that cover it.

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;
use tarnfall_formats::{OgreMap, OgrePiece};
use tarnfall_terrain::{Grid, Window};

/// Rows of a map that are derived at once.
const STRIP_ROWS: u32 = 128;

pub struct Area {
    /// These two are in shares of the terrain's width and depth.
    corner: DVec2,
    size: DVec2,
    /// Of the whole terrain.
    cells: DVec2,
}

impl Area {
    pub fn of(piece: &OgrePiece, grid: &Grid) -> Self {
        let size = piece.page.world_size / grid.extent();
        let corner = piece.centre / grid.extent() + 0.5 - size / 2.0;
        Self { corner, size, cells: grid.cells().as_dvec2() }
    }

    /// Pixels across its part of an image over the whole terrain.
    pub fn side_in(&self, image: DVec2) -> u32 {
        ((self.size * image).max_element().round() as u32).clamp(1, 16_384)
    }

    /// Its part of an image over the whole terrain.
    pub fn cut<const BYTES: usize>(
        &self,
        image: UVec2,
        pixel: impl Fn(usize) -> [u8; BYTES],
    ) -> OgreMap {
        let side = self.side_in(image.as_dvec2());
        let at = |place: DVec2| (place * image.as_dvec2()).as_uvec2().min(image - 1).as_usizevec2();
        let pixels = (0..side * side).map(|index| at(self.place(side, index)));
        OgreMap {
            side,
            bytes: pixels.flat_map(|at| pixel(at.y * image.x as usize + at.x)).collect(),
        }
    }

    /// The level whose texels are no larger than the pixels of a map of `side`².
    pub fn level(&self, side: u32) -> i32 {
        ((self.size * self.cells).min_element() / f64::from(side)).log2().floor() as i32
    }

    /// Maps of `side`², a byte a pixel, from the nearest texels of those of windows at `level`.
    pub fn derive(
        &self,
        side: u32,
        level: i32,
        maps_of: impl Fn(Window) -> Vec<Vec<u8>> + Sync,
    ) -> Vec<Vec<u8>> {
        let texel = |index| {
            (self.place(side, index) * self.cells / f64::from(level).exp2()).round().as_ivec2()
        };
        let strip = |strip: u32| {
            let pixels = strip * STRIP_ROWS * side..((strip + 1) * STRIP_ROWS).min(side) * side;
            let origin = texel(pixels.start);
            let size: IVec2 = texel(pixels.end - 1) + 1 - origin;
            let within = pixels.map(|index| texel(index) - origin);
            let within = Vec::from_iter(within.map(|at| (at.y * size.x + at.x) as usize));
            let maps = maps_of(Window { level, origin, size: size.as_uvec2() });
            Vec::from_iter(maps.iter().map(|map| Vec::from_iter(within.iter().map(|&at| map[at]))))
        };
        let join = |mut maps: Vec<Vec<u8>>, strips: Vec<Vec<u8>>| {
            maps.iter_mut().zip(strips).for_each(|(map, strip)| map.extend(strip));
            maps
        };
        (0..side.div_ceil(STRIP_ROWS))
            .into_par_iter()
            .map(strip)
            .reduce_with(join)
            .unwrap_or_default()
    }

    /// On the terrain, of the centre of the pixel at `index` in a map of `side`².
    fn place(&self, side: u32, index: u32) -> DVec2 {
        let within = (UVec2::new(index % side, index / side).as_dvec2() + 0.5) / f64::from(side);
        (self.corner + self.size * within).clamp(DVec2::ZERO, DVec2::ONE)
    }
}
