//! Plants, rocks and objects into the G-buffer, from near to far.

use glam::{Vec3, Vec3Swizzles};
use tarnfall_gpu::{AddressMode, Bindings, DepthTest, Draw, PipelineDesc, Sampler};
use tarnfall_landscape::{Sides, Wrap};
use tarnfall_terrain::Bounds;

use crate::Error;
use crate::context::ViewContext;
use crate::instances::{Batch, Detail, DevicePart, Query, Selection};
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::tiles::lit_tiles;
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
    }
}

/// What `view` wants of the instances.
pub(crate) fn query(view: &View, origin: glam::DVec3) -> Query {
    let focal_length = view.viewpoint.focal_length / f64::from(view.samples_per_pixel).sqrt();
    let culls_hidden = view.is_ground_opaque && view.clip_height().is_none();
    let detail = Detail::Camera { eye: view.viewpoint.eye, focal_length, culls_hidden };
    Query { frustum: view.frustum(), origin, detail }
}

/// The draws, and how many instances they hold.
pub(super) fn surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
) -> Result<(Vec<Draw>, u64), Error> {
    if recorder.landscape.planting.is_empty() {
        return Ok((Vec::new(), 0));
    }
    let selection =
        recorder.instances.select(recorder.landscape, &query(&context.view, context.origin));
    require_light(recorder, &context.view, &selection.grounds)?;
    let draws = draws(recorder, &selection, context.bindings(), Some(&context.view))?;
    Ok((draws, selection.count))
}

/// A tree shows where its ground does not, so the terrain's pass may not load the light there.
fn require_light(
    recorder: &mut Recorder<'_, '_>,
    view: &View,
    grounds: &[Bounds],
) -> Result<(), Error> {
    let layout = recorder.landscape.terrain.layout();
    let needs = |bounds: &Bounds| {
        let distance = bounds.distance_to(view.viewpoint.eye);
        let span = [bounds.min, bounds.max].map(|it| layout.grid.sample_at(it.xz()));
        lit_tiles(
            layout,
            span,
            [distance, distance + bounds.min.distance(bounds.max)],
            view.pixel_angle(),
        )
    };
    recorder.ground.pool.require(recorder.encoder, &Vec::from_iter(grounds.iter().flat_map(needs)))
}

/// For a camera's `view`, or else for a map of shadows.
pub(super) fn draws(
    recorder: &mut Recorder<'_, '_>,
    selection: &Selection,
    bindings: Bindings,
    view: Option<&View>,
) -> Result<Vec<Draw>, Error> {
    if selection.batches.is_empty() {
        return Ok(Vec::new());
    }
    let bindings = bindings.slice("Instances", recorder.upload(&selection.instances)?);
    let parts = recorder.instances.models.parts(recorder.encoder, &selection.batches)?;
    let mut draws = Vec::new();
    for (batch, parts) in selection.batches.iter().zip(parts) {
        for part in parts.iter() {
            draws.push(draw(recorder, batch, part, bindings.clone(), view)?);
        }
    }
    Ok(draws)
}

fn draw(
    recorder: &mut Recorder<'_, '_>,
    batch: &Batch,
    DevicePart { mesh, images: [albedo, second], finish }: &DevicePart,
    bindings: Bindings,
    view: Option<&View>,
) -> Result<Draw, Error> {
    let shape = &batch.model.shapes()[batch.shape];
    let uniform = PartUniform {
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
        Some(_) => [finish.wrap, finish.emission_wrap].map(sampler_for),
    };
    let bindings = (bindings.slice("Part", recorder.upload(&[uniform])?))
        .image("part_albedo", albedo, albedo_sampler)
        .image("part_second", second, second_sampler);
    let constants = [
        mesh.is_none().into(),
        view.is_none().into(),
        (finish.sides == Sides::Leaf).into(),
        (finish.sides == Sides::Both && mesh.is_some()).into(),
        (finish.emission != Vec3::ZERO).into(),
    ];
    let vertex: &[u8] =
        if mesh.is_some() { spirv!("instance_mesh.vert") } else { spirv!("impostor.vert") };
    let fragment: &[u8] =
        if view.is_some() { spirv!("instance.frag") } else { spirv!("instance_shadow.frag") };
    let desc = PipelineDesc::new("instances", vertex, fragment)
        .pixel_bound()
        .depth(DepthTest::Opaque)
        .constants(&constants);
    let Some(([vertices, indices], count)) = mesh else {
        let mut draw = recorder.quads(desc, bindings, batch.instances.end)?;
        draw.calls[0].elements.start = 6 * batch.instances.start;
        return Ok(draw);
    };
    let mut draw =
        Draw::new(&recorder.pipeline(desc)?, bindings.buffer("Vertices", vertices), *count);
    draw.calls[0].instances = batch.instances.clone();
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
