//! Finds the closed basins that erosion has lost, because its coarse grids were too coarse to
//! hold them, and gives those the ground of a finer erosion.

use std::cell::LazyCell;

use glam::{FloatExt, Vec2};

use super::flood::fill_hollows;
use super::land::Land;
use super::raster::Raster;
use crate::regions::regions;

/// Basins are looked for on at most this many samples a side.
const MOST_SIDE: usize = 600;
/// As shares of the relief: a basin this deep is always kept, and one this deep if it is also steep.
const DEEP: f32 = 0.2;
const NOTABLE: f32 = 0.04;
/// Depth over radius, from which a basin is no chance dip between hills.
const STEEP: f64 = 0.3;
/// As a share of its depth, the most by which a basin's rim stands above its sill, on average. A crater
/// or a pit has a level rim, and a dip between hills has peaks and saddles.
const LEVEL_RIM: f32 = 1.0 / 3.0;
/// The rim is the highest ground on each of this many bearings, out to this many radii.
const RIM_BEARINGS: u16 = 32;
const RIM_RADII: f32 = 1.5;
/// In cells.
const LEAST_RADIUS: f32 = 3.0;

pub(super) struct Lost {
    /// From 0 to 1: how far each sample belongs to one of them, or to its rim.
    shares: Raster,
    /// Of the smallest, in metres.
    pub radius: f64,
    /// Of the shallowest, as a share of the relief.
    pub depth: f32,
}

impl Lost {
    /// Those of `original` of which under half the depth is left in `worn`. Dips between hills do not
    /// count: breaching those is what makes valleys of them.
    pub fn find(land: &Land, original: &Raster, worn: &Raster) -> Option<Self> {
        let ground = reduced(original);
        let before = depths(land, ground.clone());
        let after = LazyCell::new(|| depths(land, reduced(worn)));
        let (cell, mut reach) = (land.cell(before.size), Raster::filled(before.size, 0.0));
        let (mut least_radius, mut least_depth) = (f32::MAX, f32::MAX);
        for region in regions(&before.values, before.size.x, |depth| depth > 1e-3) {
            let deepest = |of: &Raster| {
                region.texels.iter().map(|&at| of.values[at as usize]).fold(0.0, f32::max)
            };
            let (depth, radius) =
                (deepest(&before), (region.texels.len() as f32 / std::f32::consts::PI).sqrt());
            let is_steep = f64::from(depth) * land.relief > STEEP * f64::from(radius) * cell;
            let is_wanted = radius >= LEAST_RADIUS && (depth > DEEP || depth > NOTABLE && is_steep);
            if is_wanted
                && rim_above_sill(&ground, &before, &region.texels, radius) < LEVEL_RIM * depth
                && deepest(&after) < 0.5 * depth
            {
                region.texels.iter().for_each(|&at| reach.values[at as usize] = 0.7 * radius);
                (least_radius, least_depth) = (least_radius.min(radius), least_depth.min(depth));
            }
        }
        (least_depth < f32::MAX).then(|| {
            spread(&mut reach);
            let shares = reach.mapped(|cells| cells.smoothstep(0.0, 0.4 * least_radius));
            let shares = shares.resized(land.size).mapped(|share| share.clamp(0.0, 1.0));
            Self { shares, radius: f64::from(least_radius) * cell, depth: least_depth }
        })
    }

    /// Gives `broad` the shape of `fine` in and round the basins. They sink with the land about them,
    /// or each would stand on a pillar.
    pub fn restore_ground(&self, broad: &mut Raster, fine: &Raster) {
        let outside = |change: f32, share: f32| if share > 0.5 { f32::NAN } else { change };
        let mut sunk = broad
            .clone()
            .combined(fine, |broad, fine| broad - fine)
            .combined(&self.shares, outside);
        if sunk.values.iter().any(|value| value.is_finite()) {
            crate::voids::fill(&mut sunk.values, sunk.size.x);
        }
        let sunk = sunk.mapped(|it| if it.is_finite() { it } else { 0.0 }).blurred(1);
        self.restore(broad, sunk.combined(fine, |sunk, fine| sunk + fine));
    }

    /// Replaces `broad` with `fine` in and round the basins.
    pub fn restore(&self, broad: &mut Raster, fine: Raster) {
        let change = fine
            .combined(broad, |fine, broad| fine - broad)
            .combined(&self.shares, |change, share| change * share);
        broad.combine(&change, |broad, change| broad + change);
    }
}

fn reduced(ground: &Raster) -> Raster {
    let mut ground = ground.clone();
    while ground.size.max_element() > MOST_SIDE && ground.size.min_element() > 2 * super::LEAST_SIDE
    {
        ground = ground.halved();
    }
    ground
}

/// The mean height of the rim round the `texels` of a basin of `radius` cells, above where it spills.
fn rim_above_sill(ground: &Raster, depths: &Raster, texels: &[u32], radius: f32) -> f32 {
    let width = ground.size.x as u32;
    let places =
        texels.iter().map(|texel| Vec2::new((texel % width) as f32, (texel / width) as f32));
    let centre = places.sum::<Vec2>() / texels.len() as f32;
    let sill = ground.values[texels[0] as usize] + depths.values[texels[0] as usize];
    let rim = |bearing: u16| {
        let way =
            Vec2::from_angle(std::f32::consts::TAU * f32::from(bearing) / f32::from(RIM_BEARINGS));
        let height = |cells: u32| {
            let at = (centre + way * cells as f32).round().as_usizevec2().min(ground.size - 1);
            ground.values[at.y * ground.size.x + at.x]
        };
        (0..=(RIM_RADII * radius) as u32).map(height).fold(sill, f32::max)
    };
    (0..RIM_BEARINGS).map(rim).sum::<f32>() / f32::from(RIM_BEARINGS) - sill
}

/// How deep water would stand on each sample.
fn depths(land: &Land, ground: Raster) -> Raster {
    let mut filled = ground.clone();
    fill_hollows(&mut filled, land.sea, f32::INFINITY, &Raster::filled(ground.size, 0.0));
    filled.combined(&ground, |filled, ground| filled - ground)
}

/// Each value falls away by one for each cell: one sweep from the north-west, and one back.
fn spread(reach: &mut Raster) {
    let width = reach.size.x;
    for _ in 0..2 {
        let values = &mut reach.values;
        for at in (width..values.len()).filter(|at| (1..width - 1).contains(&(at % width))) {
            let side = values[at - 1].max(values[at - width]) - 1.0;
            let corner =
                values[at - width - 1].max(values[at - width + 1]) - std::f32::consts::SQRT_2;
            values[at] = values[at].max(side).max(corner);
        }
        values.reverse();
    }
}
