//! What the ice of one age takes from its bed.

use glam::{FloatExt, USizeVec2, Vec2};

use super::Glaciation;
use super::flow::{Ice, THIN, magnitude};
use super::rock::Rock;
use crate::erosion::Land;
use crate::float::positive;
use crate::raster::Raster;

/// The radii of blurs that take away knolls, spurs and cirques.
const KNOLL: f32 = 0.036;
const SPUR: f32 = 0.07;
const CIRQUE: f32 = 0.125;

// What all the ages together take, at a strength of 1.
/// From under ice that slides at a speed of 1. It goes with the root of the speed.
const ABRASION: f32 = 0.04;
/// From the floor of the largest troughs. Their tributaries lose less, and so are left hanging.
const DEEPENING: f32 = 0.22;
/// From a wall of 45°, in depths of the glacier.
const WIDENING: f32 = 1.9;
/// From a cirque's floor where it is level and soft, which makes the basin of a tarn.
const BASIN: f32 = 0.22;
/// How many times the ground over the cirque floors falls to 1/e of its height, in a hollow.
const SAPPING: f32 = 1.2;

// The shares that each age takes or fills.
/// Of what stands out from a trough's wall, along the flow.
const TRUNCATION: f32 = 0.4;
/// Of a spur that ice has overrun: in sound rock, and in weathered rock.
const ROUNDING: [f32; 2] = [0.165, 0.33];
/// Of a gorge under thick ice.
const TILL: f32 = 0.25;

/// Ice stops digging where a lake would be so deep, since its melt water can no longer climb out.
const DEEPEST_BASIN: f32 = 0.05;
/// Nor does it dig without end under the lowest land, which is at 1. It slows from the second height,
/// and stops at the first.
const AFLOAT: [f32; 2] = [0.3, 0.75];
/// The roots of the fluxes of the least glacier that digs a trough, and of one that digs the deepest.
const TRUNK_FLUXES: [f32; 2] = [0.6, 3.0];
/// How far up and down the flow a wall is compared, by turns. One length would leave ripples.
const SPUR_LENGTHS: [f32; 3] = [0.18, 0.1, 0.135];

/// The ice and its bed, at the scales that matter to wear.
pub(super) struct Wear<'a> {
    rock: &'a Rock,
    thickness: &'a Raster,
    bed: &'a Raster,
    /// The depth of the lake that would stand on each sample.
    ponded: &'a Raster,
    snow_line: &'a Raster,
    /// As heights over the snow line.
    cirque_floors: &'a Raster,
    cell: Vec2,
    /// The bed without each of these forms.
    no_knolls: Raster,
    no_spurs: Raster,
    no_cirques: Raster,
    /// That of the bed without spurs.
    slope: Raster,
    speed: Raster,
    /// From 0 on a divide, to 1 where ice has gathered enough to move.
    fed: Raster,
    /// From 0 to 1: how large a glacier passes.
    trunk: Raster,
    /// The flux along X and Z of the largest glacier nearby, which carries its tributaries' ice with it.
    main_flux: [Raster; 2],
    /// About the thickness in the middle of the glacier.
    depth: Raster,
}

impl<'a> Wear<'a> {
    pub fn new(
        land: &Land,
        rock: &'a Rock,
        ice: &'a Ice,
        [bed, ponded, snow_line, cirque_floors]: [&'a Raster; 4],
    ) -> Self {
        let fluxes = ice.flux();
        let flux = magnitude(&fluxes);
        let [least, most] = TRUNK_FLUXES;
        let no_spurs = land.diffused(bed, SPUR);
        // Thickness weighted by itself is about four fifths of the greatest.
        let squares = land.diffused(&ice.thickness.clone().mapped(|own| own * own), 0.09);
        let depth = squares.combined(&land.diffused(&ice.thickness, 0.09), |squares, mean| {
            (1.25 * squares / (positive(mean) + 1e-3)).max(1e-4)
        });
        Self {
            rock,
            thickness: &ice.thickness,
            bed,
            ponded,
            snow_line,
            cirque_floors,
            cell: land.cell_sides(),
            no_knolls: land.diffused(bed, KNOLL),
            no_cirques: land.diffused(bed, CIRQUE),
            slope: no_spurs.steepness(land.cell_sides()),
            no_spurs,
            fed: land.diffused(&flux.clone().mapped(|flux| flux.smoothstep(0.0, 0.08)), 0.02),
            trunk: (land.diffused(&flux, 0.04))
                .mapped(|flux| positive(flux).sqrt().smoothstep(least, most)),
            speed: land.diffused(&ice.speed(flux), 0.018),
            main_flux: fluxes.map(|own| land.diffused(&own, 0.107)),
            depth,
        }
    }

    /// The bed after this `age`, which is one of so many `ages`.
    pub fn worn(&self, glaciation: Glaciation, age: usize, ages: usize) -> Raster {
        let (strength, vigour) = (glaciation.strength, glaciation.vigour());
        let spur_length = SPUR_LENGTHS[age % SPUR_LENGTHS.len()];
        let mut bed = self.bed.clone();
        bed.change_samples(|at, height| {
            let dug = strength * self.digging(at)
                + vigour * self.sapping(at)
                + strength.min(1.0).powi(2) * self.basin(at);
            let planed = self.rounding(at) + self.walls(at, strength / ages as f32, spur_length);
            height - dug / ages as f32 - vigour * planed
        });
        bed
    }

    /// Lowers the floor of a trough.
    fn digging(&self, at: usize) -> f32 {
        let thickness = self.thickness.values[at];
        let sliding = self.speed.values[at].clamp(0.0, 4.0).sqrt();
        let abrasion = ABRASION * sliding * thickness.smoothstep(THIN, 0.014);
        let inside = (thickness / self.depth.values[at]).smoothstep(0.0, 0.4);
        let deepening = DEEPENING * self.trunk.values[at] * inside;
        // Thick ice bridges soft patches.
        let softness =
            self.rock.softness.values[at].lerp(1.0, 0.6 * thickness.smoothstep(0.03, 0.09));
        let is_aground = self.bed.values[at].smoothstep(AFLOAT[0], AFLOAT[1]);
        (abrasion + deepening)
            * softness
            * is_aground
            * self.ponded.values[at].smoothstep(DEEPEST_BASIN, 0.0)
    }

    /// As a slope: how far the place stands out at the scale of a cirque.
    fn convexity(&self, at: usize) -> f32 {
        (self.no_knolls.values[at] - self.no_cirques.values[at]) / CIRQUE
    }

    fn over_snow_line(&self, at: usize) -> f32 {
        self.bed.values[at] - self.snow_line.values[at]
    }

    /// Frost and ice eat high hollows back into cirques, and spare the ribs between them.
    fn sapping(&self, at: usize) -> f32 {
        let over = self.over_snow_line(at) - self.cirque_floors.values[at];
        // A rounded maximum with 0, or the floors would begin at a contour.
        let over = over.midpoint((over * over + 0.001).sqrt()).min(0.32);
        let knoll = (self.bed.values[at] - self.no_knolls.values[at]) / KNOLL;
        let exposure = (1.0 + 1.3 * knoll).clamp(0.0, 3.0);
        let hollow = (self.convexity(at) + self.rock.ribs.values[at]).smoothstep(0.4, -0.05);
        SAPPING * over * self.fed.values[at] * exposure * hollow * self.rock.frailty.values[at]
    }

    /// A small glacier turns in its hollow, and scoops out the floor.
    fn basin(&self, at: usize) -> f32 {
        let is_floor =
            self.slope.values[at].smoothstep(0.6, 0.25) * self.convexity(at).smoothstep(0.05, -0.1);
        let is_cirque = self.over_snow_line(at).smoothstep(-0.05, 0.05)
            * self.thickness.values[at].smoothstep(0.006, 0.02)
            * (1.0 - self.trunk.values[at]);
        let is_soft = self.rock.softness.values[at].smoothstep(0.9, 1.4);
        let is_shallow = self.ponded.values[at].smoothstep(0.6 * DEEPEST_BASIN, 0.0);
        BASIN * is_floor * is_cirque * is_soft * is_shallow
    }

    /// Rounds off all but the sound peaks that stand out of the greatest ice, and chokes gorges with till.
    fn rounding(&self, at: usize) -> f32 {
        let (height, no_knolls) = (self.bed.values[at], self.no_knolls.values[at]);
        let weathered = self.rock.weathered.values[at];
        let overrun = self.over_snow_line(at).smoothstep(0.39, 0.18).max(0.8 * weathered);
        let spur = positive(height.lerp(no_knolls, 0.7) - self.no_spurs.values[at]);
        let gorge = positive(no_knolls - height);
        let till = TILL * self.thickness.values[at].smoothstep(0.02, 0.07) * gorge;
        ROUNDING[0].lerp(ROUNDING[1], weathered) * overrun * spur - till
    }

    /// Cuts spurs off a trough's walls, and drives the walls back for a `duration` of all the ages.
    /// Wear that goes with the square of their slope bends a V into a parabola.
    fn walls(&self, at: usize, duration: f32, spur_length: f32) -> f32 {
        let flux = Vec2::from(self.main_flux.each_ref().map(|own| own.values[at]));
        let is_trough = flux.length().smoothstep(0.6, 2.5);
        let thickness = self.thickness.values[at];
        if is_trough == 0.0 || thickness < 0.002 {
            return 0.0;
        }
        let width = self.bed.size.x;
        let place = USizeVec2::new(at % width, at / width).as_vec2();
        let both_ways =
            |way: Vec2| [-way, way].map(|way| self.no_knolls.at(place + way / self.cell));
        let (height, way) = (self.no_knolls.values[at], flux.normalize());

        let [up, down] = both_ways(way * spur_length);
        let spur = positive(height - up.midpoint(down));
        let [left, right] = both_ways(way.perp() * KNOLL);
        let slope = (positive(height - left.min(right)) / KNOLL).min(1.0);
        let depth = self.depth.values[at];
        // Any further in one age would dig under the floor.
        let retreat = (WIDENING * duration * depth * slope).min(0.5 * KNOLL);
        let is_under_ice = (thickness / depth).smoothstep(0.0, 0.3);
        is_trough * (TRUNCATION * spur + is_under_ice * retreat * slope)
    }
}
