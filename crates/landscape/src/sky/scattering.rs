//! The Earth's air: Rayleigh and Mie scattering and ozone, with multiple scattering after Hillaire
//! (2020). Lengths are in kilometres, and light is for a sun of unit irradiance.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

const GROUND_RADIUS: f32 = 6360.0;
const AIR_DEPTH: f32 = 80.0;
const RAYLEIGH: Vec3 = Vec3::new(5.8e-3, 13.6e-3, 33.1e-3);
const OZONE: Vec3 = Vec3::new(1.05e-3, 2.2e-3, 0.085e-3);
const MIE: f32 = 4.0e-3;
const MIE_ASYMMETRY: f32 = 0.76;
const GROUND_ALBEDO: f32 = 0.15;

pub(super) struct Air {
    turbidity: f32,
    /// The share of sunlight that arrives.
    direct: Table,
    /// The radiance that arrives from all round, after two or more scatterings.
    diffuse: Table,
}

/// Values by altitude and by the sine of the sun's elevation, denser where both are small.
#[derive(Default)]
struct Table {
    side: usize,
    values: Vec<Vec3>,
}

struct Medium {
    rayleigh: Vec3,
    mie: f32,
    extinction: Vec3,
}

/// One step along a ray.
struct RayStep {
    altitude: f32,
    up: Vec3,
    medium: Medium,
    /// Its length, less what is lost within it and before it.
    seen: Vec3,
}

impl Table {
    fn of(side: usize, value: impl Fn(f32, f32) -> Vec3) -> Self {
        let share = |index: usize| index as f32 / (side - 1) as f32;
        let value = |index: usize| {
            let sine = 2.0 * share(index % side) - 1.0;
            value(share(index / side).powi(2) * AIR_DEPTH, sine * sine.abs())
        };
        Self { side, values: (0..side * side).map(value).collect() }
    }

    fn at(&self, altitude: f32, sine: f32) -> Vec3 {
        let shares =
            Vec2::new(0.5 + 0.5 * sine.abs().sqrt().copysign(sine), (altitude / AIR_DEPTH).sqrt());
        let at = shares.clamp(Vec2::ZERO, Vec2::splat(0.9999)) * (self.side - 1) as f32;
        let (corner, within) =
            (at.y as usize * self.side + at.x as usize, at - at.as_uvec2().as_vec2());
        let row = |index: usize| self.values[index].lerp(self.values[index + 1], within.x);
        row(corner).lerp(row(corner + self.side), within.y)
    }
}

fn rising(sine: f32) -> Vec3 {
    Vec3::new((1.0 - sine * sine).max(0.0).sqrt(), sine, 0.0)
}

/// Kilometres to the ground, if the ray meets it.
fn to_ground(altitude: f32, direction: Vec3) -> Option<f32> {
    let along = (GROUND_RADIUS + altitude) * direction.y;
    let gap = along * along - altitude * (2.0 * GROUND_RADIUS + altitude);
    (along < 0.0 && gap >= 0.0).then(|| -along - gap.sqrt())
}

impl Air {
    /// A `turbidity` of 1 is a very clear day.
    pub fn new(turbidity: f32) -> Self {
        let mut air = Self { turbidity, direct: Table::default(), diffuse: Table::default() };
        air.direct = Table::of(48, |altitude, sine| match to_ground(altitude, rising(sine)) {
            Some(_) => Vec3::ZERO,
            None => air.march(altitude, rising(sine), 24, |_| {}),
        });
        air.diffuse =
            Table::of(20, |altitude, sine| air.scattered_all_round(altitude, rising(sine)));
        air
    }

    /// The share of sunlight that reaches `altitude`, with the sun's elevation given by its sine.
    pub fn transmittance(&self, altitude: f32, sine: f32) -> Vec3 {
        self.direct.at(altitude, sine)
    }

    /// The sky's radiance in `direction`, which does not point below the horizon.
    pub fn radiance(&self, altitude: f32, direction: Vec3, to_sun: Vec3) -> Vec3 {
        let (cosine, g) = (direction.dot(to_sun), MIE_ASYMMETRY);
        let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let mie_phase = (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
        let mut sum = Vec3::ZERO;
        self.march(altitude, direction, 20, |RayStep { altitude, up, medium, seen }| {
            let sine = up.dot(to_sun);
            let once = medium.rayleigh * rayleigh_phase + medium.mie * mie_phase;
            sum += seen
                * (once * self.direct.at(altitude, sine)
                    + (medium.rayleigh + medium.mie) * self.diffuse.at(altitude, sine));
        });
        sum
    }

    fn scattered_all_round(&self, altitude: f32, to_sun: Vec3) -> Vec3 {
        const RAYS: u8 = 14;
        let (mut second_order, mut returned) = (Vec3::ZERO, Vec3::ZERO);
        for ray in (0..RAYS).map(f32::from) {
            let flat = rising(1.0 - (2.0 * ray + 1.0) / f32::from(RAYS));
            let turn = Vec2::from_angle(ray * TAU * 0.382) * flat.x;
            let direction = Vec3::new(turn.x, flat.y, turn.y);
            let left =
                self.march(altitude, direction, 8, |RayStep { altitude, up, medium, seen }| {
                    let scattered = seen * (medium.rayleigh + medium.mie);
                    second_order +=
                        scattered * self.direct.at(altitude, up.dot(to_sun)) / (4.0 * PI);
                    returned += scattered;
                });
            if to_ground(altitude, direction).is_some() {
                second_order +=
                    left * self.direct.at(0.0, to_sun.y) * (to_sun.y.max(0.0) * GROUND_ALBEDO / PI);
            }
        }
        // Each further order is the same share of the last, so their sum is a geometric series.
        second_order / (f32::from(RAYS) - returned)
    }

    /// Visits steps that lengthen along a ray, and returns its transmittance.
    fn march(
        &self,
        altitude: f32,
        direction: Vec3,
        steps: u8,
        mut visit: impl FnMut(RayStep),
    ) -> Vec3 {
        let (radius, top) = (GROUND_RADIUS + altitude, GROUND_RADIUS + AIR_DEPTH);
        let along = radius * direction.y;
        let to_space = (along * along + (top - radius) * (top + radius)).max(0.0).sqrt() - along;
        let length = to_ground(altitude, direction).unwrap_or(to_space);
        let mut left = Vec3::ONE;
        for index in (0..steps).map(f32::from) {
            let [from, to] =
                [index, index + 1.0].map(|it| length * (it / f32::from(steps)).powi(2));
            let (up, radius) =
                (Vec3::Y * radius + direction * 0.5 * (from + to)).normalize_and_length();
            let altitude = (radius - GROUND_RADIUS).max(0.0);
            let medium = self.medium(altitude);
            let kept = (medium.extinction * (from - to)).exp();
            let seen = left * (1.0 - kept) / medium.extinction;
            visit(RayStep { altitude, up, medium, seen });
            left *= kept;
        }
        left
    }

    fn medium(&self, altitude: f32) -> Medium {
        let rayleigh = RAYLEIGH * (-altitude / 8.0).exp();
        let mie = MIE * self.turbidity * (-altitude / 1.2).exp();
        let ozone = OZONE * (1.0 - (altitude - 25.0).abs() / 15.0).max(0.0);
        Medium { rayleigh, mie, extinction: rayleigh + 1.11 * mie + ozone }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_from_overhead_loses_the_closed_form_of_each_layer() {
        let depth = RAYLEIGH * 8.0 + 1.11 * MIE * 2.0 * 1.2 + OZONE * 15.0;
        assert!(Air::new(2.0).transmittance(0.0, 1.0).abs_diff_eq((-depth).exp(), 0.005));
    }
}
