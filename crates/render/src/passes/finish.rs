//! From the lit picture to the screen: tone mapping, anti-aliasing and presentation.

use glam::Vec2;
use tarnfall_gpu::{Bindings, Extent, ImageDesc, ImageLayer, Load, PipelineDesc, Sampler};

use super::{FILTER, FULLSCREEN};
use crate::context::ViewContext;
use crate::recorder::Recorder;
use crate::shader::{binding, shader_struct, spirv};
use crate::targets::{Lit, PICTURE};
use crate::{Channel, Error};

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

/// Returns the view's bindings with the tone map's settings added.
pub(crate) fn gather(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
) -> Result<Bindings, Error> {
    let (settings, bounds) = (&main.frame.settings, recorder.landscape.terrain.bounds());
    let furthest = bounds.distance_to(main.origin) + bounds.min.distance(bounds.max);
    let nearest = bounds.distance_to(main.origin).max(furthest / 500.0);
    let uniform = ToneUniform {
        depth_range: Vec2::new(nearest as f32, furthest as f32),
        exposure: settings.exposure * recorder.instances.adaptation,
        bloom: settings.bloom,
        dither: f32::from(settings.dither),
        vignette: settings.vignette,
        unused: Vec2::ZERO,
        paper: settings.background.pixel().unwrap_or_default().map(|byte| f32::from(byte) / 255.0),
    };
    Ok(main.bindings().slice(binding::TONE_MAP, recorder.upload(&[uniform])?))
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
        .layer("lit_scene", &lit.image, Sampler::Nearest)
        .layer("bloom", bloom.unwrap_or(&lit.image), Sampler::Bilinear);
    let mut picture = |desc: PipelineDesc<'_>, bindings: Bindings| {
        let target = recorder.target(desc.name, ImageDesc::target(PICTURE, extent))?.layer(0);
        let draw = recorder.fullscreen(desc, bindings)?;
        recorder.filter(desc.name, &target, Load::Discard, draw).map(|()| target)
    };
    let has_paper = settings.background.pixel().is_some();
    let constants = [settings.channel as u32, samples, bloom.is_some().into(), has_paper.into()];
    let tone_map = PipelineDesc::new("tone map", FULLSCREEN, spirv!("tone_map.frag"));
    let tone_mapped = match lit.image.desc().format {
        PICTURE => lit.image.clone(),
        _ => picture(tone_map.constants(&constants), bindings)?,
    };
    if !settings.antialiasing || samples > 1 || settings.channel != Channel::Color {
        return Ok(tone_mapped);
    }
    let bindings = context.bindings().layer("source", &tone_mapped, Sampler::Bilinear);
    picture(PipelineDesc::new("antialias", FILTER, spirv!("antialias.frag")), bindings)
}

/// Stretches `picture` over `target`.
pub(crate) fn present(
    recorder: &mut Recorder<'_, '_>,
    picture: &ImageLayer,
    target: &ImageLayer,
) -> Result<(), Error> {
    let constants = [target.desc().format.is_srgb().into()];
    let desc = PipelineDesc::new("present", FILTER, spirv!("present.frag")).constants(&constants);
    let bindings = Bindings::default().layer("source", picture, Sampler::Bilinear);
    let draw = recorder.fullscreen(desc, bindings)?;
    recorder.filter("present", target, Load::Discard, draw)
}
