//! Tiny lights that wander in swarms, and pulse.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use tarnfall_landscape::Light;

use super::motion::{Floor, Wander};
use crate::place::Place;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Interval, Positive, Rgb};

/// The share of its brightness that a firefly keeps between pulses.
const EMBER: f64 = 0.08;
/// So small a sphere needs more radiance than an orb to be seen at all.
const GLOW: f32 = 60.0;

keys! {
    /// Tiny lights that wander in swarms, and pulse.
    #[serde(default)]
    #[sets(Light, usually = FireflyKeys::default().light())]
    pub struct FireflyKeys {
        /// How many.
        #[key(linear = [0.0, 8192.0])]
        pub count: u32 = 1000,
        /// Of their places and paths.
        pub seed: u64 = 1,
        /// What the swarms lie round.
        #[key(unit = "m")]
        pub center: Place,
        /// The least and the greatest distance of a swarm from that.
        #[key(unit = "m")]
        pub ring: Interval = Interval { least: 0.0, most: 100.0 },
        /// How many.
        #[key(linear = [1.0, 200.0])]
        pub swarms: u32 = 20,
        /// Of each.
        #[key(unit = "m", log = [1.0, 200.0])]
        pub swarm_radius: Amount = Amount(10.0),
        /// The least and the greatest, above the ground or the water.
        #[key(unit = "m")]
        pub height: Interval = Interval { least: 0.5, most: 3.5 },
        /// Of each firefly.
        #[key(unit = "m/s", linear = [0.0, 5.0])]
        pub speed: Amount = Amount(0.7),
        /// From one flash to the next.
        #[key(unit = "s", log = [0.2, 20.0])]
        pub pulse: Positive = Positive(3.0),
        /// Of their light.
        pub color: Rgb = Vec3::new(0.8, 1.0, 0.2).into(),
        /// At d metres the irradiance is color × intensity / d² × (1 − (d / range)⁴)².
        #[key(log = [0.1, 1e7])]
        pub intensity: Amount = Amount(3.0),
        /// Where its light ends.
        #[key(unit = "m", log = [1.0, 1e4])]
        pub range: Amount = Amount(4.0),
        /// Of its sphere; 0 hides it.
        #[key(unit = "m", log = [0.01, 100.0])]
        pub radius: Amount = Amount(0.05),
        /// The most that its sphere's radiance may be, which is otherwise intensity / (π × radius²).
        #[key(log = [1.0, 1000.0])]
        pub glow: Option<Amount> => glow,
        /// Whether the ground stops its light.
        pub shadows: Option<bool> => shadows,
    }
}

impl FireflyKeys {
    fn light(&self) -> Light {
        let mut light =
            Light::new(DVec3::ZERO, self.color.into(), self.intensity.into(), self.range.into());
        light.radius = self.radius.into();
        light.glow = GLOW;
        light.shadows = false;
        self.applied_to(light)
    }
}

pub(super) struct Firefly {
    light: Light,
    home: DVec2,
    roam: f64,
    height: Interval,
    wander: Wander,
    pulses_per_second: f64,
    pulse_phase: f64,
}

impl Firefly {
    pub fn group(keys: &FireflyKeys, center: DVec2) -> impl Iterator<Item = Self> {
        let mut random = Rng::with_seed(keys.seed);
        let swarms = keys.swarms.clamp(1, keys.count.max(1));
        let place_swarm = |index: u32| {
            let bearing = TAU * (f64::from(index) + random.f64()) / f64::from(swarms);
            center + DVec2::from_angle(bearing) * keys.ring.at(random.f64().sqrt())
        };
        let centers: Vec<DVec2> = (0..swarms).map(place_swarm).collect();
        let light = keys.light();
        let roam = (0.35 * keys.swarm_radius.0).max(0.1);
        centers.into_iter().cycle().take(keys.count as usize).map(move |center| Self {
            light,
            home: center
                + DVec2::from_angle(TAU * random.f64()) * keys.swarm_radius.0 * random.f64(),
            roam,
            height: keys.height,
            wander: Wander::new(&mut random, keys.speed.0 / roam),
            pulses_per_second: (0.7 + 0.6 * random.f64()) / keys.pulse.0,
            pulse_phase: random.f64(),
        })
    }

    pub fn at(&self, time: f64, floor: &Floor) -> Light {
        let wander = self.wander.at(time);
        let at = self.home + wander.xz() * self.roam;
        let mut light = self.light;
        let hover = self.height.at(0.5 + 0.5 * wander.y).max(f64::from(light.radius));
        light.position = DVec3::new(at.x, floor.height(at) + hover, at.y);
        let swell = 0.5 + 0.5 * (TAU * (self.pulses_per_second * time + self.pulse_phase)).sin();
        light.color *= (EMBER + (1.0 - EMBER) * swell * swell) as f32;
        light
    }
}
