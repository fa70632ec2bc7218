//! From the lit picture to the screen: tone mapping, anti-aliasing and presentation.

use glam::Vec2;
use tarnfall_gpu::{Bindings, Extent, ImageDesc, ImageLayer, Load, PipelineDesc, Sampler};

use super::{FILTER, FULLSCREEN};
use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::targets::{PICTURE, Target};
use crate::{Channel, Error, Settings};

shader_struct! {
    struct ToneUniform as ToneMap {
        depth_range: Vec2,
        exposure: f32,
        bloom: f32,
        dither: f32,
        vignette: f32,
        unused: Vec2,
        paper: [f32; 4],
    }
}

fn uniform(recorder: &Recorder<'_, '_>, main: &ViewContext<'_>) -> ToneUniform {
    let (settings, bounds) = (&main.frame.settings, recorder.landscape.terrain.bounds());
    let furthest = bounds.distance_to(main.origin) + bounds.min.distance(bounds.max);
    let nearest = bounds.distance_to(main.origin).max(furthest / 500.0);
    ToneUniform {
        depth_range: Vec2::new(nearest as f32, furthest as f32),
        exposure: settings.exposure * recorder.instances.adaptation,
        bloom: settings.bloom,
        dither: f32::from(settings.dither),
        vignette: settings.vignette,
        unused: Vec2::ZERO,
        paper: settings.background.pixel().unwrap_or_default().map(|byte| f32::from(byte) / 255.0),
    }
}

/// The view's region as premultiplied sRGB bytes, with its supersampling resolved.
pub(crate) fn tone_map(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
    bloom: Option<&ImageLayer>,
) -> Result<ImageLayer, Error> {
    let (settings, samples) = (&context.frame.settings, context.view.samples_per_pixel);
    let Extent { width, height } = context.view.region.extent;
    let extent = Extent::new(width / samples, height / samples);
    let bindings = (lit.gbuffer.bindings(context))
        .slice("ToneMap", recorder.upload(&[uniform(recorder, context)])?)
        .layer("lit_scene", &lit.image, Sampler::Nearest)
        .layer("bloom", bloom.unwrap_or(&lit.image), Sampler::Bilinear);
    let has_paper = settings.background.pixel().is_some();
    let constants = [settings.channel as u32, samples, bloom.is_some().into(), has_paper.into()];
    let desc = PipelineDesc::new("tone map", FULLSCREEN, spirv!("tone_map.frag"));
    let target = recorder.target(Target::ToneMapped, ImageDesc::target(PICTURE, extent))?.layer(0);
    let draw = recorder.fullscreen(desc.constants(&constants), bindings)?;
    recorder.filter(desc.name, &target, Load::Discard, draw).map(|()| target)
}

/// Whether the picture wants its edges smoothed, and supersampling has not done that.
pub(crate) fn is_aliased(settings: &Settings) -> bool {
    settings.antialiasing && settings.supersampling == 1 && settings.channel == Channel::Color
}

/// Smooths the edges of `picture` from that alone.
pub(crate) fn antialias(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    picture: &ImageLayer,
) -> Result<ImageLayer, Error> {
    let target = recorder.target(Target::Antialiased, *picture.desc())?.layer(0);
    let desc = PipelineDesc::new("antialias", FILTER, spirv!("antialias.frag"));
    let draw = recorder
        .fullscreen(desc, context.bindings().layer("source", picture, Sampler::Bilinear))?;
    recorder.filter(desc.name, &target, Load::Discard, draw).map(|()| target)
}

/// Stretches `picture` over `target`.
pub(crate) fn present(
    recorder: &mut Recorder<'_, '_>,
    picture: &ImageLayer,
    target: &ImageLayer,
) -> Result<(), Error> {
    // A history's alpha is its weight.
    let constants =
        [target.desc().format.is_srgb().into(), (picture.desc().format == PICTURE).into()];
    let desc = PipelineDesc::new("present", FILTER, spirv!("present.frag")).constants(&constants);
    let bindings = Bindings::default().layer("source", picture, Sampler::Bilinear);
    let draw = recorder.fullscreen(desc, bindings)?;
    recorder.filter("present", target, Load::Discard, draw)
}
