//! The grain and the joints of the rock that a range is made of. Valleys follow both, so that they run
//! side by side and meet at the same few angles.

use std::f64::consts::TAU;

use glam::{DVec2, I64Vec2, USizeVec2};

use super::land::Land;
use super::stream_power::Hardness;
use crate::Error;
use crate::raster::Raster;
use crate::scatter::{self, ease};

/// In cells: the length and the breadth of a band of harder or softer rock.
const BAND: DVec2 = DVec2::new(25.0, 4.0);
/// As shares of the land's width: how far apart the folds of those bands are, and how far they swing.
const FOLDS: [f64; 2] = [0.4, 0.15];
/// In cells: about how far a joint runs straight, and how far it is from the next.
const JOINT: DVec2 = DVec2::new(110.0, 8.0);
/// In cells: the same for a swarm of them.
const SWARM: DVec2 = DVec2::new(24.0, 12.0);
/// Radians from the first set of joints to the second.
const CROSSING: f64 = 1.15;
/// By how much of itself each grid changes the rock's hardness: in patches, and along its grain.
const UNEVENNESS: [f32; 2] = [0.15, 0.35];
/// Of a joint at its fullest: the share of its hardness that it takes from the rock, and the depth of the
/// groove that starts a stream along it, as the rise of the ground over so many cells.
const JOINT_WEAKNESS: f32 = 0.5;
const JOINT_GROOVE: f32 = 6.0;

/// The rock under one range, on ever finer grids.
pub(super) struct Bedrock {
    hardness: Hardness,
    joints: f32,
}

impl Bedrock {
    /// `joints` runs from 0 to 1: how deeply jointed it is.
    pub fn new(joints: f32) -> Self {
        Self { hardness: Hardness::EVEN, joints }
    }

    /// Goes on to the grid of `ground`, and grooves that along the joints. Gives how much steeper than
    /// usual the rock stands.
    pub fn refine(&mut self, land: &Land, ground: &mut Raster) -> Result<Raster, Error> {
        let size = ground.size;
        let [patchy, grained] = UNEVENNESS;
        let changes = Hardness::patches(land, size)?
            .combined(&grain(land, size), |patch, grain| patchy * patch + grained * grain);
        let mut factors = self.hardness.refine(&changes).clone();
        if self.joints > 0.0 {
            let joints = joints(land, size).mapped(|joint| self.joints * joint);
            factors.combine(&joints, |factor, joint| factor * (1.0 - JOINT_WEAKNESS * joint));
            let slopes = ground.steepness(land.spacing(size)).softened();
            let grooves = joints.combined(&slopes, |joint, slope| JOINT_GROOVE * joint * slope);
            ground.combine(&grooves, |height, groove| (height - groove).max(1.0));
        }
        Ok(factors)
    }
}

/// On a grid of `size`: within ±1, by how much harder than usual the rock is, in folded bands.
fn grain(land: &Land, size: USizeVec2) -> Raster {
    let (cell, strike) = (land.cell(size), DVec2::from_angle(strike(land)));
    let [apart, swing] = FOLDS.map(|share| share * land.extent.max_element());
    let folds = tracts(land, size, |position| scatter::smooth(land.seed ^ 1, position / apart));
    land.mapped(folds, |position, fold| {
        let place = (strike.rotate(position) + DVec2::Y * swing * f64::from(fold)) / cell;
        scatter::smooth(land.seed ^ salt(size), place / BAND) as f32
    })
}

/// On a grid of `size`: 1 on a joint, and 0 a cell from any.
pub(super) fn joints(land: &Land, size: USizeVec2) -> Raster {
    let [first, second] = [0, 1].map(|set| set_of_joints(land, size, set));
    first.combined(&second, f32::max)
}

fn set_of_joints(land: &Land, size: USizeVec2, set: u64) -> Raster {
    let (cell, seed) = (land.cell(size), land.seed ^ (set + 2));
    let direction = DVec2::from_angle(strike(land) + CROSSING * set as f64);
    let apart = FOLDS[0] * land.extent.max_element();
    let jointed =
        tracts(land, size, |position| ease(0.5 + 3.0 * scatter::smooth(seed, position / apart)));
    land.mapped(jointed, |position, jointed| {
        let place = direction.rotate(position) / cell;
        // A joint is where the noise is 0.
        let cells_aside = JOINT.y * scatter::smooth(seed ^ salt(size), place / JOINT).abs();
        let swarm = ease(0.3 + 4.0 * scatter::smooth(!seed ^ salt(size), place / SWARM));
        jointed * (swarm * (1.0 - cells_aside).max(0.0)) as f32
    })
}

/// Radians. It is the same for all the land.
fn strike(land: &Land) -> f64 {
    TAU * scatter::random(land.seed, I64Vec2::ONE)
}

/// Each grid has its own pattern.
fn salt(size: USizeVec2) -> u64 {
    (size.x as u64) << 32
}

/// On a grid of `size`, what changes only over a good part of the land.
fn tracts(land: &Land, size: USizeVec2, value: impl Fn(DVec2) -> f64 + Sync) -> Raster {
    let coarse = Raster::filled(USizeVec2::splat(33), 0.0);
    land.mapped(coarse, |position, _| value(position) as f32).resized(size)
}
