//! Where water runs on a plane of heights, as far as can be told from the ground nearby.

use glam::Vec2;

use super::plane::{NEIGHBOURS, Plane};
use crate::float::positive;

/// Shares what each sample holds among its lower neighbours, by the squares of their slopes.
pub struct Routing<'a> {
    heights: &'a Plane,
    /// One over the square of the distance to each neighbour.
    nearness: [f32; 8],
    /// One over the sum of those squares.
    shares: Plane,
}

impl<'a> Routing<'a> {
    /// It spoils one ring. `cell` is in metres.
    pub fn new(heights: &'a Plane, cell: Vec2) -> Self {
        let nearness = NEIGHBOURS.map(|step| 1.0 / (step.as_vec2() * cell).length_squared());
        let shares = heights.with_groups([], [heights], move |own, [], [near]| {
            let square = |index: usize| positive(own - near[index]).powi(2) * nearness[index];
            1.0 / ((0..8).map(square).sum::<f32>() + 1e-12)
        });
        Self { heights, nearness, shares }
    }

    /// Moves `carried` down by `steps` samples, and adds `supply` at each. Each step spoils one ring.
    pub fn carry(&self, mut carried: Plane, supply: &Plane, steps: u32) -> Plane {
        let nearness = self.nearness;
        for _ in 0..steps {
            let leaving = carried.with([self.shares.values()], |own, [share]| own * share);
            let around = [self.heights, &leaving];
            let gather = move |own: f32, [supply]: [f32; 1], [heights, leaving]: [[f32; 8]; 2]| {
                let weight =
                    |index: usize| positive(heights[index] - own).powi(2) * nearness[index];
                supply + (0..8).map(|index| weight(index) * leaving[index]).sum::<f32>()
            };
            carried = self.heights.with_groups([supply.values()], around, gather);
        }
        carried
    }
}
