//! The shade that instances cast: cascaded maps from the sun, soft discs from above, and the tops of
//! crowns for the point lights.

use glam::{DMat4, DVec3, DVec4, Vec3, Vec4Swizzles};
use tarnfall_gpu::{
    Attachment, Bindings, Blend, DepthTest, Draw, Extent, Format, Image, ImageDesc, ImageLayer,
    ImageShape, Load, Pass, PipelineDesc, Rect, Sampler,
};

use super::culling::Culler;
use super::instances;
use crate::Error;
use crate::context::ViewContext;
use crate::instances::{Batch, Selection};
use crate::prepare::shade::{InstanceMap, ShadePlan, Volume};
use crate::recorder::Recorder;
use crate::shader::shared::{CASCADES, SHADOW_OVERHANG};
use crate::shader::{binding, shader_struct, spirv};
use crate::targets::Target;
use crate::view::{NO_WATER, ViewUniform};

shader_struct! {
    struct ShadeUniform as Shade {
        axes: [[f32; 4]; 3],
        cascades: [[f32; 4]; CASCADES],
        shelter: Vec3,
        shadow_reach: f32,
        canopy_reach: f32,
        wind: f32,
        snow_line: f32,
        snow_fade: f32,
        cascade_ends: [f32; CASCADES],
        main_forward: [f32; 4],
        down_wind: [f32; 4],
    }
}

shader_struct! {
    /// One shape as it is seen from above. `per_metre` is one over the radius of the map.
    struct Disc as Disc {
        radius: f32,
        top: f32,
        darkness: f32,
        per_metre: f32,
    }
}

fn square(format: Format, side: u32) -> ImageDesc {
    ImageDesc::target(format, Extent::new(side, side))
}

/// Returns the view's bindings with the shade added.
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    plan: &ShadePlan,
) -> Result<Bindings, Error> {
    let maps = square(Format::Depth32Float, plan.side).shaped(ImageShape::Array(CASCADES as u32));
    let maps = recorder.target(Target::InstanceShadows, maps)?;
    let shelter = recorder.target(Target::Shelter, square(Format::R8, plan.side.div_ceil(2)))?;
    let wind = recorder.landscape.weather.wind;
    let heading = wind.heading().as_vec2();
    let mut uniform = ShadeUniform {
        shadow_reach: 1e-3,
        canopy_reach: recorder.instances.sight.canopy_reach(recorder.landscape) as f32,
        wind: recorder.landscape.planting.wind * wind.in_breezes(),
        down_wind: [heading.x, 0.0, heading.y, 0.0],
        snow_line: (recorder.landscape.planting.snow_line
            * recorder.landscape.terrain.exaggeration())
        .clamp(-1e9, 1e9) as f32,
        snow_fade: 0.03 * recorder.landscape.relief().clamp(1.0, 2000.0),
        main_forward: main.view.viewpoint.forward.as_vec3().extend(0.0).into(),
        ..bytemuck::Zeroable::zeroed()
    };
    for (layer, (InstanceMap { volume, selection, area, .. }, end)) in
        plan.cascades.iter().enumerate()
    {
        uniform.cascades[layer] = volume.seen_from(main.origin).into();
        uniform.axes = volume
            .axes
            .to_cols_array_2d()
            .map(|axis| DVec3::from(axis).as_vec3().extend(0.0).into());
        uniform.shadow_reach = *end as f32;
        // Nothing takes over from the last.
        uniform.cascade_ends[layer] =
            if layer + 1 < plan.cascades.len() { *end as f32 } else { f32::MAX };
        if let Some(selection) = selection {
            draw_shadows(recorder, main, volume, selection, &maps.layer(layer as u32), *area)?;
        }
    }
    if let Some(InstanceMap { volume, selection, .. }) = &plan.shelter {
        uniform.shelter = volume.seen_from(main.origin).xyw();
        if let Some(selection) = selection {
            let desc = PipelineDesc::new("shelter", spirv!("disc.vert"), spirv!("shelter.frag"));
            let draws =
                &discs(recorder, volume, selection, desc.blend(Blend::Premultiplied), |_| true)?;
            let colors = &[Attachment { target: &shelter.layer(0), load: Load::Clear }];
            recorder.encoder.pass(Pass {
                name: "instance shelter",
                colors,
                depth: None,
                draws,
                area: None,
            })?;
        }
    }
    Ok((main.bindings())
        .slice(binding::SHADE, recorder.upload(&[uniform])?)
        .image(binding::INSTANCE_SHADOWS, &maps, Sampler::Nearest)
        .image(binding::SHELTER, &shelter, Sampler::Bilinear))
}

/// Each texel is the height of the highest crown, from 0 at the foot of the map's cube to 1 at its top.
pub(super) fn draw_crowns(
    recorder: &mut Recorder<'_, '_>,
    map: Option<&InstanceMap>,
) -> Result<Image, Error> {
    let image = recorder
        .target(Target::Crowns, square(Format::Depth32Float, map.map_or(1, |own| own.side)))?;
    if let Some(InstanceMap { volume, selection: Some(selection), .. }) = map {
        let desc = PipelineDesc::new("crowns", spirv!("disc.vert"), spirv!("crown.frag"));
        let draws = discs(recorder, volume, selection, desc.depth(DepthTest::Opaque), is_tree)?;
        draw_depth(recorder, "instance crowns", &image.layer(0), &draws, None)?;
    }
    Ok(image)
}

fn draw_shadows(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    &Volume { axes, radius, .. }: &Volume,
    selection: &Selection,
    map: &ImageLayer,
    area: Option<Rect>,
) -> Result<(), Error> {
    let rows = DMat4::from_cols(
        (axes.x_axis / radius).extend(0.0),
        (axes.y_axis / radius).extend(0.0),
        (0.5 * axes.z_axis / (radius + SHADOW_OVERHANG)).extend(0.5),
        DVec4::W,
    );
    let view = ViewUniform {
        clip_from_world: rows.transpose().as_mat4().to_cols_array(),
        forward: -axes.z_axis.as_vec3(),
        clip_height: NO_WATER,
        pixel_angle: 2.0 * radius as f32 / map.desc().extent.width as f32,
        ..bytemuck::Zeroable::zeroed()
    };
    let still: ShadeUniform = bytemuck::Zeroable::zeroed();
    let bindings = main.bindings().slice(binding::VIEW, recorder.upload(&[view])?);
    let bindings = bindings.slice(binding::SHADE, recorder.upload(&[still])?);
    let culled = instances::cull(recorder, selection, bindings, None)?;
    draw_depth(recorder, "instance shadows", map, &culled.draws, area)
}

fn draw_depth(
    recorder: &mut Recorder<'_, '_>,
    name: &str,
    target: &ImageLayer,
    draws: &[Draw],
    area: Option<Rect>,
) -> Result<(), Error> {
    let depth = Some(Attachment { target, load: Load::Clear });
    Ok(recorder.encoder.pass(Pass { name, colors: &[], depth, draws, area })?)
}

fn is_tree(batch: &Batch) -> bool {
    batch.model.species().is_some_and(|species| species.is_tree())
}

/// A disc for each instance of the batches that are `wanted`.
fn discs(
    recorder: &mut Recorder<'_, '_>,
    volume: &Volume,
    selection: &Selection,
    desc: PipelineDesc<'_>,
    wanted: fn(&Batch) -> bool,
) -> Result<Vec<Draw>, Error> {
    let (mut culler, pipeline) = (Culler::new(recorder, selection)?, recorder.pipeline(desc)?);
    for batch in selection.batches.iter().filter(|batch| wanted(batch)) {
        let shape = &batch.model.shapes()[batch.shape];
        // A crown is high and has gaps, and the canopy has darkened its ground already.
        let darkness = if is_tree(batch) { 0.3 } else { 0.75 };
        let disc = Disc {
            radius: shape.radius,
            top: shape.top,
            darkness,
            per_metre: volume.radius.recip() as f32,
        };
        let bindings = Bindings::default()
            .buffer("Instances", &culler.visible)
            .slice("Disc", recorder.upload(&[disc])?);
        culler.add_quads(recorder, Draw::new(&pipeline, bindings, 0), batch)?;
    }
    Ok(culler.run(recorder)?.draws)
}
