//! Where a road meets rivers and earlier roads.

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

/// Stations in a row that are within the width of another course.
struct Run {
    first: usize,
    /// That one's, under each. There is at least one.
    sections: Vec<Section>,
}

impl Run {
    fn last(&self) -> usize {
        self.first + self.sections.len() - 1
    }

    /// Of the other course, under the one of them that is nearest to `station`.
    fn level_near(&self, station: usize) -> f64 {
        self.sections[station.clamp(self.first, self.last()) - self.first].level
    }

    fn middle(&self) -> Section {
        self.sections[self.sections.len() / 2]
    }
}

impl Stations<'_> {
    /// Under each bridge, `heights` run evenly from bank to bank, and fall as the water does.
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
        for run in self.runs_over(river.sections()) {
            let width = 2.0 * run.middle().half_width;
            match self.road.crossing {
                Crossing::Ford => meetings.limit(&run, |water| [water - FORD_DEPTH; 2]),
                Crossing::Bridge if width >= LEAST_BRIDGED && !river.is_dry() => {
                    let clearance = CLEARANCE[0] + CLEARANCE[1] * width;
                    meetings.limit(&run, |water| [water + clearance, f64::INFINITY]);
                    let (first, last) = self.with_banks(&run, heights);
                    let [from, to] = [first, last].map(|at| heights[at] - run.level_near(at));
                    for (index, height) in (first..).zip(&mut heights[first..last]).skip(1) {
                        let share = (index - first) as f64 / (last - first) as f64;
                        *height = run.level_near(index) + from.lerp(to, share);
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
        for run in self.runs_over(earlier.sections()) {
            let middle = self.positions[run.first.midpoint(run.last())];
            let reach = run.sections.len() as f64 * self.spacing + 12.0 * self.flat;
            meetings.limit(&run, |bed| [bed; 2]);
            let line = Vec::from_iter(earlier.line().iter().map(|point| point.xz()));
            meetings.spared.push(strips_near(&line, middle, reach, 2.0 * run.middle().half_width));
        }
    }

    fn runs_over(&self, other: &Sections) -> Vec<Run> {
        let over = |(index, at): (usize, &DVec2)| Some((index, other.section_over(*at)?));
        let stations = Vec::from_iter(self.positions.iter().enumerate().filter_map(over));
        let runs = stations.chunk_by(|before, after| before.0 + 1 == after.0);
        let sections = |run: &[(usize, Section)]| run.iter().map(|(_, section)| *section).collect();
        runs.map(|run| Run { first: run[0].0, sections: sections(run) }).collect()
    }

    /// The first and the last station of a bridge over `run`.
    fn with_banks(&self, run: &Run, heights: &[f64]) -> (usize, usize) {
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
        (climb(run.first, -1), climb(run.last(), 1))
    }
}

impl Meetings {
    /// `bounds` gives the least and the most level of a station, from that of the other course under it.
    fn limit(&mut self, run: &Run, bounds: impl Fn(f64) -> [f64; 2]) {
        for (station, section) in (run.first..).zip(&run.sections) {
            let [least, most] = bounds(section.level);
            self.limits.push(Limit { station, least, most });
        }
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
