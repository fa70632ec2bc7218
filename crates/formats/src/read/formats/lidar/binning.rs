//! Gathers points into the cells of a grid.
//!
//! Sums are whole numbers, so the order in which threads add to them changes nothing.

use glam::{DVec2, I64Vec3, IVec2, UVec2, Vec2};
use rayon::prelude::*;
use tarnfall_terrain::{Grid, Heightfield};

use super::cloud::{Bounds, Point};
use super::mending;
use crate::window::Window;
use crate::{Problem, limits};

/// Steps in a unit of height, and across a cell.
const STEPS: f64 = 4096.0;
/// A lone cell is noise if it stands out from its neighbours by more than this many of its widths.
/// Treetops stand out much further than ground does.
const GROUND_SPIKE: f32 = 4.0;
const SURFACE_SPIKE: f32 = 40.0;

/// Which points give a cell its height.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Returns {
    /// The mean of those that are classed so.
    Ground,
    Highest,
    Lowest,
}

impl Returns {
    /// How many of them a cell should have. Only the lowest of many is likely to have reached the ground.
    pub fn points_per_cell(self) -> f64 {
        match self {
            Self::Ground => 1.0,
            Self::Highest => 3.0,
            Self::Lowest => 10.0,
        }
    }
}

/// A north-up grid on the map. Its cells' edges are whole steps from the map's origin, so that tiles
/// which are gridded one by one line up.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// The centre of its north-western cell.
    pub first: DVec2,
    pub step: DVec2,
    pub size: UVec2,
}

/// A point in a cell.
pub(super) struct Hit {
    cell: u32,
    /// Whether it counts towards the height. Any shows that the place was surveyed.
    is_used: bool,
    /// East, south and up from the cell's centre at height 0, in [`STEPS`].
    offset: I64Vec3,
}

#[derive(Clone, Copy, Default)]
struct Bin {
    /// Of [`Hit::offset`]: the sum for ground, and otherwise the one that was kept.
    total: I64Vec3,
    count: u32,
    is_surveyed: bool,
}

pub(super) struct Bins {
    size: UVec2,
    returns: Returns,
    bins: Vec<Bin>,
}

impl Lattice {
    pub fn over(bounds: Bounds, step: DVec2) -> Result<Self, Problem> {
        let least = (bounds.min / step).floor();
        let size = ((bounds.max / step).ceil() - least).max(DVec2::splat(2.0));
        Ok(Self {
            first: (least + DVec2::new(0.5, size.y - 0.5)) * step,
            size: limits::file_size(size.x as u64, size.y as u64)?,
            step,
        })
    }

    pub fn part(self, window: Window) -> Self {
        let first = self.first + window.start.as_dvec2() * self.down_right();
        Self { first, size: window.size(), ..self }
    }

    /// Its cells that `bounds` touch.
    pub fn window_of(self, bounds: Bounds) -> Option<Window> {
        let start = self.cell_at(bounds.min.with_y(bounds.max.y));
        let end = self.cell_at(bounds.max.with_y(bounds.min.y)).floor() + 1.0;
        Window { start: start.as_uvec2(), end: end.as_uvec2() }
            .shared_with(Window::whole(self.size))
    }

    /// Replaces `hits` with those of `points`.
    pub fn find_hits(
        self,
        points: impl Iterator<Item = Point>,
        returns: Returns,
        hits: &mut Vec<Hit>,
    ) {
        let size = self.size.as_dvec2();
        hits.clear();
        for point in points.filter(|point| !point.is_noise) {
            let at = self.cell_at(point.position.truncate());
            if at.cmpge(DVec2::ZERO).all() && at.cmple(size).all() {
                let cell = at.as_uvec2().min(self.size - 1);
                let offset = (at - cell.as_dvec2() - 0.5).extend(point.position.z.clamp(-1e6, 1e6));
                hits.push(Hit {
                    cell: cell.y * self.size.x + cell.x,
                    is_used: point.is_ground || returns != Returns::Ground,
                    offset: (offset * STEPS).as_i64vec3(),
                });
            }
        }
    }

    fn down_right(self) -> DVec2 {
        self.step * DVec2::new(1.0, -1.0)
    }

    /// In cells from its north-western corner.
    fn cell_at(self, place: DVec2) -> DVec2 {
        (place - self.first) / self.down_right() + 0.5
    }
}

impl Bin {
    /// The mean place of its points, as in [`Hit::offset`] but in cells and units. NaN if it has none.
    fn mean(self) -> glam::Vec3 {
        (self.total.as_dvec3() / (STEPS * f64::from(self.count))).as_vec3()
    }
}

impl Bins {
    /// What gridding takes besides the heights.
    pub fn bytes(lattice: Lattice) -> u64 {
        lattice.size.as_u64vec2().element_product() * (size_of::<Bin>() as u64 + 12)
    }

    pub fn new(lattice: Lattice, returns: Returns) -> Self {
        let bins = vec![Bin::default(); lattice.size.as_usizevec2().element_product()];
        Self { size: lattice.size, returns, bins }
    }

    pub fn add(&mut self, hits: &[Hit]) {
        for hit in hits {
            let bin = &mut self.bins[hit.cell as usize];
            bin.is_surveyed = true;
            let replaces = match self.returns {
                _ if !hit.is_used => false,
                Returns::Ground => {
                    bin.total = bin.total.wrapping_add(hit.offset);
                    bin.count = bin.count.wrapping_add(1);
                    false
                }
                Returns::Highest => bin.count == 0 || hit.offset.z > bin.total.z,
                Returns::Lowest => bin.count == 0 || hit.offset.z < bin.total.z,
            };
            if replaces {
                bin.total = I64Vec3::Z * hit.offset.z;
                bin.count = 1;
            }
        }
    }

    /// Whether each cell has any point at all.
    pub fn coverage(&self) -> Vec<bool> {
        self.bins.iter().map(|bin| bin.is_surveyed).collect()
    }

    /// With noise dropped and every gap filled. A cell is `cell_width` units of height across.
    pub fn into_heights(self, cell_width: f32) -> Result<Vec<f32>, Problem> {
        let mut means = Vec::from_par_iter(self.bins.par_iter().map(|bin| bin.mean().z));
        let spike = if self.returns == Returns::Highest { SURFACE_SPIKE } else { GROUND_SPIKE };
        means = mending::without_spikes(&means, self.size, spike * cell_width);
        let mut heights = self.filled(means.clone())?;
        // On a slope, points that lie off a cell's centre have another height than it has. The slope
        // is that of the last estimate, so each round is truer.
        let rounds = if self.returns == Returns::Ground { 2 } else { 0 };
        for _ in 0..rounds {
            let centred = |(index, mean): (usize, &f32)| {
                mean - self.slope(&heights, index).dot(self.bins[index].mean().truncate())
            };
            heights = self.filled(means.par_iter().enumerate().map(centred).collect())?;
        }
        Ok(heights)
    }

    fn filled(&self, heights: Vec<f32>) -> Result<Vec<f32>, Problem> {
        let mut field =
            Heightfield::new(Grid::new(self.size.x, self.size.y, DVec2::ONE)?, heights)?;
        field.fill_voids()?;
        Ok(field.into_heights())
    }

    /// The rise over one cell to the east, and to the south.
    fn slope(&self, heights: &[f32], index: usize) -> Vec2 {
        let size = self.size.as_ivec2();
        let cell = IVec2::new(index as i32 % size.x, index as i32 / size.x);
        let height = |at: IVec2| heights[(at.y * size.x + at.x) as usize];
        Vec2::from(IVec2::AXES.map(|axis| {
            let before = (cell - axis).max(IVec2::ZERO);
            let after = (cell + axis).min(size - 1);
            (height(after) - height(before)) / (after - before).element_sum() as f32
        }))
    }
}
