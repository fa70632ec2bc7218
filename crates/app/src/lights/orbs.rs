//! Large spheres that circle a point and drift as they go.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_render::Light;

use super::{Floor, Wander};
use crate::scene::schema::{Interval, OrbKeys, apply_keys};

/// Radians a second of the drift.
const DRIFT_RATE: f64 = 0.13;
/// Points round an orb whose heights are averaged, so that it glides over rough ground.
const GLIDE_PROBES: u32 = 8;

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
    pub fn group(keys: &OrbKeys) -> impl Iterator<Item = Self> {
        let mut random = Rng::with_seed(keys.seed);
        (0..keys.count).zip(keys.colors.iter().cycle()).map(move |(index, &color)| {
            let size = 0.75 + 0.5 * random.f32();
            let intensity = f32::from(keys.intensity) * size * size;
            let mut light =
                Light::new(DVec3::ZERO, color.into(), intensity, f32::from(keys.range) * size);
            light.radius = f32::from(keys.radius) * size;
            apply_keys!(keys => light; glow);
            let orbit = keys.orbit.at(random.f64());
            let heading = if random.bool() { 1.0 } else { -1.0 };
            Self {
                light,
                center: keys.center.into(),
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
