//! The scene's lights. Where each one is depends on the time alone.

mod fireflies;
mod orbs;

use std::f64::consts::TAU;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use glam::{DVec2, DVec3};
use tarnfall_render::{Landscape, Light};
use tarnfall_terrain::{Surface, Terrain};

use crate::scene::SceneFile;
use crate::scene::schema::{LightKeys, apply_keys};
use fireflies::Firefly;
use orbs::Orb;

/// Far more than can be told apart in a picture; it keeps a slip of the finger from taking all
/// the memory.
const MAX_LIGHTS: u64 = 1_000_000;

pub struct Lights {
    fixed: Vec<Light>,
    orbs: Vec<Orb>,
    fireflies: Vec<Firefly>,
    floor: Floor,
}

impl Lights {
    pub fn new(file: &SceneFile, landscape: &Landscape) -> Result<Self> {
        let keys = &file.keys;
        let orbs = keys.orbs.iter().map(|it| it.count).enumerate().map(|it| ("orbs", it));
        let fireflies =
            keys.fireflies.iter().map(|it| it.count).enumerate().map(|it| ("fireflies", it));
        let mut total = keys.lights.len() as u64;
        for (table, (index, count)) in orbs.chain(fireflies) {
            total += u64::from(count);
            if total > MAX_LIGHTS {
                let key = format!("{table}.{index}.count");
                return Err(file.error_at(&key, "a scene may have at most 1,000,000 lights"));
            }
        }
        if let Some(index) = keys.orbs.iter().position(|orbs| orbs.colors.is_empty()) {
            return Err(
                file.error_at(&format!("orbs.{index}.colors"), "expected at least one colour")
            );
        }
        Ok(Self {
            fixed: keys.lights.iter().map(fixed_light).collect(),
            orbs: keys.orbs.iter().flat_map(Orb::group).collect(),
            fireflies: keys.fireflies.iter().flat_map(Firefly::group).collect(),
            floor: Floor {
                terrain: landscape.terrain.clone(),
                waits: !file.origin.opening.is_for_editing,
                water_level: landscape.water.map_or(f64::MIN, |water| water.level),
            },
        })
    }

    pub fn at(&self, time: f64) -> Vec<Light> {
        let orbs = self.orbs.iter().map(|orb| orb.at(time, &self.floor));
        let fireflies = self.fireflies.iter().map(|firefly| firefly.at(time, &self.floor));
        self.fixed.iter().copied().chain(orbs).chain(fireflies).collect()
    }
}

fn fixed_light(keys: &LightKeys) -> Light {
    let mut light = Light::new(
        keys.position.into(),
        keys.color.into(),
        keys.intensity.into(),
        keys.range.into(),
    );
    light.radius = keys.radius.into();
    apply_keys!(keys => light; glow);
    light
}

/// What moving lights stay above: the ground or the water, whichever is higher.
struct Floor {
    terrain: Arc<Terrain>,
    /// For tiles that are paged out.
    waits: bool,
    water_level: f64,
}

impl Floor {
    fn height(&self, at: DVec2) -> f64 {
        let terrain = &*self.terrain;
        let ground =
            if self.waits { terrain.height_near(at) } else { terrain.resident().height_near(at) };
        ground.unwrap_or_else(|| self.terrain.bounds().min.y).max(self.water_level)
    }
}

/// A smooth, aimless motion within ±1 on each axis.
struct Wander {
    /// Radians a second, for a slow swing and a quicker one.
    rates: [DVec3; 2],
    phases: [DVec3; 2],
}

impl Wander {
    /// `rate` is in radians a second.
    fn new(random: &mut Rng, rate: f64) -> Self {
        let mut triple = || DVec3::new(random.f64(), random.f64(), random.f64());
        Self {
            rates: [(0.6 + 0.8 * triple()) * rate, (1.9 + 1.4 * triple()) * rate],
            phases: [triple() * TAU, triple() * TAU],
        }
    }

    fn at(&self, time: f64) -> DVec3 {
        let swing = |index: usize| (self.rates[index] * time + self.phases[index]).map(f64::sin);
        0.72 * swing(0) + 0.28 * swing(1)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;
    use crate::cli::InputArguments;
    use crate::scene::{Land, Opening};

    #[test]
    fn the_lakes_lights_move_smoothly_and_stay_above_the_ground() {
        let file = SceneFile::open(&InputArguments::default(), Opening::default()).unwrap();
        let terrain = Land::load(&file).unwrap().shaped().clone();
        let lights = Lights::new(&file, &Landscape::new(terrain.clone())).unwrap();
        assert!(lights.orbs.len() >= 64 && lights.fireflies.len() >= 1000);
        assert!(file.keys.waterfalls[0].particles.unwrap() >= 20_000);
        for time in (0..200).map(|step| f64::from(step) * 3.7) {
            let pairs = lights.at(time).into_iter().zip(lights.at(time + 0.02));
            for (light, later) in pairs.skip(lights.fixed.len()) {
                let ground = terrain.height_at(light.position.xz()).unwrap();
                assert!(light.position.y - f64::from(light.radius) >= ground);
                assert!((1e-9..1.0).contains(&light.position.distance(later.position)));
            }
        }
        assert_eq!(lights.at(5.0), lights.at(5.0));
    }
}
