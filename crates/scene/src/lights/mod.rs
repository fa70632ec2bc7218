//! The scene's lights. Where each one is depends on the time alone.

mod fireflies;
mod motion;
mod orbs;

use glam::{DVec3, Vec3};
use tarnfall_landscape::{Landscape, Light};

use fireflies::Firefly;
pub use fireflies::FireflyKeys;
use motion::Floor;
use orbs::Orb;
pub use orbs::OrbKeys;

use crate::error::{Problem, Result};
use crate::exaggeration::Stretch;
use crate::place::{Chart, Place};
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Point, Rgb};

/// Far more than can be told apart in a picture; it keeps a slip of the finger from taking all
/// the memory.
const MOST_LIGHTS: u64 = 1_000_000;
/// A light of more metres' range may fill the picture, and each pixel pays for all that reach it.
const WIDE_RANGE: f32 = 20.0;
const MOST_WIDE_AT_ONE_SPOT: usize = 4096;
/// Lights at whose places the others are counted.
const PROBES: usize = 64;

keys! {
    /// A light that stays put.
    #[serde(default)]
    #[sets(Light, usually = Light::new(DVec3::ZERO, Vec3::ONE, 1.0, 1.0))]
    pub struct LightKeys {
        /// Where it is.
        #[key(unit = "m")]
        pub position: Point,
        /// Of its light.
        pub color: Rgb = Vec3::ONE.into(),
        /// At d metres the irradiance is color × intensity / d² × (1 − (d / range)⁴)².
        #[key(log = [0.1, 1e7])]
        pub intensity: Amount = Amount(500.0),
        /// Where its light ends.
        #[key(unit = "m", log = [1.0, 1e4])]
        pub range: Amount = Amount(60.0),
        /// Of its sphere; 0 hides it.
        #[key(unit = "m", log = [0.01, 100.0])]
        pub radius: Amount = Amount(1.0),
        /// The most that its sphere's radiance may be, which is otherwise intensity / (π × radius²).
        #[key(log = [1.0, 1000.0])]
        pub glow: Option<Amount> => glow,
        /// Whether the ground stops its light.
        pub shadows: Option<bool> => shadows,
    }
}

impl LightKeys {
    fn light(&self, stretch: Stretch) -> Light {
        let Self { position, color, intensity, range, .. } = *self;
        let mut light = Light::new(
            stretch.along_up(position.into(), stretch.factor),
            color.into(),
            intensity.into(),
            range.into(),
        );
        light.radius = self.radius.into();
        self.applied_to(light)
    }
}

/// All the keys that lights are made from.
pub(crate) struct LightingKeys<'a> {
    pub lights: &'a [LightKeys],
    pub orbs: &'a [OrbKeys],
    pub fireflies: &'a [FireflyKeys],
}

pub(crate) struct Lights {
    fixed: Vec<Light>,
    orbs: Vec<Orb>,
    fireflies: Vec<Firefly>,
    may_wait: bool,
}

impl LightingKeys<'_> {
    pub fn check(&self) -> Result<()> {
        let orbs = self.orbs.iter().map(|orb| orb.count).enumerate().map(|it| ("orbs", it));
        let fireflies = self
            .fireflies
            .iter()
            .map(|firefly| firefly.count)
            .enumerate()
            .map(|it| ("fireflies", it));
        let mut total = self.lights.len() as u64;
        for (table, (index, count)) in orbs.chain(fireflies) {
            total += u64::from(count);
            if total > MOST_LIGHTS {
                let key = format!("{table}.{index}.count");
                return Err(Problem::key(&key, "a scene may have at most 1,000,000 lights"));
            }
        }
        match self.orbs.iter().position(|orbs| orbs.colors.is_empty()) {
            Some(index) => {
                Err(Problem::key(&format!("orbs.{index}.colors"), "expected at least one colour"))
            }
            None => Ok(()),
        }
    }

    /// Moving lights wait for tiles that are paged out, if they `may_wait`.
    pub fn lights(
        &self,
        landscape: &Landscape,
        chart: &Chart,
        stretch: Stretch,
        may_wait: bool,
    ) -> Result<Lights> {
        let locate = |table: &str, index: usize, center: Place| {
            chart
                .locate(center)
                .map_err(|why| Problem::key(&format!("{table}.{index}.center"), why))
        };
        let (mut orbs, mut fireflies) = (Vec::new(), Vec::new());
        for (index, keys) in self.orbs.iter().enumerate() {
            orbs.extend(Orb::group(keys, locate("orbs", index, keys.center)?));
        }
        for (index, keys) in self.fireflies.iter().enumerate() {
            fireflies.extend(Firefly::group(keys, locate("fireflies", index, keys.center)?));
        }
        let lights = Lights {
            fixed: self.lights.iter().map(|light| light.light(stretch)).collect(),
            orbs,
            fireflies,
            may_wait,
        };
        lights.require_room(landscape).map(|()| lights)
    }
}

impl Lights {
    pub fn at(&self, time: f64, landscape: &Landscape) -> Vec<Light> {
        let floor = Floor { landscape, waits: self.may_wait };
        let orbs = self.orbs.iter().map(|orb| orb.at(time, &floor));
        let fireflies = self.fireflies.iter().map(|firefly| firefly.at(time, &floor));
        self.fixed.iter().copied().chain(orbs).chain(fireflies).collect()
    }

    fn require_room(&self, landscape: &Landscape) -> Result<()> {
        if self.fixed.len() + self.orbs.len() + self.fireflies.len() <= MOST_WIDE_AT_ONE_SPOT {
            return Ok(());
        }
        let mut wide = self.at(0.0, landscape);
        wide.retain(|light| light.range > WIDE_RANGE);
        let reaching = |spot: &Light| {
            wide.iter().filter(|it| it.position.distance(spot.position) < it.range.into()).count()
        };
        match wide.iter().step_by(wide.len() / PROBES + 1).map(reaching).max() {
            Some(crowd) if crowd > MOST_WIDE_AT_ONE_SPOT => Err(Problem::Unsuited(format!(
                "{crowd} lights with a range over {WIDE_RANGE} m reach one spot, and at most 4,096 \
                 may; use fewer, or shorten their `range`"
            ))),
            _ => Ok(()),
        }
    }
}
