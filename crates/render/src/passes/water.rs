//! The water's surface, drawn over the lit picture from a copy of it.

use glam::{DVec2, Vec2, Vec3Swizzles};
use tarnfall_gpu::{DepthTest, Encoder, Image, ImageLayer, Load, PipelineDesc, Sampler};

use super::{lakes, rivers, waterfalls};
use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::reflection::reflection_reach;
use crate::shader::shared::{
    RAINDROP_CELL, RAINDROP_CELLS, SWELL_COUNT, WATER_FROM_BELOW, WATER_MIRROR, WATER_SKY,
    WAVE_COUNT,
};
use crate::shader::{shader_struct, spirv};
use crate::textures::upload;
use crate::view::View;
use crate::water_surface::WaterSurface;
use crate::waves::Waves;
use crate::{Coding, Error, Landscape, Texture, WaterTexture, Wind, ground_plan};

/// Metres between the longest waves of a lake, to which other water is scaled.
const LAKE_WAVE: f64 = 7.0;
/// Metres after which a lake's pattern of gusts repeats, and the share of the wind's speed that it drifts at.
const GUST_PERIOD: f64 = 512.0;
const GUST_PACE: f64 = 0.125;

shader_struct! {
    struct WaterUniform as Water {
        bounds: [Vec2; 2],
        waves: [[f32; 4]; WAVE_COUNT],
        swells: [[f32; 4]; SWELL_COUNT],
        ice: f32,
        swell: f32,
        mouth_count: u32,
        reflectance: f32,
        mirror_scale: Vec2,
        mirror_offset: Vec2,
        reflection_reach: Vec2,
        drift: Vec2,
        refraction_reach: f32,
        glints: f32,
        shore: f32,
        splash_count: u32,
        texture_origin: Vec2,
        texture_size: f32,
        texture_opacity: f32,
        scale: f32,
        surf: f32,
        per_bottomless: f32,
        roughness: f32,
        drop_origin: Vec2,
        whitecaps: f32,
        unused: f32,
    }
}

/// What has been rendered for the water to reflect.
pub(crate) enum Reflected {
    Mirror {
        lit: ImageLayer,
        view: Box<View>,
    },
    Sky,
    /// The eye is under the surface.
    Depths,
}

/// The image that drifts over the water, and then each lake's; white where there is none.
struct Drifting(Vec<Image>);

fn textures(landscape: &Landscape) -> impl Iterator<Item = &Option<WaterTexture>> {
    [&landscape.water_texture].into_iter().chain(landscape.lakes.iter().map(|lake| &lake.texture))
}

impl Derived for Drifting {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let white = upload(encoder, &Texture::plain([u8::MAX; 4]), Coding::Srgb)?;
        let image = |texture: &Option<WaterTexture>| {
            texture
                .as_ref()
                .map_or(Ok(white.clone()), |it| upload(encoder, &it.image, Coding::Srgb))
        };
        Ok(Self(textures(landscape).map(image).collect::<Result<_, _>>()?))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        !textures(old).eq(textures(new))
    }
}

/// The most that ripples move the bed, in the main view's pixels.
pub(crate) fn refraction_reach(picture_height: f64) -> f64 {
    (0.012 * picture_height).min(48.0)
}

pub(super) fn keep_dry_scene(recorder: &mut Recorder<'_, '_>, lit: &Lit) -> Result<(), Error> {
    Ok(recorder.encoder.copy_image(&lit.image, &lit.spare)?)
}

/// The context's water, after [`keep_dry_scene`].
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
    reflected: &Reflected,
) -> Result<(), Error> {
    let Some(body) = &context.water else { return Ok(()) };
    let dry_scene = lit.spare.clone();
    let splashes = waterfalls::splashes(recorder, context, body)?;
    let mouths = rivers::mouths(recorder.landscape, context, body);
    let mut uniform = uniform(context, body, recorder.landscape.weather.wind);
    uniform.splash_count = splashes.len() as u32;
    uniform.mouth_count = mouths.len() as u32;
    let mut mirror = &dry_scene;
    let place = body.lake.map_or(0, |index| index + 1);
    let texture = textures(recorder.landscape).nth(place).unwrap_or(&None);
    let mode = match reflected {
        Reflected::Mirror { lit, view } => {
            let scale = view.viewpoint.focal_length / context.view.viewpoint.focal_length;
            uniform.mirror_scale = (scale / view.region.size()).as_vec2();
            uniform.mirror_offset = (-view.region.origin.as_dvec2() / view.region.size()).as_vec2();
            mirror = lit;
            WATER_MIRROR
        }
        Reflected::Sky => WATER_SKY,
        Reflected::Depths => {
            uniform.swell = 0.0;
            WATER_FROM_BELOW
        }
    };
    if let Some(WaterTexture { size, speed, opacity, .. }) = *texture {
        let place = (context.origin.xz() - speed * context.frame.time) / size;
        uniform.texture_origin = place.rem_euclid(DVec2::ONE).as_vec2();
        (uniform.texture_size, uniform.texture_opacity) = (size as f32, opacity);
    }
    let is_sea = uniform.roughness > 0.0 || uniform.surf > 0.0;
    let constants = [
        context.sky_parts,
        mode,
        is_sea.into(),
        texture.is_some().into(),
        body.lake.is_some().into(),
        (uniform.swell > 0.0).into(),
    ];
    let bindings = lit.gbuffer.bindings(context);
    let bindings = match body.lake {
        Some(index) => bindings.image(
            "ground_plan",
            &recorder.derived::<lakes::Covers>()?.0[index],
            Sampler::Bilinear,
        ),
        None => ground_plan::bind(recorder, bindings)?,
    };
    let bindings = bindings
        .image("water_texture", &recorder.derived::<Drifting>()?.0[place], Sampler::REPEATING)
        .slice("Mouths", recorder.upload(&mouths)?)
        .slice("Water", recorder.upload(&[uniform])?)
        .slice("Splashes", recorder.upload(&splashes)?)
        .layer("lit_scene", &dry_scene, Sampler::Nearest)
        .layer("mirror", mirror, Sampler::Bilinear);
    let desc = PipelineDesc::new("water", spirv!("water.vert"), spirv!("water.frag"));
    let draw =
        recorder.fullscreen(desc.depth(DepthTest::InFront).constants(&constants), bindings)?;
    lit.draw(recorder, context, "water", Load::Keep, &[draw])
}

fn uniform(context: &ViewContext<'_>, body: &WaterSurface, wind: Wind) -> WaterUniform {
    let (water, origin, frame) = (&body.water.in_wind(wind), context.origin, context.frame);
    let reach = refraction_reach(context.view.viewpoint.viewport.y);
    let scale = f64::from(water.wave_length.max(1e-3)) / LAKE_WAVE;
    let drift = origin.xz() - GUST_PACE * wind.0 * scale.sqrt() * frame.time;
    let bottomless = water.level - water.bottomless_at;
    let heading = wind.heading().to_angle();
    let waves = Waves { water, heading, origin: origin.xz(), time: frame.time };
    let drop_period = DVec2::splat(RAINDROP_CELL * f64::from(RAINDROP_CELLS));
    WaterUniform {
        bounds: [body.bounds.min, body.bounds.max].map(|at| (at - origin.xz()).as_vec2()),
        waves: waves.ripples(),
        swells: waves.swells(),
        ice: water.ice,
        swell: water.swell(),
        mouth_count: 0,
        reflectance: water.reflectance,
        mirror_scale: Vec2::ZERO,
        mirror_offset: Vec2::ZERO,
        reflection_reach: reflection_reach(&context.view).as_vec2(),
        drift: drift.rem_euclid(DVec2::splat(GUST_PERIOD * scale)).as_vec2(),
        refraction_reach: if frame.settings.refraction { reach as f32 } else { 0.0 },
        // A still mirror has no glints, only the lights' own images.
        glints: water.glints * (4.0 * water.waves).min(1.0),
        shore: water.shore,
        splash_count: 0,
        texture_origin: Vec2::ZERO,
        texture_size: 1.0,
        texture_opacity: 0.0,
        scale: scale as f32,
        surf: water.surf,
        per_bottomless: if bottomless > 0.0 { bottomless.recip() as f32 } else { 0.0 },
        roughness: (water.waves - 1.0).clamp(0.0, 1.0),
        drop_origin: origin.xz().rem_euclid(drop_period).as_vec2(),
        whitecaps: ((water.waves - 3.0) / 4.0).clamp(0.0, 1.0),
        unused: 0.0,
    }
}
