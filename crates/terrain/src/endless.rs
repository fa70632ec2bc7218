//! Tiles computed on demand, at any level, from steps of finite reach.
//!
//! A coarse tile cannot measure the detail between its samples. So each level's greatest gap is
//! sounded once, at places spread over the land, and then widened by a margin.

use std::any::Any;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

use crate::error::require;
use crate::surface::height_in_cell;
use crate::tiles::Samples;
use crate::{
    BatchSizes, Error, Grid, Map, Masked, Patch, Reach, SharedStep, StepError, Terrain, Tile,
    TileFault, TileId, TileLayout, TileNodes, TileSource, Window,
};

/// Each level's gap is sounded along this many strips of its cells, each of this length.
const STRIPS: u32 = 32;
const STRIP_CELLS: u32 = 7;
/// A strip is compared with the ground this many levels finer, whose own gap is then added.
const FINER_LEVELS: u32 = 3;
/// The greatest gap anywhere is taken to be at most this many times the greatest sounded.
const MARGIN: f32 = 2.0;

/// A generated terrain far too large to hold, for [`crate::Terrain::paged`].
///
/// Its height ranges and LOD errors are generous estimates, not proofs. A step that reads its neighbours
/// reads those of a tile's own level, so coarse tiles only approach what it does at full detail.
#[derive(Debug, Clone)]
pub struct Endless {
    layout: TileLayout,
    steps: Vec<SharedStep>,
    /// For each level, metres between its triangles and the full-detail surface.
    residuals: Vec<f32>,
    /// The same within each bowl and fade, where the land is unlike the rest.
    local_residuals: Vec<LocalResiduals>,
}

#[derive(Debug, Clone)]
struct LocalResiduals {
    /// Metres from the origin.
    reach: f64,
    residuals: Vec<f32>,
}

impl Endless {
    /// Cells on a side: ±2,097 km at 1 m.
    pub const CELLS: u32 = 1 << 22;
    /// Every tile costs every step.
    const MAX_STEPS: usize = 64;

    /// Level ground after `steps`, on a grid of [`Endless::CELLS`] whose samples are `cell` metres apart.
    /// Each must have a finite reach, and not be local; lay those in a [`Shaping`](crate::Shaping).
    pub fn new(cell: DVec2, batches: BatchSizes, steps: Vec<SharedStep>) -> Result<Self, Error> {
        require(steps.len() <= Self::MAX_STEPS, "steps", "at most 64 in an endless terrain")?;
        let grid = Grid::paged(Self::CELLS + 1, Self::CELLS + 1, cell)?;
        Self::check(&steps, grid).map_err(|failure| failure.error)?;
        let reaches = Vec::from_iter(steps.iter().filter_map(|step| step.feature_radius()));
        let layout = TileLayout { grid, batches };
        let mut land = Self { layout, steps, residuals: Vec::new(), local_residuals: Vec::new() };
        land.residuals = land.sound(grid.extent() / 2.0)?;
        let local =
            |reach: f64| Ok(LocalResiduals { reach, residuals: land.sound(DVec2::splat(reach))? });
        land.local_residuals = reaches.into_iter().map(local).collect::<Result<_, Error>>()?;
        Ok(land)
    }

    /// Finds the first of `steps` that cannot make endless land on `grid`.
    pub fn check(steps: &[SharedStep], grid: Grid) -> Result<(), StepError> {
        let check = |step: &SharedStep| {
            let is_painted = step.downcast_ref().is_some_and(|own: &Masked| own.paint.is_some());
            let finite =
                "one that reads only the ground nearby, since endless land is never all there";
            require(step.reach() != Reach::Terrain || step.is_local(), "step", finite)?;
            let order = "after all that change the whole of endless land, since it has a place";
            require(!step.is_local() && !is_painted, "step", order)?;
            step.apply_to_patch(&mut Patch::empty(grid))
        };
        let mut all = steps.iter().enumerate();
        all.try_for_each(|(index, step)| check(step).map_err(|error| StepError { index, error }))
    }

    /// What it was made from.
    pub fn steps(&self) -> &[SharedStep] {
        &self.steps
    }

    /// In metres. `window` may overhang the grid by a tile.
    fn heights(&self, window: Window) -> Result<Map<f32>, Error> {
        shaped_window(&self.steps, self.layout.grid, window, |window| vec![0.0; window.area()])
    }

    /// Each level's residual, from places within `half` metres of the origin in X and Z.
    fn sound(&self, half: DVec2) -> Result<Vec<f32>, Error> {
        // Steps by powers of the plastic number spread points evenly (Roberts's R2 sequence).
        const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
        let greatest_gap = |level: u32| {
            (0..STRIPS).try_fold(0.0, |most: f32, index| {
                let share = (STEP * f64::from(level * STRIPS + index) + 0.5).fract();
                let sample = self.layout.grid.sample_at((share * 2.0 - 1.0) * half);
                Ok(most.max(self.gap_along_strip(sample.as_ivec2(), level)?))
            })
        };
        let levels = (1..=self.layout.root().level).into_par_iter();
        let gaps: Vec<f32> = levels.map(greatest_gap).collect::<Result<_, Error>>()?;
        let mut residuals = vec![0.0];
        for (level, gap) in (1_u32..).zip(gaps) {
            residuals.push(MARGIN * gap + residuals[level.saturating_sub(FINER_LEVELS) as usize]);
        }
        Ok(residuals)
    }

    /// The most metres between the triangles of `level` and a finer level's samples, round `sample`.
    fn gap_along_strip(&self, sample: IVec2, level: u32) -> Result<f32, Error> {
        let finer = level.min(FINER_LEVELS);
        let origin = (sample >> level as i32) - IVec2::X * (STRIP_CELLS / 2) as i32;
        let cells = UVec2::new(STRIP_CELLS, 1);
        let coarse = self.heights(Window { level: level as i32, origin, size: cells + 1 })?;
        let fine = self.heights(Window {
            level: (level - finer) as i32,
            origin: origin << finer as i32,
            size: (cells << finer) + 1,
        })?;
        let width = fine.window.size.x;
        let gap = |(index, height): (u32, &f32)| {
            let place = UVec2::new(index % width, index / width).as_dvec2() / f64::from(1 << finer);
            let cell = (place.x as usize).min(STRIP_CELLS as usize - 1);
            let (north, south) = coarse.texels.split_at(STRIP_CELLS as usize + 1);
            let corners = [north[cell], north[cell + 1], south[cell], south[cell + 1]];
            (height_in_cell(corners, place - DVec2::X * cell as f64) as f32 - height).abs()
        };
        Ok((0..).zip(&fine.texels).map(gap).fold(0.0, f32::max))
    }

    fn residual(&self, id: TileId) -> f32 {
        let [first, last] = [id.origin(), id.origin() + (Tile::CELLS << id.level)]
            .map(|sample: UVec2| self.layout.grid.position_of(sample.as_dvec2()));
        let distance = DVec2::ZERO.clamp(first, last).length();
        let local = self.local_residuals.iter().filter(|local| distance <= local.reach);
        let level = id.level as usize;
        local.map(|local| local.residuals[level]).fold(self.residuals[level], f32::max)
    }
}

/// The heights of `window` of `grid` after `steps` of finite reach, which begin with those of `ground`.
pub(crate) fn shaped_window(
    steps: &[SharedStep],
    grid: Grid,
    window: Window,
    ground: impl FnOnce(Window) -> Vec<f32>,
) -> Result<Map<f32>, Error> {
    // A level is a grid of its own about the same centre, here made wider by the overhang.
    let reach = Reach::of_all(steps).cells().map_or(0, i32::from);
    let overhang = Tile::SIDE + reach as u32;
    let cells = (grid.cells().as_dvec2() / window.stride()).round().as_uvec2() + 2 * overhang;
    let grid = grid.coarsened(window.level as u32, cells);
    let on_grid = Window { level: 0, origin: window.origin + overhang as i32, ..window };

    let mut heights = Map::new(on_grid.padded(reach), ground(window.padded(reach)))?;
    let mut patch = Patch::new(grid, heights.window, &mut heights.texels)?;
    patch.is_endless = true;
    steps.iter().try_for_each(|step| step.apply_to_patch(&mut patch))?;
    Map::new(window, if reach == 0 { heights.texels } else { heights.cut(on_grid, f32::NAN) })
}

impl Terrain {
    /// Its generator, if it is generated. That and [`Terrain::edited_tiles`] are all there is to it.
    pub fn as_endless(&self) -> Option<&Endless> {
        self.generator()?.downcast_ref()
    }
}

impl TileSource for Endless {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn generator(&self) -> Option<&dyn Any> {
        Some(self)
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        if !self.layout.contains(id) {
            return Err(TileFault::new(id, "is not in the pyramid"));
        }
        let origin = (id.origin() >> id.level).as_ivec2() - Tile::BORDER as i32;
        let window = Window { level: id.level as i32, origin, size: UVec2::splat(Tile::SIDE) };
        let heights = self.heights(window).map_err(|error| TileFault::new(id, error))?.texels;
        let nodes = TileNodes::estimated(&self.layout, id, &heights, self.residual(id));
        Ok(Arc::new(Tile::new(&self.layout, id, Samples { heights, ..Samples::default() }, nodes)))
    }
}
