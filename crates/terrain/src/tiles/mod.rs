//! The pyramid of height tiles that everything drawn is derived from.

mod axis;
mod builder;
mod cache;
mod cutter;
mod draft;
mod source;
mod stand_in;

use std::hash::Hasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{DVec2, IVec2, Vec2};
use twox_hash::XxHash3_64;

pub(crate) use axis::Axis;
pub use builder::PyramidBuilder;
pub(crate) use cache::TileCache;
pub(crate) use source::InMemory;
pub use source::TileSource;

use crate::error::{Error, require};
use crate::tile_id::{TILE_BORDER, TILE_CELLS, TILE_SIDE, sample_index};
use crate::{LodNode, TileFault, TileId, TileLayout, TileNodes};

/// A square of heights with a border that repeats its neighbours' samples.
#[derive(Debug, Clone)]
pub struct Tile {
    id: TileId,
    version: u64,
    spacing: DVec2,
    pub(crate) samples: Samples,
    nodes: Arc<TileNodes>,
    digest: OnceLock<u64>,
    /// Why it stands in for the true tile, if it does.
    fault: Option<TileFault>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Samples {
    pub heights: Vec<f32>,
    /// Both are empty if the tile has no holes.
    pub sample_has_data: Vec<bool>,
    pub cell_has_data: Vec<bool>,
}

impl Samples {
    /// A cell has data if all its corners have. `sample_has_data` is empty if all samples have.
    pub fn new(heights: Vec<f32>, sample_has_data: Vec<bool>) -> Self {
        let rows = || sample_has_data.chunks(Tile::SIDE as usize);
        let corners = rows()
            .zip(rows().skip(1))
            .flat_map(|(north, south)| north.windows(2).zip(south.windows(2)));
        let cell_has_data =
            corners.map(|(north, south)| north.iter().chain(south).all(|&has| has)).collect();
        Self { heights, sample_has_data, cell_has_data }
    }

    pub fn expect_holes(&mut self) {
        self.sample_has_data.resize(Tile::SIDE.pow(2) as usize, true);
        self.cell_has_data.resize((Tile::SIDE - 1).pow(2) as usize, true);
    }

    fn drop_idle_masks(&mut self) {
        if !self.sample_has_data.contains(&false) && !self.cell_has_data.contains(&false) {
            (self.sample_has_data, self.cell_has_data) = Default::default();
        }
    }
}

/// All that a [`TileSource`] must keep to make a [`Tile`] again.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct TileParts {
    /// As [`Tile::heights`].
    pub heights: Vec<f32>,
    /// For each height, whether it is ground; empty if the tile has no holes.
    pub sample_has_data: Vec<bool>,
    /// As [`Tile::ground_cells`]; empty if the tile has no holes.
    pub cell_has_data: Vec<bool>,
    /// Its LOD nodes: level by level from its own, and row by row.
    pub nodes: Vec<LodNode>,
    /// Whether there is a hole in the full-detail ground under it, however small.
    pub covers_holes: bool,
    /// Whether finer tiles may know tighter bounds than its nodes do.
    pub is_estimate: bool,
}

impl Tile {
    /// Cells on a side, without the border.
    pub const CELLS: u32 = TILE_CELLS;
    /// Cells of border on each side: one texel of the coarsest slope map.
    pub const BORDER: u32 = TILE_BORDER;
    /// Samples on a side, with the border.
    pub const SIDE: u32 = TILE_SIDE;
    /// Resolutions that [`Tile::slopes`] offers.
    pub const SLOPE_LEVELS: u32 = TILE_BORDER.ilog2() + 1;

    pub(crate) fn new(layout: &TileLayout, id: TileId, samples: Samples, nodes: TileNodes) -> Self {
        static NEXT_VERSION: AtomicU64 = AtomicU64::new(1);
        Self {
            id,
            version: NEXT_VERSION.fetch_add(1, Ordering::Relaxed),
            spacing: layout.grid.cell_size() * f64::from(1 << id.level),
            samples,
            nodes: Arc::new(nodes),
            digest: OnceLock::new(),
            fault: None,
        }
    }

    /// Measures its nodes: from its samples at level 0, and above that from its children's nodes.
    pub(crate) fn measured(
        layout: &TileLayout,
        id: TileId,
        mut samples: Samples,
        children: &[Arc<TileNodes>],
    ) -> Self {
        samples.drop_idle_masks();
        let nodes = match id.level {
            0 => {
                TileNodes::measured(layout, id, &samples.heights, !samples.cell_has_data.is_empty())
            }
            _ => TileNodes::merged(layout, id, &samples.heights, children),
        };
        Self::new(layout, id, samples, nodes)
    }

    /// Undoes [`Tile::to_parts`]. Fails if they do not suit the tile at `id` of `layout`.
    pub fn from_parts(layout: &TileLayout, id: TileId, parts: TileParts) -> Result<Self, Error> {
        let TileParts { heights, sample_has_data, cell_has_data, nodes, .. } = parts;
        let [samples, cells] = [Self::SIDE, Self::SIDE - 1].map(|side| side.pow(2) as usize);
        let masks = [sample_has_data.len(), cell_has_data.len()];
        require(layout.contains(id), "tile", "in the pyramid")?;
        require(heights.len() == samples, "heights", "one for each sample of a tile")?;
        require(masks == [0, 0] || masks == [samples, cells], "masks", "whole or absent")?;
        let nodes = TileNodes::restored(layout, id, nodes, parts.covers_holes, parts.is_estimate)?;
        Ok(Self::new(layout, id, Samples { heights, sample_has_data, cell_has_data }, nodes))
    }

    /// A copy of its contents, to be stored.
    pub fn to_parts(&self) -> TileParts {
        let Samples { heights, sample_has_data, cell_has_data } = self.samples.clone();
        TileParts {
            heights,
            sample_has_data,
            cell_has_data,
            nodes: self.nodes.all().to_vec(),
            covers_holes: self.nodes.covers_holes(),
            is_estimate: self.nodes.is_estimate(),
        }
    }

    /// Its place in the pyramid.
    pub fn id(&self) -> TileId {
        self.id
    }

    /// Its LOD nodes, a few kilobytes. While you hold them, selection can use them, even after the
    /// tile itself has been paged out.
    pub fn nodes(&self) -> Arc<TileNodes> {
        self.nodes.clone()
    }

    /// If this was made from other tiles because the true one could not be loaded: why not.
    pub fn fault(&self) -> Option<&TileFault> {
        self.fault.as_ref()
    }

    /// A hash of its heights and holes, the same in every process.
    pub(crate) fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let Samples { heights, sample_has_data, cell_has_data } = &self.samples;
            let mut hasher = XxHash3_64::new();
            let heights: Vec<_> = heights.iter().map(|height| height.to_le_bytes()).collect();
            hasher.write(heights.as_flattened());
            let masks = sample_has_data.iter().chain(cell_has_data);
            hasher.write(&Vec::from_iter(masks.map(|&has_data| u8::from(has_data))));
            hasher.finish()
        })
    }

    fn bytes(&self) -> u64 {
        (crate::swap::Bulky::bulk_len(self) + size_of_val(self.nodes.all())) as u64
    }

    /// Differs between any two contents in one process. Keep it with whatever you derive from
    /// the tile, and drop that when the versions no longer match.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// [`Tile::SIDE`]² heights in metres, row by row from the north, border included. They
    /// continue smoothly under holes.
    pub fn heights(&self) -> &[f32] {
        &self.samples.heights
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
            let north = &self.samples.heights[row * side..];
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
    /// `None` if the tile has no holes.
    pub fn ground_cells(&self) -> Option<&[bool]> {
        (!self.samples.cell_has_data.is_empty()).then_some(&self.samples.cell_has_data)
    }

    pub(crate) fn height(&self, at: IVec2) -> f32 {
        self.samples.heights[sample_index(at)]
    }

    pub(crate) fn sample(&self, at: IVec2) -> Option<f32> {
        (self.samples.sample_has_data.get(sample_index(at)) != Some(&false))
            .then(|| self.height(at))
    }

    /// Copies the samples at `columns`, which ascend, of one row. Holes become `absent`, if given.
    pub(crate) fn copy_row(&self, row: i32, columns: &[i32], absent: Option<f32>, out: &mut [f32]) {
        let at = |column: i32| IVec2::new(column, row);
        match (columns, absent.filter(|_| !self.samples.sample_has_data.is_empty())) {
            (&[first, second, .., before_last, last], None)
                if second == first + 1 && last == before_last + 1 =>
            {
                out.copy_from_slice(&self.samples.heights[sample_index(at(first))..][..out.len()]);
            }
            (_, absent) => {
                for (height, &column) in out.iter_mut().zip(columns) {
                    *height = self.sample(at(column)).or(absent).unwrap_or(self.height(at(column)));
                }
            }
        }
    }

    /// The height of its own triangles at a place counted in its cells, and whether that is ground.
    pub(crate) fn interpolated(&self, at: DVec2) -> GroundSample {
        let (least, most) = (-f64::from(Self::BORDER), f64::from(Self::CELLS + Self::BORDER - 1));
        let cell = at.floor().clamp(DVec2::splat(least), DVec2::splat(most));
        let corner = |x: i32, z: i32| self.height(cell.as_ivec2() + IVec2::new(x, z));
        let corners = [corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)];
        GroundSample {
            height: crate::surface::height_in_cell(corners, at - cell) as f32,
            has_data: self.sample(at.round().as_ivec2()).is_some(),
        }
    }
}

/// An edited tile pages out its samples.
impl crate::swap::Bulky for Tile {
    type Shell = Self;

    fn shell(&self) -> Self {
        let Self { id, version, spacing, .. } = *self;
        let (nodes, digest, fault) = (self.nodes(), self.digest.clone(), self.fault.clone());
        Self { id, version, spacing, samples: Samples::default(), nodes, digest, fault }
    }

    fn bulk_len(&self) -> usize {
        let Samples { heights, sample_has_data, cell_has_data } = &self.samples;
        size_of_val(&heights[..]) + sample_has_data.len() + cell_has_data.len()
    }

    fn bulk(&self) -> Vec<u8> {
        let Samples { heights, sample_has_data, cell_has_data } = &self.samples;
        [
            bytemuck::cast_slice(heights),
            bytemuck::cast_slice(sample_has_data),
            bytemuck::cast_slice::<_, u8>(cell_has_data),
        ]
        .concat()
    }

    fn restored(shell: &Self, bulk: &[u8]) -> Self {
        let count = Self::SIDE.pow(2) as usize;
        let (heights, masks) = bulk.split_at(count * size_of::<f32>());
        let (samples, cells) = masks.split_at(count.min(masks.len()));
        let [sample_has_data, cell_has_data] =
            [samples, cells].map(|mask| mask.iter().map(|&it| it != 0).collect());
        let heights = bytemuck::pod_collect_to_vec(heights);
        Self { samples: Samples { heights, sample_has_data, cell_has_data }, ..shell.clone() }
    }
}

/// One place on the surface, which runs on under holes.
#[derive(Clone, Copy)]
pub(crate) struct GroundSample {
    pub height: f32,
    pub has_data: bool,
}
