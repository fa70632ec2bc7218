//! How a glacier's bed resists it. No two places do alike, which makes basins, steps and ragged crests.

use glam::FloatExt;

use crate::Error;
use crate::erosion::{Land, Purpose, hillside_slope};
use crate::raster::Raster;

/// How far apart the changes of each property are, and how strong.
const SOFTNESS: [f32; 2] = [0.9, 1.3];
const FRAILTY: [f32; 2] = [1.25, 0.7];
const STEEPEST: [f32; 2] = [0.6, 1.3];
const RIBS: [f32; 2] = [0.45, 0.22];
/// How far apart the tracts of weathered rock are, and the share of its frailty that such rock lacks.
const WEATHERED: [f32; 2] = [3.0, 0.8];
/// A wall stands at this many times the slope of the old hillsides, which counts as no less than the second.
const WALLS: [f32; 2] = [1.3, 0.6];
/// The share by which walls are steeper for each unit of strength over 1.
const STEEPENING: f32 = 0.5;

pub(super) struct Rock {
    /// About 1. Multiplies what sliding ice takes.
    pub softness: Raster,
    /// About 1. Multiplies the growth of cirques.
    pub frailty: Raster,
    /// About 0. Where it is high, a slope resists a cirque as if it were convex.
    pub ribs: Raster,
    /// The slope at which a high wall fails.
    pub steepest: Raster,
    /// From 0 in sound rock, which makes cirques and crags, to 1 in rock that lies under its own waste,
    /// which makes smooth, round summits.
    pub weathered: Raster,
}

impl Rock {
    pub fn of(land: &Land, ground: &Raster, strength: f32) -> Result<Self, Error> {
        let hillside = hillside_slope(&ground.steepness(land.cell_sides())).max(WALLS[1]);
        let wall = WALLS[0] * hillside * (1.0 + STEEPENING * (strength - 1.0).max(0.0));
        let varied = |purpose, [apart, by]: [f32; 2]| -> Result<Raster, Error> {
            Ok(land.noise_over(purpose, apart, 3)?.mapped(|noise| (1.0 + by * noise).max(0.3)))
        };
        let weathered = (land.noise_over(Purpose::Bumps, WEATHERED[0], 3)?)
            .mapped(|noise| noise.smoothstep(-0.12, 0.12));
        Ok(Self {
            softness: varied(Purpose::Hardness, SOFTNESS)?,
            frailty: varied(Purpose::Cones, FRAILTY)?
                .combined(&weathered, |own, weathered| own * (1.0 - WEATHERED[1] * weathered)),
            ribs: land.noise_over(Purpose::Shoulders, RIBS[0], 2)?.mapped(|noise| RIBS[1] * noise),
            steepest: varied(Purpose::Furrows, STEEPEST)?.mapped(|share| share * wall),
            weathered,
        })
    }
}
