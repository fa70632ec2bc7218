//! What every pass of every view shares: the sky, the sun and the air.

use std::f32::consts::PI;

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Bindings, Encoder, Image, Sampler};
use tarnfall_landscape::bake::{Illumination, Pattern};
use tarnfall_terrain::Surface;

use crate::ground_plan;
use crate::shader::shared::{SKY_EDGE_HAZE, SKY_PLAN, SKY_WET, TIME_PERIOD};
use crate::shader::{binding, shader_struct};
use crate::skybox::Skybox;
use crate::textures::upload_pattern;
use crate::view::NO_WATER;
use crate::weather::{FrameWeather, WeatherUniform};
use crate::{Error, Frame, Landscape, Water};

shader_struct! {
    pub(crate) struct FrameUniform as Frame {
        sun_direction: Vec3,
        time: f32,
        sun_light: Vec3,
        water_height: f32,
        haze_color: Vec3,
        haze_density: f32,
        mist_color: Vec3,
        mist_density: f32,
        water_color: Vec3,
        mist_height: f32,
        water_absorption: Vec3,
        haze_height: f32,
        haze_floor: f32,
        haze_glow: f32,
        edge_fade: f32,
        origin_altitude: f32,
        origin_sample: IVec2,
        origin_fraction: Vec2,
        cell_size: Vec2,
        cells: Vec2,
        ground_heights: Vec2,
        unused: Vec2,
        haze_slope: Vec3,
        floor_height: f32,
        haze_peak: Vec3,
        plinth_depth: f32,
        plinth_color: Vec3,
        block_height: f32,
        sun_heading: Vec2,
        haze_shade: f32,
        root_level: f32,
        ambient: [[f32; 4]; 3],
        to_terrain: [[f32; 4]; 3],
        mean_sky: [f32; 4],
    }
}

pub(crate) struct Environment {
    pub skybox: Skybox,
    noise: Image,
    rock: Image,
}

/// What one frame's views are drawn with.
pub(crate) struct Shared {
    pub bindings: Bindings,
    /// The value of `SKY_PARTS`.
    pub sky_parts: u32,
    pub uniform: FrameUniform,
}

/// The share of the light on level ground that mist sends on.
const MIST_ALBEDO: f32 = 0.8;

/// The radiance of the horizon under a closed layer of cloud, over the mean of that layer's.
const GREY_HORIZON: f32 = 0.58;

impl FrameUniform {
    /// With the haze that an eye sees under the closed layer of `weather`, as far as it is under one.
    fn greyed(self, weather: &WeatherUniform) -> Self {
        let (grey, greyness) = (GREY_HORIZON * weather.overcast, weather.greyness);
        let mean_sky = Vec3::from_slice(&self.mean_sky).lerp(grey / 1.2, greyness);
        Self {
            haze_color: self.haze_color.lerp(grey, greyness),
            haze_slope: self.haze_slope * (1.0 - greyness),
            haze_peak: self.haze_peak * (1.0 - greyness),
            haze_glow: self.haze_glow * (1.0 - greyness),
            mean_sky: mean_sky.extend(0.0).into(),
            ..self
        }
    }

    /// The same frame over `water`. `origin` is the point that positions are measured from.
    pub fn over(self, water: &Water, origin: DVec3) -> Self {
        Self {
            water_height: (water.level - origin.y) as f32,
            water_color: water.color * self.mist_color / MIST_ALBEDO,
            water_absorption: water.absorption,
            mist_density: water.mist,
            mist_height: water.mist_height.max(1e-3),
            ..self
        }
    }
}

/// The point that positions on the GPU are measured from: the eye, with its height rounded to the
/// `f32` that shaders subtract from the tiles' heights.
pub(crate) fn origin_for(frame: &Frame) -> DVec3 {
    frame.camera.eye.with_y(f64::from(frame.camera.eye.y as f32))
}

impl Environment {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        Ok(Self {
            skybox: Skybox::new(encoder, landscape)?,
            noise: upload_pattern(encoder, Pattern::noise())?,
            rock: upload_pattern(encoder, Pattern::rock())?,
        })
    }

    pub fn bind(
        &self,
        encoder: &mut Encoder<'_>,
        landscape: &Landscape,
        water: Option<&Water>,
        frame: &Frame,
        (light, weather): (&Illumination, &FrameWeather),
    ) -> Result<Shared, Error> {
        let uniform = Self::uniform(landscape, water, frame, light).greyed(&weather.uniform);
        let bindings = (self.skybox.bind(encoder, light, frame.time)?)
            .slice(binding::WEATHER, encoder.upload(&[weather.uniform])?)
            .slice(binding::FRAME, encoder.upload(&[uniform])?)
            .image(binding::NOISE_TEXTURE, &self.noise, Sampler::REPEATING)
            .image(binding::ROCK_TEXTURE, &self.rock, Sampler::REPEATING);
        let fades = landscape.haze.edge_fade > 0.0 && landscape.plinth.is_none();
        Ok(Shared {
            bindings,
            uniform,
            sky_parts: self.skybox.parts(light)
                | weather.parts
                | (SKY_WET * u32::from(water.is_some()))
                | (SKY_PLAN * u32::from(ground_plan::matters(landscape)))
                | (SKY_EDGE_HAZE * u32::from(fades)),
        })
    }

    fn uniform(
        landscape: &Landscape,
        water: Option<&Water>,
        frame: &Frame,
        light: &Illumination,
    ) -> FrameUniform {
        let (Landscape { terrain, haze, plinth, .. }, sun) = (landscape, light.sun);
        let (origin, grid, bounds) = (origin_for(frame), terrain.grid(), terrain.bounds());
        let on_terrain = landscape.alignment.to_terrain(origin);
        let sample = grid.sample_at(on_terrain.xz());
        let whole_sample = sample.floor().map(|at| at.clamp(-1e9, 1e9));
        let plinth_depth = plinth.map_or(0.0, |it| it.depth.max(1e-6));

        let ambient = light.sky.ambient.map(|channel| channel * landscape.ambient);
        let (overhead, sun_light) = (light.sky.on(Vec3::Y) * landscape.ambient, light.direct);
        let on_level_ground =
            overhead + sun_light * light.unclouded * (sun.direction().y.max(0.0) as f32 / PI);
        let dry = Water::new(f64::from(NO_WATER));
        let water = water.unwrap_or(&dry);
        FrameUniform {
            sun_direction: sun.direction().as_vec3(),
            time: frame.time.rem_euclid(TIME_PERIOD) as f32,
            sun_light,
            haze_color: light.sky.horizon,
            haze_density: haze.density as f32,
            mist_color: MIST_ALBEDO * on_level_ground,
            haze_height: haze.height.max(1e-3) as f32,
            haze_floor: (landscape.haze_floor.unwrap_or(bounds.min.y) - origin.y) as f32,
            haze_glow: light.glow,
            edge_fade: haze.edge_fade,
            origin_altitude: on_terrain.y as f32,
            origin_sample: whole_sample.as_ivec2(),
            origin_fraction: (sample - whole_sample).as_vec2(),
            cell_size: grid.cell_size().as_vec2(),
            cells: grid.cells().as_vec2(),
            haze_slope: light.haze_slope,
            floor_height: (bounds.min.y - plinth_depth - origin.y) as f32,
            haze_peak: light.haze_peak,
            plinth_depth: plinth_depth as f32,
            plinth_color: plinth.map_or(Vec3::ZERO, |it| it.color),
            block_height: f32::from(plinth.is_some())
                * (plinth_depth + 0.25 * (bounds.max.y - bounds.min.y)) as f32,
            sun_heading: light.heading,
            haze_shade: light.haze_shade,
            root_level: terrain.root_tile().level as f32,
            to_terrain: [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| {
                landscape.alignment.to_terrain(axis.as_dvec3()).as_vec3().extend(0.0).into()
            }),
            mean_sky: (light.mean_sky * landscape.ambient).extend(0.0).into(),
            ground_heights: (DVec2::new(bounds.min.y, bounds.max.y) - on_terrain.y).as_vec2(),
            unused: Vec2::ZERO,
            ambient: ambient.map(|channel| channel.to_array()),
            ..bytemuck::Zeroable::zeroed()
        }
        .over(water, origin)
    }
}
