//! Keeps lakes and the sea level, and their shores in place.

use glam::{DVec2, IVec2};

use super::octave::{mix, smoothstep};
use super::plane::NEIGHBOURS;
use crate::Map;

/// The shares of water round a place over which the land comes down to the shore.
const BANK: [f32; 2] = [0.3, 0.62];
/// Samples from water within which land is kept above it, and the share of its height that it keeps at least.
const COAST: i32 = 2;
const FREEBOARD: f32 = 0.2;
/// Metres below the ground that stand for no limit.
const NO_FLOOR: f32 = 2000.0;

/// A source's still water. A DEM shows water as ground that is exactly level, with nothing lower beside it.
pub struct Shores {
    /// In metres; NaN on land.
    levels: Map<f32>,
    /// The lowest that the refined ground may be.
    floors: Map<f32>,
}

impl Shores {
    /// Samples round a place that are read to find water there.
    pub const REACH: i32 = 3 + COAST;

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
        is_found.then(|| Self { floors: floors(heights, &levels), levels })
    }

    /// `height`, in metres, as it must be at the source's fractional `sample`.
    pub fn settle(&self, sample: DVec2, height: f32) -> f32 {
        let (corner, within) = (sample.floor().as_ivec2(), (sample - sample.floor()).as_vec2());
        let (mut wetness, mut level, mut floor) = (0.0, height, 0.0);
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let weight = (1.0 - (step.as_vec2() - within).abs()).element_product();
            floor += weight * self.floors.get(corner + step).unwrap_or(height);
            if let Some(own) = self.levels.get(corner + step).filter(|own| !own.is_nan()) {
                wetness += weight;
                level = own;
            }
        }
        mix(level, height.max(floor), 1.0 - smoothstep(BANK, wetness))
    }
}

fn floors(heights: &Map<f32>, levels: &Map<f32>) -> Map<f32> {
    let mut floors = heights.mapped(|height| height - NO_FLOOR);
    for (start, row) in floors.rows_mut() {
        for (column, floor) in (0..).zip(row) {
            let at = start + IVec2::X * column;
            let height = heights.texels[heights.index(at)];
            let near =
                (-COAST..=COAST).flat_map(|z| (-COAST..=COAST).map(move |x| at + IVec2::new(x, z)));
            for level in near.filter_map(|near| levels.get(near)).filter(|&level| level <= height) {
                *floor = floor.max(mix(level, height, FREEBOARD));
            }
        }
    }
    floors
}
