//! The sky as a cube map, and the light that it gives.

mod cube;
mod day;
mod night;

use glam::{Vec3, Vec4};
use half::f16;
use rayon::prelude::*;
use tarnfall_gpu::{Encoder, Extent, Format, Image, ImageDesc, ImageShape};

pub(crate) use cube::FACES;

use crate::shader::shader_struct;
use crate::{CubeFaces, Error, Sky, Sun};

shader_struct! {
    pub(crate) struct SkyUniform as Sky {
        disc_radiance: Vec3,
        disc_radius: f32,
        stars: f32,
        twinkle: f32,
        moon_phase: f32,
        seed: u32,
    }
}

pub(crate) struct Skybox {
    pub cube: Image,
    pub uniform: SkyUniform,
    pub light: SkyLight,
    /// How much brighter the air is towards the sun.
    pub glow: f32,
}

/// What the rest of the scene needs to know of the sky.
pub(crate) struct SkyLight {
    /// First-order spherical harmonics: for each channel, dot with (normal, 1).
    pub ambient: [Vec4; 3],
    pub horizon: Vec3,
}

impl Skybox {
    pub fn new(encoder: &mut Encoder<'_>, sky: &Sky, sun: &Sun) -> Result<Self, Error> {
        let mut skybox = match sky {
            Sky::Color(color) => Self::generate(encoder, 1, |_| color.extend(0.0))?,
            Sky::Day => {
                Self::generate(encoder, day::SIDE, |toward| day::radiance(toward).extend(0.0))?
            }
            Sky::Night(night) => {
                Self::generate(encoder, night::side(night), |toward| night::texel(night, toward))?
            }
            Sky::Faces(faces) => Self::from_images(encoder, faces)?,
        };
        let (uniform, shine) = (&mut skybox.uniform, sun.color * sun.intensity);
        let is_lit = f32::from(sun.intensity > 0.0);
        match sky {
            Sky::Day => {
                skybox.light.shape(0.8, sun, 0.2 * is_lit);
                uniform.disc_radiance = shine * 8.0;
                uniform.disc_radius = 0.4_f32.to_radians() * is_lit;
                uniform.moon_phase = -1.0;
                skybox.glow = 0.7 * is_lit;
            }
            Sky::Night(night) => {
                skybox.light.shape(0.6, sun, 0.35 * is_lit);
                // The eye sees the moon as white, however blue its light seems on the ground.
                uniform.disc_radiance = shine.lerp(Vec3::splat(shine.max_element()), 0.55) * 2.2;
                uniform.disc_radius = (night.moon_size / 2.0).to_radians() * is_lit;
                uniform.moon_phase = night.moon_phase.abs().to_radians();
                (uniform.stars, uniform.twinkle) = (night.stars, night.twinkle);
                uniform.seed = night.seed.wrapping_mul(0x9E37_79B9);
                skybox.glow = 0.5 * is_lit;
            }
            Sky::Color(_) | Sky::Faces(_) => {}
        }
        Ok(skybox)
    }

    fn generate(
        encoder: &mut Encoder<'_>,
        side: u32,
        texel: impl Fn(Vec3) -> Vec4 + Sync,
    ) -> Result<Self, Error> {
        let cube = empty_cube(encoder, Format::Rgba16Float, side)?;
        for (layer, face) in (0..).zip(FACES) {
            let texels: Vec<[f16; 4]> = (0..side * side)
                .into_par_iter()
                .map(|index| texel(face.direction(index, side).normalize()))
                .map(|texel| texel.min(Vec4::splat(6e4)).to_array().map(f16::from_f32))
                .collect();
            encoder.write_image(&cube.layer(layer), 0, &texels)?;
        }
        Ok(Self::plain(cube, SkyLight::of(|direction| texel(direction).truncate())))
    }

    fn from_images(encoder: &mut Encoder<'_>, images: &CubeFaces) -> Result<Self, Error> {
        let cube = empty_cube(encoder, Format::Rgba8Srgb, images.side)?;
        for (layer, texels) in (0..).zip(&images.faces) {
            encoder.write_image(&cube.layer(layer), 0, texels)?;
        }
        Ok(Self::plain(cube, SkyLight::of(|direction| cube::sample(images, direction))))
    }

    fn plain(cube: Image, light: SkyLight) -> Self {
        Self { cube, uniform: bytemuck::Zeroable::zeroed(), light, glow: 0.0 }
    }
}

fn empty_cube(encoder: &Encoder<'_>, format: Format, side: u32) -> Result<Image, Error> {
    let desc = ImageDesc::texture(format, Extent::new(side, side)).shaped(ImageShape::Cube);
    Ok(Image::new(encoder.device(), desc)?)
}

impl SkyLight {
    /// A generated skybox is bright below the horizon, where there is really dark ground, and
    /// lacks the glow round the sun. This leans its light upwards and sunwards by given shares.
    fn shape(&mut self, upward: f32, sun: &Sun, sunward: f32) {
        let lean = Vec3::Y * upward + sun.direction().as_vec3() * sunward;
        for channel in &mut self.ambient {
            *channel = (lean.extend(1.0) * channel.w) / (1.0 + upward);
        }
    }

    fn of(radiance: impl Fn(Vec3) -> Vec3) -> Self {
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
        }
    }
}
