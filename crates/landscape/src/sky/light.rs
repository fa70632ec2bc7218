//! What the rest of the scene needs to know of the sky.

use glam::{UVec2, Vec2, Vec3, Vec4};
use half::f16;
use tarnfall_terrain::Dome;

use super::FACES;
use crate::Sun;

/// The light of a sky at one moment.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Illumination {
    /// Whichever of the sun and the moon casts the shadows.
    pub sun: Sun,
    /// Its irradiance at the ground.
    pub direct: Vec3,
    /// The rest of the sky's light.
    pub sky: SkyLight,
    /// The same, but a drifting sky turns in steps, so that maps baked from it last a while.
    pub(crate) steady_sky: SkyLight,
    /// What lights the haze and the clouds from all round.
    pub mean_sky: Vec3,
    /// What the haze gains with the cosine of the bearing from the sun.
    pub haze_slope: Vec3,
    /// What it gains close to the sun's bearing.
    pub haze_peak: Vec3,
    /// How far thin haze takes the colour of the whole sky, not of the horizon.
    pub haze_shade: f32,
    /// The unit vector in XZ towards the sun.
    pub heading: Vec2,
    /// How much brighter the air is towards the moon.
    pub glow: f32,
    /// Multiplies the night sky; 0 by day.
    pub darkness: f32,
    /// Irradiance at the height of the clouds.
    pub cloud_light: Vec3,
    /// The radiance under a closed layer of cloud.
    pub overcast: Vec3,
    /// The share of `direct` that reaches the land as a whole, and bounces between its slopes.
    pub unclouded: f32,
    /// By which the sky's light is multiplied under a low sun.
    pub(super) shade_lift: Vec3,
    /// An atmosphere's radiance in [`Illumination::VIEW`] texels; empty for other skies.
    pub view: Vec<[f16; 4]>,
}

impl Illumination {
    /// The sky by angle from the sun and elevation, each spaced more finely towards 0.
    pub const VIEW: UVec2 = UVec2::new(32, 48);

    pub(super) fn plain(sun: &Sun, sky: SkyLight) -> Self {
        let (haze_slope, haze_peak, heading, glow, darkness) = Default::default();
        let direct = sun.color * sun.intensity;
        Self {
            sun: *sun,
            direct,
            sky,
            steady_sky: sky,
            mean_sky: sky.on(Vec3::ZERO),
            haze_slope,
            haze_peak,
            heading,
            glow,
            darkness,
            cloud_light: direct,
            overcast: Vec3::ZERO,
            unclouded: 1.0,
            shade_lift: Vec3::ONE,
            haze_shade: 0.0,
            view: Vec::new(),
        }
    }
}

/// The light of a sky without its sun.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct SkyLight {
    /// First-order spherical harmonics: for each channel, dot with (normal, 1).
    pub ambient: [Vec4; 3],
    /// The mean radiance along the horizon.
    pub horizon: Vec3,
    pub(crate) dome: Dome,
}

impl SkyLight {
    pub(super) fn of(radiance: impl Fn(Vec3) -> Vec3) -> Self {
        const SIDE: u32 = 32;
        const COMPASS_POINTS: u16 = 256;
        let (mut ambient, mut total) = ([Vec4::ZERO; 3], 0.0);
        for face in FACES {
            for ray in (0..SIDE * SIDE).map(|index| face.direction(index, SIDE)) {
                let solid_angle = ray.length_recip().powi(3);
                let light = radiance(ray.normalize()) * solid_angle;
                // A cosine lobe keeps two thirds of the linear band, whose own weight is three.
                let basis = (2.0 * ray.normalize()).extend(1.0);
                (0..3).for_each(|channel| ambient[channel] += basis * light[channel]);
                total += solid_angle;
            }
        }
        let horizon = (0..COMPASS_POINTS)
            .map(|point| f32::from(point) * std::f32::consts::TAU / f32::from(COMPASS_POINTS))
            .map(|angle| radiance(Vec3::new(angle.cos(), 0.0, angle.sin())));
        Self {
            ambient: ambient.map(|channel| channel / total),
            horizon: horizon.sum::<Vec3>() / f32::from(COMPASS_POINTS),
            dome: Dome::of(radiance),
        }
    }

    /// The mean radiance that a surface with this normal sees.
    pub fn on(&self, normal: Vec3) -> Vec3 {
        self.ambient.map(|channel| channel.dot(normal.extend(1.0))).into()
    }

    /// A `share` of its own light, and an `other_share` of the `other`'s. It keeps its horizon.
    pub(super) fn plus(&self, share: f32, other: &Self, other_share: f32) -> Self {
        let radiance = |toward: Vec3| {
            self.dome.radiance(toward) * share + other.dome.radiance(toward) * other_share
        };
        let channel =
            |index: usize| self.ambient[index] * share + other.ambient[index] * other_share;
        Self { ambient: [0, 1, 2].map(channel), horizon: self.horizon, dome: Dome::of(radiance) }
    }

    /// The night's cube is bright below the horizon, where there is really dark ground, and lacks
    /// the glow round the moon. This leans its light upwards by a share, and along `aside`.
    pub(super) fn lean(&mut self, upward: f32, aside: Vec3) {
        for channel in &mut self.ambient {
            *channel = (Vec3::Y * upward + aside).extend(1.0) * channel.w / (1.0 + upward);
        }
        // The radiance that has these harmonics.
        self.dome = Dome::of(|toward| self.on(1.5 * toward).max(Vec3::ZERO));
    }

    /// Turns it clockwise, by an angle's cosine and sine.
    pub(super) fn turn(&mut self, turn: Vec2) {
        for channel in &mut self.ambient {
            [channel.x, channel.z] = turn.rotate(Vec2::new(channel.x, channel.z)).into();
        }
        let (unturned, back) = (self.dome, Vec2::new(turn.x, -turn.y));
        self.dome = Dome::of(|toward| {
            let flat = back.rotate(Vec2::new(toward.x, toward.z));
            unturned.radiance(Vec3::new(flat.x, toward.y, flat.y))
        });
    }
}
