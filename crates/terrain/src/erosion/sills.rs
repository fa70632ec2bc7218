//! Keeps the hollows of lakes closed while the land round them wears down.

use glam::DVec2;

use super::land::{Land, hillside_slope};
use crate::Lake;
use crate::hydrology::Flood;
use crate::raster::Raster;

/// The slope down from a rim that is kept: the least rise over run, and as a multiple of the land's hillsides.
const LEAST_RIM_SLOPE: f32 = 0.3;
const RIM_STEEPENING: f32 = 2.0;
const NO_LAKE: u32 = u32::MAX;

/// What `lakes` ask of erosion.
pub(super) struct Sills {
    /// The ground is worn no lower.
    pub floor: Raster,
    /// The samples under their water.
    pub submerged: Vec<usize>,
}

impl Sills {
    /// Lakes that lie in no hollow of `ground` ask nothing.
    pub fn of(land: &Land, ground: &Raster, lakes: &[Lake]) -> Self {
        let mut sills = Self { floor: Raster::filled(ground.size, 1.0), submerged: Vec::new() };
        if lakes.is_empty() {
            return sills;
        }
        let flood = Flood::new(ground, |at| ground.values[at] <= land.sea);
        let brims = flood.filled(ground);
        let mut owners = vec![NO_LAKE; ground.values.len()];
        let mut levels = Vec::new();
        for lake in lakes {
            let Some(at) = sample_at(land, lake.at) else { continue };
            let (pit, brim) = (pit_below(ground, at), brims.values[at]);
            if brim > ground.values[at] {
                owners[pit] = levels.len() as u32;
                let level = lake.level.map_or(brim, |metres| land.height_of(metres).min(brim));
                levels.push((level.max(ground.values[pit].next_up()), brim));
            }
        }
        let catchments =
            Flood::new(ground, |at| ground.values[at] <= land.sea || owners[at] != NO_LAKE);
        for (from, to) in catchments.upstream() {
            owners[from] = owners[to];
        }
        let (width, spacing) = (ground.size.x, land.spacing(land.size));
        let slope = (RIM_STEEPENING * hillside_slope(&ground.steepness(spacing)))
            .max(LEAST_RIM_SLOPE * land.unit_slope(land.size));
        for (at, &owner) in owners.iter().enumerate().filter(|(_, owner)| **owner != NO_LAKE) {
            let (level, brim) = levels[owner as usize];
            let is_divide =
                [at - 1, at + 1, at - width, at + width].iter().any(|&near| owners[near] != owner);
            // A cell's fall more keeps the samples on both sides of the divide at the brim.
            let rim = brim + 2.0 * slope;
            sills.floor.values[at] = if is_divide { rim } else { level };
            sills.submerged.extend((ground.values[at] < level).then_some(at));
        }
        sills.floor = sills.floor.heaped_to(slope, spacing).combined(ground, f32::min);
        sills
    }
}

/// The one nearest to an XZ position in metres, unless that is on the edge or beyond it.
fn sample_at(land: &Land, position: DVec2) -> Option<usize> {
    let last = (land.size - 1).as_dvec2();
    let at = ((position / land.extent + 0.5) * last).round();
    let is_inside = at.cmpgt(DVec2::ZERO).all() && at.cmplt(last).all();
    is_inside.then(|| at.y as usize * land.size.x + at.x as usize)
}

/// Where water from `at` comes to rest, short of the edge.
fn pit_below(ground: &Raster, mut at: usize) -> usize {
    let (width, heights) = (ground.size.x, &ground.values);
    let is_inside = |at: &usize| {
        (1..width - 1).contains(&(at % width)) && (1..ground.size.y - 1).contains(&(at / width))
    };
    loop {
        let around = [at - 1, at + 1, at - width, at + width].into_iter().filter(is_inside);
        match around.min_by(|&one, &other| heights[one].total_cmp(&heights[other])) {
            Some(lowest) if heights[lowest] < heights[at] => at = lowest,
            _ => return at,
        }
    }
}
