//! What every pass of one view is given.

use glam::DVec3;
use tarnfall_gpu::{Bindings, Format, Image, ImageDesc, ImageShape};

use crate::environment::FrameUniform;
use crate::recorder::Recorder;
use crate::shader::binding;
use crate::shader::shared::{SKY_PLAN, SKY_WET};
use crate::targets::Target;
use crate::view::{View, ViewKind, ViewRole};
use crate::water_surface::WaterSurface;
use crate::weather::FrameWeather;
use crate::{Error, Frame};

#[derive(Clone)]
pub(crate) struct ViewContext<'a> {
    pub frame: &'a Frame,
    /// Positions on the GPU are measured from here.
    pub origin: DVec3,
    pub view: View,
    /// The water, unless the main eye is lower than it but not in it.
    pub water: Option<WaterSurface>,
    /// The sky, the lights, the tiles and the view.
    pub bindings: Bindings,
    /// The value of `SKY_PARTS`.
    pub sky_parts: u32,
    /// What is bound as the frame.
    pub uniform: FrameUniform,
    pub weather: FrameWeather,
}

impl ViewContext<'_> {
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    /// The same frame from another `view`.
    pub fn seen_from(&self, recorder: &mut Recorder<'_, '_>, view: View) -> Result<Self, Error> {
        let bindings =
            self.bindings().slice(binding::VIEW, recorder.upload(&[view.uniform(self.origin)])?);
        Ok(Self { view, bindings, ..*self })
    }

    /// The same view, with `lake` as its water.
    pub fn over(&self, recorder: &mut Recorder<'_, '_>, lake: WaterSurface) -> Result<Self, Error> {
        let uniform = self.uniform.over(&lake.water, self.origin);
        let bindings = self.bindings().slice(binding::FRAME, recorder.upload(&[uniform])?);
        let sky_parts = self.sky_parts & !SKY_PLAN | SKY_WET;
        Ok(Self { water: Some(lake), uniform, bindings, sky_parts, ..*self })
    }

    /// An image of the view's size. The faces of a cube share one.
    pub fn target(
        &self,
        recorder: &mut Recorder<'_, '_>,
        target: fn(ViewRole) -> Target,
        format: Format,
    ) -> Result<Image, Error> {
        let is_face = matches!(self.view.kind, ViewKind::CubeFace { .. });
        let shape = if is_face { ImageShape::Cube } else { ImageShape::Flat };
        let desc = ImageDesc::target(format, self.view.region.extent).shaped(shape);
        recorder.target(target(self.view.role()), desc)
    }
}
