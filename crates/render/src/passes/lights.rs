//! The point lights, in the tables that every view's shaders find them by.

use bytemuck::Pod;
use glam::{Vec3, Vec4};
use tarnfall_gpu::{Bindings, Format, Sampler};

use super::light_horizons;
use crate::context::ViewContext;
use crate::prepare::lights::LightPlan;
use crate::recorder::Recorder;
use crate::shader::binding;
use crate::targets::Target;
use crate::{Error, Light};

/// Four texels of the light table.
#[repr(C)]
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
struct GpuLight {
    position: Vec3,
    inverse_range_squared: f32,
    intensity: Vec3,
    radius_squared: f32,
    horizon: Vec4,
    unused: Vec4,
}

/// Returns the view's bindings with the lights added.
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    plan: &LightPlan,
) -> Result<Bindings, Error> {
    let (clusters, atlas) = (&plan.clusters, light_horizons::draw(recorder, main, plan)?);
    let on_device = |(light, &horizon): (&Light, &Vec4)| GpuLight {
        position: (light.position - main.origin).as_vec3(),
        inverse_range_squared: light.range.powi(-2),
        intensity: light.color * light.intensity,
        radius_squared: light.radius.max(0.01).powi(2),
        horizon,
        unused: Vec4::ZERO,
    };
    let lights = Vec::from_iter(plan.lights.iter().zip(&plan.places).map(on_device));
    let lists = recorder.table(Target::ClusterTable, Format::R32Uint, &clusters.table)?;
    let lights = recorder.table(Target::LightTable, Format::Rgba32Float, &lights)?;
    Ok((main.bindings())
        .slice(binding::CLUSTER_GRIDS, recorder.upload(&clusters.grids)?)
        .image(binding::CLUSTER_TABLE, &lists, Sampler::Nearest)
        .image(binding::LIGHT_TABLE, &lights, Sampler::Nearest)
        .layer(binding::LIGHT_HORIZONS, &atlas, Sampler::Bilinear))
}
