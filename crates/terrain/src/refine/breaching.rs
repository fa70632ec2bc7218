//! Cuts a channel out of each pit, over its lowest sill (Lindsay, 2016).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::plane::{NEIGHBOURS, Plane};
use crate::float::smaller;

/// Breaches the pits that have lower ground within `reach` samples, over a sill no more than `depths`
/// metres above them. Each is found on the ground as it was, so it spoils 2 × `reach` + 1 rings.
pub fn breach(mut heights: Plane, depths: &Plane, reach: usize) -> Plane {
    let lowest = heights
        .with_groups([], [&heights], |_, [], [near]| near.into_iter().fold(f32::MAX, smaller));
    let (side, mut search, mut cuts) = (heights.square.side, Search::new(reach), Vec::new());
    for row in reach..side - reach {
        let samples = heights.row(row).iter().zip(lowest.row(row)).enumerate();
        for (column, _) in
            samples.take(side - reach).skip(reach).filter(|(_, (own, lowest))| own < lowest)
        {
            let pit = row * side + column;
            search.cut(&heights, pit, depths.values()[pit], &mut cuts);
        }
    }
    for (sample, bed) in cuts {
        let height = &mut heights.values_mut()[sample];
        *height = height.min(bed);
    }
    heights
}

/// Floods the square round one pit, from its lowest sample up.
struct Search {
    reach: i32,
    /// For each sample of the square that has been reached, the one from which that was.
    origins: Vec<Option<IVec2>>,
    /// By their heights over the pit, whose bits sort as they do.
    shore: BinaryHeap<Reverse<(u32, [i32; 2])>>,
}

impl Search {
    fn new(reach: usize) -> Self {
        Self {
            reach: reach as i32,
            origins: vec![None; (2 * reach + 1).pow(2)],
            shore: BinaryHeap::new(),
        }
    }

    /// Adds each sample of the channel from `pit` to `cuts`, with its bed in metres.
    fn cut(&mut self, heights: &Plane, pit: usize, depth: f32, cuts: &mut Vec<(usize, f32)>) {
        let sample = |offset: IVec2| {
            pit.wrapping_add_signed((offset.y * heights.square.side as i32 + offset.x) as isize)
        };
        let (values, floor) = (heights.values(), heights.values()[pit]);
        let Some(outlet) = self.outlet(|offset| values[sample(offset)] - floor, depth) else {
            return;
        };
        let back =
            |&offset: &IVec2| self.origins[self.index(offset)].filter(|_| offset != IVec2::ZERO);
        let channel = Vec::from_iter(std::iter::successors(Some(outlet), back));
        let fall = (floor - values[sample(outlet)]) / channel.len() as f32;
        let beds = (0..).map(|step: u16| floor - fall * f32::from(step));
        cuts.extend(channel.into_iter().rev().map(sample).zip(beds));
    }

    /// The first place that the flood meets whose `rise` over the pit is negative.
    fn outlet(&mut self, rise: impl Fn(IVec2) -> f32, depth: f32) -> Option<IVec2> {
        self.origins.fill(None);
        self.shore.clear();
        self.shore.push(Reverse((0, [0, 0])));
        while let Some(Reverse((_, place))) = self.shore.pop() {
            let place = IVec2::from(place);
            for next in NEIGHBOURS.map(|step| place + step) {
                if next.abs().max_element() > self.reach || self.origins[self.index(next)].is_some()
                {
                    continue;
                }
                let (index, rise) = (self.index(next), rise(next));
                self.origins[index] = Some(place);
                if rise < 0.0 {
                    return Some(next);
                }
                if rise <= depth {
                    self.shore.push(Reverse((rise.to_bits(), next.into())));
                }
            }
        }
        None
    }

    fn index(&self, offset: IVec2) -> usize {
        ((offset.y + self.reach) * (2 * self.reach + 1) + offset.x + self.reach) as usize
    }
}
