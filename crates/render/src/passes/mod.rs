//! The frame: one module for each pass, and their order.

pub(crate) mod bloom;
pub(crate) mod finish;
mod instance_shade;
pub(crate) mod instances;
mod lakes;
mod lighting;
mod lights;
mod plinth;
pub(crate) mod polygon_fill;
mod rivers;
mod sky;
mod spheres;
pub(crate) mod strokes;
mod terrain;
mod traced_ground;
pub(crate) mod water;
mod waterfalls;

use crate::context::ViewContext;
use crate::recorder::Recorder;
use crate::reflection::mirror_view;
use crate::shader::shared::SKY_IS_LAST;
use crate::shader::spirv;
use crate::targets::{GBuffer, Lit};
use crate::view::ViewKind;
use crate::{Background, Channel, Error, Geometry, Landscape, Reflection};
use traced_ground::Surroundings;
use water::Reflected;

static FULLSCREEN: &[u8] = spirv!("fullscreen.vert");
static FILTER: &[u8] = spirv!("filter.vert");

/// What will be read of a frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Light,
    /// Only the finished picture.
    Picture,
}

/// The main view, lit, or as much of it as the frame's channel shows.
pub(crate) fn draw_frame(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    wanted: Wanted,
) -> Result<(Lit, Geometry), Error> {
    let main = &ViewContext { bindings: lights::gather(recorder, main)?, ..*main };
    let main = &ViewContext { bindings: instance_shade::gather(recorder, main)?, ..*main };
    waterfalls::light_particles(recorder, main)?;
    let channel = main.frame.settings.channel;
    let reflected = if channel == Channel::Color {
        reflect(recorder, main, main.frame.settings.reflection)?
    } else {
        None
    };
    let (gbuffer, geometry) = draw_surfaces(recorder, main, None)?;
    let lit = match channel {
        Channel::Color if wanted == Wanted::Picture && ends_with_sky(recorder.landscape, main) => {
            let last = ViewContext { sky_parts: main.sky_parts | SKY_IS_LAST, ..main.clone() };
            draw_view(recorder, &last, gbuffer, None)?
        }
        Channel::Color => draw_view(recorder, main, gbuffer, reflected.as_ref())?,
        Channel::Occlusion => lighting::draw(recorder, main, gbuffer)?,
        _ => Lit { image: gbuffer.albedo.clone(), gbuffer },
    };
    Ok((lit, geometry))
}

/// Whether [`draw_view`] adds nothing after the sky, and the tone map needs no other pixel. It can
/// then be merged into the lighting and the sky.
fn ends_with_sky(landscape: &Landscape, main: &ViewContext<'_>) -> bool {
    let (settings, lights) = (&main.frame.settings, &main.frame.lights);
    let is_dry = main.water.is_none()
        && landscape.lakes.is_empty()
        && landscape.rivers.is_empty()
        && landscape.waterfalls.is_empty();
    is_dry
        && lights.iter().all(|light| light.radius <= 0.0)
        && !settings.blooms()
        && settings.background == Background::Sky
        && main.view.samples_per_pixel == 1
}

/// The one path of the camera and its mirror image, from their surfaces on.
fn draw_view(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: GBuffer,
    reflected: Option<&Reflected>,
) -> Result<Lit, Error> {
    // From below, falls are seen through the surface, so they come before it.
    let is_under_water = context.view.kind == ViewKind::UnderWater;
    let lit = lighting::draw(recorder, context, gbuffer)?;
    sky::draw(recorder, context, &lit)?;
    rivers::draw(recorder, context, &lit)?;
    if is_under_water {
        waterfalls::draw(recorder, context, &lit)?;
    }
    if let Some(reflected) = reflected {
        water::keep_dry_scene(recorder, &lit)?;
        water::draw(recorder, context, &lit, reflected)?;
    }
    if context.view.kind == ViewKind::Main {
        draw_lakes(recorder, context, &lit)?;
    }
    if !is_under_water {
        waterfalls::draw(recorder, context, &lit)?;
    }
    spheres::draw_halos(recorder, context, &lit)?;
    Ok(lit)
}

/// Each lake in view, straight after its own mirror view, so that all can share one set of targets.
fn draw_lakes(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    for (rank, (body, reflection)) in
        lakes::in_view(recorder.landscape, main).into_iter().enumerate()
    {
        if rank == 0 {
            water::keep_dry_scene(recorder, lit)?;
        }
        let over = main.over(recorder, body)?;
        if let Some(reflected) = reflect(recorder, &over, reflection)? {
            water::draw(recorder, &over, lit, &reflected)?;
        }
    }
    lakes::draw_mist(recorder, main, lit)
}

/// All that is opaque. With a `cube`, the ground is traced and not drawn.
fn draw_surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    cube: Option<&Surroundings>,
) -> Result<(GBuffer, Geometry), Error> {
    // Trees come first, since they hide much of the ground and cost less.
    let (draws, instances) = instances::surfaces(recorder, context)?;
    let gbuffer = GBuffer::begin(recorder, context, &draws)?;
    let (mut draws, geometry) = match cube {
        Some(cube) => {
            (vec![traced_ground::surfaces(recorder, context, cube)?], Geometry::default())
        }
        None => (Vec::new(), terrain::draw(recorder, context, &gbuffer)?),
    };
    draws.extend(plinth::surfaces(recorder, context)?);
    draws.extend(waterfalls::surfaces(recorder, context)?);
    draws.extend(spheres::surfaces(recorder, context)?);
    gbuffer.draw(recorder, context, "walls and spray", &draws)?;
    Ok((gbuffer, Geometry { instances, ..geometry }))
}

/// Renders whatever the water will reflect; `None` if none is in view.
fn reflect(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    reflection: Reflection,
) -> Result<Option<Reflected>, Error> {
    let settings = &main.frame.settings;
    let Some((body, pixels)) =
        main.water.and_then(|water| Some((water, water.pixels_in(&main.view)?)))
    else {
        return Ok(None);
    };
    let cube = match reflection {
        _ if main.view.kind == ViewKind::UnderWater => return Ok(Some(Reflected::Depths)),
        Reflection::Sky => return Ok(Some(Reflected::Sky)),
        Reflection::Cube => Some(traced_ground::draw_cube(recorder, main, &body)?),
        Reflection::Planar => None,
    };
    let view = mirror_view(&main.view, body.water.level, pixels, settings);
    let mirror = main.seen_from(recorder, view)?;
    let (gbuffer, _) = draw_surfaces(recorder, &mirror, cube.as_ref())?;
    let lit = draw_view(recorder, &mirror, gbuffer, None)?.image;
    Ok(Some(Reflected::Mirror { lit, view: view.into() }))
}
