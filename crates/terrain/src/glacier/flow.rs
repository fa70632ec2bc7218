//! Ice that slides down its own surface, in the shallow-ice approximation (Hutter, 1983).
//!
//! The heaviest snowfall is 1. Only the balance is wanted, so each sample takes the longest step that is
//! stable for itself, and keeps part of its last one (Räss and others, 2022).

use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rayon::prelude::*;

use crate::erosion::Land;
use crate::float::{larger, positive, smaller};
use crate::raster::{Raster, VALUES_PER_TASK};

/// Thickness times slope, where the flux is 1. The flux goes with its cube.
const STRESS: f32 = 0.007;
/// The least and the most square of the slope that drives the ice. The first keeps a level sheet moving,
/// and the second keeps an icefall from emptying what is above it.
const SLOPES_SQUARED: [f32; 2] = [1e-4, 0.25];
/// The height over the snow line from which snowfall is heaviest, and what melts as far under it.
const SNOWFALL_RISE: f32 = 0.107;
const MELT: f32 = 0.4;
/// The share of its stable step that a sample takes, and the share of its last step that it adds.
const PACE: f32 = 0.7;
const MOMENTUM: f32 = 0.6;
/// Limits the step of a sample that has no ice to move.
const LEAST_STIFFNESS: f32 = 190.0;
/// The most by which the surface rises in a step, since stiffness is known only for the ice that is there.
const MOST_GROWTH: f32 = 0.01;
/// Ice is grown in so many steps on each of ever finer grids, from one with such cells.
const FIRST_STEPS: usize = 300;
const COARSEST_CELL: f32 = 0.1;
/// Ice runs off the grid as if it ended so far beyond the edge.
const RUN_OFF: f32 = 0.4;
/// Thinner ice is only snow.
pub(super) const THIN: f32 = 0.0036;
/// Flux over thickness in a valley glacier.
const USUAL_SPEED: f32 = 20.0;

/// A cover of ice.
pub(super) struct Ice {
    pub thickness: Raster,
    /// The sides of a cell.
    cell: Vec2,
    last_steps: Vec<f32>,
    /// From each sample to the next along X, and to the next along Z.
    faces: [Faces; 2],
}

struct Faces {
    fluxes: Vec<f32>,
    /// How fast each flux changes with the height of the surface.
    stiffnesses: Vec<f32>,
}

impl Ice {
    /// In balance on `bed`. Long glaciers would take many steps to grow, so coarser grids give a first guess.
    pub fn grown(land: &Land, bed: &Raster, snow_line: &Raster) -> Self {
        let mut ice = Self::none(land);
        let coarser = Land { size: land.size / 2 + 1, ..*land };
        if ice.cell.max_element() < COARSEST_CELL && coarser.has_room() {
            let guess = Self::grown(&coarser, &bed.halved(), &snow_line.halved());
            ice.thickness = guess.thickness.resized(land.size).mapped(positive);
        }
        ice.settle(bed, snow_line, FIRST_STEPS);
        ice
    }

    fn none(land: &Land) -> Self {
        let zeros = || vec![0.0; land.size.element_product()];
        Self {
            thickness: Raster::filled(land.size, 0.0),
            cell: land.cell_sides(),
            last_steps: zeros(),
            faces: [(); 2].map(|()| Faces { fluxes: zeros(), stiffnesses: zeros() }),
        }
    }

    /// Takes it so many `steps` nearer its balance. It spreads by at most one cell in each.
    pub fn settle(&mut self, bed: &Raster, snow_line: &Raster, steps: usize) {
        let width = bed.size.x;
        let mut surface = self.thickness.clone().combined(bed, |ice, bed| bed + ice);
        for _ in 0..steps {
            let [along_x, along_z] = &mut self.faces;
            along_x.find(&surface, bed, [1, width], self.cell);
            along_z.find(&surface, bed, [width, 1], Vec2::new(self.cell.y, self.cell.x));
            self.step(&mut surface, bed, snow_line);
            self.run_off(&mut surface, bed);
        }
        self.thickness = surface.combined(bed, |surface, bed| positive(surface - bed));
    }

    /// What passes each sample along X and Z, for each unit of breadth.
    pub fn flux(&self) -> [Raster; 2] {
        let size = self.thickness.size;
        [(0, 1), (1, size.x)].map(|(axis, ahead)| {
            let fluxes = &self.faces[axis].fluxes;
            let mut flux = Raster::filled(size, 0.0);
            flux.change_samples(|at, _| fluxes[at].midpoint(fluxes[at.saturating_sub(ahead)]));
            flux.copy_rim_from_inside();
            flux
        })
    }

    /// How fast a `flux` of it moves, where 1 is usual for a valley glacier.
    pub fn speed(&self, flux: Raster) -> Raster {
        flux.combined(&self.thickness, |flux, thickness| flux / ((thickness + THIN) * USUAL_SPEED))
    }

    fn step(&mut self, surface: &mut Raster, bed: &Raster, snow_line: &Raster) {
        let (width, level, per) = (bed.size.x, Level::new(), self.cell.recip());
        let (inner, [along_x, along_z]) = (width..bed.values.len() - width, &self.faces);
        let parts = (surface.values[inner.clone()].par_chunks_mut(VALUES_PER_TASK))
            .zip(self.last_steps[inner].par_chunks_mut(VALUES_PER_TASK));
        parts.enumerate().for_each(|(part, (surface, last_steps))| {
            dispatch!(level, _ => {
                let (start, count) = (width + part * VALUES_PER_TASK, surface.len());
                let [bed, snow_line] = [bed, snow_line].map(|own| &own.values[start..][..count]);
                let [[west, east], [x_before, x_after]] = along_x.round(start, count, 1);
                let [[north, south], [z_before, z_after]] = along_z.round(start, count, width);
                let last_steps = &mut last_steps[..count];
                for at in 0..count {
                    let above = (surface[at] - snow_line[at]) * SNOWFALL_RISE.recip();
                    let snowfall = larger(smaller(above, 1.0), smaller(MELT * above, 0.0));
                    let inflow = (west[at] - east[at]) * per.x + (north[at] - south[at]) * per.y;
                    let stiffness = LEAST_STIFFNESS
                        + (x_before[at] + x_after[at]) * per.x
                        + (z_before[at] + z_after[at]) * per.y;
                    let step = MOMENTUM * last_steps[at] + PACE * (snowfall + inflow) / stiffness;
                    let next = larger(surface[at] + smaller(step, MOST_GROWTH), bed[at]);
                    (last_steps[at], surface[at]) = (next - surface[at], next);
                }
            });
        });
    }

    /// Gives the edge a little less ice than lies inside it.
    fn run_off(&self, surface: &mut Raster, bed: &Raster) {
        let (width, count) = (bed.size.x, bed.values.len());
        let kept = RUN_OFF / (RUN_OFF + self.cell);
        let mut thin = |edge: usize, inner: usize, kept: f32| {
            let thickness = surface.values[inner] - bed.values[inner];
            surface.values[edge] = bed.values[edge] + kept * thickness;
        };
        for first in (width..count - width).step_by(width) {
            thin(first, first + 1, kept.x);
            thin(first + width - 1, first + width - 2, kept.x);
        }
        for column in 0..width {
            thin(column, column + width, kept.y);
            thin(count - 1 - column, count - 1 - column - width, kept.y);
        }
    }
}

/// The size of a vector, from its parts along X and Z.
pub(super) fn magnitude([x, z]: &[Raster; 2]) -> Raster {
    x.clone().combined(z, |x, z| (x * x + z * z).sqrt())
}

impl Faces {
    /// A face lies between a sample and the one `ahead`. That and `aside` are steps of the index, and
    /// `cell` has their lengths. Faces that wrap round the edge mean nothing, and only the edge reads them.
    fn find(&mut self, surface: &Raster, bed: &Raster, [ahead, aside]: [usize; 2], cell: Vec2) {
        let (level, per) = (Level::new(), cell.recip());
        let inner = aside..bed.values.len() - ahead - aside;
        let parts = (self.fluxes[inner.clone()].par_chunks_mut(VALUES_PER_TASK))
            .zip(self.stiffnesses[inner].par_chunks_mut(VALUES_PER_TASK));
        parts.enumerate().for_each(|(part, (fluxes, stiffnesses))| {
            dispatch!(level, _ => {
                let (start, count) = (aside + part * VALUES_PER_TASK, fluxes.len());
                let [here, there] = pair(&surface.values, start, count, ahead);
                let [left, next_left] = pair(&surface.values, start - aside, count, ahead);
                let [right, next_right] = pair(&surface.values, start + aside, count, ahead);
                let [bed_here, bed_there] = pair(&bed.values, start, count, ahead);
                let stiffnesses = &mut stiffnesses[..count];
                let [least, most] = SLOPES_SQUARED;
                for at in 0..count {
                    let fall = (here[at] - there[at]) * per.x;
                    let tilt = (right[at] - left[at] + next_right[at] - next_left[at]) * 0.25 * per.y;
                    // Only what stands over both beds can pass, so a bare cliff sheds nothing.
                    let ice = larger(here[at], there[at]) - larger(bed_here[at], bed_there[at]);
                    let drive = least + smaller(fall * fall + tilt * tilt, most);
                    let ease = ice * ice * drive * (STRESS * STRESS * STRESS).recip();
                    fluxes[at] = ease * ice * fall;
                    stiffnesses[at] = ease * (2.0 * ice * per.x + 3.0 * fall.abs());
                }
            });
        });
    }

    /// The fluxes and the stiffnesses before and after each of `count` samples.
    #[inline(always)]
    fn round(&self, start: usize, count: usize, ahead: usize) -> [[&[f32]; 2]; 2] {
        let before = start - ahead;
        [pair(&self.fluxes, before, count, ahead), pair(&self.stiffnesses, before, count, ahead)]
    }
}

/// `count` values from `start`, and those `ahead` of them. One known length spares loops their bounds checks.
#[inline(always)]
fn pair(values: &[f32], start: usize, count: usize, ahead: usize) -> [&[f32]; 2] {
    [&values[start..][..count], &values[start + ahead..][..count]]
}
