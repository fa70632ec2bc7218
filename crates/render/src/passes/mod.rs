//! The second half of a frame: one module for each pass, and their order.

pub(crate) mod bloom;
pub(crate) mod contours;
pub(crate) mod culling;
pub(crate) mod data;
pub(crate) mod finish;
mod furrows;
mod instance_shade;
mod instances;
mod lakes;
mod light_horizons;
mod lighting;
mod lights;
mod plinth;
pub(crate) mod polygon_fill;
mod rivers;
mod roads;
mod sky;
mod spheres;
pub(crate) mod strokes;
pub(crate) mod temporal;
mod terrain;
mod traced_ground;
pub(crate) mod water;
mod waterfalls;
pub(crate) mod weather;

use crate::context::ViewContext;
use crate::gbuffer::{GBuffer, Lit};
use crate::prepare::{FramePlan, ReflectionPlan, ViewPlan, WaterPlan};
use crate::recorder::Recorder;
use crate::shader::spirv;
use crate::view::ViewKind;
use crate::{Channel, Error};
use culling::InstanceCount;
use traced_ground::Surroundings;
use water::Reflected;

static FULLSCREEN: &[u8] = spirv!("fullscreen.vert");
static FILTER: &[u8] = spirv!("filter.vert");

/// The main view, lit, or as much of it as the frame's channel shows.
pub(crate) fn draw_frame(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    FramePlan { views, lights, shade }: &FramePlan,
) -> Result<(Lit, InstanceCount), Error> {
    let main = &ViewContext { bindings: lights::draw(recorder, main, lights)?, ..*main };
    let main = &ViewContext { bindings: instance_shade::draw(recorder, main, shade)?, ..*main };
    let main = &ViewContext { bindings: weather::maps::draw(recorder, main)?, ..*main };
    let has_dome = views.water.iter().chain(&views.lakes).any(|water| water.shows_dome);
    let bindings =
        if has_dome { weather::maps::draw_dome(recorder, main)? } else { main.bindings() };
    let main = &ViewContext { bindings, ..*main };
    waterfalls::light_particles(recorder, main)?;
    let reflected = views.water.as_ref().map(|water| reflect(recorder, main, water)).transpose()?;
    let (gbuffer, instances) = draw_surfaces(recorder, main, &views.main, None)?;
    let lit = match main.frame.settings.channel {
        Channel::Color => draw_view(recorder, main, gbuffer, reflected.as_ref(), &views.lakes)?,
        Channel::Occlusion => lighting::draw(recorder, main, gbuffer)?,
        _ => Lit { image: gbuffer.albedo.clone(), spare: gbuffer.albedo.clone(), gbuffer },
    };
    Ok((lit, instances))
}

/// The one path of the camera and its mirror image, from their surfaces on.
fn draw_view(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: GBuffer,
    reflected: Option<&Reflected>,
    lakes: &[WaterPlan],
) -> Result<Lit, Error> {
    // From below, the weather and the falls are seen through the surface, so they come before it.
    let is_under_water = context.view.kind == ViewKind::UnderWater;
    let mut lit = lighting::draw(recorder, context, gbuffer)?;
    sky::draw(recorder, context, &lit)?;
    rivers::draw(recorder, context, &lit)?;
    if is_under_water {
        draw_air(recorder, context, &mut lit)?;
    }
    if let Some(reflected) = reflected {
        water::keep_dry_scene(recorder, &lit)?;
        water::draw(recorder, context, &lit, reflected)?;
    }
    if context.view.kind == ViewKind::Main {
        draw_lakes(recorder, context, &lit, lakes)?;
    }
    if is_under_water {
        spheres::draw_halos(recorder, context, &lit)?;
        return Ok(lit);
    }
    let context = &draw_air(recorder, context, &mut lit)?;
    spheres::draw_halos(recorder, context, &lit)?;
    spheres::draw_mist_glow(recorder, context, &lit)?;
    if context.view.kind == ViewKind::Main {
        weather::precipitation::draw(recorder, context, &lit)?;
    }
    Ok(lit)
}

/// The weather, and the falls in it. Returns the context with the weather that it has marched.
fn draw_air<'a>(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'a>,
    lit: &mut Lit,
) -> Result<ViewContext<'a>, Error> {
    let context =
        ViewContext { bindings: weather::march::draw(recorder, context, lit)?, ..*context };
    waterfalls::draw(recorder, &context, lit)?;
    Ok(context)
}

/// Each straight after its own mirror view, so that all can share one set of targets.
fn draw_lakes(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    lit: &Lit,
    lakes: &[WaterPlan],
) -> Result<(), Error> {
    if !lakes.is_empty() {
        water::keep_dry_scene(recorder, lit)?;
    }
    for lake in lakes {
        let over = main.over(recorder, lake.body)?;
        let reflected = reflect(recorder, &over, lake)?;
        water::draw(recorder, &over, lit, &reflected)?;
    }
    lakes::draw_mist(recorder, main, lit)
}

/// All that is opaque. With a `cube`, the ground is traced and not drawn.
fn draw_surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    plan: &ViewPlan,
    cube: Option<&Surroundings>,
) -> Result<(GBuffer, InstanceCount), Error> {
    // Trees come first, since they hide much of the ground and cost less.
    let cull =
        |selection| instances::cull(recorder, selection, context.bindings(), Some(&context.view));
    let culled = plan.instances.as_ref().map(cull).transpose()?.unwrap_or_default();
    let is_counted = context.view.clip_height().is_none();
    let count = if is_counted { culled.count(recorder)? } else { InstanceCount::default() };
    let gbuffer = GBuffer::begin(recorder, context, &culled.draws)?;
    let mut draws = Vec::new();
    match cube {
        Some(cube) => draws.push(traced_ground::surfaces(recorder, context, cube)?),
        None => terrain::draw(recorder, context, &plan.chunks, &gbuffer)?,
    }
    draws.extend(plinth::surfaces(recorder, context)?);
    draws.extend(waterfalls::surfaces(recorder, context)?);
    draws.extend(spheres::surfaces(recorder, context)?);
    gbuffer.draw(recorder, context, "walls and spray", &draws)?;
    Ok((gbuffer, count))
}

/// Renders whatever the water will reflect.
fn reflect(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    plan: &WaterPlan,
) -> Result<Reflected, Error> {
    let (mirror, faces) = match &plan.reflection {
        ReflectionPlan::Depths => return Ok(Reflected::Depths),
        ReflectionPlan::Sky => return Ok(Reflected::Sky),
        ReflectionPlan::Mirror { mirror, cube } => (mirror, cube),
    };
    let cube = (!faces.is_empty())
        .then(|| traced_ground::draw_cube(recorder, main, &plan.body, faces))
        .transpose()?;
    let context = main.seen_from(recorder, mirror.view)?;
    let (gbuffer, _) = draw_surfaces(recorder, &context, mirror, cube.as_ref())?;
    let lit = draw_view(recorder, &context, gbuffer, None, &[])?.image;
    Ok(Reflected::Mirror { lit, view: mirror.view.into() })
}
