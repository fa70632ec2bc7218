//! How the climate changes over a terrain, and the rules of layers that follow it.

use glam::{DVec2, FloatExt, UVec2};

use super::mask::Readings;
use crate::Band;

/// Metres above or below the land round about, past which ground grows no wetter or drier.
const MOST_LIFT: f32 = 1500.0;
/// What a face that is turned from the sun, a degree of hollow, and noise each add to moisture.
const SHADE: f32 = 0.42;
const HOLLOW: f32 = 0.011;
const NOISE: f32 = 0.09;

/// The climate of the land round one place.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct LocalClimate {
    /// Metres by which its tree line is above that which the layers were made for.
    pub tree_line_shift: f32,
    /// From 0, where nothing grows, to 1, rain forest. Forest closes at about 0.55.
    pub moisture: f32,
    /// Metres to the ground that has that moisture.
    pub altitude: f32,
    /// Of its soil, from 0 to 1.
    pub redness: f32,
    /// The same, from ash to sand.
    pub paleness: f32,
}

/// A [`LocalClimate`] for each place on a terrain.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ClimateMap {
    extent: DVec2,
    size: UVec2,
    places: Vec<LocalClimate>,
    /// 1 where north faces are the cool ones, −1 where south faces are, and 0 where neither is.
    pub poleward: f32,
    /// Moisture that ground gains with each metre of height.
    pub moisture_a_metre: f32,
}

/// The part of a layer's share that comes from the climate.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ClimateRule {
    /// Whether its `altitude` rises and falls with the tree line.
    pub follows_tree_line: bool,
    /// See [`LocalClimate`]. Ground is moister higher up, in hollows and away from the sun.
    pub moisture: Band,
    /// See [`LocalClimate`].
    pub redness: Band,
    /// See [`LocalClimate`].
    pub paleness: Band,
}

/// The climate along one row of texels.
#[derive(Default)]
pub(super) struct ClimateRow {
    /// In metres, less the tree line's shift.
    pub altitude: Vec<f32>,
    /// As [`Readings::northward`], but towards the nearer pole.
    pub poleward: Vec<f32>,
    /// In degrees, but with the faint hollows of a plain counted as deep ones, since its water gathers there.
    pub curvature: Vec<f32>,
    moisture: Vec<f32>,
    redness: Vec<f32>,
    paleness: Vec<f32>,
}

impl Default for ClimateRule {
    fn default() -> Self {
        Self {
            follows_tree_line: false,
            moisture: Band::ALL,
            redness: Band::ALL,
            paleness: Band::ALL,
        }
    }
}

impl ClimateRule {
    #[inline(always)]
    pub(super) fn apply(&self, row: &ClimateRow, shares: &mut [f32]) {
        self.moisture.apply(row.moisture.iter().copied(), shares);
        self.redness.apply(row.redness.iter().copied(), shares);
        self.paleness.apply(row.paleness.iter().copied(), shares);
    }
}

impl LocalClimate {
    /// That of ground with no [`ClimateMap`].
    pub const TEMPERATE: Self =
        Self { tree_line_shift: 0.0, moisture: 0.78, altitude: 0.0, redness: 0.2, paleness: 0.5 };

    /// `share` of the way from this to `other`.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            tree_line_shift: self.tree_line_shift.lerp(other.tree_line_shift, share),
            moisture: self.moisture.lerp(other.moisture, share),
            altitude: self.altitude.lerp(other.altitude, share),
            redness: self.redness.lerp(other.redness, share),
            paleness: self.paleness.lerp(other.paleness, share),
        }
    }
}

impl ClimateMap {
    /// `at` is asked for the XZ positions of a lattice that spans `extent` metres about the origin, with
    /// places at most about `spacing` apart.
    pub fn new(extent: DVec2, spacing: f64, at: impl Fn(DVec2) -> LocalClimate) -> Self {
        let cells = (extent / spacing).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(256));
        let size = cells + 1;
        let share =
            |index: u32| UVec2::new(index % size.x, index / size.x).as_dvec2() / cells.as_dvec2();
        let places =
            (0..size.element_product()).map(|index| at((share(index) - 0.5) * extent)).collect();
        Self { extent, size, places, poleward: 1.0, moisture_a_metre: 0.0 }
    }

    /// The same everywhere.
    pub fn uniform(climate: LocalClimate) -> Self {
        Self::new(DVec2::ONE, 1.0, |_| climate)
    }

    /// Those of its lattice.
    pub fn places(&self) -> &[LocalClimate] {
        &self.places
    }

    /// The same, to be changed.
    pub fn places_mut(&mut self) -> &mut [LocalClimate] {
        &mut self.places
    }

    /// At an XZ position in metres.
    pub fn at(&self, position: DVec2) -> LocalClimate {
        let cells = (self.size - 1).as_dvec2();
        let place = ((position / self.extent + 0.5) * cells).clamp(DVec2::ZERO, cells);
        let corner = place.as_uvec2().min(self.size - 2);
        let within = (place - corner.as_dvec2()).as_vec2();
        let row = |z: u32| {
            let pair = &self.places[(z * self.size.x + corner.x) as usize..];
            pair[0].lerp(pair[1], within.x)
        };
        row(corner.y).lerp(row(corner.y + 1), within.y)
    }

    /// The least and the most moisture that any ground can have.
    pub fn moisture_range(&self) -> [f32; 2] {
        let spread = MOST_LIFT * self.moisture_a_metre.min(2e-4) + 0.2;
        let all = self.places.iter().map(|place| place.moisture);
        [all.clone().fold(1.0, f32::min) - spread, all.fold(0.0, f32::max) + spread]
    }

    pub(super) fn read(
        &self,
        readings: &Readings<'_>,
        position: impl Fn(usize) -> DVec2,
        row: &mut ClimateRow,
    ) {
        // It changes so slowly that a straight line serves between texels this far apart.
        const RUN: usize = 8;
        let width = readings.altitude.len();
        let ClimateRow { altitude, poleward, curvature, moisture, redness, paleness } = row;
        for values in [
            &mut *altitude,
            &mut *poleward,
            &mut *curvature,
            &mut *moisture,
            &mut *redness,
            &mut *paleness,
        ] {
            values.resize(width, 0.0);
        }
        let mut from = self.at(position(0));
        for first in (0..width).step_by(RUN) {
            let to = self.at(position(first + RUN));
            for at in first..width.min(first + RUN) {
                let own = from.lerp(to, (at - first) as f32 / RUN as f32);
                let [chill, noise] = readings.noise.map(|noise| noise[at]);
                altitude[at] = readings.altitude[at] - own.tree_line_shift;
                poleward[at] = readings.northward[at] * self.poleward;
                let lift = (readings.altitude[at] - own.altitude).clamp(-MOST_LIFT, MOST_LIFT);
                let (bend, flatness) =
                    (readings.curvature[at], (1.0 - readings.slope[at] / 4.0).max(0.0));
                curvature[at] = bend + 7.0 * flatness * bend / (bend.abs() + 0.15);
                let hollow = curvature[at].clamp(-12.0, 12.0);
                let local = lift * self.moisture_a_metre
                    + SHADE * poleward[at]
                    + HOLLOW * hollow
                    + NOISE * noise;
                // Shade saves no water where none falls.
                moisture[at] = own.moisture + local * (0.35 + 2.0 * own.moisture).min(1.0);
                redness[at] = own.redness + 0.12 * chill;
                paleness[at] = own.paleness + 0.1 * (noise - chill) + 0.008 * hollow;
            }
            from = to;
        }
    }
}
