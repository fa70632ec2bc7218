//! The night's gradient and the Milky Way. Stars and the moon are drawn per pixel instead.

use glam::{Vec3, Vec4};
use half::f16;

use super::image::resample;
use super::{Night, SkyImage, SkyTexels};
use crate::texture::HALF_MAX;

const ZENITH: Vec3 = Vec3::new(0.003, 0.0058, 0.018);
const HORIZON: Vec3 = Vec3::new(0.022, 0.05, 0.115);
/// The galaxy's plane and bright centre, placed so that it arches out of the north-east.
const GALACTIC_POLE: Vec3 = Vec3::new(-0.7800, 0.6240, -0.0468);
const GALACTIC_CENTRE: Vec3 = Vec3::new(0.34, 0.36, -0.869);
/// Radians from the plane beyond which the band is too faint to compute.
const BAND_LIMIT: f32 = 0.42;

pub(super) fn image(night: &Night) -> SkyImage {
    let halves = |toward: Vec3| {
        texel(night, toward).min(Vec4::splat(HALF_MAX)).to_array().map(f16::from_f32)
    };
    let side = if night.milky_way > 0.0 { 384 } else { 64 };
    SkyImage { side, texels: SkyTexels::Linear(resample(side, halves)) }
}

pub(super) fn gradient(direction: Vec3) -> Vec3 {
    let height = direction.y.max(0.0);
    ZENITH.lerp(HORIZON, (-4.2 * height * height / (height + 0.03)).exp())
}

/// Radiance, and in W how thickly faint stars crowd.
pub(super) fn texel(night: &Night, direction: Vec3) -> Vec4 {
    let height = direction.y.max(0.0);
    let gradient = gradient(direction);
    let latitude = direction.dot(GALACTIC_POLE);
    if latitude.abs() >= BAND_LIMIT || height == 0.0 || night.milky_way <= 0.0 {
        return gradient.extend(0.0);
    }
    // Clouds are drawn out along the plane.
    let at = direction + GALACTIC_POLE * latitude * 0.7;
    let clouds = fractal(at * 7.0, night.seed, 6);
    let dust = fractal(at * 9.0 + clouds * 0.6, night.seed ^ 0x55, 6);
    let core = (5.0 * (direction.dot(GALACTIC_CENTRE) - 1.0)).exp();

    let bell = |offset: f32, width: f32| (-(offset / width).powi(2)).exp();
    let band = bell(latitude, 0.085 + 0.05 * core) + 0.3 * bell(latitude, 0.24);
    let band = band * (1.0 - (latitude / BAND_LIMIT).powi(2)) * (1.0 + 0.7 * clouds).max(0.1);
    let rift = bell(latitude - 0.015 + 0.07 * clouds, 0.05);
    let clear = (-2.6 * (0.8 * dust + 0.62 * rift - 0.2).max(0.0)).exp();
    let tint = Vec3::new(0.55, 0.68, 1.0).lerp(Vec3::new(1.0, 0.86, 0.88), (core * band).min(1.0));
    let shine = band * clear * (0.55 + 0.8 * core) * (height * 6.0).min(1.0) * night.milky_way;
    (gradient + tint * shine * 0.024).extend((1.3 * shine).min(1.0))
}

/// Value noise of about ±1.
fn fractal(mut at: Vec3, seed: u32, octaves: u32) -> f32 {
    let (mut sum, mut weight) = (0.0, 0.55);
    for octave in 0..octaves {
        sum += weight * value(at, seed.wrapping_add(octave));
        at = Vec3::new(0.8 * at.y + 0.6 * at.z, 0.8 * at.z - 0.6 * at.y, at.x) * 2.03;
        weight *= 0.66;
    }
    sum
}

fn value(at: Vec3, seed: u32) -> f32 {
    const PRIMES: [u32; 3] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D];
    // The offset keeps coordinates positive, where truncation is the floor.
    let at = at + 2048.0;
    let cell = at.as_uvec3();
    let within = at - cell.as_vec3();
    let ease = within.smoothstep(Vec3::ZERO, Vec3::ONE);
    let base =
        cell.wrapping_mul(PRIMES.into()).to_array().into_iter().fold(seed, u32::wrapping_add);
    let corner = |hash: u32| (hash ^ (hash >> 15)).wrapping_mul(0x2C1B_3C6D) as i32 as f32;
    let blend = |axis: usize, from: u32, next: &dyn Fn(u32) -> f32| {
        let (near, far) = (next(from), next(from.wrapping_add(PRIMES[axis])));
        near + (far - near) * ease[axis]
    };
    blend(2, base, &|z| blend(1, z, &|y| blend(0, y, &corner))) / i32::MAX as f32
}
