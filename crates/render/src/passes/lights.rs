//! The point lights, in the tables that every view's shaders find them by.

use bytemuck::Pod;
use glam::Vec4;
use tarnfall_gpu::{Bindings, Format, Sampler};

use super::light_horizons;
use crate::context::ViewContext;
use crate::prepare::clusters::Grid;
use crate::prepare::lights::LightPlan;
use crate::recorder::Recorder;
use crate::shader::binding;
use crate::targets::Target;
use crate::{Error, Light};

/// The block `ClusterGrids`.
#[repr(C)]
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
struct Directory {
    grids: [Grid; 2],
    first_horizon: u32,
    caster_count: u32,
    unused: [u32; 2],
}

/// Returns the view's bindings with the lights added.
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    plan: &LightPlan,
) -> Result<Bindings, Error> {
    let (clusters, atlas) = (&plan.clusters, light_horizons::draw(recorder, main, plan)?);
    let texels_of = |light: &Light| {
        [
            (light.position - main.origin).as_vec3().extend(light.range.powi(-2)),
            (light.color * light.intensity).extend(light.radius.max(0.01).powi(2)),
        ]
    };
    let mut texels = Vec::from_iter(plan.lights.iter().flat_map(texels_of));
    let directory = Directory {
        grids: clusters.grids,
        first_horizon: texels.len() as u32,
        caster_count: plan.places.len() as u32,
        unused: [0; 2],
    };
    texels.extend(plan.places.iter().chain([&Vec4::ZERO]));
    // Shaders read either width alike.
    let narrow: Result<Vec<_>, _> = clusters.table.iter().copied().map(u16::try_from).collect();
    let lists = match narrow {
        Ok(narrow) => recorder.table(Target::ClusterTable, Format::R16Uint, &narrow)?,
        Err(_) => recorder.table(Target::ClusterTable, Format::R32Uint, &clusters.table)?,
    };
    let lights = recorder.table(Target::LightTable, Format::Rgba32Float, &texels)?;
    Ok((main.bindings())
        .slice(binding::CLUSTER_GRIDS, recorder.upload(&[directory])?)
        .image(binding::CLUSTER_TABLE, &lists, Sampler::Nearest)
        .image(binding::LIGHT_TABLE, &lights, Sampler::Nearest)
        .layer(binding::LIGHT_HORIZONS, &atlas, Sampler::Bilinear))
}
