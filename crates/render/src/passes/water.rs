//! The water's surface, drawn over the lit picture from a copy of it.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec3Swizzles};
use tarnfall_gpu::{DepthTest, Encoder, Image, ImageLayer, Load, PipelineDesc, Sampler};

use super::{lakes, rivers, waterfalls};
use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::reflection::reflection_reach;
use crate::shader::shared::{WATER_FROM_BELOW, WATER_MIRROR, WATER_SKY, WAVE_COUNT};
use crate::shader::{shader_struct, spirv};
use crate::textures::upload;
use crate::view::View;
use crate::water_surface::WaterSurface;
use crate::{Coding, Error, Landscape, Texture, Water, WaterTexture, ground_plan};

/// Metres, on a lake; each further wave is shorter by the same factor.
const LONGEST_WAVE: f64 = 7.0;
const SHORTEST_WAVE: f64 = 0.22;
/// The steepest slope of one wave in a light breeze.
const WAVE_SLOPE: f64 = 0.017;
/// Metres after which the pattern of gusts repeats, and its drift in metres a second.
const WEATHER_PERIOD: f64 = 512.0;
const WIND: DVec2 = DVec2::new(0.9, 0.4);

shader_struct! {
    struct WaterUniform as Water {
        bounds: [Vec2; 2],
        waves: [[f32; 4]; WAVE_COUNT],
        ice: f32,
        unused: f32,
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

/// Lighting is done with the albedo, so its image is free to hold a copy of the lit picture.
pub(super) fn keep_dry_scene(recorder: &mut Recorder<'_, '_>, lit: &Lit) -> Result<(), Error> {
    Ok(recorder.encoder.copy_image(&lit.image, &lit.gbuffer.albedo)?)
}

/// The context's water, after [`keep_dry_scene`].
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
    reflected: &Reflected,
) -> Result<(), Error> {
    let Some(body) = &context.water else { return Ok(()) };
    let dry_scene = lit.gbuffer.albedo.clone();
    let splashes = waterfalls::splashes(recorder, context, body)?;
    let mouths = rivers::mouths(recorder.landscape, context, body);
    let mut uniform = uniform(context, body, splashes.len() as u32);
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
        Reflected::Depths => WATER_FROM_BELOW,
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

fn uniform(context: &ViewContext<'_>, body: &WaterSurface, splash_count: u32) -> WaterUniform {
    let (water, origin, frame) = (&body.water, context.origin, context.frame);
    let reach = refraction_reach(context.view.viewpoint.viewport.y);
    let scale = f64::from(water.wave_length.max(1e-3)) / LONGEST_WAVE;
    let drift = origin.xz() - WIND * scale.sqrt() * frame.time;
    let bottomless = water.level - water.bottomless_at;
    WaterUniform {
        bounds: [body.bounds.min, body.bounds.max].map(|at| (at - origin.xz()).as_vec2()),
        waves: waves(water, scale, origin.xz(), frame.time),
        ice: water.ice,
        unused: 0.0,
        mouth_count: 0,
        reflectance: water.reflectance,
        mirror_scale: Vec2::ZERO,
        mirror_offset: Vec2::ZERO,
        reflection_reach: reflection_reach(&context.view).as_vec2(),
        drift: drift.rem_euclid(DVec2::splat(WEATHER_PERIOD * scale)).as_vec2(),
        refraction_reach: if frame.settings.refraction { reach as f32 } else { 0.0 },
        // A still mirror has no glints, only the lights' own images.
        glints: water.glints * (4.0 * water.waves).min(1.0),
        shore: water.shore,
        splash_count,
        texture_origin: Vec2::ZERO,
        texture_size: 1.0,
        texture_opacity: 0.0,
        scale: scale as f32,
        surf: water.surf,
        per_bottomless: if bottomless > 0.0 { bottomless.recip() as f32 } else { 0.0 },
        roughness: (water.waves - 1.0).clamp(0.0, 1.0),
    }
}

/// Phases are worked out here in `f64`, so ripples stay smooth at any distance and time.
fn waves(water: &Water, scale: f64, origin: DVec2, time: f64) -> [[f32; 4]; WAVE_COUNT] {
    const GRAVITY: f64 = 9.81;
    /// True speeds look hurried on a calm lake.
    const CALM: f64 = 0.55;
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    std::array::from_fn(|index| {
        let rank = index as f64 / (WAVE_COUNT - 1) as f64;
        let number = TAU / (scale * LONGEST_WAVE * (SHORTEST_WAVE / LONGEST_WAVE).powf(rank));
        let heading = 1.3 + 3.0 * ((index as f64 * GOLDEN_RATIO).fract() - 0.5);
        let vector = DVec2::from_angle(heading) * number;
        let phase =
            vector.dot(origin) - CALM * (GRAVITY * number).sqrt() * time + 2.4 * index as f64;
        let slope = WAVE_SLOPE * f64::from(water.waves);
        [vector.x, vector.y, phase.rem_euclid(TAU), slope].map(|value| value as f32)
    })
}
