//! The surfaces that a view sees, and its picture once they are lit.

use tarnfall_gpu::{Attachment, Bindings, Draw, Format, Image, ImageLayer, Load, Pass, Sampler};

use crate::Error;
use crate::context::ViewContext;
use crate::recorder::Recorder;
use crate::shader::binding;
use crate::targets::{HDR, Target};

/// The surfaces that one view sees.
#[derive(Clone)]
pub(crate) struct GBuffer {
    /// Albedo or emitted radiance, and the share of the sky that arrives.
    pub albedo: ImageLayer,
    /// Octahedral normal, roughness, and the share of the sun that arrives.
    pub normal: ImageLayer,
    pub depth: ImageLayer,
}

impl GBuffer {
    /// Albedo, normal and depth. For the face of a cube they have all six.
    pub fn images(
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
    ) -> Result<[Image; 3], Error> {
        Ok([
            context.target(recorder, Target::Albedo, HDR)?,
            context.target(recorder, Target::Normal, HDR)?,
            context.target(recorder, Target::Depth, Format::Depth32Float)?,
        ])
    }

    /// Clears the view's G-buffer, and draws into it.
    pub fn begin(
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        draws: &[Draw],
    ) -> Result<Self, Error> {
        let [albedo, normal, depth] =
            Self::images(recorder, context)?.map(|it| it.layer(context.view.layer()));
        let gbuffer = Self { albedo, normal, depth };
        gbuffer.pass(recorder, context, "gbuffer", [Load::Discard, Load::Clear], draws)?;
        Ok(gbuffer)
    }

    /// Draws more into it.
    pub fn draw(
        &self,
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        name: &str,
        draws: &[Draw],
    ) -> Result<(), Error> {
        match draws {
            [] => Ok(()),
            _ => self.pass(recorder, context, name, [Load::Keep; 2], draws),
        }
    }

    fn pass(
        &self,
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        name: &str,
        [load, depth_load]: [Load; 2],
        draws: &[Draw],
    ) -> Result<(), Error> {
        Ok(recorder.encoder.pass(Pass {
            name: &context.view.pass_name(name),
            colors: &[&self.albedo, &self.normal].map(|target| Attachment { target, load }),
            depth: Some(Attachment { target: &self.depth, load: depth_load }),
            draws,
            area: context.view.area,
        })?)
    }

    /// The view's bindings, and its own.
    pub fn bindings(&self, context: &ViewContext<'_>) -> Bindings {
        (context.bindings())
            .layer(binding::GBUFFER_ALBEDO, &self.albedo, Sampler::Nearest)
            .layer(binding::GBUFFER_NORMAL, &self.normal, Sampler::Nearest)
            .layer(binding::GBUFFER_DEPTH, &self.depth, Sampler::Nearest)
    }
}

/// One view's picture in linear light.
#[derive(Clone)]
pub(crate) struct Lit {
    /// Radiance, and metres from the eye.
    pub image: ImageLayer,
    pub gbuffer: GBuffer,
    /// For a pass that reads the picture and draws it again.
    pub spare: ImageLayer,
}

impl Lit {
    /// One that is yet to be drawn. Lighting is the last to read the albedo, whose image then serves as the
    /// spare, unless ink will need it to tell the ground from walls and trees.
    pub fn of(
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        gbuffer: GBuffer,
    ) -> Result<Self, Error> {
        let landscape = recorder.landscape;
        let has_ink = !landscape.drawings.is_empty()
            || !landscape.data.is_empty()
            || context.frame.settings.contours > 0.0;
        let spare = if has_ink && context.view.clip_height().is_none() {
            context.target(recorder, Target::Spare, HDR)?.layer(0)
        } else {
            gbuffer.albedo.clone()
        };
        Ok(Self { image: context.target(recorder, Target::Lit, HDR)?.layer(0), gbuffer, spare })
    }

    /// Draws into it, testing against the G-buffer's depth.
    pub fn draw(
        &self,
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        name: &str,
        load: Load,
        draws: &[Draw],
    ) -> Result<(), Error> {
        if draws.is_empty() {
            return Ok(());
        }
        Ok(recorder.encoder.pass(Pass {
            name: &context.view.pass_name(name),
            colors: &[Attachment { target: &self.image, load }],
            depth: Some(Attachment { target: &self.gbuffer.depth, load: Load::Keep }),
            draws,
            area: context.view.area,
        })?)
    }
}
