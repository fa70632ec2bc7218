//! Replaces a rectangle of heights, and makes again only the tiles that depend on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use rayon::prelude::*;

use crate::error::{Error, require};
use crate::tiles::Axis;
use crate::tiles::{GroundSample, Samples};
use crate::{Surface, Terrain, Tile, TileId, TileNodes, Window};

impl Terrain {
    /// A new version with the samples of `window` replaced by `heights`, in metres, row by row
    /// from the north. This one is unchanged, and the two share all other tiles.
    ///
    /// `window` is at level 0, and what overhangs the grid is ignored, so the heights that
    /// [`crate::Survey::heights`] gave can be changed and handed back. NaN makes a hole.
    ///
    /// The result equals a full rebuild, except that a hole keeps the heights that were under it.
    /// See [`Terrain::page_to`] for its memory. It waits for any tile that is paged out, and fails rather than
    /// build on one that could not be loaded.
    pub fn with_heights(&self, window: Window, heights: &[f32]) -> Result<Self, Error> {
        require(window.level == 0, "window", "at level 0")?;
        if heights.len() != window.area() {
            return Err(Error::SampleCount { expected: window.area(), found: heights.len() });
        }
        let origin = window.origin.as_i64vec2();
        let first = origin.max(glam::I64Vec2::ZERO);
        let last = (origin + window.size.as_i64vec2() - 1).min(self.grid().cells().as_i64vec2());
        let mut edited = self.clone();
        if first.cmpgt(last).any() {
            return Ok(edited);
        }
        let edit =
            Edit { old: self, window, heights, first: first.as_uvec2(), last: last.as_uvec2() };
        let (layout, mut parents) = (self.layout(), BTreeSet::new());
        for level in 0..=layout.root().level {
            parents.extend(edit.tiles_read_by(level));
            let remake = |&id: &TileId| {
                let children = layout.children(id).filter_map(|child| edited.nodes(child));
                let children: Vec<Arc<TileNodes>> = children.collect();
                Ok(Tile::measured(&layout, id, edit.samples(id)?, &children))
            };
            let tiles: Vec<Tile> = parents.par_iter().map(remake).collect::<Result<_, Error>>()?;
            parents = tiles.iter().map(|tile| tile.id().parent()).collect();
            edited.replace_tiles(tiles);
        }
        Ok(edited)
    }
}

struct Edit<'a> {
    old: &'a Terrain,
    window: Window,
    heights: &'a [f32],
    /// The corners of the part of `window` that is on the grid.
    first: UVec2,
    last: UVec2,
}

impl Edit<'_> {
    fn covers(&self, axis: usize, sample: u32) -> bool {
        (self.first[axis]..=self.last[axis]).contains(&sample)
    }

    /// The tiles of `level` that are made from any of the new samples.
    fn tiles_read_by(&self, level: u32) -> Vec<TileId> {
        let [columns, rows] = [0, 1].map(|axis| {
            let end = self.old.layout().size(level)[axis];
            let [first, last] = [self.first, self.last].map(|at| (at[axis] / Tile::CELLS) >> level);
            // The last tile's overhang mirrors ground up to two tiles back.
            let nearby = first.saturating_sub(1)..(last + 3).min(end);
            let reads = |&tile: &u32| {
                let own = Axis::new(level, tile, self.old.grid().cells()[axis]);
                own.sources().any(|sample| self.covers(axis, sample))
            };
            Vec::from_iter(nearby.filter(reads))
        });
        let row = |&row: &u32| columns.iter().map(move |&column| TileId { level, column, row });
        rows.iter().flat_map(row).collect()
    }

    fn samples(&self, id: TileId) -> Result<Samples, Error> {
        let mut samples = self.old.sound_tile(id)?.samples.clone();
        let mut reader = Reader { edit: self, recent: Vec::new(), fault: None };
        let axes = Axis::both(&self.old.layout(), id);
        let side = Tile::SIDE as usize;
        samples.expect_holes();

        let [columns, rows] =
            [0, 1].map(|axis| {
                let reaches = axes[axis].samples.iter().copied().enumerate();
                Vec::from_iter(reaches.filter(|(_, it)| {
                    self.covers(axis, it.nearest) || self.covers(axis, it.mirror)
                }))
            });
        for &(row, down) in &rows {
            for &(column, across) in &columns {
                samples.heights[row * side + column] =
                    down.height(|z| across.height(|x| reader.ground(UVec2::new(x, z)).height));
                samples.sample_has_data[row * side + column] =
                    reader.ground(UVec2::new(across.nearest, down.nearest)).has_data;
            }
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let cells = axes[axis].cells.iter().copied().enumerate();
            Vec::from_iter(
                cells.filter(|&(_, it)| self.covers(axis, it) || self.covers(axis, it + 1)),
            )
        });
        for &(row, north) in &rows {
            for &(column, west) in &columns {
                let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
                samples.cell_has_data[row * (side - 1) + column] =
                    corners.iter().all(|to| reader.ground(UVec2::new(west, north) + to).has_data);
            }
        }
        reader.fault.map_or(Ok(samples), Err)
    }
}

/// Reads the ground as it is after an edit.
struct Reader<'a> {
    edit: &'a Edit<'a>,
    /// A reflected corner is made from four tiles.
    recent: Vec<Arc<Tile>>,
    fault: Option<Error>,
}

impl Reader<'_> {
    fn ground(&mut self, at: UVec2) -> GroundSample {
        let Edit { window, heights, .. } = self.edit;
        if !(self.edit.covers(0, at.x) && self.edit.covers(1, at.y)) {
            return self.old(at);
        }
        let within = (at.as_i64vec2() - window.origin.as_i64vec2()).as_usizevec2();
        match heights[within.y * window.size.x as usize + within.x] {
            height if height.is_finite() => GroundSample { height, has_data: true },
            _ => GroundSample { has_data: false, ..self.old(at) },
        }
    }

    fn old(&mut self, at: UVec2) -> GroundSample {
        let id = TileId::containing(at.min(self.edit.old.grid().cells() - 1), 0);
        let within: IVec2 = (at - id.origin()).as_ivec2();
        let read = |tile: &Tile| GroundSample {
            height: tile.height(within),
            has_data: tile.sample(within).is_some(),
        };
        if let Some(tile) = self.recent.iter().find(|tile| tile.id() == id) {
            return read(tile);
        }
        // A coarse tile's overhang may mirror one sample each of thousands.
        if let Some(height) = self.edit.old.floor_of(id) {
            return GroundSample { height, has_data: false };
        }
        match self.edit.old.sound_tile(id) {
            Ok(tile) => {
                self.recent.truncate(7);
                self.recent.insert(0, tile);
                read(&self.recent[0])
            }
            Err(fault) => {
                self.fault = Some(fault.into());
                GroundSample { height: 0.0, has_data: false }
            }
        }
    }
}
