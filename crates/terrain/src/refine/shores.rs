//! Keeps lakes and the sea level, and their shores in place.

use glam::{DVec2, IVec2};

use super::octave::{mix, smoothstep};
use super::plane::NEIGHBOURS;
use crate::Map;

/// The shares of water round a place over which the land comes down to the shore.
const BANK: [f32; 2] = [0.3, 0.62];
/// Those over which ground that is lower than the water comes to be raised to it.
const DIKE: [f32; 2] = [0.0, 0.15];

/// The heights of a source's still water, and NaN on its land. A DEM shows water as ground that is
/// exactly level, with nothing lower beside it.
pub struct Shores(Map<f32>);

impl Shores {
    /// Samples round a place that are read to find water there.
    pub const REACH: i32 = 3;

    /// `None` if `heights` have no water.
    pub fn find(heights: &Map<f32>) -> Option<Self> {
        let all_around = |at: IVec2, holds: fn(&f32, &f32) -> bool| {
            let own = heights.get(at).unwrap_or(f32::NAN);
            NEIGHBOURS
                .iter()
                .all(|&step| heights.get(at + step).is_some_and(|near| holds(&near, &own)))
        };
        let mut levels = heights.mapped(|_| f32::NAN);
        let (first, end, mut is_found) = (heights.window.origin, heights.window.end(), false);
        let places = (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| IVec2::new(x, z)));
        for middle in places.filter(|&at| all_around(at, f32::eq)) {
            is_found = true;
            for at in NEIGHBOURS.iter().map(|&step| middle + step).chain([middle]) {
                let index = levels.index(at);
                if levels.texels[index].is_nan() && all_around(at, f32::ge) {
                    levels.texels[index] = heights.texels[index];
                }
            }
        }
        is_found.then_some(Self(levels))
    }

    /// `height`, in metres, as it must be at the source's fractional `sample`.
    pub fn settle(&self, sample: DVec2, height: f32) -> f32 {
        let (corner, within) = (sample.floor().as_ivec2(), (sample - sample.floor()).as_vec2());
        let (mut wetness, mut level) = (0.0, height);
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            if let Some(own) = self.0.get(corner + step).filter(|own| !own.is_nan()) {
                wetness += (1.0 - (step.as_vec2() - within).abs()).element_product();
                level = own;
            }
        }
        let shares = if height < level { DIKE } else { BANK };
        mix(level, height, 1.0 - smoothstep(shares, wetness))
    }
}
