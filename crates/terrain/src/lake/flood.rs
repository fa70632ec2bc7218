//! Water that always takes the lowest ground beside it next.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashMap};

use glam::{DVec2, IVec2, UVec2};

use super::NEIGHBOURS;
use crate::{Grid, Surface, Window};

/// A point of the flood's lattice. The lowest is the greatest.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sample {
    pub at: IVec2,
    /// In metres.
    pub height: f64,
}

impl Eq for Sample {}

impl Ord for Sample {
    fn cmp(&self, other: &Self) -> Ordering {
        other.height.total_cmp(&self.height).then(self.at.to_array().cmp(&other.at.to_array()))
    }
}

impl PartialOrd for Sample {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub(super) struct Flood<'a, S> {
    ground: &'a S,
    /// It stands on every 2^`level`-th sample.
    pub level: i32,
    shore: BinaryHeap<Sample>,
    /// A bit for each point that has been offered, in squares of 64.
    seen: HashMap<IVec2, [u64; 64]>,
}

impl<'a, S: Surface> Flood<'a, S> {
    pub fn new(ground: &'a S, level: i32) -> Self {
        Self { ground, level, shore: BinaryHeap::new(), seen: HashMap::new() }
    }

    pub fn grid(&self) -> Grid {
        self.ground.grid()
    }

    /// In XZ metres.
    pub fn position_of(&self, at: IVec2) -> DVec2 {
        self.grid().position_of((at << self.level).as_dvec2())
    }

    pub fn sample_near(&self, position: DVec2) -> Option<Sample> {
        self.sample(self.grid().sample_at(position).round().as_ivec2() >> self.level)
    }

    /// Where water from `start` comes to rest.
    pub fn pit_below(&self, start: Sample) -> Sample {
        let lower = |here: &Sample| {
            let lowest = NEIGHBOURS.iter().filter_map(|&step| self.sample(here.at + step)).max()?;
            (lowest.height < here.height).then_some(lowest)
        };
        std::iter::successors(Some(start), lower).last().unwrap_or(start)
    }

    /// Adds a point to the shore. `None` if it has been offered before, and false if it is no ground.
    pub fn offer(&mut self, at: IVec2) -> Option<bool> {
        let row = &mut self.seen.entry(at >> 6_i32).or_insert([0; 64])[(at.y & 63) as usize];
        let bit = 1 << (at.x & 63);
        (std::mem::replace(row, *row | bit) & bit == 0)
            .then(|| self.sample(at).map(|it| self.shore.push(it)).is_some())
    }

    pub fn take_lowest(&mut self) -> Option<Sample> {
        self.shore.pop()
    }

    /// Offers its neighbours, and says whether the water has found the ground's edge.
    pub fn spread_from(&mut self, at: IVec2) -> bool {
        NEIGHBOURS.map(|step| self.offer(at + step)).contains(&Some(false))
    }

    /// Between them, all the samples that it has read.
    pub fn searched(&self) -> Vec<Window> {
        let square = |&at: &IVec2| Window {
            level: 0,
            origin: at << (6 + self.level),
            size: UVec2::splat(64 << self.level),
        };
        let mut squares = Vec::from_iter(self.seen.keys().map(square));
        squares.sort_by_key(|square| square.origin.to_array());
        squares
    }

    fn sample(&self, at: IVec2) -> Option<Sample> {
        let height = self.ground.sample(UVec2::try_from(at << self.level).ok()?)?;
        Some(Sample { at, height: height.into() })
    }
}
