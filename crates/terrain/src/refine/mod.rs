//! Invents the landforms that a terrain's cells were too coarse to hold.
//!
//! The cells are halved again and again. Each octave reads only the ground near each sample
//! of the one before, so any tile can be made alone, and the land is the same at any spacing.

mod backdrop;
mod blocks;
mod breaching;
mod inset;
mod octave;
mod plane;
mod routing;
mod shores;
mod tiles;

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

pub use backdrop::Backdrop;
use blocks::Blocks;
use tiles::Refined;

use crate::error::{require, require_length};
use crate::{
    Endless, Error, Grid, Heightfield, Map, SharedStep, Surface, Terrain, Tile, TileLayout, Window,
};

/// A cell is cut into at most this many on a side.
const MOST_DIVISIONS: f64 = 4096.0;

/// How to make a terrain finer. Its roughness comes from the terrain itself.
///
/// ```
/// use tarnfall_terrain::glam::DVec2;
/// use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Noise, Refinement, Surface, Terrain};
///
/// let mut field = Heightfield::flat(Grid::new(101, 101, DVec2::splat(30.0))?);
/// Noise::new(1, 300.0, 1500.0).apply(&mut field)?;
/// let coarse = Terrain::new(field, BatchSizes::default())?;
/// let fine = Refinement::new(2.0).paged(&coarse, 64 << 20)?;
/// assert_eq!(fine.grid().columns(), 1501);
/// # Ok::<(), tarnfall_terrain::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Refinement {
    /// Metres between the new samples.
    pub spacing: f64,
    /// The column and row of the terrain's first sample, in any larger lattice. Crops of one DEM get
    /// the same detail if they state where they lie in it.
    pub anchor: IVec2,
    /// Run on the fine ground. They must suit [`Endless::check`].
    pub steps: Vec<SharedStep>,
}

impl Refinement {
    /// To samples that are `spacing` metres apart.
    pub fn new(spacing: f64) -> Self {
        Self { spacing, anchor: IVec2::ZERO, steps: Vec::new() }
    }

    /// The grid that it gives `source`, with the same centre and, to within a cell, the same extent.
    /// Endless land keeps its count of cells.
    pub fn grid(&self, source: &Terrain) -> Result<Grid, Error> {
        require_length(self.spacing, "refine")?;
        let (old, cell) = (source.grid(), DVec2::splat(self.spacing));
        let is_within = old.cell_size().max_element() <= MOST_DIVISIONS * self.spacing;
        require(is_within, "refine", "at least 1/4096 of the source's cells")?;
        let mut cells = (old.extent() / cell).round().max(DVec2::ONE);
        if source.as_endless().is_some() {
            cells = cells.min(DVec2::splat(Endless::CELLS.into()));
        }
        let fits = cells.max_element() < Grid::MAX_PAGED_SIDE.into();
        require(fits, "refine", "large enough to give at most 8388609 samples a side")?;
        Grid::paged(cells.x as u32 + 1, cells.y as u32 + 1, cell)
    }

    /// `source` refined, with tiles that are made as they are read. About `budget` bytes are kept.
    /// As on endless land, the LOD errors of its coarse tiles are estimates.
    pub fn paged(&self, source: &Terrain, budget: u64) -> Result<Terrain, Error> {
        Terrain::paged(Arc::new(self.of(source, budget - budget / 3)?), budget / 3)
    }

    /// All of `source` refined, on all cores, with NaN in holes.
    pub fn whole(&self, source: &Terrain) -> Result<Heightfield, Error> {
        let refined = self.of(source, 128 << 20)?;
        let grid = refined.layout.grid;
        Grid::require_room(grid.columns(), grid.rows())?;
        let mut heights = Map::filled(Window::whole(&grid, 0), 0.0);
        // Square by square, so that the blocks which neighbours share are still kept.
        for region in squares(heights.window, 8 * Tile::CELLS) {
            let parts = squares(region, Tile::CELLS).into_par_iter();
            let parts: Result<Vec<_>, Error> = parts.map(|part| refined.with_holes(part)).collect();
            for mut part in parts? {
                for (start, row) in part.rows_mut() {
                    let index = heights.index(start);
                    heights.texels[index..][..row.len()].copy_from_slice(row);
                }
            }
        }
        Heightfield::new(grid, heights.texels)
    }

    fn of(&self, source: &Terrain, budget: u64) -> Result<Refined, Error> {
        let layout = TileLayout { grid: self.grid(source)?, ..source.layout() };
        Endless::check(&self.steps, layout.grid).map_err(|failure| failure.error)?;
        let blocks = Blocks::new(source.clone(), self.anchor, budget);
        Ok(Refined { layout, blocks, steps: self.steps.clone(), invents: true, inset: None })
    }
}

/// `window` cut into squares of at most `side` texels.
fn squares(window: Window, side: u32) -> Vec<Window> {
    let starts = |axis: usize| (0..window.size[axis]).step_by(side as usize);
    let square = |start: UVec2| Window {
        origin: window.origin + start.as_ivec2(),
        size: (window.size - start).min(UVec2::splat(side)),
        ..window
    };
    starts(1).flat_map(|z| starts(0).map(move |x| UVec2::new(x, z))).map(square).collect()
}
