//! The sky's images on the device.

use glam::{Vec2, Vec3};
use tarnfall_gpu::{Bindings, Encoder, Extent, Format, Image, ImageDesc, ImageShape, Sampler};
use tarnfall_landscape::bake::{Illumination, SkyModel, SkyTexels};
use tarnfall_terrain::Sunbeam;

use crate::shader::shared::{SKY_AIR, SKY_BOX, SKY_STARS};
use crate::shader::{binding, shader_struct};
use crate::textures::extent_of;
use crate::{Error, Landscape, Night, Sky, SkyImage, Sun};

/// In degrees, and in their square root: so 5° at 25° up, and 1° at 1°.
const AZIMUTH_STEP: f64 = 8.0;
const ELEVATION_STEP: f64 = 0.5;

shader_struct! {
    struct SkyUniform as Sky {
        disc_radiance: Vec3,
        disc_radius: f32,
        stars: f32,
        twinkle: f32,
        moon_phase: f32,
        seed: u32,
        box_turn: Vec2,
        box_gain: f32,
        unused: f32,
    }
}

pub(crate) struct Skybox {
    model: SkyModel,
    cube: Image,
    /// An atmosphere's cube is the night sky, which is made only when it shows.
    awaits_night: bool,
    sky_view: Image,
    /// An atmosphere's last sun, and the light under it.
    last: Option<(Sun, Illumination)>,
    stepped: Option<(Sun, Illumination)>,
}

impl Skybox {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let model = SkyModel::new(&landscape.sky, landscape.clouds());
        let extent = extent_of(Illumination::VIEW);
        let sky_view =
            Image::new(encoder.device(), ImageDesc::texture(Format::Rgba16Float, extent))?;
        encoder.write_image(&sky_view.layer(0), 0, &vec![0_u64; extent.area()])?;
        Ok(Self {
            cube: upload(encoder, &model.cube(false))?,
            awaits_night: matches!(landscape.sky, Sky::Atmosphere(_)),
            last: None,
            stepped: None,
            sky_view,
            model,
        })
    }

    /// After an edit of the clouds alone.
    pub fn set_clouds(&mut self, landscape: &Landscape) {
        self.model.set_clouds(landscape.clouds());
        (self.last, self.stepped) = (None, None);
    }

    /// The light at `time` seconds. An atmosphere is worked out again when the sun has moved.
    pub fn illuminate(
        &mut self,
        encoder: &mut Encoder<'_>,
        sun: &Sun,
        time: f64,
    ) -> Result<Illumination, Error> {
        if let Some((_, light)) = self.last.as_ref().filter(|(known, _)| known == sun) {
            return Ok(light.clone());
        }
        let light = self.model.illuminate(sun, time);
        if !light.view.is_empty() {
            encoder.write_image(&self.sky_view.layer(0), 0, &light.view)?;
            if light.darkness > 0.0 && std::mem::take(&mut self.awaits_night) {
                self.cube = upload(encoder, &self.model.cube(true))?;
            }
            self.last = Some((*sun, light.clone()));
        }
        Ok(light)
    }

    /// The light that ambient maps are made under while `sun` moves. It goes in steps of a few degrees, since
    /// the maps are slow to make, and hold only ratios to the light in the open.
    pub fn stepped_light(&mut self, sun: &Sun, time: f64) -> &Illumination {
        let mut stepped = *sun;
        // A low sun's light changes fastest.
        let steps = (sun.elevation.abs().sqrt() / ELEVATION_STEP).round();
        stepped.elevation = (steps * ELEVATION_STEP).powi(2).min(90.0).copysign(sun.elevation);
        stepped.azimuth = (sun.azimuth / AZIMUTH_STEP).round() * AZIMUTH_STEP;
        // Only an atmosphere follows the sun alone.
        self.stepped.take_if(|(known, light)| *known != stepped || light.view.is_empty());
        &self.stepped.get_or_insert_with(|| (stepped, self.model.illuminate(&stepped, time))).1
    }

    /// Its own bits of `SKY_PARTS`.
    pub fn parts(&self, light: &Illumination) -> u32 {
        let stars = (SKY_BOX | SKY_STARS) * u32::from(light.darkness > 0.0);
        match self.model.sky() {
            Sky::Atmosphere(_) => SKY_AIR | stars,
            _ => SKY_BOX | stars,
        }
    }

    pub fn bind(
        &self,
        encoder: &mut Encoder<'_>,
        light: &Illumination,
        time: f64,
    ) -> Result<Bindings, Error> {
        Ok(Bindings::default()
            .slice(binding::SKY, encoder.upload(&[self.uniform(light, time)])?)
            .image(binding::SKYBOX, &self.cube, Sampler::Bilinear)
            .image(binding::SKY_VIEW, &self.sky_view, Sampler::Bilinear))
    }

    fn uniform(&self, light: &Illumination, time: f64) -> SkyUniform {
        let mut uniform =
            SkyUniform { box_gain: 1.0, box_turn: Vec2::X, ..bytemuck::Zeroable::zeroed() };
        let (shine, is_lit) = (light.direct, f32::from(light.direct.max_element() > 0.0));
        let show_night = |uniform: &mut SkyUniform, night: &Night| {
            // The eye sees the moon as white, however blue its light seems on the ground.
            uniform.disc_radiance = shine.lerp(Vec3::splat(shine.max_element()), 0.55) * 2.2;
            uniform.disc_radius = (night.moon_size / 2.0).to_radians() * is_lit;
            uniform.moon_phase = night.moon_phase.abs().to_radians();
            (uniform.stars, uniform.twinkle) = (night.stars * light.darkness, night.twinkle);
            (uniform.seed, uniform.box_gain) =
                (night.seed.wrapping_mul(0x9E37_79B9), light.darkness);
        };
        match self.model.sky() {
            Sky::Color(_) => {}
            Sky::Night(night) => show_night(&mut uniform, night),
            Sky::Image(sky) => {
                (uniform.box_gain, uniform.box_turn) = (sky.brightness, sky.turn_at(time))
            }
            Sky::Atmosphere(atmosphere) => {
                if light.darkness > 0.0 {
                    show_night(&mut uniform, &atmosphere.night);
                } else {
                    // It is drawn larger than life, and one larger still is no brighter in all.
                    let enlarged = (light.sun.size / Sunbeam::TRUE_SIZE).max(1.0) as f32;
                    uniform.disc_radiance = shine * 9.0 / enlarged.powi(2);
                    uniform.disc_radius = 0.45_f32.to_radians() * enlarged * is_lit;
                }
            }
        }
        uniform
    }
}

fn upload(encoder: &mut Encoder<'_>, image: &SkyImage) -> Result<Image, Error> {
    let (format, bytes): (Format, &[u8]) = match image.texels() {
        SkyTexels::Srgb(texels) => (Format::Rgba8Srgb, texels.as_flattened()),
        SkyTexels::Linear(texels) => (Format::Rgba16Float, bytemuck::cast_slice(texels)),
    };
    let desc = ImageDesc::texture(format, Extent::new(image.side(), image.side()));
    let cube = Image::new(encoder.device(), desc.shaped(ImageShape::Cube))?;
    for (layer, face) in (0..).zip(bytes.chunks(bytes.len() / 6)) {
        encoder.write_image(&cube.layer(layer), 0, face)?;
    }
    Ok(cube)
}
