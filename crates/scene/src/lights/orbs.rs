//! Large spheres that circle a point and drift as they go.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use tarnfall_landscape::Light;

use super::motion::{Floor, Wander};
use crate::place::Place;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Interval, Rgb};

/// Radians a second of the drift.
const DRIFT_RATE: f64 = 0.13;
/// Points round an orb whose heights are averaged, so that it glides over rough ground.
const GLIDE_PROBES: u32 = 8;
const AMBER_CYAN_ROSE: [Vec3; 3] =
    [Vec3::new(1.0, 0.4, 0.08), Vec3::new(0.1, 0.7, 1.0), Vec3::new(1.0, 0.15, 0.45)];

keys! {
    /// Large lights that circle a place, and vary in size by ±25%.
    #[serde(default)]
    #[sets(Light, usually = Light::new(DVec3::ZERO, Vec3::ONE, 1.0, 1.0))]
    pub struct OrbKeys {
        /// How many.
        #[key(linear = [0.0, 512.0])]
        pub count: u32 = 64,
        /// Of their sizes and orbits.
        pub seed: u64 = 1,
        /// What they circle.
        #[key(unit = "m")]
        pub center: Place,
        /// The least and the greatest radius.
        #[key(unit = "m")]
        pub orbit: Interval = Interval { least: 40.0, most: 160.0 },
        /// The least and the greatest, above the ground or the water.
        #[key(unit = "m")]
        pub height: Interval = Interval { least: 5.0, most: 12.0 },
        /// Along the orbit.
        #[key(unit = "m/s", linear = [0.0, 30.0])]
        pub speed: Amount = Amount(3.0),
        /// Off the orbit.
        #[key(unit = "m")]
        pub drift: Amount = Amount(10.0),
        /// They are used in turn.
        #[key(fitted = "amber, cyan and rose")]
        pub colors: Vec<Rgb> = Vec::from_iter(AMBER_CYAN_ROSE.map(Rgb::from)),
        /// At d metres the irradiance is color × intensity / d² × (1 − (d / range)⁴)².
        #[key(log = [0.1, 1e7])]
        pub intensity: Amount = Amount(1500.0),
        /// Where its light ends.
        #[key(unit = "m", log = [1.0, 1e4])]
        pub range: Amount = Amount(45.0),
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

pub(super) struct Orb {
    light: Light,
    center: DVec2,
    orbit: f64,
    bearing: f64,
    radians_per_second: f64,
    drift: f64,
    height: Interval,
    wander: Wander,
}

impl Orb {
    pub fn group(keys: &OrbKeys, center: DVec2) -> impl Iterator<Item = Self> {
        let mut random = Rng::with_seed(keys.seed);
        (0..keys.count).zip(keys.colors.iter().cycle()).map(move |(index, &color)| {
            let size = 0.75 + 0.5 * random.f32();
            let intensity = f32::from(keys.intensity) * size * size;
            let mut light =
                Light::new(DVec3::ZERO, color.into(), intensity, f32::from(keys.range) * size);
            light.radius = f32::from(keys.radius) * size;
            light = keys.applied_to(light);
            let orbit = keys.orbit.at(random.f64());
            let heading = if random.bool() { 1.0 } else { -1.0 };
            Self {
                light,
                center,
                orbit,
                bearing: TAU * (f64::from(index) + random.f64()) / f64::from(keys.count),
                radians_per_second: heading * keys.speed.0 * (0.6 + 0.8 * random.f64())
                    / orbit.max(1.0),
                drift: keys.drift.0,
                height: keys.height,
                wander: Wander::new(&mut random, DRIFT_RATE),
            }
        })
    }

    pub fn at(&self, time: f64, floor: &Floor) -> Light {
        let wander = self.wander.at(time);
        let on_orbit =
            DVec2::from_angle(self.bearing + self.radians_per_second * time) * self.orbit;
        let at = self.center + on_orbit + wander.xz() * self.drift;
        let hover = self.height.at(0.5 + 0.5 * wander.y);
        let around =
            |probe: u32| DVec2::from_angle(TAU * f64::from(probe) / f64::from(GLIDE_PROBES));
        let heights = (0..GLIDE_PROBES).map(|probe| floor.height(at + around(probe) * hover));
        let glide = heights.sum::<f64>() / f64::from(GLIDE_PROBES) + hover;
        let mut light = self.light;
        let least = floor.height(at) + 2.0 * f64::from(light.radius);
        light.position = DVec3::new(at.x, glide.max(least), at.y);
        light
    }
}
