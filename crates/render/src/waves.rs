//! The trains of waves on water. Phases are worked out in `f64`, so they stay smooth at any distance and time.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::Water;
use crate::shader::shared::{SWELL_COUNT, WAVE_COUNT};

const GRAVITY: f64 = 9.81;
/// The shortest ripple, as a share of the longest. Each is shorter than the last by the same factor.
const SHORTEST_RIPPLE: f64 = 0.22 / 7.0;
/// The steepest slope of one ripple in a light breeze.
const RIPPLE_SLOPE: f64 = 0.017;
/// Of each train of swell: its length as a share of the water's, radians off the wind, and its share of the height.
const SWELLS: [[f64; 3]; SWELL_COUNT] = [
    [1.7, 0.1, 0.36],
    [1.13, -0.42, 0.27],
    [0.71, 0.62, 0.18],
    [0.43, -0.2, 0.12],
    [0.24, 0.95, 0.07],
];

/// The waves of one water at one moment. Each train is radians a metre in X and Z, its phase at the eye, and its size.
pub(crate) struct Waves<'a> {
    pub water: &'a Water,
    /// Radians from +X towards +Z, down the wind.
    pub heading: f64,
    /// The eye, in XZ.
    pub origin: DVec2,
    /// Seconds.
    pub time: f64,
}

impl Waves<'_> {
    /// Their sizes are slopes.
    pub fn ripples(&self) -> [[f32; 4]; WAVE_COUNT] {
        /// True speeds look hurried on a calm lake.
        const CALM: f64 = 0.55;
        const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
        // Past this, more wind raises swell and not steeper ripples.
        let slope = RIPPLE_SLOPE * f64::from(self.water.waves.min(4.0));
        std::array::from_fn(|index| {
            let length = SHORTEST_RIPPLE.powf(index as f64 / (WAVE_COUNT - 1) as f64);
            let aside = 3.0 * ((index as f64 * GOLDEN_RATIO).fract() - 0.5);
            self.train(index, length, aside, CALM, slope)
        })
    }

    /// Their sizes are metres.
    pub fn swells(&self) -> [[f32; 4]; SWELL_COUNT] {
        std::array::from_fn(|index| {
            let [length, aside, share] = SWELLS[index];
            self.train(index, length, aside, 1.0, share * f64::from(self.water.swell()))
        })
    }

    /// `pace` multiplies the speed of waves of that `length` in deep water.
    fn train(&self, index: usize, length: f64, aside: f64, pace: f64, size: f64) -> [f32; 4] {
        let number = TAU / (length * f64::from(self.water.wave_length.max(1e-3)));
        let vector = DVec2::from_angle(self.heading + aside) * number;
        let travelled = pace * (GRAVITY * number).sqrt() * self.time;
        let phase = vector.dot(self.origin) - travelled + 2.4 * index as f64;
        [vector.x, vector.y, phase.rem_euclid(TAU), size].map(|value| value as f32)
    }
}
