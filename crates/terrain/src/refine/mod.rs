//! Invents the landforms that a terrain's cells were too coarse to hold.
//!
//! The cells are halved again and again. Each [octave](octave) reads only the ground near each sample
//! of the one before, so any tile can be made alone, and the land is the same at any spacing.

mod blocks;
mod breaching;
mod octave;
mod plane;
mod routing;
mod shores;

use std::any::Any;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

use blocks::Blocks;
use plane::Square;
use shores::Shores;

use crate::endless::shaped_window;
use crate::error::{require, require_length};
use crate::resample::cubic_weights;
use crate::tiles::Samples;
use crate::{
    Endless, Error, Grid, Heightfield, Map, SharedStep, Surface, Survey, Terrain, Tile, TileFault,
    TileId, TileLayout, TileNodes, TileSource, Window,
};

/// A cell is cut into at most this many on a side.
const MOST_DIVISIONS: f64 = 4096.0;
/// The ground between a tile's samples is taken to stray from them by this share of the most that
/// they stray from their neighbours.
const RESIDUAL_SHARE: f32 = 0.5;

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
        Terrain::paged(Arc::new(self.of(source, budget / 2)?), budget / 2)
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
        Ok(Refined { layout, blocks, steps: self.steps.clone() })
    }
}

struct Refined {
    layout: TileLayout,
    blocks: Blocks,
    steps: Vec<SharedStep>,
}

/// Where the texels of a window lie among the source's samples.
struct Places {
    columns: Vec<f64>,
    rows: Vec<f64>,
    /// How many times the source's cells are halved to be as fine as the texels. It may be negative.
    octave: i32,
}

impl Places {
    fn all(&self) -> impl Iterator<Item = DVec2> {
        self.rows.iter().flat_map(|&z| self.columns.iter().map(move |&x| DVec2::new(x, z)))
    }

    /// The source's texels round them, at the level that suits them.
    fn source_window(&self) -> Window {
        let level = (-self.octave).max(0);
        let [first, last] = [
            self.all().next(),
            self.columns.last().zip(self.rows.last()).map(|(&x, &z)| DVec2::new(x, z)),
        ]
        .map(|at| (at.unwrap_or_default() / f64::from(1 << level)).floor().as_ivec2());
        Window { level, origin: first, size: (last - first + 2).as_uvec2() }
    }
}

impl Refined {
    fn places(&self, window: Window) -> Places {
        let (fine, coarse) = (self.layout.grid, self.blocks.source.grid());
        let along = |axis: usize| {
            let place = |texel: i32| {
                let sample = DVec2::splat(f64::from(texel) * window.stride());
                coarse.sample_at(fine.position_of(sample))[axis]
            };
            Vec::from_iter((window.origin[axis]..window.end()[axis]).map(place))
        };
        let divisions = coarse.cell_size() / window.spacing(&fine);
        let octave = (divisions.element_product().log2() / 2.0).round() as i32;
        Places { columns: along(0), rows: along(1), octave }
    }

    /// In metres, running on under holes.
    fn heights(&self, window: Window) -> Result<Map<f32>, Error> {
        shaped_window(&self.steps, self.layout.grid, window, |window| {
            let places = self.places(window);
            match u32::try_from(places.octave) {
                Ok(octave @ 1..) => self.invented(&places, octave),
                _ => self.measured(&places),
            }
        })
    }

    fn measured(&self, places: &Places) -> Vec<f32> {
        let source = Survey::new(&self.blocks.source).continued(places.source_window());
        let height = |at: DVec2| {
            let at = at / source.window.stride();
            let (corner, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
            let [north, south] = [corner, corner + IVec2::Y]
                .map(|west| source.run(west, 2))
                .map(|pair| octave::mix(pair[0], pair[1], within.x));
            octave::mix(north, south, within.y)
        };
        places.all().map(height).collect()
    }

    fn invented(&self, places: &Places, octave: u32) -> Vec<f32> {
        let middle = Blocks::middle(&self.blocks.source).as_dvec2();
        let [across, down] =
            [(&places.columns, middle.x), (&places.rows, middle.y)].map(|(all, middle)| {
                let taps = |place: &f64| {
                    let at = (place - middle) * f64::from(1 << octave);
                    (
                        at.floor() as i32 - 1,
                        cubic_weights(at - at.floor()).map(|weight| weight as f32),
                    )
                };
                Vec::from_iter(all.iter().map(taps))
            });
        let origin = IVec2::new(across[0].0, down[0].0);
        let end = IVec2::new(across[across.len() - 1].0, down[down.len() - 1].0) + 4;
        let side = (end - origin).max_element() as usize;
        let lattice = self.blocks.heights(octave, Square { origin, side });

        // Differences from one of the four keep level ground exactly level.
        let cubic = |values: [f32; 4], weights: &[f32; 4]| {
            values[1]
                + [0, 2, 3].iter().map(|&at| weights[at] * (values[at] - values[1])).sum::<f32>()
        };
        let (mut heights, mut line) =
            (Vec::with_capacity(across.len() * down.len()), vec![0.0; side]);
        for (first, weights) in &down {
            let rows = [0, 1, 2, 3].map(|at| lattice.row((first - origin.y) as usize + at));
            for (at, height) in line.iter_mut().enumerate() {
                *height = cubic([rows[0][at], rows[1][at], rows[2][at], rows[3][at]], weights);
            }
            heights.extend(across.iter().map(|(first, weights)| {
                let near = &line[(first - origin.x) as usize..][..4];
                cubic([near[0], near[1], near[2], near[3]], weights)
            }));
        }
        let around = places.source_window().padded(Shores::REACH);
        if let Some(shores) = Shores::find(&Survey::new(&self.blocks.source).continued(around)) {
            heights
                .iter_mut()
                .zip(places.all())
                .for_each(|(own, at)| *own = shores.settle(at, *own));
        }
        heights
    }

    /// For each texel, whether the source's nearest sample has data; `None` if all have.
    fn has_data(&self, window: Window) -> Option<Vec<bool>> {
        let source = Some(&self.blocks.source).filter(|source| source.has_holes())?;
        let places = self.places(window);
        let known = Survey::new(source).heights(places.source_window());
        let last = source.grid().cells().as_dvec2();
        let has_data = |at: DVec2| {
            let nearest = (at.clamp(DVec2::ZERO, last) / known.window.stride()).round().as_ivec2();
            known.get(nearest).is_none_or(|height| !height.is_nan())
        };
        Some(Vec::from_iter(places.all().map(has_data))).filter(|all| all.contains(&false))
    }

    fn with_holes(&self, window: Window) -> Result<Map<f32>, Error> {
        let mut heights = self.heights(window)?;
        let has_data = self.has_data(window).unwrap_or_default();
        for (height, _) in heights.texels.iter_mut().zip(has_data).filter(|(_, has_data)| !has_data)
        {
            *height = f32::NAN;
        }
        Ok(heights)
    }

    /// Metres below which and above which refining takes no ground.
    fn range(&self) -> [f32; 2] {
        let (source, bounds) = (self.blocks.source.grid(), self.blocks.source.bounds());
        let slack = source.cell_size().max_element().min(0.05 * (bounds.max.y - bounds.min.y));
        [bounds.min.y - slack / 4.0, bounds.max.y + slack].map(|metres| metres as f32)
    }
}

impl TileSource for Refined {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn generator(&self) -> Option<&dyn Any> {
        self.blocks.source.generator()
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        if !self.layout.contains(id) {
            return Err(TileFault::new(id, "is not in the pyramid"));
        }
        let window = Window { size: UVec2::splat(Tile::SIDE), ..Window::of_tile(id) };
        let heights = self.heights(window).map_err(|error| TileFault::new(id, error))?.texels;
        let samples = Samples::new(heights, self.has_data(window).unwrap_or_default());
        if id.level == 0 {
            return Ok(Arc::new(Tile::measured(&self.layout, id, samples, &[])));
        }
        let residual = RESIDUAL_SHARE * greatest_bend(&samples.heights);
        let nodes = TileNodes::estimated(&self.layout, id, &samples.heights, residual)
            .limited_to(self.range(), residual)
            .over_holes(self.blocks.source.has_holes());
        Ok(Arc::new(Tile::new(&self.layout, id, samples, nodes)))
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

/// The most metres between one of a tile's samples and the line that joins two of its neighbours.
fn greatest_bend(heights: &[f32]) -> f32 {
    let bend = |line: [&f32; 3]| (0.5 * (line[0] + line[2]) - line[1]).abs();
    let side = Tile::SIDE as usize;
    let across = heights.chunks(side).flat_map(|row| row.windows(3));
    let down = heights.iter().zip(&heights[side..]).zip(&heights[2 * side..]);
    let across = across.map(|line| bend([&line[0], &line[1], &line[2]]));
    across.chain(down.map(|((north, own), south)| bend([north, own, south]))).fold(0.0, f32::max)
}
