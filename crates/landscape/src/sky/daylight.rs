//! The light of an [`Atmosphere`] for one place of the sun, from noon to night.

use std::f32::consts::PI;

use glam::{FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles};
use half::f16;

use super::scattering::Air;
use super::{Illumination, SkyLight, night};
use crate::texture::HALF_MAX;
use crate::{Atmosphere, Sun};

const VIEW: UVec2 = Illumination::VIEW;
/// Kilometres at which the eye and the clouds are taken to be.
const EYE: f32 = 0.3;
const CLOUDS: f32 = 2.6;
/// A photograph shows the sky brighter than this model's bare gases make it.
const SKY_GAIN: f32 = 1.5;
/// The light under which the exposure is 1, for a sun of unit irradiance.
const FULL_DAY: f32 = 0.55;
/// How completely the exposure follows the light, and how far.
pub(super) const ADAPTATION: f32 = 0.62;
const MOST_ADAPTED: f32 = 260.0;
/// The night sky's colours are for an exposure of about 2.
const NIGHT_GAIN: f32 = 1.7;

/// It is scaled as a camera would expose them.
pub(super) fn illuminate(air: &Air, atmosphere: &Atmosphere, sun: &Sun) -> Illumination {
    let (to_sun, elevation) = (sun.direction().as_vec3(), sun.elevation as f32);
    let sun_in_view = Vec3::new(to_sun.xz().length(), to_sun.y, 0.0);
    // By day the last degrees are a murky band, which would tint all the haze.
    let lift = 0.022 + 0.045 * elevation.smoothstep(2.0, 12.0);
    let texel = |index: u32| {
        let across = (index % VIEW.x) as f32 / (VIEW.x - 1) as f32;
        let height = ((index / VIEW.x) as f32 / (VIEW.y - 1) as f32).powi(2);
        let cosine = 1.0 - 2.0 * across * across;
        let flat =
            Vec2::new(cosine, (1.0 - cosine * cosine).sqrt()) * (1.0 - height * height).sqrt();
        let direction = Vec3::new(flat.x, height.hypot(lift), flat.y).normalize();
        air.radiance(EYE, direction, sun_in_view) * SKY_GAIN
    };
    let view: Vec<Vec3> = (0..VIEW.x * VIEW.y).map(texel).collect();
    let heading = to_sun.xz().normalize_or(Vec2::X);
    let look_up = |cosine: f32, height: f32| {
        let at = Vec2::new((0.5 - 0.5 * cosine).max(0.0), height.max(0.0)).map(f32::sqrt);
        let at = (at * Vec2::new((VIEW.x - 1) as f32, (VIEW.y - 1) as f32)).round();
        view[at.y as usize * VIEW.x as usize + at.x as usize]
    };
    let sky = |toward: Vec3| look_up(toward.xz().normalize_or_zero().dot(heading), toward.y);

    let sunlight = |altitude: f32| air.transmittance(altitude, to_sun.y + 0.004);
    let direct = sunlight(EYE) * elevation.smoothstep(-1.5, 0.5);
    let overhead = SkyLight::of(|toward| sky(toward) * f32::from(toward.y > 0.0)).on(Vec3::Y);
    // The glow round a low sun counts too, or its colours would burn out.
    let glow = look_up(1.0, 0.0) * 1.2 * elevation.smoothstep(14.0, 2.0);
    let brightness =
        (direct * (0.1 + 0.92 * to_sun.y.max(0.0)) + overhead * PI + glow).element_sum() / 3.0;
    let exposure = (FULL_DAY / brightness.max(1e-9)).powf(ADAPTATION).min(MOST_ADAPTED);
    let shine = sun.color * sun.intensity * exposure;

    let darkness = elevation.smoothstep(-3.0, -10.0) * NIGHT_GAIN;
    let moon = Sun { shadows: sun.shadows, size: sun.size, ..atmosphere.moon };
    let moonlight = moon.color * moon.intensity * darkness;
    let ground = (direct * to_sun.y.max(0.0) / PI + overhead) * Vec3::new(0.2, 0.2, 0.13);
    // Under a low sun the eye adapts to the shade, as a graduated filter does for a camera.
    let adapted = elevation.smoothstep(20.0, 4.0) * elevation.smoothstep(-9.0, -2.0);
    let lifted = Vec3::ONE.lerp(Vec3::new(2.15, 2.35, 2.45), adapted);
    let mut light = SkyLight::of(|toward| {
        let day = if toward.y > 0.0 { sky(toward) } else { ground };
        day * shine * lifted + night::gradient(toward) * darkness * (1.6 + 1.4 * toward.y)
    });
    // The horizon's colour away from the sun, across it and towards it fixes the haze's three terms.
    let [away, across, towards] = [-1.0, 0.0, 1.0].map(|cosine| look_up(cosine, 0.0) * shine);
    let lobe = |cosine: f32| 0.15 / (1.15 - cosine);
    let peak = (towards + away - 2.0 * across) / (lobe(1.0) + lobe(-1.0) - 2.0 * lobe(0.0));
    light.horizon = across - peak * lobe(0.0) + night::gradient(Vec3::X) * darkness;

    let is_day = elevation > -3.0;
    let half = |radiance: &Vec3| {
        (radiance * shine).extend(0.0).to_array().map(|it| f16::from_f32(it.min(HALF_MAX)))
    };
    Illumination {
        view: view.iter().map(half).collect(),
        sun: if is_day { *sun } else { moon },
        direct: if is_day { direct * shine } else { moonlight },
        mean_sky: light.on(Vec3::ZERO) / lifted.powf(0.7),
        sky: light,
        steady_sky: light,
        haze_slope: across - away - peak * (lobe(0.0) - lobe(-1.0)),
        haze_peak: peak,
        heading,
        glow: 0.5 * darkness / NIGHT_GAIN,
        haze_shade: (0.3 + 0.45 * elevation.smoothstep(10.0, 1.0)) * (1.0 - darkness / NIGHT_GAIN),
        darkness,
        shade_lift: lifted,
        overcast: Vec3::ZERO,
        unclouded: 1.0,
        cloud_light: sunlight(CLOUDS) * SKY_GAIN * shine * elevation.smoothstep(-3.0, -1.0)
            + 0.6 * moonlight,
    }
}
