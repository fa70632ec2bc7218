//! The ground of the cube reflection.
//!
//! Each reflected ray is marched through the page table, which finds exactly where it lands. The
//! cube, drawn from the lake's centre, then says what the ground there is made of.

use glam::Vec3;
use tarnfall_gpu::{DepthTest, Draw, Image, PipelineDesc, Sampler};

use super::{FULLSCREEN, terrain};
use crate::Error;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::prepare::ViewPlan;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::water_surface::WaterSurface;

shader_struct! {
    struct ProbeUniform as Probe {
        position: Vec3,
        texel_angle: f32,
    }
}

/// The G-buffer of the ground all round a point.
pub(super) struct Surroundings {
    images: [Image; 3],
    probe: ProbeUniform,
}

pub(super) fn draw_cube(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    body: &WaterSurface,
    faces: &[ViewPlan],
) -> Result<Surroundings, Error> {
    let mut face = main.clone();
    for plan in faces {
        face = main.seen_from(recorder, plan.view)?;
        let gbuffer = GBuffer::begin(recorder, &face, &[])?;
        terrain::draw(recorder, &face, &plan.chunks, &gbuffer)?;
    }
    let position = (body.probe - main.origin).as_vec3();
    let probe = ProbeUniform { position, texel_angle: face.view.pixel_angle() as f32 };
    Ok(Surroundings { images: GBuffer::images(recorder, &face)?, probe })
}

/// Takes the place of the terrain's own draws in a mirror view.
pub(super) fn surfaces(
    recorder: &mut Recorder<'_, '_>,
    mirror: &ViewContext<'_>,
    cube: &Surroundings,
) -> Result<Draw, Error> {
    let [albedo, normal, depth] = &cube.images;
    let bindings = (mirror.bindings())
        .slice("Probe", recorder.upload(&[cube.probe])?)
        .image("cube_albedo", albedo, Sampler::Bilinear)
        .image("cube_normal", normal, Sampler::Bilinear)
        .image("cube_depth", depth, Sampler::Nearest);
    let constants = [recorder.landscape.terrain.has_holes().into()];
    let desc = PipelineDesc::new("traced ground", FULLSCREEN, spirv!("traced_ground.frag"));
    recorder.fullscreen(desc.depth(DepthTest::Opaque).constants(&constants), bindings)
}
