//! Ground in balance with its rivers. Each sample stands above the one that it drains to by a slope
//! that falls with the area drained, so heights follow from the outlets upstream in one sweep. A few
//! sweeps on each of ever finer grids let the network settle (after Tzathas and others, 2024).

use glam::USizeVec2;

use super::land::{Land, Purpose};
use super::progress::Progress;
use crate::Error;
use crate::float::{larger, smaller};
use crate::hydrology::{Drainage, Flood};
use crate::raster::{LEAST_DROP, Raster};

/// The height of the bumps that start new streams, as the rise of the ground over this many cells.
const BUMP_CELLS: f32 = 0.8;
/// The same where there is time for smaller ones to do so.
const STEADY_BUMP_CELLS: f32 = 0.5;
/// The share of the way to its balance that a sample goes in one sweep. All of it would make divides swing.
const PACE: f32 = 0.6;
/// Cells drained from which a stream begins to keep a coarser grid's height, and from which it keeps it all.
const TRUNK_AREAS: [f32; 2] = [40.0, 400.0];
/// A stream that drains more cells than this is a coarser grid's, and would only saw a slot.
const MOST_CUTTING_AREA: f32 = 100.0;
/// See [`furrowing`].
const MOST_FURROWING: f32 = 1.5;
/// Over 1, so that a cliff takes up a cut at its foot, and does not sink with it.
const CLIFF_KEPT: f32 = 1.15;

/// What one grid's ground must keep to. Slopes are rises over one cell.
pub(super) struct Grading {
    pub floor: Raster,
    /// Where it is no higher than the floor, the ground is fixed and water leaves.
    pub ceiling: Raster,
    /// The slope of ground that drains next to nothing.
    pub hillside: Raster,
    /// The slope of a river that drained one cell, if nothing else limited that. It falls with the
    /// root of the area.
    pub river: Raster,
    /// Cells drained from which debris flows begin to cut gullies.
    pub gully_area: f32,
    pub regime: Regime,
}

/// How long the rivers work.
#[derive(Clone, Copy)]
pub(super) enum Regime {
    /// Until they are in balance. Creeping soil rounds the crests over about `creep` cells, and large
    /// rivers lie `slackening` times as gently as the root of their area alone would have them.
    Steady { creep: f32, slackening: f32 },
    /// Until they have cut `most_cut` cells' rise on this grid, for each cell in the root of their area.
    Brief { most_cut: f32 },
}

/// How a grid's ground relates to a coarser one's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trunks {
    /// All the network may change.
    Free,
    /// Large streams keep their heights, and only gain tributaries. Otherwise the two sides of each
    /// divide would disagree by more than a few sweeps can mend.
    Kept,
}

impl Grading {
    /// Grades `ground`, whose valleys are the first guess at the network, in so many `rounds`.
    pub fn settle(
        &self,
        land: &Land,
        ground: &mut Raster,
        trunks: Trunks,
        rounds: usize,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        let size = ground.size;
        let guess = ground.clone();
        let bump = match self.regime {
            Regime::Steady { .. } => STEADY_BUMP_CELLS,
            Regime::Brief { most_cut } => BUMP_CELLS * most_cut.min(1.0),
        };
        let furrowing = furrowing(land, size)?;
        let bumps = (land.noise(size, Purpose::Bumps, 5.0, 2)?)
            .combined(&ground.steepness(land.spacing(size)), |noise, slope| bump * noise * slope)
            .combined(&furrowing, |bump, furrowing| bump * furrowing.sqrt());
        ground.combine(&bumps, |height, bump| height + bump);
        drop(bumps);
        self.confine(ground);
        self.drain(ground);
        let mut drainage = Drainage::new(size, land.spacing(size));
        for round in 0..rounds {
            progress.reach((round + 1) as f32 / (rounds + 1) as f32)?;
            drainage.route(ground);
            self.sweep(&drainage, ground, [&guess, &furrowing], trunks);
        }
        Ok(())
    }

    pub fn confine(&self, ground: &mut Raster) {
        ground.combine(&self.ceiling, smaller);
        ground.combine(&self.floor, larger);
    }

    fn drain(&self, ground: &mut Raster) {
        Flood::new(ground, |at| self.ceiling.values[at] <= self.floor.values[at]).breach(ground);
    }

    fn sweep(
        &self,
        drainage: &Drainage,
        ground: &mut Raster,
        [guess, furrowing]: [&Raster; 2],
        trunks: Trunks,
    ) {
        let slopes = self.slopes(&drainage.area, furrowing);
        // No river may stand so high that it would bury the ground upstream. This is what cuts a gorge.
        let mut highest = self.ceiling.values.clone();
        for link in drainage.downstream() {
            let limit = highest[link.from] - LEAST_DROP;
            link.receivers().into_iter().for_each(|to| highest[to] = smaller(highest[to], limit));
        }
        let heights = &mut ground.values[..];
        let (floor, area) = (&self.floor.values[..], &drainage.area.values[..]);
        for ((height, &highest), &floor) in heights.iter_mut().zip(&highest).zip(floor) {
            *height = larger(smaller(*height, highest), floor);
        }
        let [brook, trunk] = TRUNK_AREAS;
        for link in drainage.downstream().rev() {
            let (at, below) = (link.from, link.below(heights));
            let rise = slopes.values[at] * link.run;
            let mut graded = below + rise;
            if trunks == Trunks::Kept {
                let share = ((area[at] - brook) / (trunk - brook)).clamp(0.0, 1.0).sqrt();
                graded += share * (smaller(guess.values[at], below + 3.0 * rise) - graded);
            }
            if let Regime::Brief { most_cut } = self.regime {
                let (hillside, old) = (self.hillside.values[at], guess.values[at]);
                let most_cut = most_cut * furrowing.values[at];
                let deepest =
                    old - most_cut * hillside * smaller(area[at], MOST_CUTTING_AREA).sqrt();
                // A valley's side gives way, but a cliff that was there stays one.
                let uncut = &self.ceiling.values;
                let cliff = smaller(old - link.below(&guess.values), uncut[at] - link.below(uncut));
                let wall = larger(hillside * link.run, CLIFF_KEPT * cliff);
                graded = larger(graded, smaller(deepest, below + wall));
            }
            let height = larger(
                heights[at] + PACE * (graded - heights[at]),
                below + 0.1 * rise + LEAST_DROP,
            );
            heights[at] = larger(smaller(height, highest[at]), floor[at]);
        }
    }

    /// Debris flows and rivers wear the ground together, so the slope is under what either would leave.
    fn slopes(&self, area: &Raster, furrowing: &Raster) -> Raster {
        // Unspread, a stream along the lattice would cut deeper than one shared by two samples.
        let mut slopes = area.softened().combined(area, |spread, own| 0.6 * spread + 0.4 * own);
        let per_gully = self.gully_area.recip();
        slopes.change_rows(&|row, values| {
            let limits = self.hillside.row(row).iter().zip(self.river.row(row));
            for ((value, (hillside, river)), furrowing) in
                values.iter_mut().zip(limits).zip(furrowing.row(row))
            {
                let gullies = *value * per_gully * furrowing * furrowing;
                let by_debris = (1.0 + gullies).sqrt().sqrt().sqrt() / hillside;
                let by_river = value.sqrt() / river;
                *value = match self.regime {
                    Regime::Brief { .. } => {
                        1.0 / (by_debris * by_debris + by_river * by_river).sqrt()
                    }
                    Regime::Steady { creep, slackening } => {
                        let wear = [by_debris * hillside, by_river * hillside * furrowing.sqrt()];
                        hillside
                            * steady_slope(wear, slackening)
                            * crept(*value / creep, *furrowing)
                    }
                };
            }
        });
        slopes
    }
}

/// As a share of a hillside's slope, where debris flows and a river each wear the ground so many times
/// as fast as a hillside wears. The river takes over abruptly, which leaves plain sides to deep valleys.
#[inline(always)]
fn steady_slope([by_debris, by_river]: [f32; 2], slackening: f32) -> f32 {
    let abruptness = smaller(by_river, slackening * slackening);
    let wear = by_debris.powi(6) + by_river.powi(4) * abruptness * abruptness;
    wear.sqrt().sqrt().recip()
}

/// The share of its slope that ground keeps, so many lengths of creep below a crest.
#[inline(always)]
fn crept(lengths: f32, furrowing: f32) -> f32 {
    // Ground that soaks up its rain has the deeper soil.
    let soil = 0.6 + (MOST_FURROWING - furrowing).powi(3);
    (lengths / (lengths + soil)).sqrt()
}

/// How readily each place is gullied, about 1. Some rocks shed their rain and others soak it up, so real
/// land has furrowed tracts beside smooth ones.
fn furrowing(land: &Land, size: USizeVec2) -> Result<Raster, Error> {
    let noise = land.noise(land.levels(f64::MAX)[0], Purpose::Furrows, 5.0, 2)?;
    Ok(noise.resized(size).mapped(|noise| (0.75 + 2.2 * noise).clamp(0.12, MOST_FURROWING)))
}

/// How much steeper than usual the rock stands. Each finer grid adds finer changes.
pub(super) struct Hardness(Option<Raster>);

impl Hardness {
    pub const EVEN: Self = Self(None);

    /// Goes on to the grid of `changes`, which are shares of itself, and gives the factors there.
    pub fn refine(&mut self, changes: &Raster) -> &Raster {
        let size = changes.size;
        let coarser =
            self.0.take().map_or_else(|| Raster::filled(size, 1.0), |own| own.resized(size));
        let factors = coarser
            .combined(changes, |old, change| ((0.15 + 0.85 * old) * (1.0 + change)).max(0.2));
        self.0.insert(factors)
    }

    /// Within ±1: changes for a grid of `size` that have no direction.
    pub fn patches(land: &Land, size: USizeVec2) -> Result<Raster, Error> {
        land.noise(size, Purpose::Hardness, 10.0, 2)
    }
}

/// Rounds for a grid of `size`. Streams need many to capture one another, which small grids can afford.
pub(super) fn rounds_for(size: USizeVec2) -> usize {
    match size.max_element() {
        0..=200 => 24,
        _ => 6,
    }
}

/// For each of `levels`, the share of all their work that is done at its end.
pub(super) fn work_done(levels: &[USizeVec2]) -> Vec<f32> {
    let work = |size: &USizeVec2| (size.element_product() * (rounds_for(*size) + 3)) as f32;
    let all: f32 = levels.iter().map(work).sum();
    (1..=levels.len()).map(|count| levels[..count].iter().map(work).sum::<f32>() / all).collect()
}
