//! Where a road meets rivers and earlier roads.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, FloatExt, Vec3Swizzles};

use super::grading::Limit;
use super::{Crossing, Road, RoadCourse};
use crate::corridor::{Section, Sections};
use crate::{Area, RiverCourse};

/// Metres across the narrowest stream that gets a bridge. A smaller one passes through a culvert.
const LEAST_BRIDGED: f64 = 2.0;
/// Metres from the water up to a deck, and more for each metre of the river's width.
const CLEARANCE: [f64; 2] = [1.5, 0.06];
/// Metres of water over a ford.
const FORD_DEPTH: f64 = 0.2;
/// Metres past the water's edge that a bridge may reach, to land on top of a steep bank.
const MOST_BANK: f64 = 40.0;
/// The rise over run from which a bank is bridged too.
const STEEP_BANK: f64 = 0.25;

/// What was there before a road.
#[derive(Debug, Clone, Default)]
pub struct Network {
    /// It crosses these.
    pub rivers: Vec<Arc<RiverCourse>>,
    /// It joins these.
    pub roads: Vec<Arc<RoadCourse>>,
}

/// What those ask of a road.
#[derive(Default)]
pub(super) struct Meetings {
    pub limits: Vec<Limit>,
    /// The ground that it must leave as it is.
    pub spared: Vec<Area>,
}

/// A road's stations before they have levels.
pub(super) struct Stations<'a> {
    pub road: &'a Road,
    pub positions: &'a [DVec2],
    /// Metres between them.
    pub spacing: f64,
    /// Metres from its middle to where its earthworks begin.
    pub flat: f64,
}

impl Stations<'_> {
    /// Under each bridge, `heights` become a straight line from bank to bank.
    pub fn meet(&self, network: &Network, heights: &mut [f64]) -> Meetings {
        let mut meetings = Meetings::default();
        for river in &network.rivers {
            self.cross(river, heights, &mut meetings);
        }
        for road in &network.roads {
            self.join(road, &mut meetings);
        }
        meetings
    }

    fn cross(&self, river: &RiverCourse, heights: &mut [f64], meetings: &mut Meetings) {
        for (run, water) in self.runs_over(river.sections()) {
            let width = 2.0 * water.half_width;
            match self.road.crossing {
                Crossing::Ford => {
                    let level = water.level - FORD_DEPTH;
                    meetings.limit(run, level, level);
                }
                Crossing::Bridge if width >= LEAST_BRIDGED && !river.is_dry() => {
                    let deck = water.level + CLEARANCE[0] + CLEARANCE[1] * width;
                    meetings.limit(run.clone(), deck, f64::INFINITY);
                    let (first, last) = self.with_banks(run, heights);
                    for index in first + 1..last {
                        let share = (index - first) as f64 / (last - first) as f64;
                        heights[index] = heights[first].lerp(heights[last], share);
                    }
                    let middle = self.positions[first.midpoint(last)];
                    let span = (last - first) as f64 * self.spacing;
                    meetings.spared.push(channel(river, middle, span + 8.0 * self.flat, span));
                }
                Crossing::Bridge | Crossing::Culvert => {}
            }
        }
    }

    fn join(&self, earlier: &RoadCourse, meetings: &mut Meetings) {
        for (run, bed) in self.runs_over(earlier.sections()) {
            let middle = self.positions[run.start().midpoint(*run.end())];
            let reach = run.clone().count() as f64 * self.spacing + 12.0 * self.flat;
            for station in run {
                let under = earlier.sections().section_over(self.positions[station]);
                let level = under.unwrap_or(bed).level;
                meetings.limit(station..=station, level, level);
            }
            let line = Vec::from_iter(earlier.line().iter().map(|point| point.xz()));
            meetings.spared.push(strips_near(&line, middle, reach, 2.0 * bed.half_width));
        }
    }

    /// Each run of stations within the width of another course, with that one's section in its middle.
    fn runs_over(&self, other: &Sections) -> Vec<(RangeInclusive<usize>, Section)> {
        let over = |(index, at): (usize, &DVec2)| Some((index, other.section_over(*at)?));
        let stations = Vec::from_iter(self.positions.iter().enumerate().filter_map(over));
        let runs = stations.chunk_by(|before, after| before.0 + 1 == after.0);
        runs.map(|run| (run[0].0..=run[run.len() - 1].0, run[run.len() / 2].1)).collect()
    }

    /// The first and the last station of a bridge over `run`.
    fn with_banks(&self, run: RangeInclusive<usize>, heights: &[f64]) -> (usize, usize) {
        let climb = |start: usize, way: isize| {
            let next = |at: usize| at.checked_add_signed(way).filter(|next| *next < heights.len());
            let mut at = next(start).unwrap_or(start);
            while let Some(further) = next(at)
                && heights[further] - heights[at] > STEEP_BANK * self.spacing
                && (further.abs_diff(start) as f64) * self.spacing < MOST_BANK
            {
                at = further;
            }
            at
        };
        (climb(*run.start(), -1), climb(*run.end(), 1))
    }
}

impl Meetings {
    fn limit(&mut self, stations: RangeInclusive<usize>, least: f64, most: f64) {
        self.limits.extend(stations.map(|station| Limit { station, least, most }));
    }
}

fn channel(river: &RiverCourse, centre: DVec2, reach: f64, width: f64) -> Area {
    let line = Vec::from_iter(river.stations().iter().map(|station| station.position.xz()));
    strips_near(&line, centre, reach, width)
}

/// Along the parts of `line` that lie within `reach` metres of `centre`.
fn strips_near(line: &[DVec2], centre: DVec2, reach: f64, width: f64) -> Area {
    let is_near =
        |leg: &&[DVec2]| crate::spline::approach(leg[0], leg[1], centre).1 < reach * reach;
    Area::strips(&Vec::from_iter(line.windows(2).filter(is_near).map(<[_]>::to_vec)), width)
}
