//! What clouds do to the light of any sky.

use std::f32::consts::PI;

use glam::Vec3;

use super::daylight::ADAPTATION;
use super::{Illumination, SkyLight};
use crate::Clouds;

/// The colour of light that has diffused through cloud, which takes a little red.
const GREY: Vec3 = Vec3::new(0.94, 1.0, 1.1);
/// The share of its light that land gives back.
const GROUND_ALBEDO: Vec3 = Vec3::new(0.2, 0.2, 0.15);

impl Illumination {
    /// The same under `clouds`. [`Illumination::direct`] stays that above them, and each casts its own shadow.
    pub(super) fn under(mut self, clouds: &Clouds) -> Self {
        let to_sun = self.sun.direction().as_vec3();
        let from_above = self.direct * to_sun.y.max(0.0) / PI + self.sky.on(Vec3::Y);
        let level = from_above.element_sum() / 3.0;
        // The exposure follows the light here too, so a closed layer seems less dark than it is.
        let passed = clouds.transmittance().powf(0.75 * (1.0 - ADAPTATION));
        // At night it follows no further, and the eye sees all as blue.
        let night = self.darkness.min(1.0);
        let grey = from_above.lerp(GREY * level, 0.8 - 0.65 * night);
        self.overcast = grey * passed * (1.0 - 0.45 * night);

        // Single clouds whiten the light from the sky, and send most of it on the way that it was going.
        let glare = self.direct * (0.03 + 0.1 * to_sun.y.max(0.0)) * clouds.cover * self.shade_lift;
        let whitening = SkyLight::of(|toward| {
            glare * (0.5 * (1.0 + toward.dot(to_sun)).powi(3) * f32::from(toward.y > 0.0))
        });
        // The CIE's overcast sky is three times as bright overhead as at the horizon.
        let grey = SkyLight::of(|toward| match toward.y > 0.0 {
            true => self.overcast * (9.0 / 7.0) * (1.0 + 2.0 * toward.y) / 3.0,
            false => self.overcast * GROUND_ALBEDO,
        });
        let closure = clouds.closure() * clouds.shadows;
        for sky in [&mut self.sky, &mut self.steady_sky] {
            *sky = sky.plus(1.0, &whitening, 1.0).plus(1.0 - closure, &grey, closure);
        }
        self.mean_sky += whitening.on(Vec3::ZERO) / self.shade_lift.powf(0.7);
        self.unclouded = (1.0 - closure).max(1e-4);
        self
    }
}
