use std::borrow::Cow;

use glam::{Vec2, Vec3};

use super::scattering::Air;
use super::{Illumination, Sky, SkyImage, SkyLight, Sun, daylight, night};
use crate::Clouds;

/// Radians: as finely as a [`Dome`](tarnfall_terrain::Dome) is sampled.
const TURN_STEP: f32 = std::f32::consts::TAU / 64.0;

/// A [`Sky`] and its clouds, with all of its light worked out that does not depend on the sun or the time.
pub struct SkyModel {
    sky: Sky,
    clouds: Option<Clouds>,
    air: Option<Air>,
    /// What its cube gives, before any turn.
    cube_light: SkyLight,
}

impl SkyModel {
    /// Takes a few milliseconds.
    pub fn new(sky: &Sky, clouds: Option<&Clouds>) -> Self {
        let (mut air, mut cube_light) = (None, SkyLight::default());
        match sky {
            Sky::Color(color) => cube_light = SkyLight::of(|_| *color),
            Sky::Atmosphere(it) => air = Some(Air::new(it.turbidity.clamp(0.0, 100.0))),
            Sky::Night(it) => cube_light = SkyLight::of(|way| night::texel(it, way).truncate()),
            Sky::Image(sky) => {
                // A sun in the image is not ambient light; the scene's own stands for it.
                let radiance = |toward: Vec3| sky.image.radiance(toward).min(Vec3::splat(12.0));
                cube_light = SkyLight::of(|toward| radiance(toward) * sky.brightness);
            }
        }
        Self { sky: sky.clone(), clouds: clouds.copied(), air, cube_light }
    }

    /// Puts its light under other clouds.
    pub fn set_clouds(&mut self, clouds: Option<&Clouds>) {
        self.clouds = clouds.copied();
    }

    /// What it was made from.
    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    /// What lies behind any air. An atmosphere's is the night sky, or black unless it `is_dark`.
    pub fn cube(&self, is_dark: bool) -> Cow<'_, SkyImage> {
        Cow::Owned(match &self.sky {
            Sky::Color(color) => SkyImage::linear(1, |_| *color),
            Sky::Atmosphere(atmosphere) if is_dark => night::image(&atmosphere.night),
            Sky::Atmosphere(_) => SkyImage::linear(1, |_| Vec3::ZERO),
            Sky::Night(night) => night::image(night),
            Sky::Image(sky) => return Cow::Borrowed(&sky.image),
        })
    }

    /// The light at `time` seconds. That of an atmosphere takes a few milliseconds, and changes
    /// only with the sun.
    pub fn illuminate(&self, sun: &Sun, time: f64) -> Illumination {
        let mut light = Illumination::plain(sun, self.cube_light);
        match (&self.sky, &self.air) {
            (Sky::Atmosphere(atmosphere), Some(air)) => {
                light = daylight::illuminate(air, atmosphere, sun)
            }
            (Sky::Night(_), _) => {
                let is_lit = f32::from(sun.intensity > 0.0);
                light.sky.lean(0.6, sun.direction().as_vec3() * 0.35 * is_lit);
                (light.glow, light.darkness) = (0.5 * is_lit, 1.0);
                (light.steady_sky, light.mean_sky) = (light.sky, light.sky.on(Vec3::ZERO));
            }
            (Sky::Image(sky), _) => {
                let turn = sky.turn_at(time);
                let steps = (turn.to_angle() / TURN_STEP).round();
                light.sky.turn(turn);
                light.steady_sky.turn(Vec2::from_angle(steps * TURN_STEP));
            }
            _ => {}
        }
        match &self.clouds {
            Some(clouds) if clouds.cover > 0.0 => light.under(clouds),
            _ => light,
        }
    }
}
