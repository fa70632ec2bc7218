//! Hard and soft beds of rock.

use glam::{DVec2, DVec3, FloatExt, I64Vec2};

use crate::error::{Error, require, require_length};
use crate::scatter;

/// The beds repeat after this many pairs of a soft one and a hard one.
const PAIRS: usize = 32;
/// How many times as steep as the softest bed the hardest stands, at full contrast.
const MOST_STEEPENING: f64 = 14.0;

/// Beds of rock under all the land. It changes no height itself: [`Erosion`](crate::Erosion),
/// [`Uplift`](crate::Uplift) and [`Talus`](crate::Talus) after it leave hard beds as cliffs and cap rock,
/// and soft ones as slopes and benches.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Strata {
    /// Metres through a middling bed, measured upright.
    pub thickness: f64,
    /// Degrees by which the beds slope: 0 to 80, and 0 by default.
    pub dip: f64,
    /// Degrees clockwise from north towards which they descend.
    pub dip_direction: f64,
    /// From 0, where all are alike, to 1; 0.8 by default.
    pub contrast: f64,
    /// Chooses each bed's thickness and hardness.
    pub seed: u64,
}

impl Strata {
    /// Level beds, about `thickness` metres through.
    pub fn new(thickness: f64) -> Self {
        Self { thickness, dip: 0.0, dip_direction: 0.0, contrast: 0.8, seed: 0 }
    }

    /// Metres through the beds before they repeat.
    pub fn period(&self) -> f64 {
        self.beds().period
    }

    /// Metres by which the beds descend, for each metre in X and Z.
    pub fn fall(&self) -> DVec2 {
        self.beds().fall
    }

    /// From 0 to 1, at a point in metres.
    pub fn hardness_at(&self, point: DVec3) -> f32 {
        self.beds().hardness(DVec2::new(point.x, point.z), point.y) as f32
    }

    /// The hardness, from 0 to 1, in the middle of each of `count` slices through one period, from a
    /// height of 0 at the origin up.
    pub fn column(&self, count: usize) -> Vec<f32> {
        let beds = self.beds();
        let height = |slice: usize| (slice as f64 + 0.5) / count as f64 * beds.period;
        (0..count).map(|slice| beds.hardness(DVec2::ZERO, height(slice)) as f32).collect()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        require_length(self.thickness, "thickness")?;
        require((0.0..=80.0).contains(&self.dip), "dip", "from 0° to 80°")?;
        require(self.dip_direction.is_finite(), "dip_direction", "a number")?;
        require((0.0..=1.0).contains(&self.contrast), "contrast", "from 0 to 1")
    }

    pub(crate) fn beds(&self) -> Beds {
        let random =
            |pair: usize, what: i64| scatter::random(self.seed, I64Vec2::new(pair as i64, what));
        let mut tops = vec![Top { height: 0.0, even_height: 0.0, hardness: 0.0 }];
        for pair in 0..PAIRS {
            // Most beds are thin, and a few make the great cliffs.
            let soft = (0.4 + 1.8 * random(pair, 0).powi(2), 0.25 * random(pair, 1));
            let hard = (0.25 + 2.2 * random(pair, 2).powi(2), 0.5 + 0.5 * random(pair, 3));
            for (share, hardness) in [soft, hard] {
                let (below, thickness) = (tops[tops.len() - 1], share * self.thickness);
                let steepening =
                    1.0.lerp(MOST_STEEPENING, self.contrast.powi(2) * hardness * hardness);
                let even_height = below.even_height + thickness / steepening;
                tops.push(Top { height: below.height + thickness, even_height, hardness });
            }
        }
        let last = tops[tops.len() - 1];
        tops.iter_mut().for_each(|top| top.even_height *= last.height / last.even_height);
        let (sine, cosine) = self.dip_direction.to_radians().sin_cos();
        Beds {
            tops,
            period: last.height,
            fall: DVec2::new(sine, -cosine) * self.dip.to_radians().tan(),
        }
    }
}

/// The beds of one [`Strata`].
///
/// A slope that would be straight in even rock is steep in hard beds and gentle in soft ones. So
/// erosion works on *even heights*, in which hard beds are thin and soft ones thick, and needs to know
/// nothing more of them.
pub(crate) struct Beds {
    /// From the foot of one repeat up.
    tops: Vec<Top>,
    /// Metres through one repeat.
    period: f64,
    /// Metres by which the beds descend, for each metre in X and Z.
    fall: DVec2,
}

/// Where a bed ends.
#[derive(Clone, Copy)]
struct Top {
    height: f64,
    even_height: f64,
    hardness: f64,
}

impl Beds {
    /// From 0 to 1, at an XZ position and a height, in metres.
    pub fn hardness(&self, position: DVec2, height: f64) -> f64 {
        self.bed(position, height, |top| top.height).0[1].hardness
    }

    pub fn to_even(&self, position: DVec2, height: f64) -> f64 {
        let ([foot, top], share) = self.bed(position, height, |top| top.height);
        height + (foot.even_height - foot.height).lerp(top.even_height - top.height, share)
    }

    pub fn to_true(&self, position: DVec2, even_height: f64) -> f64 {
        let ([foot, top], share) = self.bed(position, even_height, |top| top.even_height);
        even_height + (foot.height - foot.even_height).lerp(top.height - top.even_height, share)
    }

    /// The foot and the top of the bed at a `height` that `measure` gives, and the share of it below that.
    fn bed(&self, position: DVec2, height: f64, measure: fn(&Top) -> f64) -> ([Top; 2], f64) {
        let within = (height + position.dot(self.fall)).rem_euclid(self.period);
        let above = self.tops.partition_point(|top| measure(top) <= within).clamp(1, 2 * PAIRS);
        let [foot, top] = [self.tops[above - 1], self.tops[above]];
        ([foot, top], (within - measure(&foot)) / (measure(&top) - measure(&foot)))
    }
}
