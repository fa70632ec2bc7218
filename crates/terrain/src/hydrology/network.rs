//! A drainage as lines: each main stem, and then its tributaries.

use glam::{USizeVec2, Vec2};

use super::Flood;
use crate::raster::Raster;

const NONE: u32 = u32::MAX;

/// Every sample drains to one neighbour, so that channels join and never part.
pub(crate) struct Network {
    receivers: Vec<u32>,
    /// Each sample that has a receiver, before that.
    order: Vec<u32>,
}

/// One channel, from its source to where it joins a larger one or leaves the land.
pub(crate) struct Branch {
    /// At least two. The last is an outlet, or one of the trunk's.
    pub samples: Vec<usize>,
    /// The earlier branch that it joins.
    pub trunk: Option<usize>,
}

impl Network {
    /// `ground` has been breached by `flood`. Its samples are `spacing` apart.
    pub fn new(ground: &Raster, flood: &Flood, spacing: Vec2) -> Self {
        let (USizeVec2 { x: width, .. }, heights) = (ground.size, &ground.values);
        let ways =
            [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, 1], [1, -1], [-1, 1]].map(|[x, z]| {
                (x + z * width as isize, (Vec2::new(x as f32, z as f32) * spacing).length_recip())
            });
        let steepest = |at: usize| {
            let mut best = (0.0, flood.receiver(at)?);
            for (step, per_run) in ways {
                let near = at.wrapping_add_signed(step);
                let slope = (heights[at] - heights[near]) * per_run;
                if slope > best.0 {
                    best = (slope, near);
                }
            }
            Some(best.1 as u32)
        };
        let receivers = Vec::from_iter((0..heights.len()).map(|at| steepest(at).unwrap_or(NONE)));
        Self { order: from_the_sources(&receivers), receivers }
    }

    /// Each sample with its receiver, from the sources down.
    pub fn downstream(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.order.iter().map(|&at| (at as usize, self.receivers[at as usize] as usize))
    }

    /// Turns what each sample gives into what passes through it. A sum under 0 passes nothing on.
    pub fn accumulate(&self, amounts: &mut [f32]) {
        for (from, to) in self.downstream() {
            amounts[to] += amounts[from].max(0.0);
        }
    }

    /// The channels through the samples that pass `is_channel`, each after its trunk. Where two
    /// meet, the one with more `flow` runs on.
    pub fn branches(&self, flow: &[f32], is_channel: impl Fn(usize) -> bool) -> Vec<Branch> {
        let links = Vec::from_iter(self.downstream().filter(|&(from, _)| is_channel(from)));
        let mut main_donors = vec![NONE; flow.len()];
        for &(from, to) in &links {
            if main_donors[to] == NONE || flow[from] > flow[main_donors[to] as usize] {
                main_donors[to] = from as u32;
            }
        }
        let (mut owners, mut branches) = (vec![NONE; flow.len()], Vec::new());
        for &(from, to) in links.iter().rev() {
            if owners[from] != NONE {
                continue;
            }
            let donor = |at: &usize| {
                Some(main_donors[*at]).filter(|&own| own != NONE).map(|own| own as usize)
            };
            let mut samples = Vec::from_iter(std::iter::successors(Some(from), donor));
            samples.iter().for_each(|&at| owners[at] = branches.len() as u32);
            samples.reverse();
            samples.push(to);
            branches
                .push(Branch { samples, trunk: (owners[to] != NONE).then(|| owners[to] as usize) });
        }
        branches
    }
}

fn from_the_sources(receivers: &[u32]) -> Vec<u32> {
    const DONE: u8 = u8::MAX;
    let mut donors = vec![0_u8; receivers.len()];
    receivers.iter().filter(|&&to| to != NONE).for_each(|&to| donors[to as usize] += 1);
    let mut order = Vec::with_capacity(receivers.len());
    for mut at in 0..receivers.len() {
        while donors[at] == 0 && receivers[at] != NONE {
            donors[at] = DONE;
            order.push(at as u32);
            at = receivers[at] as usize;
            donors[at] -= 1;
        }
    }
    order
}
