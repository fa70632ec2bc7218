//! Builds the falls.

use glam::DVec3;
use tarnfall_landscape::{ParticleMode, Waterfall};
use tarnfall_terrain::BezierPath;

use crate::error::{Problem, Result, Within};
use crate::schema::macros::{choices, keys};
use crate::schema::values::{Amount, Point, Positive};
use crate::steps::StepKind;
use crate::terrain_keys::TerrainKeys;

/// Every frame lights and draws each particle, in the reflections too.
const MOST_PARTICLES: u64 = 4_000_000;
/// Each takes passes of its own.
const MOST_FALLS: usize = 1000;

keys! {
    /// A fall. It runs from its curve's higher end, never below the ground, and stops at the water or a
    /// lake. A scene may have 1,000.
    #[serde(default)]
    #[sets(Waterfall, usually = any_waterfall())]
    pub struct WaterfallKeys {
        /// The `name` of a carve step, whose curve it takes.
        #[key(fitted = "the last carve", replaces = &["points"])]
        pub along: Option<String>,
        /// A cubic Bézier of its own.
        #[key(unit = "m", replaces = &["along"], start = "[[0, 30, 0], [0, 30, 5], [0, 15, 10], [0, 0, 12]]")]
        pub points: Option<Vec<Point>>,
        /// Of its sheet.
        #[key(unit = "m", fitted = "half the carve's radius, or 6", log = [0.5, 100.0])]
        pub width: Option<Positive>,
        /// On a slope of 20°. Steeper is faster.
        #[key(unit = "m/s", log = [1.0, 50.0])]
        pub speed: Option<Positive> => speed,
        /// A scene may have 4,000,000 in all. Soft ones far smaller than a pixel are thinned.
        #[key(within = [0.0, 1e6], linear = [0.0, 1e5])]
        pub particles: Option<u32> => particles,
        /// A radius.
        #[key(unit = "m", fitted = "1.6% of the width", log = [0.01, 2.0])]
        pub particle_size: Option<Positive> => particle_size,
        /// `soft` blends and fades against depth. `cut-out` writes the G-buffer, and has no mist.
        pub mode: Option<ParticleModeKey> => mode,
        /// Of its particles.
        pub seed: Option<u32> => seed,
        /// A sheet of water under the particles.
        pub ribbon: Option<bool> => ribbon,
        /// Dark, glossy banks.
        pub wet_rock: Option<bool> => wet_rock,
        /// At its foot.
        #[key(unit = "×", within = [0.0, 10.0])]
        pub spray: Option<Amount> => spray,
        /// At its foot.
        #[key(unit = "×", within = [0.0, 10.0])]
        pub mist: Option<Amount> => mist,
        /// At its foot, with the rings.
        #[key(unit = "×", linear = [0.0, 4.0])]
        pub foam: Option<Amount> => foam,
    }
}

choices!(pub enum ParticleModeKey as ParticleMode { Soft = "soft", CutOut = "cut-out", });

pub(crate) fn waterfalls(all: &[WaterfallKeys], terrain: &TerrainKeys) -> Result<Vec<Waterfall>> {
    if all.len() > MOST_FALLS {
        return Err(Problem::key("waterfalls", "a scene may have at most 1,000 waterfalls"));
    }
    let mut particles = 0;
    let fall = |(index, keys): (usize, &WaterfallKeys)| {
        let table = format!("waterfalls.{index}");
        let fall = keys.waterfall(&table, terrain)?;
        particles += u64::from(fall.particles);
        let problem = "a scene's waterfalls may have at most 4,000,000 particles in all";
        let refusal = || Problem::key(&format!("{table}.particles"), problem);
        (particles <= MOST_PARTICLES).then_some(fall).ok_or_else(refusal)
    };
    all.iter().enumerate().map(fall).collect()
}

fn any_waterfall() -> Option<Waterfall> {
    let path = BezierPath::new(vec![DVec3::Y, DVec3::ONE, DVec3::X, DVec3::ZERO]).ok()?;
    Some(Waterfall::new(path, 6.0))
}

struct Course {
    points: Vec<DVec3>,
    /// The metres that suit it.
    width: f64,
}

impl WaterfallKeys {
    fn waterfall(&self, table: &str, terrain: &TerrainKeys) -> Result<Waterfall> {
        let Course { points, width } = match (&self.points, &self.along) {
            (Some(_), Some(_)) => {
                return Err(Problem::key(table, "give `points` or `along`, not both"));
            }
            (Some(points), None) => {
                Course { points: points.iter().map(|&point| point.into()).collect(), width: 6.0 }
            }
            (None, _) => self.along_carve(terrain).ok_or_else(|| {
                let problem = "expected the `name` of a carve step, or `points` of the fall's own";
                Problem::key(&format!("{table}.along"), problem)
            })?,
        };
        let path = BezierPath::new(points).within(table)?;
        let fall =
            self.applied_to(Waterfall::new(path, self.width.map_or(width as f32, f32::from)));
        fall.check().within(table).map(|()| fall)
    }

    fn along_carve(&self, terrain: &TerrainKeys) -> Option<Course> {
        terrain.steps.iter().enumerate().rev().find_map(|(index, step)| {
            let StepKind::Carve(carve) = &step.kind else { return None };
            let mut points = Vec::from_iter(carve.points.iter().copied().map(DVec3::from));
            if terrain.rescale_place().is_some_and(|place| index < place) {
                // The carve's bed moved with the rest of the generated ground.
                let (scale, offset) = (terrain.scale.factor(), terrain.scale.height_offset.0);
                points.iter_mut().for_each(|point| point.y = point.y * scale + offset);
            }
            let is_named = self.along.is_none() || step.name == self.along;
            is_named.then_some(Course { points, width: carve.radius.0 / 2.0 })
        })
    }
}
