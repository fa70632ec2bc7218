//! Draws the polar maps that hold the shadows of point lights.

use glam::{Vec2, Vec4};
use tarnfall_gpu::{Format, ImageDesc, ImageLayer, Load, PipelineDesc, Sampler};

use super::instance_shade::draw_crowns;
use crate::Error;
use crate::context::ViewContext;
use crate::prepare::lights::LightPlan;
use crate::recorder::Recorder;
use crate::shader::spirv;
use crate::targets::Target;
use crate::view::size_of_extent;

/// Returns the atlas of them all.
pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    plan: &LightPlan,
) -> Result<ImageLayer, Error> {
    let desc = ImageDesc::target(Format::Rg16Float, plan.atlas);
    let atlas = recorder.target(Target::LightHorizons, desc)?.layer(0);
    let crowns = draw_crowns(recorder, plan.crowns.as_ref())?;
    if plan.charts.is_empty() {
        return Ok(atlas);
    }
    let rings = recorder.target(Target::LightRings, desc)?.layer(0);
    let size = Vec4::from((size_of_extent(plan.atlas).as_vec2(), Vec2::ZERO));
    let cube = plan.crowns.as_ref().map_or(Vec4::ZERO, |map| map.volume.seen_from(main.origin));
    let bindings = (main.bindings())
        .slice("Charts", recorder.upload(&plan.charts)?)
        .slice("Atlas", recorder.upload(&[size])?)
        .slice("CrownCube", recorder.upload(&[cube])?)
        .image("crowns", &crowns, Sampler::Nearest)
        .layer("rings", &rings, Sampler::Nearest);
    let constants = [recorder.landscape.terrain.has_holes().into(), plan.crowns.is_some().into()];
    let vertex = spirv!("horizon.vert");
    for (desc, target) in [
        (PipelineDesc::new("light rings", vertex, spirv!("horizon_rings.frag")), &rings),
        (PipelineDesc::new("light horizons", vertex, spirv!("horizon.frag")), &atlas),
    ] {
        let draw = recorder.quads(
            desc.constants(&constants),
            bindings.clone(),
            plan.charts.len() as u32,
        )?;
        recorder.filter("light shadows", target, Load::Keep, draw)?;
    }
    Ok(atlas)
}
