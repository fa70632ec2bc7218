//! The lights themselves: solid spheres in the G-buffer, and halos blended over the lit picture.

use std::f32::consts::PI;

use glam::Vec3;
use tarnfall_gpu::{Bindings, Blend, DepthTest, Draw, Load, PipelineDesc};

use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::shader::shared::{HALF_MAX, SKY_FOG};
use crate::shader::{shader_struct, spirv};
use crate::view::ViewKind;
use crate::{Error, Light};

/// A halo's radius, in radii of its sphere.
const HALO: f32 = 7.0;
/// Per steradian. Most of a glow is scattered forwards, where droplets send several times their mean of 1 / 4π.
const GLOW_PHASE: f32 = 0.25;
/// A glow in fog ends where it is this share of the fog's own light.
const FAINTEST_GLOW: f32 = 0.05;

shader_struct! {
    struct GpuSphere as Sphere {
        centre: Vec3,
        radius: f32,
        radiance: Vec3,
        halo: f32,
    }
}

/// The spheres that span a pixel or more; halos stand in for the rest.
pub(super) fn surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
) -> Result<Option<Draw>, Error> {
    let view = &context.view.viewpoint;
    let is_resolved = |light: &Light| {
        f64::from(light.radius) * view.focal_length >= (light.position - view.eye).dot(view.forward)
    };
    let desc = PipelineDesc::new("spheres", spirv!("sphere.vert"), spirv!("sphere.frag"));
    sprites(recorder, context, desc.depth(DepthTest::Opaque), context.bindings(), is_resolved)
}

/// The halos of the lights on the viewer's side of the water.
pub(super) fn draw_halos(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    let is_under_water = context.view.kind == ViewKind::UnderWater;
    let shares_medium = |light: &Light| {
        context.water.is_none_or(|body| (light.position.y < body.water.level) == is_under_water)
    };
    let desc = PipelineDesc::new("glow", spirv!("glow.vert"), spirv!("glow.frag"));
    let (desc, bindings) = (desc.blend(Blend::Premultiplied), lit.gbuffer.bindings(context));
    let halos = sprites(recorder, context, desc, bindings, shares_medium)?;
    lit.draw(recorder, context, "halos", Load::Keep, halos.as_slice())
}

/// The light that fog and mist scatter round each light that is in them.
pub(super) fn draw_mist_glow(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    let fog = recorder.landscape.weather.fog.filter(|_| context.weather.has(SKY_FOG));
    let Some(fog) = fog else { return Ok(()) };
    let frustum = context.view.frustum();
    let faintest = FAINTEST_GLOW * context.uniform.mist_color.max_element().max(1e-4);
    let glow = |light: &Light| {
        let glow = light.color * (light.intensity * fog.density_at(light.position.y) * GLOW_PHASE);
        // A ray that passes d metres off gathers at most π / d of it.
        let reach = light.range.min(PI * glow.max_element() / faintest);
        let is_seen =
            reach > light.radius && frustum.may_contain_sphere(light.position, reach.into());
        is_seen.then(|| GpuSphere {
            centre: (light.position - context.origin).as_vec3(),
            radius: light.radius.max(0.01 * reach),
            radiance: glow,
            halo: reach,
        })
    };
    let is_dry =
        |light: &&Light| context.water.is_none_or(|body| light.position.y > body.water.level);
    let glows = Vec::from_iter(context.frame.lights.iter().filter(is_dry).filter_map(glow));
    if glows.is_empty() {
        return Ok(());
    }
    let desc = PipelineDesc::new("mist glow", spirv!("mist_glow.vert"), spirv!("mist_glow.frag"));
    let bindings = lit.gbuffer.bindings(context).slice("Spheres", recorder.upload(&glows)?);
    let draw = recorder.quads(desc.blend(Blend::Premultiplied), bindings, glows.len() as u32)?;
    lit.draw(recorder, context, desc.name, Load::Keep, &[draw])
}

fn sprites(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    desc: PipelineDesc<'_>,
    bindings: Bindings,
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
    let bindings = bindings.slice("Spheres", recorder.upload(&spheres)?);
    recorder.quads(desc, bindings, spheres.len() as u32).map(Some)
}

fn sphere_radiance(light: &Light) -> Vec3 {
    let physical = light.intensity / (PI * light.radius.powi(2)).max(f32::MIN_POSITIVE);
    (light.color * physical.min(light.glow)).min(Vec3::splat(HALF_MAX))
}
