//! The units that erosion works in, and what all its stages share.
//!
//! Heights run from 1 to 2 over the relief, where `f32` is evenly precise. Distances are in cells
//! of the grid at hand.

use glam::{DVec2, USizeVec2, Vec2};

use crate::raster::Raster;
use crate::rows::for_each_row;
use crate::strata::Beds;
use crate::{Error, Grid, Heightfield, Noise, Surface};

/// A grid with fewer samples than this on a side has no room for a valley.
pub(crate) const LEAST_SIDE: usize = 12;
/// The most cells by which a coarser grid's ground is bent.
const WARP_CELLS: f32 = 2.2;

#[derive(Clone, Copy)]
pub(crate) struct Land {
    pub seed: u64,
    pub size: USizeVec2,
    /// Metres across.
    pub extent: DVec2,
    /// Metres at a height of 1.
    pub lowest: f64,
    /// Metres in one unit of height.
    pub relief: f64,
    /// The height of the water, at which all ground under it is held. Without water it is 0, which
    /// no ground comes near.
    pub sea: f32,
}

/// What a noise is for. Each has its own seed.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Bumps,
    Hardness,
    WarpX,
    WarpZ,
    Crags,
    Meanders,
    Cones,
    Furrows,
    Shoulders,
    Swell,
    BendsX,
    BendsZ,
}

impl Land {
    /// Also gives the heights in its units, with a membrane over no-data. `sea` is in metres.
    pub fn of(field: &Heightfield, seed: u64, sea: Option<f64>) -> Result<(Self, Raster), Error> {
        let (grid, range) = (field.grid(), field.statistics()?);
        let sea = sea.filter(|&level| level >= range.min.into());
        let lowest = sea.unwrap_or(range.min.into());
        let relief = Some(f64::from(range.max) - lowest).filter(|&relief| relief > 0.0);
        let land = Self {
            seed,
            size: USizeVec2::new(grid.columns() as usize, grid.rows() as usize),
            extent: grid.extent(),
            lowest,
            relief: relief.unwrap_or(1.0),
            sea: if sea.is_some() { 1.0 } else { 0.0 },
        };
        Ok((land, land.heights_of(field)))
    }

    /// In its units, with a membrane over no-data. At least one sample has data.
    pub fn heights_of(&self, field: &Heightfield) -> Raster {
        let mut heights = Raster::from_rows(self.size, |row, values| {
            for (value, &metres) in values.iter_mut().zip(field.row(row)) {
                *value = self.height_of(metres.into()).clamp(1.0, 2.0);
            }
        });
        crate::voids::fill(&mut heights.values, self.size.x);
        heights
    }

    pub fn height_of(&self, metres: f64) -> f32 {
        (1.0 + (metres - self.lowest) / self.relief) as f32
    }

    pub fn metres_of(&self, height: f32) -> f64 {
        self.lowest + (f64::from(height) - 1.0) * self.relief
    }

    /// `raster`, which spans it, after `change` of each XZ position in metres and the value there.
    pub fn mapped(&self, mut raster: Raster, change: impl Fn(DVec2, f32) -> f32 + Sync) -> Raster {
        let grid = Self { size: raster.size, ..*self };
        raster.change_rows(&|row, values| {
            for (column, value) in values.iter_mut().enumerate() {
                *value = change(grid.position_of(column, row), *value);
            }
        });
        raster
    }

    /// `ground` after `change` of each XZ position and height, all in metres.
    pub fn through(&self, ground: Raster, change: impl Fn(DVec2, f64) -> f64 + Sync) -> Raster {
        self.mapped(ground, |at, height| self.height_of(change(at, self.metres_of(height))))
    }

    /// `raster`, which is on its own grid, without what is much narrower than four times `metres`.
    pub fn smoothed(&self, raster: &Raster, metres: f64) -> Raster {
        raster.resampled(self.levels(metres)[0]).softened().resized(raster.size)
    }

    /// `raster`, which is on its own grid, after a Gaussian blur whose `radius` is a share of the relief.
    pub fn diffused(&self, raster: &Raster, radius: f32) -> Raster {
        raster.diffused((radius / self.unit_slope(self.size)).powi(2))
    }

    /// Gives `field` the `new` heights where they differ from the `old`. With `beds` they are even heights.
    pub fn write_changes(
        &self,
        field: &mut Heightfield,
        old: &Raster,
        new: &Raster,
        beds: Option<&Beds>,
    ) {
        for_each_row(field.rows_mut(), &|row, heights| {
            let pairs = old.row(row).iter().zip(new.row(row));
            for (column, (height, (old, new))) in heights.iter_mut().zip(pairs).enumerate() {
                if new != old && height.is_finite() {
                    let metres = self.metres_of(*new);
                    let metres = beds
                        .map_or(metres, |beds| beds.to_true(self.position_of(column, row), metres));
                    *height = (metres as f32).clamp(f32::MIN, f32::MAX);
                }
            }
        });
    }

    /// In metres.
    pub fn position_of(&self, column: usize, row: usize) -> DVec2 {
        (USizeVec2::new(column, row).as_dvec2() / (self.size - 1).as_dvec2() - 0.5) * self.extent
    }

    pub fn has_room(&self) -> bool {
        self.size.min_element() >= LEAST_SIDE
    }

    /// Metres across a square of the same area as a cell of a grid of `size`.
    pub fn cell(&self, size: USizeVec2) -> f64 {
        (self.extent / (size - 1).as_dvec2()).element_product().sqrt()
    }

    /// The sides of a cell of a grid of `size`, in units of [`Land::cell`].
    pub fn spacing(&self, size: USizeVec2) -> Vec2 {
        let sides = self.extent / (size - 1).as_dvec2() / self.cell(size);
        sides.as_vec2().clamp(Vec2::splat(0.25), Vec2::splat(4.0))
    }

    /// The rise over one cell of a grid of `size` that is a slope of 45°.
    pub fn unit_slope(&self, size: USizeVec2) -> f32 {
        (self.cell(size) / self.relief).clamp(1e-9, 1e9) as f32
    }

    /// The sides of its own cells, as shares of the relief.
    pub fn cell_sides(&self) -> Vec2 {
        self.spacing(self.size) * self.unit_slope(self.size)
    }

    /// The sizes of grids over it, each twice as fine as the last, from cells of at most about `coarsest`
    /// metres to its own. All but the last are the same whatever its own is, which makes a step's result
    /// alike at any resolution.
    pub fn levels(&self, coarsest: f64) -> Vec<USizeVec2> {
        let shape = self.extent / self.extent.max_element();
        let sizes = (4..16).map(|power| (shape * f64::from(1 << power)).round().as_usizevec2() + 1);
        let is_useful = |size: &USizeVec2| {
            size.min_element() >= LEAST_SIDE
                && self.cell(*size) <= coarsest * std::f64::consts::SQRT_2
                && 2 * size.element_product() <= self.size.element_product()
        };
        sizes.filter(is_useful).chain([self.size]).collect()
    }

    /// Noise within ±1 whose largest features are `cells` apart. Each size has its own.
    pub fn noise(
        &self,
        size: USizeVec2,
        purpose: Purpose,
        cells: f64,
        octaves: u32,
    ) -> Result<Raster, Error> {
        self.salted_noise(size, (size.x as u64) << 40 | (purpose as u64) << 32, cells, octaves)
    }

    fn salted_noise(
        &self,
        size: USizeVec2,
        salt: u64,
        cells: f64,
        octaves: u32,
    ) -> Result<Raster, Error> {
        let grid = Grid::new(size.x as u32, size.y as u32, self.spacing(size).as_dvec2())?;
        let mut field = Heightfield::flat(grid);
        Noise { octaves, gain: 0.7, ..Noise::new(self.seed ^ salt, 1.0, cells) }
            .apply(&mut field)?;
        Ok(Raster { size, values: field.into_heights() })
    }

    /// Noise within ±1 on its own grid, whose largest features are so many `reliefs` apart. Every grid has
    /// the same, less the octaves that it cannot hold.
    pub fn noise_over(
        &self,
        purpose: Purpose,
        reliefs: f32,
        octaves: u32,
    ) -> Result<Raster, Error> {
        let cells = (reliefs / self.unit_slope(self.size)).clamp(3.0, 1e6);
        let octaves = octaves.min((cells as u32).ilog2());
        self.salted_noise(self.size, (purpose as u64) << 32, cells.into(), octaves)
    }

    /// Noise whose largest features are a `share` of its width apart. It is on a coarse grid, which is
    /// the same whatever its own is.
    pub fn broad_noise(&self, purpose: Purpose, share: f64, octaves: u32) -> Result<Raster, Error> {
        const CELLS: f64 = 128.0;
        let cells = (self.extent / self.extent.max_element() * CELLS).ceil().max(DVec2::ONE);
        self.noise(cells.as_usizevec2() + 1, purpose, share * CELLS, octaves)
    }

    /// `coarse` on a grid of `size`, bent a little, which takes its valleys off its own lattice.
    pub fn refined(&self, coarse: &Raster, size: USizeVec2) -> Result<Raster, Error> {
        let shifts = |purpose| {
            self.noise(size, purpose, 12.0, 2).map(|own| own.mapped(|noise| noise * WARP_CELLS))
        };
        Ok(coarse.resized(size).warped(&[shifts(Purpose::WarpX)?, shifts(Purpose::WarpZ)?]))
    }

    /// Lays on `ground` a deposit found on a coarser grid, and gives its thickness. The rock keeps
    /// its detail where it stands above the deposit's `surface`, so the two meet in a crisp line.
    /// The deposit peters out where its `thickness` is under `thin`.
    pub fn bury(
        &self,
        ground: &mut Raster,
        surface: Raster,
        thickness: &Raster,
        thin: f32,
    ) -> Raster {
        let (size, sea) = (ground.size, self.sea);
        let thickness = thickness.resized(size);
        let cover = (surface.resized(size))
            .combined(&thickness, |top, thickness| top - 2.0 * (thin - thickness).max(0.0))
            .combined(ground, |top, rock| if rock > sea { top - rock } else { 0.0 })
            .combined(&thickness, |cover, thickness| {
                cover.min(2.0 * (thickness - 0.25 * thin)).max(0.0)
            });
        ground.combine(&cover, |rock, cover| rock + cover);
        cover
    }
}

/// The mean of `slope` weighted by itself, so that plains and seas do not count.
pub(crate) fn hillside_slope(slope: &Raster) -> f32 {
    let slopes = || slope.values.iter().map(|&slope| f64::from(slope));
    let weighted = slopes().map(|slope| slope * slope).sum::<f64>() / slopes().sum::<f64>();
    (weighted as f32).max(1e-9)
}
