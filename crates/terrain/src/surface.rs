//! Queries on the one surface that is also drawn and exported: each cell is two triangles, split
//! along the diagonal from its south-west corner to its north-east corner.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use crate::Grid;

/// A half-line, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it points; any length but zero.
    pub direction: DVec3,
}

/// Where a [`Ray`] meets the ground.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Metres from the ray's origin.
    pub distance: f64,
    /// The point on the ground, in metres.
    pub position: DVec3,
}

impl<T: Surface + ?Sized> Surface for &T {
    fn grid(&self) -> Grid {
        (**self).grid()
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        (**self).sample(at)
    }

    fn height_at(&self, position: DVec2) -> Option<f64> {
        (**self).height_at(position)
    }

    fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        (**self).cast_ray(ray)
    }
}

/// Ground made of samples on a grid. Every query answers `None` off the grid and on no-data.
pub trait Surface {
    /// Where the samples stand.
    fn grid(&self) -> Grid;

    /// The height in metres of the sample at (column, row).
    fn sample(&self, at: UVec2) -> Option<f32>;

    /// The height in metres of the full-detail triangles at an XZ position.
    fn height_at(&self, position: DVec2) -> Option<f64> {
        let (cell, within) = locate(&self.grid(), position)?;
        Some(Cell::of(self, cell)?.height(within))
    }

    /// Like [`Surface::height_at`], but a position off the grid reads the nearest edge.
    fn height_near(&self, position: DVec2) -> Option<f64> {
        let half = self.grid().extent() / 2.0;
        self.height_at(position.clamp(-half, half))
    }

    /// The unit normal of the full-detail triangle at an XZ position.
    fn normal_at(&self, position: DVec2) -> Option<DVec3> {
        let (cell, within) = locate(&self.grid(), position)?;
        let rise = Cell::of(self, cell)?.rise(within);
        Some(normal_of(rise / self.grid().cell_size()))
    }

    /// The smooth unit normal at a sample, from its neighbours; one-sided at edges and no-data.
    fn sample_normal(&self, at: UVec2) -> Option<DVec3> {
        let here = self.sample(at)?;
        let rise = |axis: UVec2| {
            let before = at.checked_sub(axis).and_then(|at| self.sample(at));
            let after = self.sample(at + axis);
            let span = if before.and(after).is_some() { 2.0 } else { 1.0 };
            f64::from(after.unwrap_or(here) - before.unwrap_or(here)) / span
        };
        let rise = DVec2::new(rise(UVec2::X), rise(UVec2::Y));
        Some(normal_of(rise / self.grid().cell_size()))
    }

    /// The first crossing of the ground, from either side. Visits each cell under the ray once.
    fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        let grid = self.grid();
        let direction = ray.direction.try_normalize()?;
        let track = Track {
            start: grid.sample_at(ray.origin.xz()),
            pace: direction.xz() / grid.cell_size(),
        };
        let mut enter = track.entry(grid.cells().as_dvec2())?;
        let last = (grid.cells() - 1).as_dvec2();
        let mut cell = track.at(enter).floor().clamp(DVec2::ZERO, last);
        while cell.cmpge(DVec2::ZERO).all() && cell.cmple(last).all() {
            let exits = track.exits(cell);
            let leave = exits.min_element().max(enter);
            let hit = Cell::of(self, cell.as_uvec2()).and_then(|corners| {
                let clearance =
                    |t: f64| ray.origin.y + direction.y * t - corners.height(track.at(t) - cell);
                if leave.is_infinite() {
                    return Some(-clearance(0.0) / direction.y).filter(|&t| t >= 0.0);
                }
                let diagonal =
                    (1.0 - (track.start - cell).element_sum()) / track.pace.element_sum();
                let middle = diagonal.max(enter).min(leave);
                root(enter, middle, clearance).or_else(|| root(middle, leave, clearance))
            });
            if let Some(distance) = hit {
                let position = ray.origin + direction * distance;
                return Some(RayHit { distance, position });
            }
            if leave.is_infinite() {
                break;
            }
            let axis = exits.min_position();
            cell[axis] += track.pace[axis].signum();
            enter = leave;
        }
        None
    }
}

/// Positions computed from the grid's extent may overshoot its edge by this many cells.
const ROUNDING: f64 = 1e-9;

fn locate(grid: &Grid, position: DVec2) -> Option<(UVec2, DVec2)> {
    let sample = grid.sample_at(position);
    let cells = grid.cells().as_dvec2();
    let inside = sample.cmpge(DVec2::splat(-ROUNDING)) & sample.cmple(cells + ROUNDING);
    let cell = sample.floor().clamp(DVec2::ZERO, cells - 1.0);
    inside.all().then(|| (cell.as_uvec2(), sample - cell))
}

/// The height at `within` a cell whose `corners` are north-west, north-east, south-west, south-east.
pub(crate) fn height_in_cell(corners: [f32; 4], within: DVec2) -> f64 {
    let [north_west, north_east, south_west, south_east] = corners.map(f64::from);
    Cell { north_west, north_east, south_west, south_east }.height(within)
}

fn normal_of(slope: DVec2) -> DVec3 {
    DVec3::new(-slope.x, 1.0, -slope.y).normalize()
}

/// The zero of a function that is linear from `from` to `to`.
fn root(from: f64, to: f64, function: impl Fn(f64) -> f64) -> Option<f64> {
    let (first, last) = (function(from), function(to));
    if first.abs() <= ROUNDING {
        return Some(from);
    }
    (first * last <= 0.0).then(|| from + (to - from) * first / (first - last))
}

struct Cell {
    north_west: f64,
    north_east: f64,
    south_west: f64,
    south_east: f64,
}

impl Cell {
    fn of(surface: &(impl Surface + ?Sized), at: UVec2) -> Option<Self> {
        let corner = |offset: UVec2| surface.sample(at + offset).map(f64::from);
        Some(Self {
            north_west: corner(UVec2::ZERO)?,
            north_east: corner(UVec2::X)?,
            south_west: corner(UVec2::Y)?,
            south_east: corner(UVec2::ONE)?,
        })
    }

    /// Metres gained per cell in X and Z by the triangle under `within`.
    fn rise(&self, within: DVec2) -> DVec2 {
        if within.element_sum() <= 1.0 {
            DVec2::new(self.north_east, self.south_west) - self.north_west
        } else {
            self.south_east - DVec2::new(self.south_west, self.north_east)
        }
    }

    fn height(&self, within: DVec2) -> f64 {
        // Both triangles hold the north-east corner.
        self.north_east + self.rise(within).dot(within - DVec2::X)
    }
}

/// A ray seen from above, in cells per metre travelled.
struct Track {
    start: DVec2,
    pace: DVec2,
}

impl Track {
    fn at(&self, distance: f64) -> DVec2 {
        self.start + self.pace * distance
    }

    fn entry(&self, cells: DVec2) -> Option<f64> {
        let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
        for axis in 0..2 {
            let (start, pace) = (self.start[axis], self.pace[axis]);
            if pace != 0.0 {
                let (low, high) = (-start / pace, (cells[axis] - start) / pace);
                enter = enter.max(low.min(high));
                leave = leave.min(low.max(high));
            } else if !(0.0..=cells[axis]).contains(&start) {
                return None;
            }
        }
        (enter <= leave && self.start.is_finite()).then_some(enter)
    }

    fn exits(&self, cell: DVec2) -> DVec2 {
        let wall = DVec2::select(self.pace.cmpgt(DVec2::ZERO), cell + 1.0, cell);
        let still = self.pace.cmpeq(DVec2::ZERO);
        DVec2::select(still, DVec2::INFINITY, (wall - self.start) / self.pace)
    }
}
