//! The rock of a tableland: a thick, hard cap between soft beds. Canyons eat back into it as fast as their
//! rivers are large, and cliffs retreat slowly everywhere. Both are waves that travel upstream, and are
//! stepped implicitly (after Braun and Willett, 2013).
//!
//! Lengths here are shares of the tableland's height, and speeds are such lengths in a unit of time.

use glam::FloatExt;

use super::Uplift;
use super::bedrock;
use super::land::{Land, Purpose};
use super::setting::Setting;
use crate::Error;
use crate::float::{larger, positive, smaller};
use crate::hydrology::{Drainage, Flood};
use crate::raster::{LEAST_DROP, Raster};

/// From the top down. The foot of the cap wears faster than its top, which keeps its cliffs sheer. They
/// retreat far more slowly than rivers cut, or the walls between side canyons would fall into knobs.
const BEDS: [Bed; 5] = [
    Bed { depth: -0.03, cutting: 0.03, retreat: 0.009, hardness: 0.0, slope: 0.35 },
    Bed { depth: 0.03, cutting: 0.016, retreat: 0.0004, hardness: 1.0, slope: 0.35 },
    Bed { depth: 0.45, cutting: 0.02, retreat: 0.0008, hardness: 1.0, slope: 0.6 },
    Bed { depth: 0.51, cutting: 0.02, retreat: 0.001, hardness: 0.0, slope: 0.6 },
    Bed { depth: 0.85, cutting: 0.015, retreat: 0.001, hardness: 0.0, slope: 0.6 },
];
/// The slope that a river needs to carry its load, if it drains a unit square, and the most that any needs.
const GRADES: [f32; 2] = [0.012, 0.1];
/// A stream begins to cut where it drains a square so many times as wide as a range's gully does: in soft
/// rock, and in hard.
const STREAM_HEADS: [f32; 2] = [1.5, 20.0];
/// For each unit of `creep`: the variance by which soil spreads in a unit of time.
const SPREADING: f64 = 0.1;
/// The natural log of the most by which patches of rock are weaker, and how many cells apart those are.
const PATCHES: (f32, f64) = (2.0, 30.0);
/// A joint at its fullest adds so many times the usual wear.
const JOINT_WEAR: f32 = 12.0;

/// The rock at one depth. It changes evenly from there to the next.
#[derive(Clone, Copy)]
struct Bed {
    /// Under the top of the cap.
    depth: f32,
    /// The speed at which a river that drains a unit square cuts back through it.
    cutting: f32,
    /// The speed at which its slopes retreat with no river.
    retreat: f32,
    /// At 1 it stands in cliffs, and has no soil.
    hardness: f32,
    /// The steepest that it stands where it is soft.
    slope: f32,
}

impl Bed {
    #[inline(always)]
    fn at(depth: f32) -> Self {
        let next = BEDS[1..BEDS.len() - 1].iter().filter(|bed| bed.depth < depth).count() + 1;
        let (over, under) = (BEDS[next - 1], BEDS[next]);
        let share = f32::inverse_lerp(over.depth, under.depth, depth).clamp(0.0, 1.0);
        Self {
            depth,
            cutting: over.cutting.lerp(under.cutting, share),
            retreat: over.retreat.lerp(under.retreat, share),
            hardness: over.hardness.lerp(under.hardness, share),
            slope: over.slope.lerp(under.slope, share),
        }
    }
}

/// On one grid.
pub(super) struct CapRock {
    setting: Setting,
    /// The height of the top of the cap.
    pub rim: Raster,
    /// How many times as fast as usual it wears.
    weakness: Raster,
    drainage: Drainage,
    /// The tableland's, in the land's units.
    height: f32,
    cell: f32,
    /// The slope of the cap's cliffs.
    cliff: f32,
    /// See [`Uplift::gully_length`].
    gully_length: f32,
    /// The variance by which soil spreads in a unit of time.
    spreading: f32,
}

impl CapRock {
    pub fn new(uplift: &Uplift, land: &Land, setting: Setting, rim: Raster) -> Result<Self, Error> {
        let (size, (patchiness, apart)) = (rim.size, PATCHES);
        let mut weakness = land.noise(size, Purpose::Hardness, apart, 4)?;
        weakness = weakness.mapped(|noise| (patchiness * noise).exp());
        if uplift.joints > 0.0 {
            let wear = JOINT_WEAR * uplift.joints as f32;
            weakness.combine(&bedrock::joints(land, size), |own, joint| own * (1.0 + wear * joint));
        }
        Ok(Self {
            setting,
            rim,
            weakness,
            drainage: Drainage::new(size, land.spacing(size)),
            height: (uplift.height / land.relief) as f32,
            cell: (land.cell(size) / uplift.height) as f32,
            cliff: uplift.slope.to_radians().tan() as f32,
            gully_length: (uplift.gully_length() / uplift.height) as f32,
            spreading: (SPREADING * uplift.creep_length() / uplift.height) as f32,
        })
    }

    /// Lets `time` pass over `ground`.
    pub fn wear(&mut self, ground: &mut Raster, time: f32) {
        let Setting { base, rate } = &self.setting;
        let is_plain = |at: usize| rate.values[at] <= 0.0;
        ground.change_samples(|at, height| {
            if is_plain(at) { base.values[at] } else { larger(height, base.values[at]) }
        });
        Flood::new(ground, is_plain).breach(ground);
        self.drainage.route(ground);
        self.cut(&mut ground.values, time);
        self.creep(ground, time);
    }

    /// The share of the height by which the sample `at` would lie under the rim at a `height`.
    #[inline(always)]
    fn depth(&self, at: usize, height: f32) -> f32 {
        (self.rim.values[at] - height) / self.height
    }

    fn cut(&self, heights: &mut [f32], time: f32) {
        let [grade, steepest_grade] = GRADES;
        for link in self.drainage.downstream().rev() {
            let (at, run) = (link.from, link.run * self.cell);
            let side = self.drainage.area.values[at].sqrt() * self.cell;
            let fall = self.height * run * smaller(grade / side, steepest_grade);
            let (height, graded) = (heights[at], link.below(heights) + fall + LEAST_DROP);
            if height <= graded {
                continue;
            }
            let (bed, weakness) = (Bed::at(self.depth(at, height)), self.weakness.values[at]);
            let head = self.gully_length * STREAM_HEADS[0].lerp(STREAM_HEADS[1], bed.hardness);
            let speed =
                bed.cutting * weakness * positive(side - head) + bed.retreat * weakness.sqrt();
            let worn = (height - graded) / (1.0 + time * speed / run);
            let wall = Bed::at(self.depth(at, height.midpoint(graded)));
            let steepest = smaller(wall.slope, self.cliff).lerp(self.cliff, wall.hardness);
            let stable = self.height * run * steepest;
            heights[at] = larger(graded + smaller(worn, stable), self.setting.base.values[at]);
        }
    }

    fn creep(&self, ground: &mut Raster, time: f32) {
        let (softened, share) = (ground.softened(), time * self.spreading / self.cell.powi(2));
        ground.change_samples(|at, height| {
            let soil = 1.0 - Bed::at(self.depth(at, height)).hardness;
            height.lerp(softened.values[at], smaller(share * soil, 0.5))
        });
    }
}
