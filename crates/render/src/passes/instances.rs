//! Plants, rocks and objects into the G-buffer, from near to far.

use glam::Vec3;
use tarnfall_gpu::{AddressMode, Bindings, DepthTest, Draw, PipelineDesc, Sampler};
use tarnfall_landscape::{Sides, Wrap};

use super::culling::{Culled, Culler};
use crate::Error;
use crate::instances::{Batch, DevicePart, Selection};
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::view::View;

shader_struct! {
    struct PartUniform as Part {
        color: [f32; 4],
        emission: Vec3,
        cutoff: f32,
        radius: f32,
        bottom: f32,
        top: f32,
        roughness: f32,
        strengths: [f32; 4],
    }
}

/// Culls `selection`, and gives its draws: for a camera's `view`, or else for a map of shadows.
pub(super) fn cull(
    recorder: &mut Recorder<'_, '_>,
    selection: &Selection,
    bindings: Bindings,
    view: Option<&View>,
) -> Result<Culled, Error> {
    let mut culler = Culler::new(recorder, selection)?;
    let bindings = bindings.buffer("Instances", &culler.visible);
    for batch in &selection.batches {
        for part in recorder.instances.models.parts(&batch.model, batch.shape, batch.form) {
            let draw = draw(recorder, batch, part, bindings.clone(), view)?;
            match &part.mesh {
                Some((_, index_count)) => culler.add_meshes(draw, batch, *index_count),
                None => culler.add_quads(recorder, draw, batch)?,
            }
        }
    }
    culler.run(recorder)
}

fn draw(
    recorder: &mut Recorder<'_, '_>,
    batch: &Batch,
    DevicePart { mesh, images: [albedo, second, normals, occlusion], finish }: &DevicePart,
    bindings: Bindings,
    view: Option<&View>,
) -> Result<Draw, Error> {
    let shape = &batch.model.shapes()[batch.shape];
    let maps = [&finish.normal_map, &finish.occlusion_map].map(Option::as_ref);
    let [tilt, shading] = maps.map(|map| map.map_or(0.0, |map| map.strength));
    let [normal_sampler, occlusion_sampler] =
        maps.map(|map| map.map_or(Sampler::Bilinear, |map| sampler_for(map.wrap)));
    // The hue that suits leaves would turn their bark pink or blue.
    let takes_hue = finish.sides == Sides::Leaf || !shape.has(|own| own.sides == Sides::Leaf);
    let hue_share = if takes_hue { 1.0 } else { 0.15 };
    let uniform = PartUniform {
        strengths: [tilt, shading, hue_share, 0.0],
        color: finish.color.into(),
        emission: finish.emission,
        cutoff: finish.cutoff,
        radius: shape.radius,
        bottom: shape.bottom,
        top: shape.top,
        roughness: finish.roughness.clamp(0.2, 1.0),
    };
    let [albedo_sampler, second_sampler] = match mesh {
        None => [Sampler::Bilinear; 2],
        // A shadow needs only the outline, which one mip level gives.
        Some(_) if view.is_none() && finish.wrap == [Wrap::Repeat; 2] => [Sampler::Tiling; 2],
        Some(_) if view.is_none() && finish.wrap == [Wrap::Clamp; 2] => [Sampler::Bilinear; 2],
        Some(_) => [finish.wrap, finish.emission_wrap].map(sampler_for),
    };
    let bindings = (bindings.slice("Part", recorder.upload(&[uniform])?))
        .image("part_albedo", albedo, albedo_sampler)
        .image("part_second", second, second_sampler)
        .image("part_normals", normals, normal_sampler)
        .image("part_occlusion", occlusion, occlusion_sampler);
    let constants = [
        mesh.is_none().into(),
        view.is_none().into(),
        (finish.sides == Sides::Leaf).into(),
        (finish.sides == Sides::Both && mesh.is_some()).into(),
        (finish.emission != Vec3::ZERO).into(),
        (maps.iter().any(Option::is_some) && view.is_some()).into(),
    ];
    let vertex: &[u8] =
        if mesh.is_some() { spirv!("instance_mesh.vert") } else { spirv!("impostor.vert") };
    let fragment: &[u8] =
        if view.is_some() { spirv!("instance.frag") } else { spirv!("instance_shadow.frag") };
    let desc = PipelineDesc::new("instances", vertex, fragment)
        .pixel_bound()
        .depth(DepthTest::Opaque)
        .constants(&constants);
    let pipeline = recorder.pipeline(desc)?;
    let Some(([vertices, indices], _)) = mesh else { return Ok(Draw::new(&pipeline, bindings, 0)) };
    let mut draw = Draw::new(&pipeline, bindings.buffer("Vertices", vertices), 0);
    draw.cull = view.filter(|_| finish.sides == Sides::Front).map_or(draw.cull, View::back_faces);
    Ok(draw.indexed(indices))
}

fn sampler_for(wrap: [Wrap; 2]) -> Sampler {
    Sampler::Anisotropic(wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::Mirror,
        Wrap::Clamp => AddressMode::Clamp,
    }))
}
