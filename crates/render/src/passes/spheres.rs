//! The lights themselves: solid spheres in the G-buffer, and halos blended over the lit picture.

use std::f32::consts::PI;

use glam::Vec3;
use tarnfall_gpu::{Blend, DepthTest, Device, Draw, Encoder, Pipeline, PipelineDesc};

use super::{Quads, ViewContext};
use crate::shader::{shader_struct, spirv};
use crate::view::ViewKind;
use crate::{Error, Light};

/// A halo's radius, in radii of its sphere.
const HALO: f32 = 7.0;

shader_struct! {
    struct GpuSphere as Sphere {
        centre: Vec3,
        radius: f32,
        radiance: Vec3,
        halo: f32,
    }
}

pub(crate) struct SpherePass {
    solid: Pipeline,
    glow: Pipeline,
    quads: Quads,
}

impl SpherePass {
    pub fn new(device: &Device) -> Result<Self, Error> {
        let solid = PipelineDesc::new("spheres", spirv!("sphere.vert"), spirv!("sphere.frag"));
        let glow = PipelineDesc::new("glow", spirv!("glow.vert"), spirv!("glow.frag"));
        Ok(Self {
            solid: Pipeline::new(device, solid.depth(DepthTest::Opaque))?,
            glow: Pipeline::new(device, glow.blend(Blend::Premultiplied))?,
            quads: Quads::default(),
        })
    }

    /// The spheres that span a pixel or more; halos stand in for the rest.
    pub fn solids(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
    ) -> Result<Option<Draw>, Error> {
        let view = &context.view.viewpoint;
        let is_resolved = |light: &Light| {
            f64::from(light.radius) * view.focal_length
                >= (light.position - view.eye).dot(view.forward)
        };
        self.draw(encoder, context, &self.solid.clone(), is_resolved)
    }

    /// The halos of the lights on the viewer's side of the water.
    pub fn halos(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
        water_level: Option<f64>,
    ) -> Result<Option<Draw>, Error> {
        let is_under_water = context.view.kind == ViewKind::UnderWater;
        let shares_medium = |light: &Light| {
            water_level.is_none_or(|level| (light.position.y < level) == is_under_water)
        };
        self.draw(encoder, context, &self.glow.clone(), shares_medium)
    }

    fn draw(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
        pipeline: &Pipeline,
        is_wanted: impl Fn(&Light) -> bool,
    ) -> Result<Option<Draw>, Error> {
        let (frustum, view) = (context.view.frustum(), &context.view);
        let few_pixels = 3.0 * f64::from(view.samples_per_pixel) / view.viewpoint.focal_length;
        let is_visible = |light: &Light| {
            let least_reach = light.position.distance(view.viewpoint.eye) * few_pixels;
            frustum.may_contain_sphere(light.position, f64::from(HALO * light.radius) + least_reach)
        };
        let spheres: Vec<GpuSphere> = (context.frame.lights.iter())
            .filter(|light| light.radius > 0.0 && is_wanted(light) && is_visible(light))
            .map(|light| GpuSphere {
                centre: (light.position - context.origin).as_vec3(),
                radius: light.radius,
                radiance: sphere_radiance(light),
                halo: HALO * light.radius,
            })
            .collect();
        if spheres.is_empty() {
            return Ok(None);
        }
        let bindings = context.bindings().slice("Spheres", encoder.upload(&spheres)?);
        self.quads.draw(encoder, pipeline, bindings, spheres.len() as u32).map(Some)
    }
}

fn sphere_radiance(light: &Light) -> Vec3 {
    let physical = light.intensity / (PI * light.radius.powi(2)).max(f32::MIN_POSITIVE);
    (light.color * physical.min(light.glow)).min(Vec3::splat(6e4))
}
