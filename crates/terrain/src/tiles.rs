//! The pyramid of height tiles that everything drawn is derived from.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DVec2, I64Vec2, IVec2, UVec2, Vec2};
use rayon::prelude::*;

use crate::{Heightfield, Surface};

/// A tile's place in the pyramid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileId {
    /// 0 is full detail; each level keeps every second sample of the one below.
    pub level: u32,
    /// Tiles from the west edge.
    pub column: u32,
    /// Tiles from the north edge.
    pub row: u32,
}

impl TileId {
    pub(crate) fn containing(sample: UVec2, level: u32) -> Self {
        let at = (sample / Tile::CELLS) >> level;
        Self { level, column: at.x, row: at.y }
    }

    /// The tile one level up that covers this one.
    pub fn parent(self) -> Self {
        Self { level: self.level + 1, column: self.column / 2, row: self.row / 2 }
    }

    /// The (column, row) of the grid sample at its north-west corner.
    pub fn origin(self) -> UVec2 {
        (UVec2::new(self.column, self.row) * Tile::CELLS) << self.level
    }
}

/// A square of heights with a border that repeats its neighbours' samples.
#[derive(Debug, Clone)]
pub struct Tile {
    version: u64,
    spacing: DVec2,
    heights: Vec<f32>,
    /// Both are empty if the terrain has no holes.
    sample_has_data: Vec<bool>,
    cell_has_data: Vec<bool>,
}

impl Tile {
    /// Cells on a side, without the border.
    pub const CELLS: u32 = 256;
    /// Cells of border on each side: one texel of the coarsest slope map.
    pub const BORDER: u32 = 1 << (Self::SLOPE_LEVELS - 1);
    /// Samples on a side, with the border.
    pub const SIDE: u32 = Self::CELLS + 2 * Self::BORDER + 1;
    /// Resolutions that [`Tile::slopes`] offers.
    pub const SLOPE_LEVELS: u32 = 3;

    fn cut(field: &Heightfield, gapped: Option<&Heightfield>, id: TileId) -> Self {
        static NEXT_VERSION: AtomicU64 = AtomicU64::new(1);
        let origin = id.origin().as_i64vec2();
        let offsets =
            (0..Self::SIDE).map(|at| (i64::from(at) - i64::from(Self::BORDER)) << id.level);
        let mut heights = Vec::with_capacity(Self::SIDE.pow(2) as usize);
        for dz in offsets.clone() {
            let row = offsets.clone();
            heights.extend(row.map(|dx| field.extended(origin.x + dx, origin.y + dz)));
        }
        let mask = |side: u32,
                    shift: i64,
                    last: UVec2,
                    has_data: &dyn Fn(&Heightfield, UVec2) -> bool| {
            let Some(gapped) = gapped else { return Vec::new() };
            let offsets = offsets.clone().take(side as usize);
            let places =
                offsets.clone().flat_map(|dz| offsets.clone().map(move |dx| I64Vec2::new(dx, dz)));
            let on_grid =
                |offset: I64Vec2| (origin + offset + shift).max(I64Vec2::ZERO).as_uvec2().min(last);
            places.map(|offset| has_data(gapped, on_grid(offset))).collect()
        };
        let cells = field.grid().cells();
        Self {
            sample_has_data: mask(Self::SIDE, 0, cells, &|field, at| field.sample(at).is_some()),
            cell_has_data: mask(
                Self::SIDE - 1,
                (1 << id.level) / 2,
                cells - 1,
                &Heightfield::has_cell,
            ),
            version: NEXT_VERSION.fetch_add(1, Ordering::Relaxed),
            spacing: field.grid().cell_size() * f64::from(1 << id.level),
            heights,
        }
    }

    /// Differs between any two contents in one process. Keep it with whatever you derive from
    /// the tile, and drop that when the versions no longer match.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// [`Tile::SIDE`]² heights in metres, row by row from the north, border included. They
    /// continue smoothly under holes.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The normal map: each cell's rise over run in X and Z, border included.
    ///
    /// Each `level` (clamped below [`Tile::SLOPE_LEVELS`]) halves the resolution and equals the
    /// level before it in the parent tile, so shading does not change when a parent stands in.
    pub fn slopes(&self, level: u32) -> Vec<Vec2> {
        let stride = 1 << level.min(Self::SLOPE_LEVELS - 1);
        let side = Self::SIDE as usize;
        let per_metre = (0.5 / (self.spacing * stride as f64)).as_vec2();
        let mut slopes = Vec::with_capacity((side / stride).pow(2));
        for row in (0..side - 1).step_by(stride) {
            let north = &self.heights[row * side..];
            let south = &north[stride * side..];
            slopes.extend((0..side - 1).step_by(stride).map(|west| {
                let east = west + stride;
                let (falling, rising) = (south[east] - north[west], north[east] - south[west]);
                Vec2::new(falling + rising, falling - rising) * per_metre
            }));
        }
        slopes
    }

    /// For each cell, laid out as the finest slopes are: whether it is ground and not a hole.
    /// `None` if the terrain has no holes.
    pub fn ground_cells(&self) -> Option<&[bool]> {
        (!self.cell_has_data.is_empty()).then_some(&self.cell_has_data)
    }

    pub(crate) fn height(&self, at: IVec2) -> f32 {
        self.heights[Self::index(at)]
    }

    pub(crate) fn sample(&self, at: IVec2) -> Option<f32> {
        (self.sample_has_data.get(Self::index(at)) != Some(&false)).then(|| self.height(at))
    }

    /// Copies the samples at `columns`, which ascend, of one row. Holes become `absent`, if given.
    pub(crate) fn copy_row(&self, row: i32, columns: &[i32], absent: Option<f32>, out: &mut [f32]) {
        let at = |column: i32| IVec2::new(column, row);
        match (columns, absent.filter(|_| !self.sample_has_data.is_empty())) {
            (&[first, second, .., before_last, last], None)
                if second == first + 1 && last == before_last + 1 =>
            {
                out.copy_from_slice(&self.heights[Self::index(at(first))..][..out.len()]);
            }
            (_, absent) => {
                for (height, &column) in out.iter_mut().zip(columns) {
                    *height = self.sample(at(column)).or(absent).unwrap_or(self.height(at(column)));
                }
            }
        }
    }

    fn index(at: IVec2) -> usize {
        let at = at + Self::BORDER as i32;
        (at.y * Self::SIDE as i32 + at.x) as usize
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Pyramid {
    levels: Vec<Level>,
}

#[derive(Debug, Clone)]
struct Level {
    size: UVec2,
    tiles: Vec<Arc<Tile>>,
}

impl Pyramid {
    /// `gapped` is `field` before its voids were filled, if it had any.
    pub fn new(field: &Heightfield, gapped: Option<&Heightfield>) -> Self {
        let cells = field.grid().cells();
        let top = cells.max_element().div_ceil(Tile::CELLS).next_power_of_two().ilog2();
        let cut_level = |level: u32| {
            let size = cells.map(|cells| cells.div_ceil(Tile::CELLS << level));
            let tiles = (0..size.element_product())
                .into_par_iter()
                .map(|index| {
                    let (column, row) = (index % size.x, index / size.x);
                    Arc::new(Tile::cut(field, gapped, TileId { level, column, row }))
                })
                .collect();
            Level { size, tiles }
        };
        Self { levels: (0..=top).map(cut_level).collect() }
    }

    pub fn top_level(&self) -> u32 {
        self.levels.len() as u32 - 1
    }

    pub fn tile_count(&self) -> usize {
        self.levels.iter().map(|level| level.tiles.len()).sum()
    }

    pub fn tile(&self, id: TileId) -> Option<&Arc<Tile>> {
        let level = self.levels.get(id.level as usize)?;
        let inside = id.column < level.size.x && id.row < level.size.y;
        inside.then(|| &level.tiles[(id.row * level.size.x + id.column) as usize])
    }
}
