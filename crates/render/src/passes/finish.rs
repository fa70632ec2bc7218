//! From the lit picture to the screen: tone mapping, anti-aliasing and presentation.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::Vec2;
use tarnfall_gpu::{
    Bindings, Device, Encoder, Extent, Format, ImageLayer, Load, Pipeline, PipelineDesc, Sampler,
};
use tarnfall_terrain::Bounds;

use super::{FILTER, FULLSCREEN, ViewContext, filter, fullscreen};
use crate::shader::{shader_struct, spirv};
use crate::targets::Reused;
use crate::{Channel, Error};

shader_struct! {
    struct ToneUniform as ToneMap {
        depth_range: Vec2,
        exposure: f32,
        bloom: f32,
        dither: f32,
        vignette: f32,
        unused: Vec2,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    ToneMap { channel: u32, samples: u32, blooms: bool },
    Antialias,
    Present { is_srgb: bool },
}

pub(crate) struct FinishPass {
    pub terrain_bounds: Bounds,
    pipelines: HashMap<Step, Pipeline>,
    developed: Reused,
    smoothed: Reused,
}

impl FinishPass {
    pub fn new(terrain_bounds: Bounds) -> Self {
        let (developed, smoothed) = Default::default();
        Self { terrain_bounds, pipelines: HashMap::new(), developed, smoothed }
    }

    /// The view's region as sRGB bytes, with its supersampling resolved.
    pub fn develop(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
        bloom: Option<&ImageLayer>,
    ) -> Result<ImageLayer, Error> {
        let (settings, samples) = (&context.frame.settings, context.view.samples_per_pixel);
        let Extent { width, height } = context.view.region.extent;
        let extent = Extent::new(width / samples, height / samples);
        let bounds = self.terrain_bounds;
        let furthest = bounds.distance_to(context.origin) + bounds.min.distance(bounds.max);
        let nearest = bounds.distance_to(context.origin).max(furthest / 500.0);
        let uniform = ToneUniform {
            depth_range: Vec2::new(nearest as f32, furthest as f32),
            exposure: settings.exposure,
            bloom: bloom.map_or(0.0, |_| settings.bloom),
            dither: f32::from(settings.dither),
            vignette: settings.vignette,
            unused: Vec2::ZERO,
        };
        let bindings = (context.bindings())
            .slice("ToneMap", encoder.upload(&[uniform])?)
            .layer("lit_scene", &context.targets.lit, Sampler::Nearest)
            .layer("bloom", bloom.unwrap_or(&context.targets.lit), Sampler::Bilinear);
        let developed = self.developed.flat(encoder.device(), Format::Rgba8, extent)?;
        let step =
            Step::ToneMap { channel: settings.channel as u32, samples, blooms: bloom.is_some() };
        self.run(encoder, step, bindings, &developed)?;
        if !settings.antialiasing || samples > 1 || settings.channel != Channel::Color {
            return Ok(developed);
        }
        let smoothed = self.smoothed.flat(encoder.device(), Format::Rgba8, extent)?;
        let bindings = Bindings::default().layer("source", &developed, Sampler::Bilinear);
        self.run(encoder, Step::Antialias, bindings, &smoothed)?;
        Ok(smoothed)
    }

    pub fn present(
        &mut self,
        encoder: &mut Encoder<'_>,
        picture: &ImageLayer,
        target: &ImageLayer,
    ) -> Result<(), Error> {
        let step = Step::Present { is_srgb: target.desc().format.is_srgb() };
        self.run(
            encoder,
            step,
            Bindings::default().layer("source", picture, Sampler::Bilinear),
            target,
        )
    }

    fn run(
        &mut self,
        encoder: &mut Encoder<'_>,
        step: Step,
        bindings: Bindings,
        target: &ImageLayer,
    ) -> Result<(), Error> {
        let draw = fullscreen(self.pipeline(encoder.device(), step)?, bindings);
        filter(encoder, step.name(), target, Load::Discard, draw)
    }

    fn pipeline(&mut self, device: &Device, step: Step) -> Result<&Pipeline, Error> {
        Ok(match self.pipelines.entry(step) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(step.pipeline(device)?),
        })
    }
}

impl Step {
    fn name(self) -> &'static str {
        match self {
            Self::ToneMap { .. } => "tone map",
            Self::Antialias => "antialias",
            Self::Present { .. } => "present",
        }
    }

    fn pipeline(self, device: &Device) -> Result<Pipeline, Error> {
        let desc = |fragment: &'static [u8]| PipelineDesc::new(self.name(), FILTER, fragment);
        Ok(match self {
            Self::ToneMap { channel, samples, blooms } => {
                let desc = PipelineDesc::new(self.name(), FULLSCREEN, spirv!("tone_map.frag"));
                Pipeline::new(device, desc.constants(&[channel, samples, blooms.into()]))
            }
            Self::Antialias => Pipeline::new(device, desc(spirv!("antialias.frag"))),
            Self::Present { is_srgb } => {
                Pipeline::new(device, desc(spirv!("present.frag")).constants(&[is_srgb.into()]))
            }
        }?)
    }
}
