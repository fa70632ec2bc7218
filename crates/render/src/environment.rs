//! What every pass of every view shares: the sky, the sun, the air and the lights.

use std::f32::consts::PI;

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use tarnfall_gpu::{Bindings, Encoder, Extent, Format, Image, ImageDesc, Sampler};
use tarnfall_terrain::{LightMap, Surface};

use crate::clusters::{Clusters, LightTables};
use crate::shader::shader_struct;
use crate::skybox::Skybox;
use crate::textures::Textures;
use crate::{Error, Frame, Landscape, Water};

/// The height given to shaders for a water level or clip plane that is absent.
pub(crate) const NO_WATER: f32 = -1e20;
/// Shader time wraps at this many seconds, so that it keeps its precision.
pub(crate) const TIME_PERIOD: f64 = 4096.0;

shader_struct! {
    struct FrameUniform as Frame {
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
        light_map_scale: Vec2,
        light_map_offset: Vec2,
        ambient: [[f32; 4]; 3],
    }
}

pub(crate) struct Environment {
    skybox: Skybox,
    textures: Textures,
    light_map: Image,
    light_map_stride: u32,
    light_tables: LightTables,
}

/// The point that positions on the GPU are measured from: the eye, with its height rounded to the
/// `f32` that shaders subtract from the tiles' heights.
pub(crate) fn origin_for(frame: &Frame) -> DVec3 {
    frame.camera.eye.with_y(f64::from(frame.camera.eye.y as f32))
}

impl Environment {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let sun = &landscape.sun;
        let to_sun = if sun.shadows { sun.direction() } else { DVec3::Y };
        let map = LightMap::new(&*landscape.terrain, to_sun);
        let extent = Extent::new(map.size().x, map.size().y);
        let light_map = Image::new(encoder.device(), ImageDesc::texture(Format::Rg8, extent))?;
        let texels: Vec<[u8; 2]> = map.texels().iter().map(|it| [it.sun, it.sky]).collect();
        encoder.write_image(&light_map.layer(0), 0, &texels)?;
        Ok(Self {
            skybox: Skybox::new(encoder, &landscape.sky, sun)?,
            textures: Textures::new(encoder)?,
            light_map,
            light_map_stride: map.stride(),
            light_tables: LightTables::default(),
        })
    }

    pub fn skybox(&self) -> &Image {
        &self.skybox.cube
    }

    pub fn bind(
        &mut self,
        encoder: &mut Encoder<'_>,
        landscape: &Landscape,
        water: Option<&Water>,
        frame: &Frame,
    ) -> Result<Bindings, Error> {
        let bindings = Bindings::default()
            .slice("Frame", encoder.upload(&[self.uniform(landscape, water, frame)])?)
            .slice("Sky", encoder.upload(&[self.skybox.uniform])?)
            .image("skybox", &self.skybox.cube, Sampler::Bilinear)
            .image("noise_texture", &self.textures.noise, Sampler::Repeating)
            .image("rock_texture", &self.textures.rock, Sampler::Repeating)
            .image("light_map", &self.light_map, Sampler::Bilinear);
        Clusters::new(&frame.lights, origin_for(frame))?.bind(
            encoder,
            &mut self.light_tables,
            bindings,
        )
    }

    fn uniform(&self, landscape: &Landscape, water: Option<&Water>, frame: &Frame) -> FrameUniform {
        let Landscape { terrain, sun, haze, .. } = landscape;
        let (origin, grid) = (origin_for(frame), terrain.grid());
        let sample = grid.sample_at(origin.xz());
        let whole_sample = sample.floor().map(|at| at.clamp(-1e9, 1e9));
        let texels = crate::view::size_of_extent(self.light_map.desc().extent).as_vec2();

        let ambient = self.skybox.light.ambient.map(|channel| channel * landscape.ambient);
        let overhead =
            Vec3::from(ambient.map(|channel| channel.dot(Vec4::new(0.0, 1.0, 0.0, 1.0))));
        let sun_light = sun.color * sun.intensity;
        let on_level_ground = overhead + sun_light * (sun.direction().y.max(0.0) as f32 / PI);
        let dry = Water { mist: 0.0, ..Water::new(f64::from(NO_WATER)) };
        let water = water.unwrap_or(&dry);
        FrameUniform {
            sun_direction: sun.direction().as_vec3(),
            time: frame.time.rem_euclid(TIME_PERIOD) as f32,
            sun_light,
            water_height: (water.level - origin.y) as f32,
            haze_color: self.skybox.light.horizon,
            haze_density: haze.density as f32,
            mist_color: 0.8 * on_level_ground,
            mist_density: water.mist,
            water_color: water.color * on_level_ground,
            mist_height: water.mist_height.max(1e-3),
            water_absorption: water.absorption,
            haze_height: haze.height.max(1e-3) as f32,
            haze_floor: (terrain.bounds().min.y - origin.y) as f32,
            haze_glow: self.skybox.glow,
            edge_fade: haze.edge_fade,
            origin_altitude: origin.y as f32,
            origin_sample: whole_sample.as_ivec2(),
            origin_fraction: (sample - whole_sample).as_vec2(),
            cell_size: grid.cell_size().as_vec2(),
            cells: grid.cells().as_vec2(),
            light_map_scale: 1.0 / (texels * self.light_map_stride as f32),
            light_map_offset: 0.5 / texels,
            ambient: ambient.map(|channel| channel.to_array()),
        }
    }
}
